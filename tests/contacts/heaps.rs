//! Islands of hundreds of bodies.

use jostle::{Channel, Interaction, ObjectId, Phase, Vec2};

use crate::stage::*;

/// 20 by 20 touching boxes in a bin of thin walls, whose floor is the first of the three.
fn crate_heap(stage: &mut Stage, wall: impl Fn(Thing) -> Thing) -> (Vec<ObjectId>, Vec<ObjectId>) {
    let boxes = (0..400).map(|index| square(home(index), 10.0).dynamic().rough(0.5));
    let bin = [
        block([-1.0, 201.0], [0.0, 1.0]),
        block([-1.0, 0.0], [-900.0, 0.0]),
        block([200.0, 201.0], [-900.0, 0.0]),
    ];
    let mut ids = stage.spawn_all(boxes.chain(bin.map(wall)));
    let bin = ids.split_off(400);
    (ids, bin)
}

fn home(index: usize) -> [f32; 2] {
    [
        5.0 + 10.0 * (index % 20) as f32,
        -5.0 - 10.0 * (index / 20) as f32,
    ]
}

#[test]
fn a_heap_sleeps_in_place_and_falls_when_its_floor_goes() {
    each_way(GRAVITY, |stage| {
        let (boxes, bin) = crate_heap(stage, |wall| wall);
        stage.run(90);
        (0..400).for_each(|index| stage.assert_at(boxes[index], home(index)));
        assert!(stage.scene.is_sleeping(boxes[399]));
        bin.iter()
            .for_each(|&wall| assert!(stage.scene.despawn(wall)));
        stage.run(10);
        boxes
            .iter()
            .for_each(|&body| assert_near(stage.velocity(body), [0.0, 300.0], 1.0));
    });
}

#[test]
fn a_heap_rides_a_lift_at_any_speed() {
    for speed in [3.0, 300.0] {
        each_way(GRAVITY, |stage| {
            let (boxes, _) = crate_heap(stage, |wall| wall.kinematic([0.0, -speed]));
            stage.run(120);
            for (index, &body) in boxes.iter().enumerate() {
                assert_near(
                    stage.position(body),
                    Vec2::from(home(index)) - Vec2::Y * 2.0 * speed,
                    0.5,
                );
            }
        });
    }
}

#[test]
fn an_anvil_dropped_on_a_heap_stops_on_top() {
    each_way(GRAVITY, |stage| {
        let (boxes, _) = crate_heap(stage, |wall| wall);
        let [anvil] = stage.spawn([square([100.0, -600.0], 40.0)
            .mass(1000.0)
            .moving([0.0, 3000.0])]);
        for _ in 0..120 {
            stage.step();
            assert!(
                stage.position(anvil).y < -219.5,
                "{}",
                stage.position(anvil)
            );
        }
        assert_near(stage.position(anvil), [100.0, -220.0], 0.5);
        (0..400).for_each(|index| assert_near(stage.position(boxes[index]), home(index), 0.5));
        assert!(stage.heard(anvil, Phase::Enter)[0].1.impact_speed > 3000.0);
    });
}

#[test]
fn a_ball_bounces_on_a_heap() {
    each_way(GRAVITY, |stage| {
        crate_heap(stage, |wall| wall);
        let [body] = stage.spawn([ball([105.0, -304.0], 4.0).mass(0.01).bouncy(0.8)]);
        let heights: Vec<f32> = (0..50)
            .map(|_| (stage.step(), -204.0 - stage.position(body).y).1)
            .collect();
        let apex = heights[25..].iter().copied().fold(0.0, f32::max);
        assert!((55.0..70.0).contains(&apex), "{apex}");
    });
}

#[test]
fn a_crate_slides_over_a_heap_as_over_a_floor() {
    each_way(GRAVITY, |stage| {
        crate_heap(stage, |wall| wall);
        stage.run(20);
        let [body] = stage.spawn([square([20.0, -208.0], 16.0).moving([300.0, 0.0]).rough(0.5)]);
        stage.run(60);
        assert_near(stage.position(body), [70.0, -208.0], 5.0);
    });
}

#[test]
fn a_long_row_is_pushed_along_whole() {
    for count in [20, 300] {
        each_way(0.0, |stage| {
            let row =
                (0..count).map(|index| square([13.0 + 10.0 * index as f32, 0.0], 10.0).dynamic());
            let ids = stage.spawn_all(row.chain([square([0.0, 0.0], 16.0).kinematic([60.0, 0.0])]));
            for step in 1..=120 {
                stage.step();
                assert_near(
                    stage.position(ids[count - 1]),
                    [3.0 + 10.0 * count as f32 + step as f32, 0.0],
                    1.0,
                );
            }
        });
    }
}

#[test]
fn a_crowd_gives_way_to_a_body_that_it_cannot_push() {
    let mut stage = Stage::new(Variation::default(), 0.0);
    let manager = stage.scene.manager_mut();
    let unstoppable = manager
        .create_profile("Hero", Channel::DEFAULT, Interaction::Overlap)
        .unwrap();
    let crowd = stage.spawn_all((0..400).map(|index| ball(home(index), 5.0).dynamic()));
    let [hero, cart] = stage.spawn([
        ball([100.0, 30.0], 8.0).dynamic(),
        square([100.0, 46.0], 16.0).dynamic(),
    ]);
    let collider = stage.scene.colliders_of(hero).next().unwrap();
    stage
        .scene
        .collider_mut(collider)
        .unwrap()
        .set_profile(unstoppable);
    for _ in 0..120 {
        for &body in crowd.iter().chain([&cart]) {
            stage.set_velocity(
                body,
                (stage.position(hero) - stage.position(body)).normalize_or_zero() * 90.0,
            );
        }
        stage.set_velocity(hero, [0.0, -60.0]);
        stage.step();
    }
    stage.assert_at(hero, [100.0, -90.0]);
    assert!(
        crowd
            .iter()
            .all(|&body| (stage.position(body) - stage.position(hero)).length() > 12.0)
    );
}
