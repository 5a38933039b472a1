use jostle::Vec2;
use jostle_demo::games::{Outcome, Survivor};

use crate::Player;

#[test]
fn the_horde_crowds_the_player_and_a_turning_fan_beats_it() {
    let mut player = Player::of(Survivor::start());
    player.act("mouse 900 360").wait(300);
    let (scene, game) = (&player.play.scene, &player.play.game);
    assert_eq!(
        (game.enemies.len(), game.bullets.len(), scene.object_count()),
        (2_000, 10_000, 12_001)
    );
    assert!(game.kills > 0 && game.health < 100.0);
    assert!(scene.contacts(game.player).count() >= 3);
    assert_eq!(
        scene.position(game.player),
        Some(Vec2::ZERO),
        "the crowd gives way"
    );

    for turn in 0..3_600 {
        if player.play.game.outcome() != Outcome::Playing {
            break;
        }
        let (sin, cos) = (turn as f32 * 0.05).sin_cos();
        player
            .point_at(Vec2::new(512.0 + 300.0 * cos, 360.0 + 300.0 * sin))
            .wait(1);
    }
    assert_eq!(player.play.game.outcome(), Outcome::Won);
}

#[test]
fn a_player_with_no_health_loses_and_stops_firing() {
    let mut player = Player::of(Survivor::start());
    player.play.game.health = 0.1;
    player.wait_until(|play| play.game.outcome() == Outcome::Lost);
    let newest = player.play.game.bullets.back().copied();
    assert_eq!(player.wait(2).play.game.bullets.back().copied(), newest);
}

#[test]
fn the_player_runs_through_the_crowd_unhindered() {
    let mut player = Player::of(Survivor::start());
    player.act("mouse 800 250").wait(300);
    player.act("press Left").wait(60);
    let place = player.play.scene.position(player.play.game.player).unwrap();
    assert!((place - Vec2::new(-130.0, 0.0)).length() < 1.0, "{place}");
}
