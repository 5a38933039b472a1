//! Every call that takes a number, given ones that make no sense.

use std::cell::Cell;
use std::ops::RangeInclusive;

use jostle::limits::*;
use jostle::{
    Camera, Collider, CollisionManager, Error, Object, Pose, QueryFilter, Rect, Rigidbody, Shape,
    Tile, TileMap, TilePart,
};

use crate::common::*;
use crate::stage::Stage;

pub const ODD: [f32; 12] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    0.0,
    -0.0,
    -1.0,
    1e-40,
    1e-3,
    1e9,
    1e30,
    f32::MAX,
    f32::MIN,
];

pub const PLACE: RangeInclusive<f32> = -MAX_COORDINATE..=MAX_COORDINATE;
const SIZE: RangeInclusive<f32> = MIN_SIZE..=MAX_SIZE;
pub const SIGNED: RangeInclusive<f32> = -1e18..=1e18;
pub const POSITIVE: RangeInclusive<f32> = 0.0..=1e18;
pub const FINITE: RangeInclusive<f32> = f32::MIN..=f32::MAX;

pub type Call = fn(&mut Stage, f32);

fn check(
    field: &str,
    range: RangeInclusive<f32>,
    is_local: bool,
    call: impl Fn(&mut Stage, f32) -> Vec<Error>,
) {
    check_on(&Stage::new(), field, range, is_local, call);
}

/// Tries the odd values and both sides of each end of the range. A value outside must give one
/// error that names it, and change nothing. One inside must give none.
pub fn check_on(
    start: &Stage,
    field: &str,
    range: RangeInclusive<f32>,
    is_local: bool,
    call: impl Fn(&mut Stage, f32) -> Vec<Error>,
) {
    let ends = [*range.start(), *range.end()];
    let clean = start.clone().outcome();
    for value in ODD
        .into_iter()
        .chain(ends)
        .chain([ends[0].next_down(), ends[1].next_up()])
    {
        let mut stage = start.clone();
        let errors = call(&mut stage, value);
        if range.contains(&value) {
            assert_eq!(errors, [], "{field} = {value:?}");
            assert!(
                stage.outcome().1 == clean.1 || !is_local,
                "{field} = {value:?} reached a bystander"
            );
        } else {
            let is_named = |error: &Error| {
                [field, &value.to_string()]
                    .iter()
                    .all(|part| error.to_string().contains(part))
            };
            assert!(
                errors.len() == 1 && is_named(&errors[0]),
                "{field} = {value:?} gave {errors:?}"
            );
            assert!(
                stage.outcome() == clean,
                "{field} = {value:?} changed the scene"
            );
        }
    }
}

fn check_setters<const N: usize>(is_local: bool, setters: [(&str, RangeInclusive<f32>, Call); N]) {
    for (field, range, call) in setters {
        check(field, range, is_local, |stage, value| {
            call(stage, value);
            stage.scene.take_errors()
        });
    }
}

#[test]
fn setters_of_an_object() {
    check_setters(
        true,
        [
            ("position", PLACE, |at, x| {
                at.scene.teleport(at.subject, [x, 0.0])
            }),
            ("position", PLACE, |at, y| {
                at.scene.move_to(at.subject, [0.0, y])
            }),
            ("angle", SIGNED, |at, angle| {
                at.scene.set_angle(at.subject, angle)
            }),
            ("velocity", FINITE, |at, x| at.body().set_velocity([x, x])),
            ("force", SIGNED, |at, x| at.body().add_force([x, 0.0])),
            ("impulse", SIGNED, |at, y| at.body().add_impulse([0.0, y])),
            ("mass", MIN_MASS..=MAX_MASS, |at, mass| {
                at.body().set_mass(mass)
            }),
            ("gravity scale", SIGNED, |at, scale| {
                at.body().set_gravity_scale(scale)
            }),
            ("drag", POSITIVE, |at, drag| at.body().set_drag(drag)),
            ("slope", 0.0..=89f32.to_radians().next_up(), |at, value| {
                at.walk(|walk| walk.with_slope_limit(value))
            }),
            ("snap", 0.0..=1_000.0, |at, value| {
                at.walk(|walk| walk.with_snap(value))
            }),
            ("step", 0.0..=1_000.0, |at, value| {
                at.walk(|walk| walk.with_step_up(value))
            }),
            ("corner", 0.0..=1_000.0, |at, value| {
                at.walk(|walk| walk.with_corner_correction(value))
            }),
            ("offset", PLACE, |at, x| at.shape().set_offset([x, 0.0])),
            ("radius", SIZE, |at, radius| {
                at.shape().set_shape(Shape::circle(radius))
            }),
            ("restitution", 0.0..=MAX_RESTITUTION, |at, value| {
                at.shape().set_restitution(value)
            }),
            ("friction", POSITIVE, |at, value| {
                at.shape().set_friction(value)
            }),
            ("normal", SIGNED, |at, x| {
                at.shape().set_one_way(Some([x, 1.0].into()))
            }),
        ],
    );
}

