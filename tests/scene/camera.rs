//! The camera, and what becomes of objects outside its view.

use fastrand::Rng;
use jostle::{Bounds, Camera, Collider, ColliderRef, Component, Object, ObjectId, Offscreen};
use jostle::{QueryFilter, Rect, Rigidbody, Scene, Vec2};

use crate::common::*;

/// Sees from the origin to (640, 360).
fn camera() -> Camera {
    Camera::new([320.0, 180.0], [640.0, 360.0])
}

fn watched<G>(gravity: f32) -> Scene<G> {
    let mut scene = with_gravity(gravity);
    scene.set_camera(camera());
    scene
}

#[derive(Clone)]
struct Ticks(u32);

impl Component for Ticks {
    fn update(&mut self, _: &mut Scene, _: &mut (), _: ObjectId, _: f32) {
        self.0 += 1;
    }
}

#[test]
fn a_crate_out_of_view_waits_unless_something_keeps_it_running() {
    let ways: [fn(&mut Scene, ObjectId); 5] = [
        |scene, body| scene.set_offscreen(body, Offscreen::Simulate),
        |scene, _| scene.set_bounds(Bounds::World),
        |scene, _| scene.set_camera(camera().with_center([2_100.0, 200.0])),
        |scene, body| scene.set_camera(camera().following(body)),
        |scene, _| scene.set_camera(None),
    ];
    for set_running in ways {
        let mut scene = watched(1800.0);
        scene
            .spawn(block([2_000.0, 2_400.0], [300.0, 316.0]))
            .unwrap();
        let body = block([2_100.0, 2_116.0], [200.0, 216.0]).with_rigidbody(Rigidbody::dynamic());
        let body = scene.spawn(body).unwrap();
        run(&mut scene, &mut (), 120);
        assert!(scene.is_frozen(body));
        assert_eq!(position(&scene, body), [2_108.0, 208.0].into());
        assert_eq!(
            scene
                .query_point([2_108.0, 208.0], QueryFilter::default())
                .count(),
            1
        );
        set_running(&mut scene, body);
        run(&mut scene, &mut (), 120);
        assert_near(position(&scene, body), [2_108.0, 292.0]);
    }
}

#[test]
fn a_body_freezes_past_the_margin_and_resumes_with_its_velocity() {
    let mut scene = watched(0.0);
    let body = scene
        .spawn(ball([600.0, 100.0], 5.0).with_rigidbody(moving([600.0, 0.0])))
        .unwrap();
    scene.add_component(body, Ticks(0)).unwrap();
    let state = |scene: &Scene| {
        (
            position(scene, body).x.round(),
            scene.component::<Ticks>(body).unwrap().0,
        )
    };
    run(&mut scene, &mut (), 60);
    assert_eq!(state(&scene), (710.0, 11));
    scene.update(0.5 / 60.0, &mut ());
    assert_eq!(scene.draw_position(body), scene.position(body));
    scene.set_camera(camera().with_margin(500.0));
    run(&mut scene, &mut (), 2);
    assert_eq!(state(&scene), (730.0, 13));
}

#[test]
fn a_frozen_pair_is_kept_in_silence_but_removal_still_gives_its_exit() {
    let (mut scene, mut log) = (watched(1800.0), Log::new());
    let floor = scene.spawn(block([0.0, 100.0], [16.0, 32.0])).unwrap();
    let body = scene
        .spawn(block([0.0, 16.0], [0.0, 16.0]).with_rigidbody(Rigidbody::dynamic()))
        .unwrap();
    record(&mut scene, body);
    let away = camera().with_center([5_000.0, 0.0]);
    for (camera, stays) in [(camera(), 9), (away, 9), (camera(), 19), (away, 19)] {
        scene.set_camera(camera);
        run(&mut scene, &mut log, 10);
        assert_eq!(
            (tally(&log), scene.is_grounded(body)),
            ([1, stays, 0], true)
        );
    }
    scene.despawn(floor);
    scene.step(&mut log);
    assert_eq!(tally(&log), [1, 19, 1]);
}

#[test]
fn a_frozen_body_stops_a_running_one_like_a_wall() {
    let mut scene: Scene = watched(0.0);
    let frozen = scene
        .spawn(ball([900.0, 100.0], 8.0).with_rigidbody(moving([0.0, 50.0])))
        .unwrap();
    let runner = ball([800.0, 100.0], 8.0).with_offscreen(Offscreen::Simulate);
    let runner = scene
        .spawn(runner.with_rigidbody(moving([300.0, 0.0])))
        .unwrap();
    run(&mut scene, &mut (), 60);
    assert_near(position(&scene, runner), [884.0, 100.0]);
    assert_eq!(position(&scene, frozen), [900.0, 100.0].into());
    assert_eq!(velocity(&scene, frozen), [0.0, 50.0].into());
}

#[test]
fn a_bullet_is_despawned_when_it_leaves_the_view_or_the_view_leaves_it() {
    let mut scene: Scene = watched(0.0);
    let [flying, lying] = [600.0, 0.0].map(|speed| {
        let shot = ball([600.0, speed / 4.0], 2.0).with_offscreen(Offscreen::Despawn);
        scene
            .spawn(shot.with_rigidbody(moving([speed, 0.0])))
            .unwrap()
    });
    run(&mut scene, &mut (), 10);
    assert!(scene.contains(flying));
    run(&mut scene, &mut (), 100);
    assert!(!scene.contains(flying) && scene.contains(lying));
    scene.set_camera(camera().with_center([-2_000.0, 0.0]));
    scene.step(&mut ());
    assert!(!scene.contains(lying));
}

