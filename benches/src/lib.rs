//! jostle measured beside other libraries. Run it with `benches/run`.
//!
//! # Method
//!
//! Everything runs on one thread, in a release build without CPU flags. jostle has its default
//! settings, but for sleeping, which is off in every engine. A scene is drawn from a seed, so all
//! the engines get the same one.
//!
//! Times drift between identical runs, so the engines take turns. In a *round* each builds the scene
//! afresh and runs it, and its time is the mean of its steps. The round's ratio is the fastest peer's
//! time over jostle's, and the table gives the median of the rounds' ratios. Only the two fastest
//! peers of the first round go on to the rest, and only one if the other is far behind. Where bodies
//! spin, every peer runs every round, and has a ratio of its own.
//!
//! Every run's result is checked, outside the timing. A failed check fails the command. A slow time
//! does not, but for a step beyond its limit in [`scenes::cliffs`].
//!
//! Memory is the peak that a counting allocator saw. Box2D allocates through C, so it is not counted.
//! The counting adds a few nanoseconds to each allocation, in every Rust engine.
//!
//! [`scenes`] describes the scenes, and [`engines`] and [`indexes`] the peers' settings.

pub mod chart;
pub mod engines;
pub mod indexes;
pub mod layout;
pub mod memory;
pub mod overlap;
pub mod race;
pub mod random;
pub mod report;
pub mod scenes;
