//! What spinning and joined bodies tell the game.

use jostle::{Phase, QueryFilter, Vec2};

use crate::rig::*;

#[test]
fn what_rolls_or_slides_gives_one_enter_and_no_exit() {
    let shapes = [
        ball([20.0, -12.0], 8.0),
        plank([30.0, -12.0], 40.0, 16.0).rough(0.02),
    ];
    for ground in [floor(), tiles([0.0, 0.0], &[&"#".repeat(100)])] {
        for shape in &shapes {
            each_way(G, |stage| {
                let body = shape.clone().spinning().moving([300.0, 0.0]);
                let [_, body] = stage.spawn([ground.clone(), body]);
                stage.run(240);
                assert_eq!(stage.steps_of(body, Phase::Enter).len(), 1);
                assert_eq!(stage.steps_of(body, Phase::Exit), []);
                assert!(stage.scene.is_grounded(body));
            });
        }
    }
}

#[test]
fn a_crate_that_rests_just_short_of_a_seam_hears_no_exit() {
    for gap in [0.03, 0.1, 0.2] {
        each_way(G, |stage| {
            stage.scene.physics_mut().set_sleeping(false);
            let halves = [[-100.0, 0.0], [0.0, 100.0]].map(|span| block(span, [0.0, 20.0]));
            stage.spawn(halves);
            let [body] = stage.spawn([square([-8.0 - gap, -8.0], 16.0).spinning()]);
            stage.run(60);
            assert!(stage.steps_of(body, Phase::Enter).len() <= 2, "gap {gap}");
            assert_eq!(stage.steps_of(body, Phase::Exit), [], "gap {gap}");
        });
    }
}

#[test]
fn a_crate_that_lands_flat_gives_one_hit_at_the_middle_of_its_foot() {
    each_way(G, |stage| {
        let [_, body] = stage.spawn([floor(), plank([30.0, -108.0], 40.0, 16.0).spinning()]);
        stage.run(60);
        let [(step, hit)] = stage.heard(body, Phase::Enter)[..] else {
            panic!("{:?}", stage.heard(body, Phase::Enter))
        };
        assert!((27..=28).contains(&step), "{step}");
        assert_near(hit.point, [30.0, 0.0], STILL_OVERLAP);
        assert_near(hit.normal, [0.0, -1.0], 1e-3);
        assert_close(hit.impact_speed, (200.0 * G).sqrt(), G / 60.0, "speed");
        assert_eq!(stage.scene.contacts(body).count(), 1);
    });
}

#[test]
fn the_impact_speed_is_that_of_the_point_that_strikes() {
    each_way(0.0, |stage| {
        let peg = ball([40.0, 12.0], 4.0);
        let [plank, _] = stage.spawn([plank([0.0, 0.0], 100.0, 4.0).spinning(), peg]);
        stage.set_spin(plank, 5.0);
        stage.run(3);
        let (step, hit) = stage.heard(plank, Phase::Enter)[0];
        let along = (Vec2::new(40.0, 12.0).length_squared() - 36.0).sqrt();
        assert_eq!(step, 2);
        assert_close(hit.impact_speed, 5.0 * along, 0.1 * along, "speed");
    });
}

#[test]
fn a_blade_enters_and_leaves_a_trigger_at_each_pass() {
    each_way(0.0, |stage| {
        let zone = ball([0.0, 40.0], 3.0).trigger();
        let [blade, zone] = stage.spawn([plank([0.0, 0.0], 100.0, 2.0).spinning(), zone]);
        stage.set_spin(blade, 20.0 * std::f32::consts::PI / 1.2);
        stage.run(72);
        assert_eq!(stage.steps_of(zone, Phase::Enter).len(), 20);
        assert_eq!(stage.steps_of(zone, Phase::Exit).len(), 20);
    });
}

#[test]
fn queries_find_a_body_as_it_has_turned() {
    each_way(0.0, |stage| {
        let [blade] = stage.spawn([plank([0.0, 0.0], 100.0, 2.0).spinning()]);
        stage.set_spin(blade, 6.0);
        for _ in 0..60 {
            stage.step();
            let tip = Vec2::from_angle(stage.angle(blade)) * 48.0;
            let found = [tip, tip.perp()].map(|point| {
                let point = stage.point_in(point);
                stage
                    .scene
                    .query_point(point, QueryFilter::default())
                    .count()
            });
            assert_eq!(found, [1, 0]);
        }
        assert_close(stage.angle(blade), 6.0, 1e-4, "angle");
    });
}

#[test]
fn joined_objects_collide_only_when_asked_or_once_parted() {
    for collides in [false, true] {
        each_way(0.0, |stage| {
            let shot = ball([-40.0, 0.0], 8.0).spinning().moving([60.0, 0.0]);
            let [post, shot] = stage.spawn([ball([0.0, 0.0], 8.0), shot]);
            let mut rope = stage.rope([0.0, 0.0], [-40.0, 0.0]);
            if collides {
                rope = rope.with_collisions();
            }
            let rope = stage.join(post, shot, rope);
            stage.run(35);
            stage.assert_at(shot, [if collides { -16.0 } else { -5.0 }, 0.0]);
            assert_eq!(stage.steps_of(shot, Phase::Enter).len(), collides.into());
            stage.scene.remove_joint(rope);
            stage.run(2);
            assert_eq!(stage.steps_of(shot, Phase::Enter).len(), 1);
        });
    }
}
