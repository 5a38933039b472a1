//! Physics engines behind one interface, each peer set up as it runs best.
//!
//! The peers have rotation locked, and work at 10 px to the metre. A *cheap* one takes one substep and
//! has no continuous collision; at its defaults it takes four, and has. Box2D's restitution threshold
//! is 0, so that slow bodies bounce too.

#[cfg(feature = "peers")]
mod box2d;
#[cfg(feature = "peers")]
mod rapier;
pub mod scene;

use jostle::Vec2;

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
}

/// A collider's shape, in pixels.
#[derive(Clone, Copy)]
pub enum Form {
    /// By its radius.
    Circle(f32),
    /// By its width and height.
    Box(Vec2),
}

impl Form {
    /// In px². Mass follows it.
    pub fn area(self) -> f32 {
        match self {
            Self::Circle(radius) => std::f32::consts::PI * radius * radius,
            Self::Box(size) => size.x * size.y,
        }
    }
}

/// How a body moves, and what it meets.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Static and solid.
    Wall,
    /// Dynamic and solid.
    Free,
    /// A kinematic trigger that notices only bullets.
    Target,
    /// Kinematic, and noticed only by targets.
    Bullet,
}

impl Role {
    /// The bits of its layer, and of the layers that it meets.
    fn layers(self) -> (u32, u32) {
        match self {
            Self::Wall | Self::Free => (0b001, 0b001),
            Self::Target => (0b010, 0b100),
            Self::Bullet => (0b100, 0b010),
        }
    }
}

/// A body with one collider.
#[derive(Clone, Copy)]
pub struct Body {
    /// How it moves.
    pub role: Role,
    /// Its shape.
    pub form: Form,
    /// Of its centre, in pixels.
    pub position: Vec2,
    /// In px/s.
    pub velocity: Vec2,
}

impl Body {
    /// A static box between two corners.
    pub fn wall(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        let rect = jostle::Rect::from_corners(min, max);
        Self {
            role: Role::Wall,
            form: Form::Box(rect.size()),
            position: rect.center(),
            velocity: Vec2::default(),
        }
    }

    /// The tile in this column and row.
    pub fn tile(cell: [u32; 2]) -> Self {
        let [x, y] = cell.map(|index| index as f32 * TILE);
        Self::wall([x, y], [x + TILE, y + TILE])
    }
}

/// A world of bodies, in pixels.
pub trait Engine {
    /// Adds a body under a number that is vacant, or is the next unused one.
    fn spawn(&mut self, number: usize, body: &Body);

    /// Adds a body that is not referred to again.
    fn add_scenery(&mut self, body: &Body);

    /// Adds tiles, by column and row, as one collider if the engine can.
    fn add_tile_map(&mut self, cells: &[[u32; 2]]) {
        (cells.iter()).for_each(|&cell| self.add_scenery(&Body::tile(cell)));
    }

    /// Leaves its number vacant.
    fn despawn(&mut self, number: usize);

    /// Takes one step, reads its events, and returns how many pairs began to touch.
    fn step(&mut self) -> usize;

    /// Where a body is.
    fn position(&self, number: usize) -> Vec2;

    /// How a body is moving.
    fn velocity(&self, number: usize) -> Vec2;

    /// Changes how a body is moving.
    fn set_velocity(&mut self, number: usize, velocity: Vec2);

    /// Moves a body at once.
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
        make: |setup| Box::new(box2d::Box2d::new(setup, false)),
    },
    #[cfg(feature = "peers")]
    Entrant {
        name: "Rapier",
        make: |setup| Box::new(rapier::Rapier::new(setup, false)),
    },
    #[cfg(feature = "peers")]
    Entrant {
        name: "cheap Box2D",
        make: |setup| Box::new(box2d::Box2d::new(setup, true)),
    },
    #[cfg(feature = "peers")]
    Entrant {
        name: "cheap Rapier",
        make: |setup| Box::new(rapier::Rapier::new(setup, true)),
    },
];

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
