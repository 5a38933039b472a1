//! Version 1 of the format, field by field.
//!
//! Files that were written with these types must open for ever, so no field or variant here may be
//! added, removed or moved. A later version gets types of its own.
//!
//! A `u32` that names an object, a collider, a pair or the like is its place in that list.

use serde::{Deserialize, Serialize};

use crate::ids::{ColliderId, JointId, ObjectId, RigidbodyId};
use crate::math::{DVec2, Vec2};

macro_rules! records {
    ($($item:item)+) => { $(#[derive(Serialize, Deserialize)] $item)+ };
}

macro_rules! choices {
    ($($name:ident { $($variant:ident),+ })+) => {
        $(#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)] pub enum $name { $($variant),+ })+
    };
}

choices! {
    Bounds { Camera, World }
    Offscreen { Freeze, Simulate, Despawn }
    Activity { Still, Asleep, Awake, Despawned }
    Combine { Average, Min, Multiply, Max }
    BodyType { Static, Kinematic, Dynamic }
    JumpKeeps { All, AllButDescent, Nothing }
    JointKind { Hinge, Slider, Rod, Rope, Spring, Wheel, Weld }
    Phase { Enter, Stay, Exit }
    ExitReason { Separated, Removed, Disabled, Filtered }
}

records! {
    pub struct Scene {
        pub clock: Clock,
        pub camera: Option<Camera>,
        pub bounds: Bounds,
        pub table: Table,
        pub world: World,
        pub physics: Physics,
        pub pairs: Pairs,
        pub components: Components,
    }

    pub struct Clock {
        pub steps_a_second: f64,
        pub max_catch_up: u32,
        /// The time that `update` has yet to step, in steps.
        pub backlog: f64,
        pub interpolates: bool,
        pub step_count: u64,
    }

    pub struct Camera {
        pub center: Vec2,
        pub size: Vec2,
        pub zoom: f32,
        pub margin: f32,
        pub followed: Option<ObjectId>,
        pub limits: Option<[Vec2; 2]>,
    }

    pub struct Table {
        pub channels: Vec<String>,
        pub profiles: Vec<Profile>,
    }

    pub struct Profile {
        pub name: String,
        pub channel: u8,
        pub meets: u64,
        pub blocks: u64,
    }

    pub struct World {
        pub shapes: Vec<Shape>,
        pub properties: Vec<Properties>,
        pub objects: Vec<Object>,
        pub colliders: Vec<Collider>,
        /// The keys that will be given next, before any new slot is used.
        pub upcoming_objects: Vec<ObjectId>,
        pub upcoming_colliders: Vec<ColliderId>,
        /// A child and its parent.
        pub attachments: Vec<[u32; 2]>,
        pub ignored: Vec<[u32; 2]>,
        /// What the last step froze by.
        pub view: Option<[Vec2; 2]>,
        pub followed: Option<ObjectId>,
    }

    pub enum Shape {
        Convex(Convex),
        Tiles(Box<TileMap>),
    }

    pub enum Convex {
        Rect(Vec2),
        Circle(f32),
        Capsule(Vec2),
        Polygon(Vec<Vec2>),
        Segment([Vec2; 2]),
    }

    pub struct TileMap {
        pub cell_size: Vec2,
        pub columns: u32,
        pub rows: u32,
        /// From 1 on. A cell of 0 is empty.
        pub palette: Vec<Tile>,
        /// In blocks of [`BLOCK_CELLS`]. One that is all zero is left empty.
        pub cells: Vec<Vec<u16>>,
        pub tags: Option<Vec<Vec<u64>>>,
    }

    pub enum Tile {
        Solid,
        OneWay,
        Slope { left: f32, right: f32 },
        Custom(Vec<TilePart>),
    }

    pub struct TilePart {
        pub shape: Convex,
        pub position: Vec2,
        pub angle: f32,
        pub one_way: Option<Vec2>,
        pub surface_velocity: Vec2,
    }

    pub enum Filter {
        Profile(u16),
        Layers { layer: u64, mask: u64 },
    }

    pub struct Properties {
        pub filter: Filter,
        /// Layer, meets and blocks, as they hold until the next step reads the table.
        pub masks: [u64; 3],
        pub is_trigger: bool,
        pub is_enabled: bool,
        pub restitution: f32,
        pub friction: Option<f32>,
        pub one_way: Option<Vec2>,
        pub rolling_resistance: f32,
        pub surface_velocity: Vec2,
        pub friction_combine: Option<Combine>,
        pub restitution_combine: Option<Combine>,
    }

    pub struct Object {
        pub key: ObjectId,
        pub tag: u64,
        pub position: DVec2,
        /// How far it went in the last step.
        pub travel: Vec2,
        pub turn: Option<Turn>,
        pub offscreen: Offscreen,
        pub activity: Activity,
        /// The bits of [`Marks`].
        pub marks: u8,
    }

    pub struct Turn {
        pub angle: f64,
        /// How far it turned in the last step.
        pub swept: f32,
        /// Where `turn_to` has sent it.
        pub target: Option<f32>,
    }

    pub struct Collider {
        pub key: ColliderId,
        pub object: u32,
        pub shape: u32,
        /// `None` if it has been removed, and is owed an Exit.
        pub properties: Option<u32>,
        /// Its offset and its angle, unless they are zero.
        pub pose: Option<(Vec2, f32)>,
        pub tag: u64,
    }

    pub struct Physics {
        pub gravity: Vec2,
        pub allows_sleep: bool,
        pub min_mtv_len_sq: f32,
        pub max_push_out_speed: f32,
        pub bodies: Vec<Body>,
        pub upcoming_bodies: Vec<RigidbodyId>,
        pub joints: Vec<Joint>,
        pub upcoming_joints: Vec<JointId>,
        /// Where `move_to` has sent each object.
        pub targets: Vec<(u32, Vec2)>,
        pub forces: Vec<Force>,
        pub lasting_forces: Vec<LastingForce>,
        /// These two have yet to be told.
        pub crushes: Vec<Crush>,
        pub breaks: Vec<Break>,
    }

    pub struct Body {
        pub key: RigidbodyId,
        pub object: u32,
        pub body_type: BodyType,
        pub velocity: Vec2,
        pub mass: f32,
        pub gravity_scale: f32,
        pub drag: f32,
        pub is_upside_down: bool,
        pub is_dropping: bool,
        pub is_crushed: bool,
        pub character: Option<Box<Character>>,
        pub extras: Option<Box<Extras>>,
    }

    pub struct Character {
        pub slope_limit: f32,
        pub snap: f32,
        pub step_up: f32,
        pub corner_correction: f32,
        pub side_correction: f32,
        pub jump_keeps: JumpKeeps,
        pub is_shovable: bool,
        pub is_top_down: bool,
        pub carried: Vec2,
        pub slip: Vec2,
        pub wind: Vec2,
        pub is_carried_set: bool,
        pub is_grounded: bool,
    }

    pub struct Extras {
        pub wants_spin: bool,
        pub angular_velocity: f32,
        pub angular_drag: f32,
        pub inertia: f32,
        pub center: Vec2,
        pub density: Option<f32>,
        pub set_inertia: Option<f32>,
        pub set_center: Option<Vec2>,
        pub gravity: Option<Vec2>,
        /// These three are of its solid colliders, at a density of 1.
        pub area: f64,
        pub centroid: DVec2,
        pub moment: f64,
    }

    pub struct Joint {
        pub key: JointId,
        pub kind: JointKind,
        pub objects: [u32; 2],
        pub collides: bool,
        /// Each in the frame of its object.
        pub anchors: [DVec2; 2],
        pub axis: DVec2,
        pub reference_angle: f64,
        pub length: Option<f32>,
        pub limits: Option<[f32; 2]>,
        /// Its speed, and its greatest force or torque.
        pub motor: Option<[f32; 2]>,
        /// Its target, hertz and damping.
        pub spring: Option<[f32; 3]>,
        pub max_force: Option<f32>,
        pub break_force: Option<f32>,
        pub force: Vec2,
        pub torque: f32,
    }

    /// Each is a force and a torque.
    pub struct Force {
        pub object: u32,
        pub for_step: (DVec2, f64),
        pub for_frame: (DVec2, f64),
    }

    pub struct LastingForce {
        pub object: u32,
        pub force: (DVec2, f64),
        pub steps: f64,
    }

    pub struct Crush {
        pub object: u32,
        pub tag: u64,
        pub between: [ObjectId; 2],
        pub depth: f32,
        pub collider: ColliderId,
        pub profile: Option<u16>,
    }

    pub struct Break {
        pub joint: JointId,
        pub objects: [ObjectId; 2],
        pub force: Vec2,
        pub torque: f32,
        /// Whether it has been in `broken_joints` already.
        pub is_listed: bool,
    }

    pub struct Pairs {
        pub pairs: Vec<Pair>,
        /// Those that have yet to be told.
        pub events: Vec<Event>,
        pub is_overcrowded: bool,
    }

    pub struct Pair {
        pub colliders: [u32; 2],
        pub profiles: [Option<u16>; 2],
        /// The bits of [`PairMarks`].
        pub marks: u8,
        pub ended: Option<ExitReason>,
        /// The last one, unless it is touching.
        pub first: Contact,
        pub further: Vec<Contact>,
    }

    pub struct Contact {
        pub point: Vec2,
        pub normal: Vec2,
        pub depth: f32,
        pub speed: f32,
        pub cells: [Option<[u32; 2]>; 2],
    }

    pub struct Event {
        pub pair: u32,
        pub phase: Phase,
        /// That of an Enter.
        pub contact: Option<Contact>,
    }

    pub struct Components {
        pub names: Vec<String>,
        pub components: Vec<Component>,
        /// The `order` of the newest component or handler.
        pub newest: u64,
        pub telling: Option<Telling>,
    }

    pub struct Component {
        pub object: ObjectId,
        pub name: u32,
        /// When it was added, among all components and handlers.
        pub order: u64,
        pub bytes: Vec<u8>,
    }

    /// The event that a callback was hearing when it saved.
    pub struct Telling {
        pub phase: Phase,
        pub sides: [Side; 2],
        pub contact: Contact,
        pub exit_reason: Option<ExitReason>,
        pub is_at_second_side: bool,
        /// Those with an `order` above `told`, and up to `newest`, have yet to hear it on that side.
        pub told: u64,
        pub newest: u64,
    }

    pub struct Side {
        pub object: ObjectId,
        pub collider: ColliderId,
        pub tag: u64,
        pub collider_tag: u64,
        pub profile: Option<u16>,
    }
}

/// How many cells of a tile map make a block.
pub const BLOCK_CELLS: usize = 1_024;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Marks: u8 {
        /// Out of view.
        const FROZEN = 1;
        /// Stopped at the edge of the world.
        const STRANDED = 2;
        /// Spawned, teleported or reshaped since the last step.
        const PLACED = 4;
        /// `move_and_slide` has begun its `travel`.
        const SLID = 8;
        /// Out of view, and to be despawned for it.
        const EXPIRED = 16;
    }

    #[derive(Clone, Copy)]
    pub struct PairMarks: u8 {
        /// Its Enter has been told, so it is owed an Exit.
        const ANNOUNCED = 1;
        /// One side is pushed by the other.
        const SOLID = 2;
        const CRUSHED = 4;
        /// It was in contact as the last step ended.
        const TOUCHING = 8;
        /// One side is a tile map.
        const TILED = 16;
    }
}
