name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, script: .ci/run }
          - { os: macos-latest, script: tests/run }
          - { os: windows-latest, script: tests/run }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # Windows would check the scripts out with CRLF.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          # .ci/run compares the public API with that of the release's commit.
          fetch-depth: 0
      - run: rustup toolchain install stable --profile default && rustup default stable
      # .ci/platforms installs Rust for WebAssembly and Arm with it.
      - if: matrix.script == '.ci/run'
        uses: mamba-org/setup-micromamba@v3
      - run: bash ${{ matrix.script }}

  oldest:
    name: oldest Rust and sdl2
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - run: cargo check --workspace --all-features --locked
      # The demo holds the workspace to a newer sdl2, so a game outside it tries the oldest.
      - run: |
          cargo new "$RUNNER_TEMP/game"
          cd "$RUNNER_TEMP/game"
          cargo add sdl2@0.37
          cargo add jostle --path "$GITHUB_WORKSPACE" --features sdl2
          cargo update
          cargo check
