//! The scenes, a module each.

pub mod pairs;
pub mod queries;

use crate::race::Options;
use crate::report::Report;

/// One step, in seconds.
pub const STEP: f32 = 1.0 / 60.0;

/// A scene that the command line can name.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum SceneName {
    /// Overlapping pairs of moving boxes, in the quadtree alone
    Pairs,
    /// Rays, rectangles and nearest, in the quadtree alone
    Queries,
}

impl SceneName {
    /// Adds this scene's results to the report.
    pub fn run(self, options: &Options, report: &mut Report) {
        let run = match self {
            Self::Pairs => pairs::run,
            Self::Queries => queries::run,
        };
        run(options, report);
    }
}

/// The side of a square with 20 by 20 px for each of `size` bodies.
fn side_for(size: usize) -> f32 {
    20.0 * (size as f32).sqrt()
}
