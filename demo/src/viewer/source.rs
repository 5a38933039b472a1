//! The command line's options for `--level`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use jostle::level::{Loader, Select};

/// A level's file, and how to load it.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Your own level")]
pub struct Source {
    /// Drop a character into a Tiled map or an LDtk project, and show its colliders and warnings
    #[arg(long, value_name = "FILE", conflicts_with = "scene")]
    pub level: Option<PathBuf>,
    /// What is solid, as in "layer=Ground,property=collides". The terms are layer=, class=, name=,
    /// property=, value= and tile-shapes [default: the usual conventions]
    #[arg(long, value_name = "TERMS", value_parser = select, requires = "level")]
    pub solid: Vec<Select>,
    /// What blocks only from above. It wins over --solid
    #[arg(long, value_name = "TERMS", value_parser = select, requires = "level")]
    pub one_way: Vec<Select>,
    /// What never blocks. It wins over both
    #[arg(long, value_name = "TERMS", value_parser = select, requires = "level")]
    pub trigger: Vec<Select>,
    /// Tiled's project file, for the defaults of custom classes
    #[arg(long, value_name = "FILE", requires = "level")]
    pub project: Option<PathBuf>,
    /// Load only this level of an LDtk project
    #[arg(long, value_name = "NAME", requires = "level")]
    pub only: Vec<String>,
}

impl Source {
    pub(super) fn loader(&self) -> Loader {
        let mut loader = Loader::new();
        loader = self.solid.iter().cloned().fold(loader, Loader::solid);
        loader = self.one_way.iter().cloned().fold(loader, Loader::one_way);
        loader = self.trigger.iter().cloned().fold(loader, Loader::trigger);
        loader = self.project.iter().fold(loader, Loader::project);
        self.only.iter().fold(loader, Loader::level)
    }
}

fn select(text: &str) -> Result<Select> {
    if let Some((first, rest)) = text.split_once(',') {
        return Ok(select(first)?.and(select(rest)?));
    }
    Ok(match text.trim().split_once('=') {
        Some(("layer", name)) => Select::layer(name),
        Some(("class", name)) => Select::class(name),
        Some(("name", name)) => Select::name(name),
        Some(("property", name)) => Select::property(name),
        Some(("value", name)) => Select::value(name),
        None if text.trim() == "tile-shapes" => Select::tile_shapes(),
        _ => bail!("{text:?} is none of layer=, class=, name=, property=, value= and tile-shapes"),
    })
}
