# Installs missing system packages. demo/run and tests/run source this.

has() { command -v "$1" >/dev/null 2>&1; }

say() { printf '%s\n' "$*" >&2; }

# Homebrew's libraries are not on the linker's path on every Mac.
if has brew; then
    export LIBRARY_PATH="${LIBRARY_PATH:+$LIBRARY_PATH:}$(brew --prefix)/lib"
fi

is_present() {
    case $1 in
    sdl2) has sdl2-config || pkg-config --exists sdl2 2>/dev/null ;;
    xvfb) has xvfb-run && has xauth ;;
    *) has "$1" ;;
    esac
}

# What a package manager calls a requirement.
packages_for() {
    case $1:$2 in
    apt-get:sdl2) echo libsdl2-dev ;;
    apt-get:xvfb) echo xvfb xauth ;;
    apt-get:cc) echo build-essential ;;
    dnf:sdl2 | zypper:sdl2) echo SDL2-devel ;;
    dnf:xvfb) echo xorg-x11-server-Xvfb xorg-x11-xauth ;;
    zypper:xvfb) echo xvfb-run xauth ;;
    pacman:xvfb) echo xorg-server-xvfb xorg-xauth ;;
    *:cc) echo gcc ;;
    *) echo "$2" ;;
    esac
}

install_command() {
    case $1 in
    apt-get) echo "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends$2" ;;
    dnf | zypper) echo "$1 install -y$2" ;;
    pacman) echo "pacman -S --needed --noconfirm$2" ;;
    brew) echo "brew install$2" ;;
    esac
}

# Installs whichever of its arguments (cc, cmake, sdl2, xvfb, xdotool) are missing, or exits.
require() {
    missing=
    for requirement; do
        is_present "$requirement" || missing="$missing $requirement"
    done
    [ -n "$missing" ] || return 0

    for manager in apt-get dnf zypper pacman brew none; do
        has $manager && break
    done
    if [ $manager = none ]; then
        say "Missing:$missing. No known package manager was found: install them and run this again."
        exit 1
    fi
    packages=
    for requirement in $missing; do
        packages="$packages $(packages_for $manager "$requirement")"
    done
    command=$(install_command $manager "$packages")

    if [ $manager = brew ] || [ "$(id -u)" = 0 ]; then
        elevate=
    elif has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
        elevate=sudo
    else
        say "Missing:$missing. Run this as root, then try again:" && say "    $command"
        exit 1
    fi
    say "Missing:$missing. Installing them with:" && say "    ${elevate:+sudo }sh -c '$command'"
    if ! $elevate sh -c "$command" >&2; then
        say "That failed. Run it yourself, then try again:" && say "    $command"
        exit 1
    fi
}

require_sdl2() {
    if ! has cargo; then
        say "Rust is missing: get it from https://rustup.rs"
        exit 1
    fi
    case $(uname) in
    MINGW* | MSYS* | CYGWIN*)
        # The demo builds SDL2 from source, which CMake 4 refuses without this.
        export CMAKE_POLICY_VERSION_MINIMUM=3.5
        require cmake
        ;;
    *) require cc sdl2 "$@" ;;
    esac
}
