//! Physics engines behind one interface, each peer set up as it runs best.
//!
//! The peers work at 10 px to the metre, with rotation locked unless a scene spins. A *cheap* one takes
//! one substep and has no continuous collision; at its defaults it takes four, and has. *Firm* Box2D
//! takes 16, with `contactHertz` at 240, which comes nearest to jostle's accuracy. *Stiff* Box2D takes 16
//! such steps for each of the scene's, at 1,920. Box2D's restitution threshold is 0, so that slow
//! bodies bounce too.

mod body;
#[cfg(feature = "peers")]
mod box2d;
#[cfg(feature = "peers")]
mod rapier;
pub mod scene;

use jostle::Vec2;

pub use self::body::{Body, Form, Hinge, Role};
use crate::race::Entrant;

/// The side of a tile, in pixels.
pub const TILE: f32 = 16.0;

/// Up to 2.4 times as fast as the usual 100, since the peers' margins are set in metres.
#[cfg(feature = "peers")]
const PX_PER_METRE: f32 = 10.0;

/// What holds for a whole world.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    /// How many bodies there will be.
    pub bodies: usize,
    /// Downwards, in px/s².
    pub gravity: f32,
    /// Of every collider.
    pub friction: f32,
    /// Of every collider.
    pub restitution: f32,
    /// Whether the peers report contacts. jostle always does.
    pub events: bool,
    /// Whether dynamic bodies may turn.
    pub spin: bool,
    /// How many threads a step may use beside the caller's.
    pub helpers: usize,
}

/// A world of bodies, in pixels.
pub trait Engine {
    /// Adds a body under a number that is vacant, or is the next unused one.
    fn spawn(&mut self, number: usize, body: &Body);

    /// Adds a body that is not referred to again.
    fn add_scenery(&mut self, body: &Body);

    /// Adds scenery as one kinematic body, which turns about the origin at this many rad/s.
    fn add_drum(&mut self, parts: &[Body], angular_speed: f32);

    /// Adds scenery as one object, with handlers on each of its colliders if the engine has such.
    fn add_listener(&mut self, parts: &[Body]) {
        parts.iter().for_each(|part| self.add_scenery(part));
    }

    /// Joins two of these bodies, which have been spawned and have not yet moved.
    fn add_hinge(&mut self, hinge: &Hinge, bodies: &[Body]);

    /// Adds square tiles, by column and row, as one collider if the engine can.
    fn add_tile_map(&mut self, side: f32, cells: &[[u32; 2]]) {
        (cells.iter()).for_each(|&cell| self.add_scenery(&Body::tile(side, cell)));
    }

    /// Leaves its number vacant.
    fn despawn(&mut self, number: usize);

    /// Takes one step, reads its events, and returns how many pairs began to touch.
    fn step(&mut self) -> usize;

    /// Where a body is.
    fn position(&self, number: usize) -> Vec2;

    /// How far it is turned, in radians.
    fn angle(&self, number: usize) -> f32;

    /// How a body is moving.
    fn velocity(&self, number: usize) -> Vec2;

    /// How fast it turns, in rad/s.
    fn angular_velocity(&self, number: usize) -> f32;

    /// Changes how a body is moving.
    fn set_velocity(&mut self, number: usize, velocity: Vec2);

    /// Moves a body that is not turned, at once.
    fn teleport(&mut self, number: usize, position: Vec2);
}

/// Makes an empty world.
pub type MakeEngine = fn(Setup) -> Box<dyn Engine>;

/// jostle first, then the peers at their defaults, then the cheap ones.
pub const ENGINES: &[Entrant<MakeEngine>] = &[
    Entrant {
        name: "jostle",
        make: |setup| Box::new(scene::Jostle::new(setup)),
    },
    #[cfg(feature = "peers")]
    Entrant {
        name: "Box2D",
        make: |setup| Box::new(box2d::Box2d::new(setup, box2d::Effort::Usual)),
    },
    #[cfg(feature = "peers")]
    Entrant {
        name: "Rapier",
        make: |setup| Box::new(rapier::Rapier::new(setup, false)),
    },
    #[cfg(feature = "peers")]
    Entrant {
        name: "cheap Box2D",
        make: |setup| Box::new(box2d::Box2d::new(setup, box2d::Effort::Cheap)),
    },
    #[cfg(feature = "peers")]
    Entrant {
        name: "cheap Rapier",
        make: |setup| Box::new(rapier::Rapier::new(setup, true)),
    },
];

/// jostle and the peers at their defaults. Holding a pile up is what substeps are for.
pub fn at_defaults() -> Vec<Entrant<MakeEngine>> {
    let mut entrants = ENGINES.to_vec();
    entrants.retain(|entrant| !entrant.name.starts_with("cheap"));
    entrants
}

/// The same, and one of the peers that spend more to overlap less.
pub fn at_defaults_and(name: &str) -> Vec<Entrant<MakeEngine>> {
    let slower: &[Entrant<MakeEngine>] = &[
        #[cfg(feature = "peers")]
        Entrant {
            name: "firm Box2D",
            make: |setup| Box::new(box2d::Box2d::new(setup, box2d::Effort::Firm)),
        },
        #[cfg(feature = "peers")]
        Entrant {
            name: "stiff Box2D",
            make: |setup| Box::new(box2d::Box2d::new(setup, box2d::Effort::Stiff)),
        },
    ];
    let mut entrants = at_defaults();
    entrants.extend(slower.iter().filter(|peer| peer.name == name).cloned());
    entrants
}

/// Spawns the bodies under their places in the list.
pub fn populate(engine: &mut dyn Engine, scenery: &[Body], bodies: &[Body]) {
    scenery.iter().for_each(|body| engine.add_scenery(body));
    for (number, body) in bodies.iter().enumerate() {
        engine.spawn(number, body);
    }
}

fn remember<H>(handles: &mut Vec<H>, number: usize, handle: H) {
    match handles.get_mut(number) {
        Some(vacant) => *vacant = handle,
        None => handles.push(handle),
    }
}
