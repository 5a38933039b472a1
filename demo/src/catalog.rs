//! Every scene, for the menu and for `--scene`.

use anyhow::Result;

use crate::games::{Breakout, Car, Pinball, Platformer, Slingshot, Survivor};
use crate::sandbox::{Sandbox, exhibits, playground};
use crate::stage::Stage;

/// One scene.
pub struct Entry {
    /// What `--scene` calls it.
    pub name: &'static str,
    /// What it shows.
    pub about: &'static str,
    /// Builds it afresh.
    pub start: fn() -> Result<Box<dyn Stage>>,
    /// What a headless run plays.
    pub script: &'static str,
}

macro_rules! entry {
    ($name:literal, $about:literal, $start:expr) => {
        entry!($name, $about, $start, "")
    };
    ($name:literal, $about:literal, $start:expr, scripted) => {
        entry!(
            $name,
            $about,
            $start,
            include_str!(concat!("../scripts/", $name, ".txt"))
        )
    };
    ($name:literal, $about:literal, $start:expr, $script:expr) => {
        Entry {
            name: $name,
            about: $about,
            start: || Ok(Box::new($start?)),
            script: $script,
        }
    };
}

/// The scenes, with the default first. Scripts find them by their place in the menu, so a new one
/// goes last.
#[rustfmt::skip]
pub const ENTRIES: &[Entry] = &[
    entry!("sandbox", "Spawn, throw and delete thousands of bodies", Sandbox::start(playground), scripted),
    entry!("platformer", "A game: a Tiled map with slopes, lifts and a crusher", Platformer::start(), scripted),
    entry!("survivor", "A game: 2,000 enemies and 10,000 bullets", Survivor::start(), scripted),
    entry!("breakout", "A game: a paddle that follows the mouse", Breakout::start(), scripted),
    entry!("stacks", "Stacks and push chains stay firm", Sandbox::start(exhibits::stacks)),
    entry!("seams", "Nothing snags on separate tiles", Sandbox::start(exhibits::seams)),
    entry!("sweeps", "Fast bodies never tunnel", Sandbox::start(exhibits::sweeps)),
    entry!("bounce", "Bounce, friction and moving platforms", Sandbox::start(exhibits::bounce)),
    entry!("move-to", "A paddle sweeps all in its way", Sandbox::start(exhibits::move_to), scripted),
    entry!("crush", "A squeezed body gets an event", Sandbox::start(exhibits::crush)),
    entry!("sleeping", "A pile sleeps until it is touched", Sandbox::start(exhibits::sleeping)),
    entry!("crowd", "2,000 bodies press on one point", Sandbox::start(exhibits::crowd)),
    entry!("slingshot", "A game: towers of planks that topple and break", Slingshot::start(), scripted),
    entry!("pinball", "A game: flippers, bumpers and a plunger", Pinball::start(), scripted),
    entry!("car", "A game: hills, suspension and a rope bridge", Car::start(), scripted),
];
