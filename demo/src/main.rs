//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser};
use jostle_demo::catalog::ENTRIES;
use jostle_demo::script::Script;
use jostle_demo::shell::{self, Options};
use jostle_demo::viewer::Source;

/// How many frames a headless run plays unless it is told.
const HEADLESS_STEPS: u64 = 480;

/// A sandbox and six small games that show jostle in SDL2.
///
/// The panel lists the keys, and Tab opens the menu of scenes. RUST_LOG=debug prints the
/// sandbox's collision events.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The scene to start in
    #[arg(long, value_name = "NAME", default_value = ENTRIES[0].name, value_parser = scene_names())]
    scene: String,
    /// Open no window, and play the scene's own script unless given another
    #[arg(long)]
    headless: bool,
    /// Quit after this many frames [default: 480 if headless]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Play input from a file of lines such as "10 mouse 400 200" and "11 tap MouseLeft"
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The folder in which F5 saves each scene, and from which F9 loads it
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    saves: PathBuf,
    #[command(flatten)]
    source: Source,
}

fn scene_names() -> PossibleValuesParser {
    let names = ENTRIES.iter();
    PossibleValuesParser::new(names.map(|entry| PossibleValue::new(entry.name).help(entry.about)))
}

fn run(arguments: Arguments) -> Result<()> {
    let scene = ENTRIES.iter().position(|e| e.name == arguments.scene);
    let scene = scene.context("no such scene")?;
    let level = arguments.source.level.is_some().then_some(arguments.source);
    let script = match &arguments.script {
        Some(path) => Some(Script::read(path)?),
        None if arguments.headless && level.is_some() => Some("".parse()?),
        None if arguments.headless => Some(ENTRIES[scene].script.parse()?),
        None => None,
    };
    let default_steps = arguments.headless.then_some(HEADLESS_STEPS);
    let report = shell::run(Options {
        scene,
        level,
        script,
        is_headless: arguments.headless,
        frames: arguments.steps.or(default_steps),
        screenshot: arguments.screenshot,
        saves: arguments.saves,
    })?;
    for (name, value) in report {
        println!("{name}: {value}");
    }
    Ok(())
}

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
