//! What spins or is joined sleeps, wakes and freezes when it should, and as one.

use jostle::{Camera, ObjectId, Vec2};

use crate::rig::*;

/// A hook at the origin, and a ball asleep 100 px under it.
fn sleeping_on_a_rod(stage: &mut Stage, ball: &Thing) -> [ObjectId; 2] {
    let (hook, [ball]) = (stage.hook([0.0, 0.0]), stage.spawn([ball.clone()]));
    stage.join(hook, ball, stage.rod([0.0, 0.0], [0.0, 100.0]));
    stage.run_until_asleep(&[ball], 120);
    [hook, ball]
}

fn hanging_balls() -> [Thing; 2] {
    let ball = ball([0.0, 100.0], 8.0);
    [ball.clone().dynamic(), ball.spinning()]
}

#[test]
fn a_sleeping_ball_follows_its_hook_in_the_next_step() {
    for ball in hanging_balls() {
        for shift in [Stage::move_to, Stage::teleport] {
            each_way(G, |stage| {
                let [hook, ball] = sleeping_on_a_rod(stage, &ball);
                shift(stage, hook, [3.0, -5.0]);
                stage.step();
                let length = stage.position(ball).distance(Vec2::new(3.0, -5.0));
                assert_close(length, 100.0, OPENING, "length");
                assert!(!stage.scene.is_sleeping(ball));
            });
        }
    }
}

#[test]
fn a_sleeping_ball_falls_in_the_step_after_its_hook_or_its_rod_goes() {
    for ball in hanging_balls() {
        for keeps_hook in [false, true] {
            each_way(G, |stage| {
                let [hook, ball] = sleeping_on_a_rod(stage, &ball);
                let rod = stage.scene.joints_of(ball).next().unwrap();
                assert!(if keeps_hook {
                    stage.scene.remove_joint(rod)
                } else {
                    stage.scene.despawn(hook)
                });
                stage.step();
                stage.assert_velocity(ball, [0.0, G / 60.0]);
                assert!(stage.position(ball).y > 100.1 && stage.scene.joint(rod).is_none());
            });
        }
    }
}

#[test]
fn a_chain_sleeps_and_wakes_as_one() {
    each_way(G, |stage| {
        let hook = stage.hook([0.0, 0.0]);
        let (links, _) = stage.straight_chain(hook, [0.0, 1.0], 10);
        for _ in 0..120 {
            stage.step();
            let is_asleep = |&link: &ObjectId| stage.scene.is_sleeping(link);
            assert_eq!(links.iter().any(is_asleep), stage.all_sleep(&links));
        }
        assert!(stage.all_sleep(&links));
        stage.set_velocity(links[9], [50.0, 0.0]);
        stage.step();
        assert!(links.iter().all(|&link| !stage.scene.is_sleeping(link)));
    });
}

#[test]
fn a_body_that_only_turns_stays_awake_until_drag_has_stopped_it() {
    each_way(0.0, |stage| {
        let [wheel] = stage.spawn([ball([0.0, 0.0], 100.0).spinning()]);
        stage.set_spin(wheel, 0.01);
        stage.run(300);
        assert_close(stage.angle(wheel), 0.05, 1e-4, "angle");
        stage.body(wheel).set_angular_drag(2.0);
        // A free body sleeps only below 6e-8 px/s, which its rim reaches after 8.3 s.
        stage.run_until_asleep(&[wheel], 560);
        assert_eq!(stage.spin(wheel), 0.0);
    });
}

#[test]
fn a_slow_motor_and_a_slow_swing_are_not_taken_for_rest() {
    each_way(20.0, |stage| {
        let things = [ball([0.0, 0.0], 20.0), ball([3.0, 400.0], 8.0)];
        let [wheel, bob] = stage.spawn(things.map(Thing::spinning));
        let [axle, hook] = [(); 2].map(|()| stage.hook([0.0, 0.0]));
        let motor = stage
            .hinge([0.0, 0.0])
            .with_motor(stage.hand() * 0.002, 1e6);
        stage.join(axle, wheel, motor);
        stage.join(hook, bob, stage.rod([0.0, 0.0], [3.0, 400.0]));
        // Half of the pendulum's period.
        stage.run(843);
        assert_close(stage.angle(wheel), 0.0281, 0.001, "angle");
        assert_close(stage.position(bob).x, -3.0, 0.25, "swing");
    });
}

#[test]
fn a_chain_runs_while_any_of_it_is_in_view_and_freezes_as_one() {
    each_way(G, |stage| {
        let hook = stage.hook([0.0, 0.0]);
        let (links, joints) = stage.straight_chain(hook, [1.0, 0.0], 30);
        let view = Camera::new(stage.point_in([0.0, 0.0]), [40.0, 40.0]).with_margin(0.0);
        stage.scene.set_camera(view);
        stage.run(20);
        stage.assert_closed(&joints, OPENING);
        assert!(stage.position(links[29]).y > 40.0);
        let away = view.with_center(stage.point_in([-2_000.0, 0.0]));
        stage.scene.set_camera(away);
        stage.step();
        let frozen = stage.position(links[29]);
        stage.run(20);
        assert_eq!(stage.position(links[29]), frozen);
        assert!(links.iter().all(|&link| stage.scene.is_frozen(link)));
        stage.scene.set_camera(view);
        stage.run(5);
        stage.assert_closed(&joints, OPENING);
        assert!(stage.position(links[29]).y > frozen.y + 20.0);
    });
}
