//! The command line of the benchmarks.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum, value_parser};
use jostle_benches::chart;
use jostle_benches::race::Options;
use jostle_benches::report::Report;
use jostle_benches::scenes::SceneName;

/// Measures jostle beside its peers, checks every result, and prints Markdown tables.
#[derive(Parser)]
#[command(name = "benches/run")]
struct Arguments {
    /// The scenes to run [default: all]
    scenes: Vec<SceneName>,
    /// How many bodies, boxes or tiles, instead of each scene's own sizes
    #[arg(long, value_parser = value_parser!(u32).range(10..=4_000_000))]
    size: Option<u32>,
    /// What the scenes are drawn from
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How often each engine runs each scene [default: 5, or 1 with --check]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Leave the peers out, of the build as well
    #[arg(long, value_parser = ["jostle"])]
    only: Option<String>,
    /// Run tiny scenes, for their checks alone
    #[arg(long)]
    check: bool,
    /// Also draw the ratios
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let options = Options {
        size: arguments.size.map(|size| size as usize),
        seed: arguments.seed,
        rounds: (arguments.rounds).unwrap_or(if arguments.check { 1 } else { 5 }) as usize,
        with_peers: arguments.only.is_none(),
        tiny: arguments.check,
    };
    let scenes = match &arguments.scenes[..] {
        [] => SceneName::value_variants(),
        chosen => chosen,
    };

    let mut report = Report::default();
    for scene in scenes {
        scene.run(&options, &mut report);
    }
    print!("{report}");

    if let Some(path) = arguments.chart
        && let Err(error) = std::fs::write(&path, chart::draw(&report.rows))
    {
        eprintln!("cannot write {}: {error}", path.display());
        return ExitCode::FAILURE;
    }
    let failures: Vec<_> = report.failures().collect();
    if failures.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("failed checks: {}", failures.join("; "));
    ExitCode::FAILURE
}
