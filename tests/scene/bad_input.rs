//! Every call that takes a number or a key, given ones that make no sense.

use std::ops::RangeInclusive;

use jostle::limits::*;
use jostle::{Camera, Channel, Character, Collider, ColliderId, CollisionManager, Error};
use jostle::{Interaction, Object, ObjectId, Pose, QueryFilter, Rect, Rigidbody, Scene, Shape};
use jostle::{Tile, TileMap, TilePart};

use crate::common::*;
use crate::rollback::Hopper;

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

const PLACE: RangeInclusive<f32> = -MAX_COORDINATE..=MAX_COORDINATE;
const SIZE: RangeInclusive<f32> = MIN_SIZE..=MAX_SIZE;
const SIGNED: RangeInclusive<f32> = -1e18..=1e18;
const POSITIVE: RangeInclusive<f32> = 0.0..=1e18;
const FINITE: RangeInclusive<f32> = f32::MIN..=f32::MAX;

/// A subject for the calls, and a heap of bystanders that it can never meet.
#[derive(Clone)]
struct Stage {
    scene: Scene,
    subject: ObjectId,
    collider: ColliderId,
    bystanders: Vec<ObjectId>,
}

type Call = fn(&mut Stage, f32);

impl Stage {
    fn new() -> Self {
        let mut scene = Scene::new();
        let apart = |own: Collider| own.with_layers(2, 2);
        scene
            .spawn(block_with([-99.0, 99.0], [40.0, 60.0], apart))
            .unwrap();
        let bystander = |index: u8| {
            let left = f32::from(index) * 3.0;
            let object = block_with([left, left + 9.0], [-4.0 * left, 9.0 - 4.0 * left], apart);
            scene
                .spawn(object.with_rigidbody(moving([0.0, 200.0])))
                .unwrap()
        };
        let bystanders = (0..6).map(bystander).collect();
        scene.spawn(block([-99.0, 99.0], [4.0, 20.0])).unwrap();
        scene
            .spawn(ball([8.0, 0.0], 4.0).with_rigidbody(moving([0.0, 0.0])))
            .unwrap();
        let subject = scene
            .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(moving([5.0, 0.0])))
            .unwrap();
        run(&mut scene, &mut (), 5);
        let collider = collider_of(&scene, subject);
        Self {
            scene,
            subject,
            collider,
            bystanders,
        }
    }

    fn body(&mut self) -> jostle::RigidbodyMut<'_> {
        self.scene.rigidbody_mut(self.subject).unwrap()
    }

    fn shape(&mut self) -> jostle::ColliderMut<'_> {
        self.scene.collider_mut(self.collider).unwrap()
    }

    fn walk(&mut self, change: impl FnOnce(Character) -> Character) {
        self.body()
            .set_character(Some(change(Character::default())));
    }

    /// Runs on, and gives the hash of all and the bits of the bystanders.
    fn outcome(mut self) -> (u64, Vec<[u32; 4]>) {
        run(&mut self.scene, &mut (), 20);
        let scene = &self.scene;
        let motion = |object| {
            let velocity = scene
                .rigidbody(object)
                .map(|body| body.velocity())
                .unwrap_or_default();
            let at = scene.draw_position(object).unwrap();
            [at.x, at.y, velocity.x, velocity.y]
        };
        assert!(scene.objects().flat_map(motion).all(f32::is_finite));
        let bits = self
            .bystanders
            .iter()
            .map(|&object| motion(object).map(f32::to_bits));
        (scene.state_hash(), bits.collect())
    }
}

