//! Wheel joints.

use jostle::{Collider, JointId, ObjectId, Tile, TileMap, Vec2};

use crate::rig::*;

/// A body of mass 4 on two wheels of radius 8 that stand on y = 0.
fn car(stage: &mut Stage, x: f32) -> (ObjectId, [(ObjectId, JointId); 2]) {
    let [body] = stage.spawn([plank([x, -22.0], 60.0, 10.0).body(spinning(4.0))]);
    let wheels = [x - 24.0, x + 24.0].map(|x| {
        let [wheel] = stage.spawn([ball([x, -8.0], 8.0).spinning().rough(1.0)]);
        (wheel, stage.join(body, wheel, stage.wheel([x, -8.0])))
    });
    (body, wheels)
}

/// The road is level, climbs, is level, falls and is level, for this many columns of 16 px each.
const STRETCH: u32 = 40;

/// At a column's left edge, in quarters of a cell.
fn height(column: u32) -> u32 {
    let since = |stretch: u32| column.saturating_sub(stretch * STRETCH).min(STRETCH);
    since(1) - since(3)
}

fn road_point(column: u32) -> Vec2 {
    Vec2::new(16.0 * column as f32, -4.0 * height(column) as f32)
}

/// The road is its own mirror image, so only its place is mirrored.
fn tiled_road(stage: &mut Stage) {
    let (columns, rows) = (5 * STRETCH, STRETCH / 4 + 1);
    let mut map = TileMap::new([16.0, 16.0], columns, rows).unwrap();
    for (column, up) in (0..columns).flat_map(|column| (0..rows).map(move |up| (column, up))) {
        let fill = |edge| (height(edge) as f32 / 4.0 + 1.0 - up as f32).clamp(0.0, 1.0);
        let tile = match [column, column + 1].map(fill) {
            [0.0, 0.0] => Tile::Empty,
            [1.0, 1.0] => Tile::Solid,
            [left, right] => Tile::Slope { left, right },
        };
        map.set(column, rows - 1 - up, tile);
    }
    let left = 16.0 * columns as f32 * stage.hand().min(0.0);
    let corner = [left, 16.0 - 16.0 * rows as f32];
    stage.fixture([0.0, 0.0], Collider::tiles(map).with_offset(corner));
}

fn road_of_segments(stage: &mut Stage) {
    let piece = |column| polygon(&[column, column + 1].map(|edge| road_point(edge).into()));
    stage.spawn_all((0..5 * STRETCH).map(piece));
}

#[test]
fn a_car_drives_over_tiles_and_slopes_with_no_bump_at_a_seam() {
    for build_road in [tiled_road, road_of_segments] {
        each_way(G, |stage| {
            build_road(stage);
            let ((body, wheels), speed) = (car(stage, 50.0), stage.hand() * 20.0);
            for (_, axle) in wheels {
                stage
                    .scene
                    .joint_mut(axle)
                    .unwrap()
                    .set_motor(speed, 15_000.0);
            }
            for (step, (wheel, _)) in (0..1_140).flat_map(|step| wheels.map(|one| (step, one))) {
                if wheel == wheels[0].0 {
                    stage.step();
                }
                let place = stage.position(wheel);
                let column = (place.x / 16.0) as u32;
                // Away from the bends, which are real bumps.
                if (18..STRETCH - 5).contains(&(column % STRETCH)) {
                    let [from, to] = [column, column + 1].map(road_point);
                    let clearance = cross(place - from, (to - from).normalize_or_zero());
                    let what = format_args!("height in step {step}");
                    assert_close(clearance, 8.0, stage.tolerance(), what);
                    assert_close(stage.velocity(wheel).length(), 160.0, 1.6, "speed");
                }
            }
            assert!(stage.position(body).x > 2_900.0, "{}", stage.position(body));
            assert_close(stage.angle(body), 0.0, 0.01, "angle");
        });
    }
}

#[test]
fn a_parked_car_settles_on_its_springs_and_wakes_for_its_motor() {
    each_way(G, |stage| {
        stage.spawn([floor()]);
        let (body, [(wheel, axle), _]) = car(stage, 0.0);
        stage.run_until_asleep(&[body], 240);
        let travel = stage.scene.joint(axle).unwrap().translation();
        // A spring is as stiff as its hertz makes it for the mass that it moves, lever and all.
        let inverse_mass = 1.0 + 1.0 / 4.0 + 24.0 * 24.0 / stage.body(body).inertia();
        let sag = 2.0 * G * inverse_mass / (4.0 * std::f32::consts::TAU).powi(2);
        assert_close(travel, -sag, 0.05 * sag, "travel");
        assert_close(stage.position(body).y, -22.0 - travel, 0.25, "height");
        assert_near(stage.joint_force(axle), [0.0, 2.0 * G], 0.02 * G);
        let speed = stage.hand() * -10.0;
        stage.scene.joint_mut(axle).unwrap().set_motor(speed, 1e4);
        stage.run(120);
        assert_close(stage.spin(wheel), -10.0, 0.1, "spin");
        assert_near(stage.velocity(body), [-80.0, 0.0], 1.0);
    });
}

#[test]
fn a_hard_landing_keeps_the_wheels_on_their_axes_and_within_their_limits() {
    each_way(G, |stage| {
        stage.spawn([block([-500.0, 500.0], [400.0, 440.0])]);
        let (body, wheels) = car(stage, 0.0);
        for (_, axle) in wheels {
            stage.scene.joint_mut(axle).unwrap().set_limits(-5.0, 2.0);
        }
        stage.set_spin(body, 0.3);
        let mut highest = 14.0_f32;
        for _ in 0..180 {
            stage.step();
            for (wheel, _) in wheels {
                let place = stage.seen_from(body, stage.position(wheel));
                assert_close(place.x.abs(), 24.0, 0.5, "opening");
                assert!((8.5..=16.5).contains(&place.y), "{place}");
                highest = highest.min(place.y);
            }
        }
        assert!(highest < 9.5, "{highest}");
    });
}
