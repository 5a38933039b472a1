use jostle::{ObjectId, Phase};

use crate::stage::*;

fn crates_on_a_shelf(stage: &mut Stage) -> (ObjectId, [ObjectId; 3]) {
    let [a, b, c] = [-8.0, -24.0, -40.0].map(|y| square([0.0, y], 16.0).dynamic());
    let [shelf, a, b, c] = stage.spawn([block([-50.0, 50.0], [0.0, 8.0]), a, b, c]);
    stage.run(120);
    assert!([a, b, c].iter().all(|&body| stage.scene.is_sleeping(body)));
    (shelf, [a, b, c])
}

#[test]
fn sleepers_fall_as_soon_as_their_shelf_is_gone() {
    let changes: [fn(&mut Stage, ObjectId); 7] = [
        |stage, shelf| assert!(stage.scene.despawn(shelf)),
        |stage, shelf| stage.teleport(shelf, [500.0, 4.0]),
        |stage, shelf| stage.move_to(shelf, [0.0, 100.0]),
        |stage, shelf| {
            stage
                .scene
                .collider_mut(stage.scene.colliders_of(shelf).next().unwrap())
                .unwrap()
                .set_layers(1, 0)
        },
        |stage, shelf| {
            stage
                .scene
                .collider_mut(stage.scene.colliders_of(shelf).next().unwrap())
                .unwrap()
                .set_enabled(false)
        },
        |stage, shelf| {
            stage
                .scene
                .collider_mut(stage.scene.colliders_of(shelf).next().unwrap())
                .unwrap()
                .set_shape(jostle::Shape::circle(1.0))
        },
        |stage, shelf| {
            _ = stage
                .scene
                .add_rigidbody(shelf, jostle::Rigidbody::dynamic())
                .unwrap()
        },
    ];
    for change in changes {
        each_way(GRAVITY, |stage| {
            let (shelf, crates) = crates_on_a_shelf(stage);
            change(stage, shelf);
            stage.step();
            crates
                .iter()
                .for_each(|&body| stage.assert_velocity(body, [0.0, 30.0]));
        });
    }
}

#[test]
fn a_sleeper_is_struck_exactly_as_a_waking_body_is() {
    let outcome = |sleeps: bool| {
        let mut stage = Stage::new(Variation::default(), 0.0);
        stage.scene.physics_mut().set_sleeping(sleeps);
        let ids = stage.spawn_all(
            [[100.0, 2.0], [111.0, -1.0], [135.0, 9.0]]
                .map(|at| ball(at, 5.0).dynamic().bouncy(1.0)),
        );
        stage.run(100);
        assert_eq!(stage.scene.is_sleeping(ids[0]), sleeps);
        stage.spawn([ball([0.0, 0.0], 5.0).moving([4000.0, 0.0])]);
        stage.run(5);
        ids.iter()
            .map(|&body| stage.position(body))
            .collect::<Vec<_>>()
    };
    outcome(true)
        .into_iter()
        .zip(outcome(false))
        .for_each(|(asleep, awake)| assert_near(asleep, awake, 0.01));
}

#[test]
fn sleepers_keep_their_contacts_and_wake_to_a_change_of_gravity() {
    each_way(GRAVITY, |stage| {
        let (_, [bottom, _, top]) = crates_on_a_shelf(stage);
        assert!(stage.scene.is_grounded(top) && stage.normals(bottom).len() == 2);
        assert_eq!(stage.steps_of(bottom, Phase::Exit), []);
        let gravity = stage.scene.physics().gravity();
        stage.scene.physics_mut().set_gravity(-gravity);
        stage.step();
        stage.assert_velocity(top, [0.0, -30.0]);
    });
}

#[test]
fn a_sleeper_falls_when_its_tile_is_removed() {
    let mut stage = Stage::new(Variation::default(), GRAVITY);
    let [map, near, far] = stage.spawn([
        tiles([0.0, 0.0], &["######"]),
        square([8.0, -7.0], 14.0).dynamic(),
        square([88.0, -7.0], 14.0).dynamic(),
    ]);
    stage.run(100);
    stage.scene.set_tile(
        stage.scene.colliders_of(map).next().unwrap(),
        0,
        0,
        jostle::Tile::Empty,
    );
    stage.step();
    stage.assert_velocity(near, [0.0, 30.0]);
    assert!(stage.scene.is_sleeping(far));
}

#[test]
fn the_slowest_drift_never_sleeps() {
    each_way(0.0, |stage| {
        let [body] = stage.spawn([ball([0.0, 0.0], 4.0).moving([0.03, 0.0])]);
        stage.run(6000);
        stage.assert_at(body, [3.0, 0.0]);
    });
}