/// Tries the odd values and both sides of each end of the range. A value outside must give one
/// error that names it, and change nothing. One inside must give none.
fn check(
    field: &str,
    range: RangeInclusive<f32>,
    is_local: bool,
    call: impl Fn(&mut Stage, f32) -> Vec<Error>,
) {
    let (start, ends) = (Stage::new(), [*range.start(), *range.end()]);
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
            ("restitution", 0.0..=1.0, |at, value| {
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
        ("restitution", 0.0..=1.0, |value| {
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

/// Makes every call that takes these keys. Gives whether any found something, and the refusals.
fn use_keys(scene: &mut Scene, object: ObjectId, collider: ColliderId) -> (bool, Vec<Error>) {
    let answers = [
        scene.contains(object) || scene.is_frozen(object) || scene.is_sleeping(object),
        scene.is_grounded(object) || scene.is_on_wall(object) || scene.is_on_ceiling(object),
        scene
            .position(object)
            .or(scene.draw_position(object))
            .is_some(),
        scene.angle(object).is_some()
            || scene.tag(object).is_some()
            || scene.offscreen(object).is_some(),
        scene.colliders_of(object).count() + scene.contacts(object).count() > 0,
        scene.collider(collider).is_some() || scene.collider_mut(collider).is_some(),
        scene.rigidbody(object).is_some() || scene.rigidbody_mut(object).is_some(),
        scene.tile_map(collider).is_some() || scene.component_mut::<Hopper>(object).is_some(),
        scene.remove_rigidbody(object) | scene.remove_component::<Hopper>(object),
    ];
    scene.teleport(object, [1.0, 1.0]);
    scene.move_to(object, [2.0, 2.0]);
    scene.move_and_slide(object, [3.0, 3.0]);
    scene.set_angle(object, 1.0);
    scene.set_tag(object, 1);
    scene.set_offscreen(object, jostle::Offscreen::Simulate);
    scene.drop_through(object);
    scene.ignore_pair(scene.objects().next().unwrap(), object, true);
    scene.set_tile(collider, 0, 0, Tile::Solid);
    scene.set_tile_tag(collider, 0, 0, 1);
    scene.on_collision_enter(object, |_, _, _| {});
    scene.on_collision_stay(collider, |_, _, _| {});
    scene.on_collision_exit(object, |_, _, _| {});
    scene.on_crush(collider, |_, _, _| {});
    let mut errors = scene.take_errors();
    errors.extend(scene.add_collider(object, Collider::circle(1.0)).err());
    errors.extend(scene.add_rigidbody(object, Rigidbody::dynamic()).err());
    errors.extend(scene.add_component(object, Hopper(0)).err());
    let removed = scene.remove_collider(collider) | scene.despawn(object);
    (removed || answers.contains(&true), errors)
}

#[test]
fn dead_keys_name_nothing_even_when_their_place_is_reused() {
    let mut stage = Stage::new();
    stage.scene.despawn(stage.subject);
    for _ in 0..2 {
        for (object, collider) in [(stage.subject, stage.collider), Default::default()] {
            let mut tried = stage.clone();
            let (found, errors) = use_keys(&mut tried.scene, object, collider);
            assert!(
                !found
                    && errors
                        .iter()
                        .all(|error| matches!(error, Error::NotFound { .. }))
            );
            assert_eq!(
                (errors.len(), tried.outcome()),
                (17, stage.clone().outcome())
            );
        }
        stage.scene.step(&mut ());
        stage
            .scene
            .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(Rigidbody::dynamic()))
            .unwrap();
    }
}

#[test]
fn keys_from_another_scene_or_an_undone_future_never_panic() {
    let start = Stage::new();
    let (mut other, mut future) = (Scene::new(), start.scene.clone());
    let mut found = [0; 2];
    for scene in [&mut other, &mut future] {
        for index in 0..40 {
            let object = scene.spawn(ball([0.0, 0.0], 1.0)).unwrap();
            let mut tried = start.clone();
            found[usize::from(use_keys(&mut tried.scene, object, collider_of(scene, object)).0)] +=
                1;
            tried.bystanders.clear();
            tried.outcome();
            if index % 3 == 0 {
                scene.despawn(object);
            }
        }
    }
    assert!(found.iter().all(|&count| count > 0), "{found:?}");
}

#[test]
fn profiles_channels_and_rigidbodies_of_elsewhere_are_refused() {
    let mut elsewhere = CollisionManager::new();
    let channel = elsewhere.create_channel("Far").unwrap();
    let profile = elsewhere
        .create_profile("Far", channel, Interaction::Block)
        .unwrap();
    let mut stage = Stage::new();
    stage.shape().set_profile(profile);
    let scene = &mut stage.scene;
    scene.on_collision_enter(profile, |_, _, _| {});
    assert_eq!(scene.take_errors().len(), 2);
    assert!(
        scene
            .add_collider(stage.subject, Collider::circle(1.0).with_profile(profile))
            .is_err()
    );
    assert!(
        scene
            .add_rigidbody(stage.subject, Rigidbody::dynamic())
            .is_err()
    );
    let manager = scene.manager_mut();
    assert!(
        manager
            .set_interaction(profile, Channel::DEFAULT, Interaction::Ignore)
            .is_err()
    );
    assert!(
        manager
            .create_profile("Near", channel, Interaction::Block)
            .is_err()
    );
    assert!(manager.create_channel("").is_err() && manager.create_channel("Default").is_err());
    assert_eq!(*manager, CollisionManager::new());
    assert_eq!(stage.clone().outcome(), Stage::new().outcome());

    let floor = stage.scene.objects().next().unwrap();
    let earlier = stage
        .scene
        .add_rigidbody(floor, Rigidbody::kinematic())
        .unwrap();
    assert!(stage.scene.remove_rigidbody(earlier));
    stage
        .scene
        .add_rigidbody(floor, Rigidbody::kinematic())
        .unwrap();
    assert!(stage.scene.rigidbody(earlier).is_none() && !stage.scene.remove_rigidbody(earlier));
}