#[test]
fn an_object_without_colliders_never_freezes() {
    let mut scene: Scene = watched(0.0);
    let director = scene.spawn(Object::at([9_000.0, 0.0])).unwrap();
    scene.add_component(director, Ticks(0)).unwrap();
    run(&mut scene, &mut (), 10);
    assert_eq!(scene.component::<Ticks>(director).unwrap().0, 10);
}

#[test]
fn following_keeps_within_the_limits_and_stays_put_when_its_object_goes() {
    let mut scene: Scene = weightless();
    let hero = scene
        .spawn(ball([0.0, 180.0], 4.0).with_rigidbody(moving([600.0, 0.0])))
        .unwrap();
    scene.set_camera(
        camera()
            .following(hero)
            .with_limits(Rect::new(0.0, 0.0, 2_000.0, 360.0)),
    );
    let centre = |scene: &Scene| scene.camera().unwrap().center();
    assert_near(centre(&scene), [320.0, 180.0]);
    run(&mut scene, &mut (), 60);
    scene.update(1.5 / 60.0, &mut ());
    assert_near(centre(&scene), [610.0, 180.0]);
    assert_near(scene.draw_camera().unwrap().center(), [605.0, 180.0]);
    scene.despawn(hero);
    scene.step(&mut ());
    assert_near(centre(&scene), [610.0, 180.0]);
}

#[test]
fn screen_and_world_convert_both_ways_under_zoom() {
    let camera = camera().with_center([1_000.0, -50.0]).with_zoom(4.0);
    assert_near(camera.screen_to_world([0.0, 0.0]), [920.0, -95.0]);
    assert_near(camera.view().min(), [920.0, -95.0]);
    assert_near(camera.world_to_screen([1_080.0, -5.0]), [640.0, 360.0]);
}

#[derive(PartialEq)]
struct Sight {
    is_drawn: bool,
    runs: bool,
}

fn sight(scene: &Scene, object: ObjectId, view: Rect) -> Sight {
    let all: Vec<_> = scene
        .colliders_of(object)
        .filter_map(|id| scene.collider(id))
        .collect();
    let is_seen = |collider: &ColliderRef<'_>| collider.bounds().overlaps(view);
    let enabled = all.iter().filter(|collider| collider.is_enabled());
    Sight {
        is_drawn: match enabled.clone().count() {
            0 => view.contains_point(position(scene, object)),
            _ => enabled.clone().any(is_seen),
        },
        runs: all.is_empty() || all.iter().any(is_seen),
    }
}

#[test]
fn what_is_in_view_and_what_is_frozen_follow_a_wandering_camera() {
    wander(40.0, 0.1, |rng| {
        Collider::new(any_shape(rng)).with_offset(point(rng, 60.0))
    });
}

#[test]
fn the_same_holds_for_plain_shapes_under_a_slow_camera() {
    wander(10.0, 0.0, |_| Collider::circle(3.0));
}

/// `pace` is how far the camera may go in a step, and `breathing` how far its zoom strays from 1.
fn wander(pace: f32, breathing: f32, make: impl Fn(&mut Rng) -> Collider) {
    let (mut scene, mut rng) = (weightless::<()>(), Rng::with_seed(1));
    for index in 0..600 {
        let mut object = Object::at(point(&mut rng, 1_500.0));
        for _ in 0..index % 3 {
            let collider = make(&mut rng);
            object = object.with_collider(collider.trigger().with_enabled(rng.u8(..5) > 0));
        }
        let body = moving(point(&mut rng, 300.0));
        scene.spawn(maybe_with(&mut rng, object, body)).unwrap();
    }
    let (objects, mut centre): (Vec<_>, _) = (scene.objects().collect(), Vec2::ZERO);
    for step in 0..300 {
        centre = if step % 50 == 0 {
            point(&mut rng, 1_000.0)
        } else {
            centre + point(&mut rng, pace)
        };
        scene.set_camera(
            camera()
                .with_center(centre)
                .with_zoom(1.0 + between(&mut rng, -breathing, breathing)),
        );
        scene.teleport(*rng.choice(&objects).unwrap(), point(&mut rng, 1_000.0));
        let switched = scene.colliders_of(*rng.choice(&objects).unwrap()).last();
        if let Some(mut collider) = scene.collider_mut(switched.unwrap_or_default()) {
            collider.set_enabled(rng.bool());
        }
        let view = scene.camera().unwrap().view().grown(64.0);
        let listed: Vec<_> = scene.objects_in_view().collect();
        let mut expected = Vec::new();
        for &object in &objects {
            let [narrow, wide] =
                [-0.01, 0.01].map(|slack| sight(&scene, object, view.grown(slack)));
            if narrow == wide {
                assert_eq!(listed.contains(&object), narrow.is_drawn, "step {step}");
                expected.push((object, !narrow.runs));
            }
        }
        assert!(listed.is_sorted_by_key(|object| objects.iter().position(|other| other == object)));
        scene.step(&mut ());
        for (object, is_frozen) in expected {
            assert_eq!(scene.is_frozen(object), is_frozen, "step {step}");
        }
    }
}
