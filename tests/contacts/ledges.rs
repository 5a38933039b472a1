use jostle::{Character, Phase};

use crate::stage::*;

fn ledge() -> Thing {
    block([100.0, 164.0], [200.0, 208.0]).ledge()
}

#[test]
fn a_falling_box_lands_on_a_rising_ledge() {
    each_way(0.0, |stage| {
        let [_, body] = stage.spawn([
            ledge().kinematic([0.0, -300.0]),
            block([120.0, 136.0], [174.0, 190.0]).moving([0.0, 600.0]),
        ]);
        stage.step();
        stage.assert_at(body, [128.0, 187.0]);
        assert_eq!(stage.steps_of(body, Phase::Enter), [1]);
    });
}

#[test]
fn bodies_pass_a_ledge_from_the_side_and_from_below_and_leave_it_from_inside() {
    for (start, velocity) in [
        ([60.0, 198.0], [180.0, 0.0]),
        ([128.0, 250.0], [0.0, -120.0]),
        ([128.0, 195.0], [0.0, 0.0]),
        ([128.0, 195.0], [0.0, 20.0]),
        ([128.0, 250.0], [0.0, -15.0]),
    ] {
        for body in [square(start, 16.0), ball(start, 8.0)] {
            each_way(0.0, |stage| {
                let [_, body] = stage.spawn([ledge(), body.clone().moving(velocity)]);
                stage.run(300);
                stage.assert_at(
                    body,
                    [start[0] + 5.0 * velocity[0], start[1] + 5.0 * velocity[1]],
                );
                assert_eq!(stage.steps_of(body, Phase::Enter), []);
            });
        }
    }
}

#[test]
fn a_body_jumps_up_through_a_ledge_stands_on_it_and_drops_back() {
    let start = [128.0, 242.0];
    let walker = Character::default();
    for body in [
        square(start, 16.0).dynamic(),
        ball(start, 8.0).dynamic(),
        capsule(start, 12.0, 16.0).character(walker),
        square(start, 16.0).character(walker),
    ] {
        for ledge in [ledge(), tiles([96.0, 200.0], &["-----"])] {
            each_way(GRAVITY, |stage| {
                let [_, _, body] = stage.spawn([
                    block([0.0, 300.0], [250.0, 260.0]),
                    ledge.clone(),
                    body.clone(),
                ]);
                stage.run(3);
                stage.set_velocity(body, [0.0, -500.0]);
                stage.run(100);
                stage.assert_at(body, [128.0, 192.0]);
                assert!(stage.scene.is_grounded(body));
                stage.scene.drop_through(body);
                stage.run(40);
                stage.assert_at(body, start);
            });
        }
    }
}

#[test]
fn a_drop_ends_on_the_next_ledge_down() {
    each_way(GRAVITY, |stage| {
        let [_, body] = stage.spawn([
            tiles([0.0, 0.0], &["---", "---", "---"]),
            block([14.0, 34.0], [-24.0, 0.0]).character(Character::default()),
        ]);
        for feet in [16.0, 32.0] {
            stage.run(3);
            stage.scene.drop_through(body);
            stage.run(30);
            stage.assert_at(body, [24.0, feet - 12.0]);
        }
    });
}

#[test]
fn a_drop_on_solid_ground_is_forgotten() {
    each_way(GRAVITY, |stage| {
        let [_, body] = stage.spawn([
            tiles([0.0, 0.0], &["#----"]),
            square([16.0, -7.0], 14.0).character(Character::default()),
        ]);
        stage.run(3);
        stage.scene.drop_through(body);
        (0..20).for_each(|_| stage.walk(body, 120.0));
        stage.assert_at(body, [56.0, -7.0]);
    });
}