#[test]
fn setters_of_the_scene() {
    fn camera() -> Camera {
        Camera::new([0.0, 0.0], [640.0, 360.0])
    }
    check_setters(
        false,
        [
            ("frame time", 0.0..=f32::MAX, |at, seconds| {
                _ = at.scene.update(seconds, &mut ())
            }),
            ("step rate", 1.0..=MAX_STEP_RATE, |at, rate| {
                at.scene.set_step_rate(rate)
            }),
            ("gravity", SIGNED, |at, y| {
                at.scene.physics_mut().set_gravity([0.0, y])
            }),
            ("min_mtv_len_sq", POSITIVE, |at, value| {
                at.scene.physics_mut().set_min_mtv_len_sq(value)
            }),
            ("center", PLACE, |at, x| {
                at.scene.set_camera(camera().with_center([x, 0.0]))
            }),
            ("width", SIZE, |at, width| {
                at.scene.set_camera(camera().with_size([width, 9.0]))
            }),
            ("zoom", 1e-4..=1e4, |at, zoom| {
                at.scene.set_camera(camera().with_zoom(zoom))
            }),
            ("margin", 0.0..=MAX_SIZE, |at, margin| {
                at.scene.set_camera(camera().with_margin(margin))
            }),
            ("limit", PLACE, |at, x| {
                at.scene
                    .set_camera(camera().with_limits(Rect::from_corners([x, 0.0], [9.0, 9.0])))
            }),
        ],
    );
}

#[test]
fn spawning() {
    fn with(collider: Collider) -> Object {
        Object::at([0.0, -9.0])
            .with_collider(collider)
            .with_rigidbody(Rigidbody::dynamic())
    }
    fn circle() -> Collider {
        Collider::circle(4.0)
    }
    fn body(change: impl FnOnce(Rigidbody) -> Rigidbody) -> Object {
        with(circle()).with_rigidbody(change(Rigidbody::dynamic()))
    }
    type Make = fn(f32) -> Object;
    let makers: [(&str, RangeInclusive<f32>, Make); 15] = [
        ("position", PLACE, |x| ball([x, 0.0], 4.0)),
        ("angle", SIGNED, |angle| {
            with(Collider::rect(9.0, 4.0)).with_angle(angle)
        }),
        ("width", SIZE, |width| with(Collider::rect(width, 4.0))),
        ("height", SIZE, |height| {
            with(Collider::capsule(4.0, height))
        }),
        ("radius", SIZE, |radius| {
            with(circle()).with_collider(Collider::circle(radius))
        }),
        ("segment", PLACE, |x| {
            with(Collider::segment([x, 0.0], [0.0, 9.0]))
        }),
        ("polygon", PLACE, |x| {
            with(Collider::polygon([[x, 0.0], [-5e5, 9e5], [5e5, 9e5]]))
        }),
        ("offset", PLACE, |y| with(circle().with_offset([0.0, y]))),
        ("restitution", 0.0..=MAX_RESTITUTION, |value| {
            with(circle().with_restitution(value))
        }),
        ("friction", POSITIVE, |value| {
            with(circle().with_friction(value))
        }),
        ("normal", SIGNED, |x| with(circle().one_way([x, 1.0]))),
        ("velocity", FINITE, |y| {
            body(|body| body.with_velocity([0.0, y]))
        }),
        ("mass", MIN_MASS..=MAX_MASS, |mass| {
            body(|body| body.with_mass(mass))
        }),
        ("gravity scale", SIGNED, |scale| {
            body(|body| body.with_gravity_scale(scale))
        }),
        ("drag", POSITIVE, |drag| body(|body| body.with_drag(drag))),
    ];
    for (field, range, make) in makers {
        check(field, range, true, |stage, value| {
            Vec::from_iter(stage.scene.spawn(make(value)).err())
        });
    }
    check("radius", SIZE, true, |at, radius| {
        Vec::from_iter(
            at.scene
                .add_collider(at.subject, Collider::circle(radius))
                .err(),
        )
    });
    check("mass", MIN_MASS..=MAX_MASS, true, |at, mass| {
        let floor = at.scene.objects().nth(7).unwrap();
        Vec::from_iter(
            at.scene
                .add_rigidbody(floor, Rigidbody::dynamic().with_mass(mass))
                .err(),
        )
    });
}

