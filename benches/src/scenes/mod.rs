//! The scenes, a module each.

pub mod camera;
pub mod cliffs;
pub mod clutter;
pub mod costs;
pub mod everyday;
pub mod joints;
pub mod level;
pub mod pairs;
pub mod pile;
pub mod queries;
pub mod saves;
pub mod spin;
pub mod swarm;
pub mod threads;
pub mod triggers;

use crate::engines::{at_defaults, at_defaults_and};
use crate::layout::Layout;
use crate::race::Options;
use crate::report::Report;

/// One step, in seconds.
pub const STEP: f32 = 1.0 / 60.0;

/// Steps taken before the timing starts.
const WARM_UP: usize = 20;

/// A scene that the command line can name.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum SceneName {
    /// Overlapping pairs of moving boxes, in the quadtree alone
    Pairs,
    /// Rays, rectangles and nearest, in the quadtree alone
    Queries,
    /// Elastic circles in a room
    Swarm,
    /// The swarm, with bodies despawned and spawned every step
    Churn,
    /// Bullets through moving triggers
    Triggers,
    /// Bodies that fall into a bin
    Pile,
    /// Walkers on floors of tiles
    Level,
    /// Grains that pour through a funnel
    Hopper,
    /// Turned polygons and capsules that fall into a bin
    Gravel,
    /// Circles of many sizes, dropped one by one
    Jar,
    /// Many small piles
    Bins,
    /// Circles that all press towards one point
    Crowd,
    /// A heavy box that ploughs through light ones
    Smash,
    /// Many small stacks of boxes
    Pyramids,
    /// A column of circles that collapses
    Slump,
    /// Gravel that spins
    SpinGravel,
    /// Many small piles that spin
    SpinBins,
    /// One large stack of boxes that spin
    SpinPyramid,
    /// Many small stacks of boxes that spin
    SpinPyramids,
    /// The hopper, with grains that spin
    SpinHopper,
    /// The smash, with boxes that spin
    SpinSmash,
    /// Boxes in a turning drum
    Tumbler,
    /// Hinged figures that fall into a bin
    Ragdolls,
    /// A hanging mesh of hinges
    Net,
    /// A ball that swings on a chain
    Chain,
    /// The worst step of boxes spawned deep in solid tiles
    Buried,
    /// The worst step of solid circles spawned on one point
    Sparks,
    /// The worst step of a pit of bouncy balls
    Pit,
    /// The worst step of a large tile map that is dug between snapshots
    Dig,
    /// The worst step of balls among long diagonal triggers
    Tripwires,
    /// The worst step of balls on one object with a handler on each collider
    Keyboard,
    /// The worst step of balls on one dynamic body
    Raft,
    /// The worst step of one long body that spins, as it slides over a tile map
    Sledge,
    /// The worst step of a pile of polygons with 64 corners
    Gems,
    /// A vast swarm under a panning camera
    Camera,
    /// A sleeping pile against an awake one
    Sleep,
    /// The time for a body as the swarm grows
    Scale,
    /// Ten bodies, and an empty scene
    Small,
    /// Removing one static collider of many
    Removal,
    /// Spawning and querying in turn
    SpawnQuery,
    /// One body far from all the others
    Stray,
    /// Cloning and restoring a scene
    Snapshot,
    /// Saving a scene to bytes, and loading it
    Saves,
    /// Piles and the swarm on two threads, against one
    Threads,
}

impl SceneName {
    /// What it runs, if it is a scene that is given as data.
    pub fn layouts(self, options: &Options) -> Vec<Layout> {
        match self {
            Self::Hopper => vec![everyday::hopper(options)],
            Self::Gravel => vec![everyday::gravel(options)],
            Self::Jar => vec![everyday::jar(options)],
            Self::Bins => vec![everyday::bins(options)],
            Self::Crowd => vec![everyday::crowd(options)],
            Self::Smash => vec![everyday::smash(options)],
            Self::Pyramids => vec![everyday::pyramids(options)],
            Self::Slump => vec![everyday::slump(options)],
            Self::SpinGravel => vec![spin::gravel(options)],
            Self::SpinBins => vec![spin::bins(options)],
            Self::SpinPyramid => vec![spin::pyramid(options)],
            Self::SpinPyramids => vec![spin::pyramids(options)],
            Self::SpinHopper => vec![spin::hopper(options)],
            Self::SpinSmash => vec![spin::smash(options)],
            Self::Tumbler => vec![spin::tumbler(options)],
            Self::Ragdolls => vec![joints::ragdolls(options)],
            Self::Net => vec![joints::net(options)],
            Self::Chain => joints::chains(),
            Self::Buried => cliffs::buried(options),
            Self::Sparks => cliffs::sparks(options),
            Self::Pit => cliffs::pit(options),
            Self::Tripwires => clutter::tripwires(options),
            Self::Keyboard => clutter::keyboard(options),
            Self::Raft => clutter::raft(options),
            Self::Sledge => clutter::sledge(options),
            Self::Gems => clutter::gems(options),
            _ => Vec::new(),
        }
    }

    /// Adds this scene's results to the report.
    pub fn run(self, options: &Options, report: &mut Report) {
        let run = match self {
            Self::Pairs => pairs::run,
            Self::Queries => queries::run,
            Self::Swarm => swarm::run,
            Self::Churn => swarm::run_churn,
            Self::Triggers => triggers::run,
            Self::Pile => pile::run,
            Self::Level => level::run,
            Self::Hopper => {
                return everyday::run(
                    &self.layouts(options),
                    &at_defaults_and("stiff Box2D"),
                    options,
                    report,
                );
            }
            Self::Gravel
            | Self::Jar
            | Self::Bins
            | Self::Crowd
            | Self::Smash
            | Self::Pyramids
            | Self::Slump => {
                return everyday::run(&self.layouts(options), &at_defaults(), options, report);
            }
            Self::SpinGravel
            | Self::SpinBins
            | Self::SpinPyramid
            | Self::SpinPyramids
            | Self::SpinHopper
            | Self::SpinSmash
            | Self::Tumbler
            | Self::Ragdolls
            | Self::Net
            | Self::Chain => {
                return spin::run(&self.layouts(options), options, report);
            }
            Self::Buried
            | Self::Sparks
            | Self::Pit
            | Self::Tripwires
            | Self::Keyboard
            | Self::Raft
            | Self::Sledge
            | Self::Gems => {
                return cliffs::run(&self.layouts(options), options, report);
            }
            Self::Dig => cliffs::dig,
            Self::Camera => camera::run,
            Self::Sleep => costs::sleep,
            Self::Scale => costs::scale,
            Self::Small => costs::small,
            Self::Removal => costs::removal,
            Self::SpawnQuery => costs::spawn_and_query,
            Self::Stray => costs::stray,
            Self::Snapshot => costs::snapshot,
            Self::Saves => saves::run,
            Self::Threads => threads::run,
        };
        run(options, report);
    }
}

/// The side of a square with 20 by 20 px for each of `size` bodies.
fn side_for(size: usize) -> f32 {
    20.0 * (size as f32).sqrt()
}
