//! Spinning bodies that only just clear something.

use crate::rig::*;

#[test]
fn a_box_that_passes_the_shoulder_of_a_hexagon_is_not_deflected() {
    let hexagon = [
        [-8.0, 0.0],
        [8.0, 0.0],
        [12.0, 8.0],
        [8.0, 16.0],
        [-8.0, 16.0],
        [-12.0, 8.0],
    ];
    let mut random = Random(2);
    for _ in 0..100 {
        let (gap, speed) = (random.between(0.08, 0.3), random.between(100.0, 3_000.0));
        let start = [random.between(-60.0, -30.0), -10.0 - gap];
        each_way(0.0, |stage| {
            let [body, _] = stage.spawn([square(start, 20.0).spinning(), polygon(&hexagon)]);
            stage.set_velocity(body, [speed, 0.0]);
            stage.run(50);
            stage.assert_velocity(body, [speed, 0.0]);
        });
    }
}

#[test]
fn a_ball_goes_through_a_doorway_of_its_own_width() {
    let mut random = Random(4);
    for _ in 0..40 {
        let (offset, speed) = (random.between(-5.0, 5.0), random.between(60.0, 400.0));
        for start in [[0.0, -15.0 + offset], [offset, -15.0]] {
            each_way(0.0, |stage| {
                let [ball, _] = stage.spawn([
                    ball(start, 8.0).spinning(),
                    tiles([-24.0, 0.0], &["#.#"; 4]),
                ]);
                for _ in 0..240 {
                    stage.set_velocity(ball, [0.0, speed]);
                    stage.step();
                }
                assert!(stage.position(ball).y > 80.0, "{}", stage.position(ball));
            });
        }
    }
}
