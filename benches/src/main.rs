//! The command line of the benchmarks.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum, value_parser};
use jostle_benches::chart;
use jostle_benches::layout::Layout;
use jostle_benches::race::Options;
use jostle_benches::report::Report;
use jostle_benches::scenes::SceneName;

/// Measures jostle beside its peers, checks every result, and prints Markdown tables.
#[derive(Parser)]
#[command(name = "benches/run")]
struct Arguments {
    /// The scenes to run [default: all]
    scenes: Vec<SceneName>,
    /// How many bodies, boxes or tiles, instead of each scene's own. Those from hopper to gems keep theirs
    #[arg(long, value_parser = value_parser!(u32).range(10..=4_000_000))]
    size: Option<u32>,
    /// What the scenes are drawn from
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How often each engine runs each scene [default: 5, or 1 with --check or --only]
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
    /// Draw the scenes from hopper to gems after these steps, as SCENE-ENGINE-STEP.png in this folder
    #[arg(long, value_name = "STEP", value_delimiter = ',')]
    picture: Vec<usize>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let is_quick = arguments.check || arguments.only.is_some();
    let options = Options {
        size: arguments.size.map(|size| size as usize),
        seed: arguments.seed,
        rounds: (arguments.rounds).unwrap_or(if is_quick { 1 } else { 5 }) as usize,
        with_peers: arguments.only.is_none(),
        tiny: arguments.check,
        pictures: arguments.picture,
    };
    let scenes = match &arguments.scenes[..] {
        [] => SceneName::value_variants(),
        chosen => chosen,
    };

    if let Err(error) = vet(scenes, &options) {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }

    let mut report = Report::default();
    for scene in scenes {
        scene.run(&options, &mut report);
    }
    print!("{report}");

    if let Some(path) = arguments.chart
        && let Err(error) = std::fs::write(&path, chart::draw(&report.rows))
    {
        report
            .errors
            .push(format!("cannot write {}: {error}", path.display()));
    }
    let failures: Vec<_> = report.failures().collect();
    if !failures.is_empty() {
        report
            .errors
            .push(format!("failed checks: {}", failures.join("; ")));
    }
    if report.errors.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("{}", report.errors.join("\n"));
    ExitCode::FAILURE
}

/// Refuses pictures that cannot be drawn, before any time is spent.
fn vet(scenes: &[SceneName], options: &Options) -> Result<(), String> {
    let layouts: Vec<_> = (scenes.iter())
        .flat_map(|scene| scene.layouts(options))
        .collect();
    if options.size.is_some() && !layouts.is_empty() {
        eprintln!("--size does not change the scenes from hopper to gems");
    }
    let Some(&last) = options.pictures.iter().max() else {
        return Ok(());
    };
    match layouts.iter().min_by_key(|layout| layout.steps) {
        None => Err("--picture draws only the scenes from hopper to gems".to_owned()),
        Some(Layout { title, steps, .. }) if *steps < last => Err(format!(
            "cannot draw step {last}: \"{title}\" has {steps} steps"
        )),
        Some(_) => Ok(()),
    }
}
