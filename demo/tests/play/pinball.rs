use jostle::{Rect, Vec2};
use jostle_demo::games::{Outcome, Pinball};
use jostle_demo::stage::Play;

use crate::{Player, widest_gap};

/// The ball's centre can go no nearer to the outer rails, down to the drain.
const TABLE: Rect = Rect::new(305.0, 29.0, 414.0, 730.0);

/// The ball's position and velocity.
fn ball(play: &Play<Pinball>) -> (Vec2, Vec2) {
    let ball = play.game.ball.unwrap();
    let velocity = play.scene.rigidbody(ball).unwrap().velocity();
    (play.scene.position(ball).unwrap(), velocity)
}

impl Player<Pinball> {
    fn launch(&mut self) -> &mut Self {
        self.wait(20)
            .act("press Space")
            .wait(50)
            .act("release Space");
        self.wait_until(|play| ball(play).0.x < 650.0)
    }

    fn place_ball(&mut self, place: [f32; 2], velocity: [f32; 2]) -> &mut Self {
        let ball = self.wait(10).play.game.ball.unwrap();
        self.play.scene.teleport(ball, place);
        self.play
            .scene
            .rigidbody_mut(ball)
            .unwrap()
            .set_velocity(velocity);
        self
    }

    /// Plays the game out, and raises each flipper when the ball is over it if `flips`.
    fn finish(&mut self, flips: bool) -> &Pinball {
        for _ in 0..20_000 {
            if self.wait(1).play.game.outcome() != Outcome::Playing {
                break;
            } else if self.play.game.ball.is_some() {
                let (place, _) = ball(&self.play);
                assert!(TABLE.contains_point(place), "the ball is at {place}");
                assert!(widest_gap(&self.play.scene) < 0.5);
                if place.x > 700.0 && place.y > 600.0 {
                    self.launch();
                }
                for (key, left) in [("Left", 440.0), ("Right", 495.0)] {
                    let is_over = Rect::new(left, 595.0, 55.0, 60.0).contains_point(place);
                    self.hold(key, flips && is_over);
                }
            }
        }
        &self.play.game
    }
}

#[test]
fn working_the_flippers_wins_some_games() {
    // The mill has turned further each time, so no two games are alike.
    let wins = (0..8).filter(|&game| {
        let mut player = Player::of(Pinball::start());
        player.wait(3 * game).finish(true).outcome() == Outcome::Won
    });
    let wins = wins.count();
    assert!(wins >= 2, "{wins}");
}

#[test]
fn idle_flippers_lose_three_balls() {
    let mut player = Player::of(Pinball::start());
    let game = player.finish(false);
    assert_eq!((game.outcome(), game.balls), (Outcome::Lost, 0));
    assert!(game.score > 0);
}

#[test]
fn a_short_pull_on_the_plunger_falls_back_and_a_long_one_clears_the_gate() {
    let mut player = Player::of(Pinball::start());
    player
        .wait(30)
        .act("press Space")
        .wait(10)
        .act("release Space");
    player.wait_until(|play| ball(play).0.y < 600.0).wait(180);
    assert!(ball(&player.play).0.distance([715.0, 620.0].into()) < 3.5);
    assert!(ball(&player.launch().play).0.y < 250.0);
}

#[test]
fn a_flipper_throws_the_ball_up_the_table_or_cradles_it() {
    let mut player = Player::of(Pinball::start());
    player
        .place_ball([455.0, 618.0], [0.0, 0.0])
        .wait(3)
        .act("press Left")
        .wait(4);
    let (_, velocity) = ball(&player.play);
    assert!(velocity.y < -800.0, "{velocity}");

    player.place_ball([430.0, 575.0], [0.0, 0.0]).wait(400);
    let (place, velocity) = ball(&player.play);
    assert!(
        place.distance([410.0, 595.0].into()) < 10.0 && velocity.length() < 2.0,
        "{place}"
    );
}

#[test]
fn a_bumper_scores_and_gives_back_more_speed_than_it_got() {
    let mut player = Player::of(Pinball::start());
    player.place_ball([423.0, 250.0], [0.0, -600.0]).wait(1);
    let (_, velocity) = ball(&player.play);
    // Gravity has taken a little of the speed.
    assert!((1.4..1.5).contains(&(velocity.y / 600.0)), "{velocity}");
    assert_eq!(player.play.game.score, 100);
}
