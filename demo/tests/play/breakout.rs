use jostle::Vec2;
use jostle_demo::games::{Breakout, Outcome};

use crate::Player;

#[test]
fn following_the_ball_clears_the_wall() {
    let mut player = Player::of(Breakout::start());
    let mut random = fastrand::Rng::with_seed(1);
    player.act("tap MouseLeft").wait(1);
    for _ in 0..100_000 {
        let Some(ball) = player.play.game.ball else {
            break;
        };
        let ball = player.play.scene.position(ball).unwrap();
        // An uneven hand keeps the ball out of loops.
        player
            .point_at(ball + Vec2::X * (random.f32() * 80.0 - 40.0))
            .wait(1);
    }
    let game = &player.play.game;
    assert_eq!(
        (game.outcome(), game.bricks, game.lives),
        (Outcome::Won, 0, 3)
    );
}

#[test]
fn three_missed_balls_lose() {
    let mut player = Player::of(Breakout::start());
    for lives in [2, 1, 0] {
        player
            .act("mouse 512 600")
            .wait(1)
            .act("tap MouseLeft")
            .wait(10)
            .act("mouse 0 600");
        player.wait_until(|play| play.game.ball.is_none());
        assert_eq!(player.play.game.lives, lives);
    }
    player.act("tap MouseLeft").wait(1);
    assert_eq!(
        (player.play.game.outcome(), player.play.game.ball),
        (Outcome::Lost, None)
    );
}
