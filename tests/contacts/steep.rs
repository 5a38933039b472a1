//! Characters on ground that is too steep for them.

use crate::stage::*;
use crate::walkers::*;

#[test]
fn a_run_down_into_a_steep_face_stops_at_its_foot() {
    let level = [
        polygon(&[[-200.0, -50.0], [0.0, 0.0], [0.0, 40.0], [-200.0, 40.0]]),
        polygon(&[[0.0, 0.0], [200.0, -300.0], [200.0, 40.0], [0.0, 40.0]]),
    ];
    for speed in [300.0, 600.0, 900.0] {
        for offset in 0..60 {
            let x = -100.0 - 0.26 * offset as f32;
            with_walkers([x, -32.0], 24.0, &level, |stage, hero, _| {
                stage.run(12);
                for _ in 0..30 {
                    stage.walk(hero, speed);
                    assert!(stage.scene.is_grounded(hero), "{}", stage.position(hero));
                }
                let at = stage.position(hero);
                assert!(
                    at.x.abs() < 6.0 && at.y > -16.0 && stage.scene.is_on_wall(hero),
                    "{at}"
                );
                stage.assert_velocity(hero, [0.0, 0.0]);
            });
        }
    }
}

#[test]
fn walking_into_a_steep_slope_does_not_slow_the_slide() {
    for degrees in [55.0_f32, 60.0, 80.0] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let along = |distance: f32| [distance * cosine, -distance * sine];
        let slope = [polygon(&[along(-900.0), along(100.0), [100.0, 900.0]])];
        for speed in [0.0, 120.0, 600.0] {
            with_walkers([-12.0, 0.0], 16.0, &slope, |stage, hero, _| {
                while !stage.scene.is_on_wall(hero) {
                    stage.drive(hero, [60.0, -16.0], 1);
                }
                stage.set_velocity(hero, [0.0, 0.0]);
                let start = stage.position(hero);
                (0..60).for_each(|_| stage.walk(hero, speed));
                let fall = stage.position(hero).y - start.y;
                let free_slide = 490.0 * sine * sine;
                assert!((fall / free_slide - 1.0).abs() < 0.03, "{fall} at {speed}");
                // What it reads is how it moves.
                let velocity = stage.velocity(hero) + stage.carried(hero);
                assert!(
                    (velocity.x * sine + velocity.y * cosine).abs() < 0.1,
                    "{velocity}"
                );
            });
        }
    }
}

#[test]
fn a_character_in_a_steep_v_is_grounded_and_can_jump_out() {
    let left = polygon(&[[0.0, 0.0], [-50.0, -86.6], [-50.0, 0.0]]);
    let slope = polygon(&[[0.0, 0.0], [50.0, -86.6], [50.0, 0.0]]);
    for right in [slope, block([0.0, 50.0], [-86.6, 0.0])] {
        with_walkers(
            [-9.0, -60.0],
            16.0,
            &[left.clone(), right],
            |stage, hero, _| {
                stage.run(60);
                let rest = stage.position(hero);
                for speed in [0.0, 120.0, -120.0] {
                    for _ in 0..20 {
                        stage.walk(hero, speed);
                        assert!(stage.scene.is_grounded(hero));
                        stage.assert_at(hero, rest.into());
                    }
                }
                stage.set_velocity(hero, [0.0, -490.0]);
                stage.run(29);
                stage.assert_at(hero, [rest.x, rest.y - 118.42]);
            },
        );
    }
}

#[test]
fn a_character_follows_a_tight_tunnel_down_and_up() {
    let band = |top: f32| {
        polygon(&[
            [-200.0, top - 100.0],
            [200.0, top + 100.0],
            [200.0, top + 120.0],
            [-200.0, top - 80.0],
        ])
    };
    let [hero, ..] = walkers([0.0, -3.0], 16.0, jostle::Character::default());
    with_each(
        [hero],
        980.0,
        &[band(0.0), band(-42.5)],
        |stage, hero, _| {
            stage.run(3);
            for (speed, end) in [(300.0, 100.0), (-300.0, 0.0)] {
                (0..20).for_each(|_| stage.walk(hero, speed));
                stage.assert_at(hero, [end, end / 2.0 - 11.0]);
            }
        },
    );
}
