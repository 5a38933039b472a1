//! One-way surfaces of several pieces, and bodies of several colliders.

use jostle::{Character, Collider};

use crate::stage::*;
use crate::walkers::*;

fn chain(points: &[[f32; 2]]) -> Vec<Thing> {
    points
        .windows(2)
        .map(|ends| polygon(ends).ledge())
        .collect()
}

fn diagonal() -> Thing {
    let rows: Vec<String> = (0..10)
        .map(|row| format!("{:>1$}{2}", "^", 10 - row, " ".repeat(row)))
        .collect();
    tiles(
        [0.0, -160.0],
        &rows.iter().map(String::as_str).collect::<Vec<_>>(),
    )
}

#[test]
fn a_character_crosses_the_seams_of_a_one_way_slope() {
    for end in [-25.0, 0.0, 40.0, -90.0] {
        let level = chain(&[[-100.0, 25.0], [0.0, 0.0], [100.0, end]]);
        for speed in [120.0, 37.0, 700.0] {
            with_walkers([-50.0, 5.0], 24.0, &level, |stage, hero, _| {
                stage.run(20);
                for speed in [speed, -speed] {
                    for _ in 0..(6000.0 / f32::abs(speed)) as u32 {
                        let before = stage.position(hero);
                        stage.walk(hero, speed);
                        let gain = stage.position(hero).x - before.x;
                        assert!(
                            stage.scene.is_grounded(hero),
                            "{before} at {speed} to {end}"
                        );
                        assert!((gain - speed / 60.0).abs() < stage.tolerance());
                    }
                }
            });
        }
    }
}

#[test]
fn a_ball_lands_on_the_seams_of_a_one_way_surface_and_rolls_over_them() {
    let level = chain(&[
        [-200.0, 50.0],
        [-40.0, 10.0],
        [0.0, 0.0],
        [40.0, 20.0],
        [200.0, 100.0],
    ]);
    for x in -12..12 {
        let bodies = [[0.0, 0.0], [150.0, 0.0]]
            .map(|velocity| ball([x as f32 * 4.3, -10.0], 8.0).moving(velocity));
        with_each(bodies, 980.0, &level, |stage, body, _| {
            for _ in 0..25 {
                stage.step();
                let at = stage.position(body);
                assert!(at.y < f32::max(-at.x / 4.0, at.x / 2.0) - 7.0, "{at}");
            }
        });
    }
}

#[test]
fn a_drop_through_a_diagonal_of_tiles_falls_clear() {
    for place in 0..40 {
        let x = 70.0 + 0.41 * place as f32;
        with_walkers([x, -x - 7.0], 16.0, &[diagonal()], |stage, hero, _| {
            stage.run(12);
            assert!(stage.scene.is_grounded(hero));
            let start = stage.position(hero);
            stage.scene.drop_through(hero);
            stage.run(30);
            stage.assert_at(hero, [x, start.y + 126.58]);
        });
    }
}

#[test]
fn a_jump_that_ends_inside_a_diagonal_of_tiles_falls_back() {
    for place in 0..16 {
        let x = 40.0 + place as f32;
        with_walkers([x, 0.0], 16.0, &[diagonal(), ground()], |stage, hero, _| {
            let start = stage.position(hero);
            stage.set_velocity(hero, [0.0, -(1960.0 * (x + 1.0)).sqrt()]);
            stage.run(60);
            stage.assert_at(hero, start.into());
        });
    }
}

#[test]
fn a_one_way_floor_holds_a_character_that_walks_through_a_ramp_on_it() {
    let level = [diagonal(), tiles([-64.0, 0.0], &[&"-".repeat(12)])];
    with_walkers([100.0, 0.0], 16.0, &level, |stage, hero, _| {
        let start = stage.position(hero);
        (0..70).for_each(|_| stage.walk(hero, -120.0));
        stage.assert_at(hero, [-40.0, start.y]);
    });
}

#[test]
fn a_body_of_several_colliders_goes_through_a_ledge_as_one() {
    let feet = square([0.0, -6.0], 12.0);
    for ledge in [
        block([-50.0, 50.0], [0.0, 4.0]),
        polygon(&[[-50.0, 0.0], [50.0, 0.0]]),
    ] {
        for head in [-12.0, -30.0] {
            let bodies = [
                feet.clone().character(Character::default()),
                feet.clone().dynamic(),
            ];
            let level = [ledge.clone().ledge(), block([-50.0, 50.0], [60.0, 70.0])];
            with_each(bodies, 980.0, &level, |stage, body, _| {
                let head = Collider::rect(12.0, 12.0).with_offset([0.0, head]);
                stage.scene.add_collider(body, head).unwrap();
                stage.run(5);
                stage.scene.drop_through(body);
                stage.run(40);
                stage.assert_at(body, [0.0, 54.0]);
                // Only its head gets over the ledge, and then all of it does.
                for (jump, end) in [(-335.0, 54.0), (-400.0, -6.0)] {
                    stage.set_velocity(body, [0.0, jump]);
                    stage.run(60);
                    stage.assert_at(body, [0.0, end]);
                }
            });
        }
    }
}

#[test]
fn a_slide_heeds_one_way_surfaces_as_a_body_does() {
    let slide = |stage: &mut Stage, body, translation: [f32; 2]| {
        let translation = stage.direction_in(translation);
        let slide = stage.scene.move_and_slide(body, translation);
        stage.direction_out(slide.translation())
    };
    each_way(0.0, |stage| {
        let [_, inside, above] = stage.spawn([
            diagonal(),
            square([72.0, -80.0], 12.0),
            square([120.0, -150.0], 12.0),
        ]);
        assert_near(slide(stage, inside, [0.0, 60.0]), [0.0, 60.0], 0.001);
        assert_near(
            slide(stage, above, [0.0, 38.0]),
            [-10.0, 28.0],
            stage.tolerance(),
        );
    });
    each_way(0.0, |stage| {
        let [_, tall] = stage.spawn([
            block([-50.0, 50.0], [0.0, 4.0]).ledge(),
            square([0.0, 2.0], 12.0),
        ]);
        let head = Collider::rect(12.0, 12.0).with_offset([0.0, -12.0]);
        stage.scene.add_collider(tall, head).unwrap();
        assert_near(slide(stage, tall, [0.0, 60.0]), [0.0, 60.0], 0.001);
    });
}
