//! Fields, variants and constants.

use std::path::PathBuf;
use std::time::Duration;

use jostle::*;

fields! {
    CastHit { object: ObjectId, collider: ColliderId, tag: u64, cell: Option<[u32; 2]>,
        distance: f32, point: Vec2, normal: Vec2, started_inside: bool }
    Event { phase: Phase, hit: Hit }
    Hit { object: ObjectId, collider: ColliderId, tag: u64, cell: Option<[u32; 2]>,
        other_object: ObjectId, other_collider: ColliderId, other_tag: u64,
        other_cell: Option<[u32; 2]>, point: Vec2, normal: Vec2, depth: f32, impact_speed: f32,
        exit_reason: Option<ExitReason> }
    Nearest { object: ObjectId, collider: ColliderId, tag: u64, cell: Option<[u32; 2]>,
        distance: f32, point: Vec2 }
    Overlap { normal: Vec2, depth: f32, point: Vec2 }
    Pose { position: Vec2, angle: f32 }
    Vec2 { x: f32, y: f32 }
    Crush { object: ObjectId, tag: u64, between: [ObjectId; 2], depth: f32 }
    Timings { update: Duration, broad_phase: Duration, contacts: Duration, solve: Duration,
        pairs: Duration, callbacks: Duration }
}

// A game may build these whole, so they can gain no field.
const _: Vec2 = Vec2 { x: 0.0, y: 0.0 };
const _: Tile = Tile::Slope {
    left: 0.0_f32,
    right: 1.0_f32,
};

const _: [Vec2; 3] = [Vec2::ZERO, Vec2::X, Vec2::Y];
const _: Channel = Channel::DEFAULT;
const _: ProfileId = ProfileId::DEFAULT;

const _: Error = Error::NestedStep;
const _: [Tile; 3] = [Tile::Empty, Tile::Solid, Tile::OneWay];

functions! {
    fn Tile::Custom(tile: CustomTile) -> Tile;

    fn Target::Object(object: ObjectId) -> Target;
    fn Target::Collider(collider: ColliderId) -> Target;
    fn Target::Profile(profile: ProfileId) -> Target;

    fn ShapeKind::Rect['a](size: Vec2) -> ShapeKind<'a>;
    fn ShapeKind::Circle['a](radius: f32) -> ShapeKind<'a>;
    fn ShapeKind::Capsule['a](size: Vec2) -> ShapeKind<'a>;
    fn ShapeKind::Polygon['a](points: &'a [Vec2]) -> ShapeKind<'a>;
    fn ShapeKind::Segment['a](ends: [Vec2; 2]) -> ShapeKind<'a>;
    fn ShapeKind::Tiles['a](map: &'a TileMap) -> ShapeKind<'a>;
}

fn take_apart(error: Error) {
    match error {
        Error::Invalid {
            field,
            value,
            expected,
            ..
        } => {
            let _: (&'static str, String, String) = (field, value, expected);
        }
        Error::NotFound { key, .. } => drop::<String>(key),
        Error::AlreadyExists { what, .. } => drop::<String>(what),
        Error::Full { what, limit, .. } => {
            let _: (&'static str, usize) = (what, limit);
        }
        Error::OutOfWorld { object, .. } => {
            let _: ObjectId = object;
        }
        Error::Overcrowded { limit, .. } => {
            let _: usize = limit;
        }
        Error::Load { file, cause, .. } => {
            let _: (PathBuf, String) = (file, cause);
        }
        _ => {}
    }
}

/// A game may have cast them, to index a table or to save them.
#[test]
fn plain_variants_keep_their_numbers() {
    use ExitReason::{Disabled, Filtered, Removed, Separated};
    use Interaction::{Block, Ignore, Overlap};
    use Offscreen::{Despawn, Freeze, Simulate};
    use Phase::{Enter, Exit, Stay};
    use RigidbodyType::{Dynamic, Kinematic, Static};

    assert_eq!(
        [Separated, Removed, Disabled, Filtered].map(|it| it as u8),
        [0, 1, 2, 3]
    );
    assert_eq!([Ignore, Overlap, Block].map(|it| it as u8), [0, 1, 2]);
    assert_eq!([Freeze, Simulate, Despawn].map(|it| it as u8), [0, 1, 2]);
    assert_eq!([Enter, Stay, Exit].map(|it| it as u8), [0, 1, 2]);
    assert_eq!([Static, Kinematic, Dynamic].map(|it| it as u8), [0, 1, 2]);
    assert_eq!([Bounds::Camera, Bounds::World].map(|it| it as u8), [0, 1]);
}

#[test]
fn no_limit_is_narrower() {
    assert!(limits::MAX_COORDINATE >= 2_000_000_f32);
    assert!(limits::MAX_SPEED >= 100_000_f32);
    assert!(limits::MIN_SIZE <= 0.01_f32);
    assert!(limits::MAX_SIZE >= 4_000_000_f32);
    assert!(limits::MIN_MASS <= 1e-6_f32);
    assert!(limits::MAX_MASS >= 1e12_f32);
    assert!(limits::MAX_POLYGON_POINTS >= 64_usize);
    assert!(limits::MAX_TILES >= 67_108_864_usize);
    assert!(limits::MAX_CHANNELS >= 64_usize);
    assert!(limits::MAX_PROFILES >= 4_096_usize);
    assert!(limits::MAX_EXCLUDED >= 8_usize);
    assert!(limits::MAX_STEP_RATE >= 10_000_f32);
    assert!(limits::MAX_ERRORS >= 256_usize);
    assert!(limits::MAX_PAIRS >= 500_000_usize);
    assert!(limits::PAIRS_PER_COLLIDER >= 8_usize);
}