#[test]
fn malformed_shapes_and_tiles_say_why() {
    let mut stage = Stage::new();
    for (shape, reason) in [
        (
            Collider::polygon([[0.0, 0.0], [9.0, 0.0], [2.0, 2.0], [0.0, 9.0]]),
            "concave",
        ),
        (
            Collider::polygon([[0.0, 0.0], [4.0, 4.0], [9.0, 9.0]]),
            "degenerate",
        ),
        (Collider::polygon([[0.0; 2]; 0]), "degenerate"),
        (
            Collider::polygon((0..).map(|x: u16| [f32::from(x), 0.0])),
            "points",
        ),
        (Collider::segment([1.0, 1.0], [1.0, 1.0]), "length"),
        (Collider::circle(1.0).one_way([0.0, 0.0]), "direction"),
    ] {
        let error = stage.scene.add_collider(stage.subject, shape).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
    let mut map = TileMap::new([16.0, 16.0], 2, 2).unwrap();
    for value in ODD {
        assert_eq!(
            TileMap::new([value, 16.0], 1, 1).is_ok(),
            SIZE.contains(&value)
        );
        let part = TilePart::new(Shape::circle(1.0), [value, 0.0]);
        assert_eq!(map.create_tile([part]).is_ok(), PLACE.contains(&value));
        let slope = Tile::Slope {
            left: value,
            right: 1.0,
        };
        assert_eq!(map.set(0, 0, slope), (0.0..=1.0).contains(&value));
    }
    let foreign = map.create_tile([]).unwrap();
    let tiles = Collider::tiles(TileMap::new([16.0, 16.0], 2, 2).unwrap());
    let tiles = stage.scene.add_collider(stage.subject, tiles).unwrap();
    let clean = stage.clone().outcome();
    stage.scene.set_tile(tiles, 2, 0, Tile::Solid);
    stage.scene.set_tile(tiles, 0, 0, foreign);
    stage.scene.set_tile_tag(tiles, 0, u32::MAX, 1);
    stage.scene.set_tile(stage.collider, 0, 0, Tile::Solid);
    [0, u32::MAX]
        .into_iter()
        .for_each(|steps| stage.scene.set_max_catch_up(steps));
    assert_eq!(stage.scene.take_errors().len(), 6);
    assert_eq!(stage.outcome(), clean);
}

#[test]
fn queries_find_nothing_with_what_is_not_finite_and_survive_the_rest() {
    let mut stage = Stage::new();
    let mut map = TileMap::new([16.0, 16.0], 3_000, 3).unwrap();
    map.set(1, 1, Tile::Solid);
    stage
        .scene
        .spawn(Object::at([0.0, 0.0]).with_collider(Collider::tiles(map)))
        .unwrap();
    let (scene, all, round) = (&mut stage.scene, QueryFilter::default(), Shape::circle(4.0));
    for value in ODD {
        let (odd, turned, sized) = (
            [value, 0.0],
            Pose::new([0.0, 0.0], value),
            Shape::rect(value, 9.0),
        );
        let overlaps = scene.query_point(odd, all).count()
            + scene
                .query_rect(Rect::new(0.0, 0.0, value, 9.0), all)
                .count()
            + scene.query_circle(odd, 9.0, all).count()
            + scene.query_circle([0.0, 0.0], value, all).count()
            + scene.query_shape(&sized, [0.0, 0.0], all).count()
            + scene.query_shape(&round, turned, all).count()
            + usize::from(CollisionManager::contains_point(&sized, odd, odd))
            + CollisionManager::intersect(&round, turned, &sized, odd)
                .iter()
                .count();
        let casts: Vec<_> = (scene.cast_ray_all(odd, [9.0, 9.0], all))
            .chain(scene.cast_ray_all([0.0, -50.0], [value, value], all))
            .chain(scene.cast_shape_all(&sized, [0.0, -50.0], [0.0, 99.0], all))
            .chain(scene.cast_shape(&round, turned, odd, all))
            .chain(scene.cast_ray([0.0, 0.0], odd, all))
            .chain(
                scene
                    .clone()
                    .move_and_slide(stage.subject, odd)
                    .hits()
                    .to_vec(),
            )
            .collect();
        let nearest = scene.nearest(odd, all);
        assert!(
            value.is_finite() || (overlaps, casts.len(), nearest) == (0, 0, None),
            "{value}"
        );
        assert!(
            casts
                .iter()
                .all(|hit| hit.distance.is_finite() && (hit.point + hit.normal).is_finite())
        );
        assert!(nearest.is_none_or(|found| found.distance.is_finite() && found.point.is_finite()));
    }
}

#[test]
fn a_fault_in_every_frame_does_not_flood_the_log() {
    thread_local!(static WARNINGS: Cell<u32> = const { Cell::new(0) });
    struct Counter;
    impl log::Log for Counter {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }

        fn log(&self, _: &log::Record<'_>) {
            WARNINGS.set(WARNINGS.get() + 1);
        }

        fn flush(&self) {}
    }
    log::set_logger(&Counter).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let mut stage = Stage::new();
    (0..10_000).for_each(|_| stage.body().set_mass(f32::NAN));
    assert!((8..=20).contains(&WARNINGS.get()), "{}", WARNINGS.get());
}
