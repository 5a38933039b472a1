use jostle::Vec2;
use jostle_demo::games::{Outcome, Platformer};
use jostle_demo::stage::Play;

use crate::{Player, widest_gap};

/// From the player's centre to its feet.
const LEGS: f32 = 16.0;

fn hero(play: &Play<Platformer>) -> Vec2 {
    play.scene.position(play.game.player).unwrap()
}

fn thing(play: &Play<Platformer>, class: &str, index: usize) -> Vec2 {
    let mut things = play
        .game
        .level
        .objects()
        .filter(|thing| thing.class == class);
    play.scene
        .position(things.nth(index).unwrap().object)
        .unwrap()
}

impl Player<Platformer> {
    #[track_caller]
    fn run_to(&mut self, x: f32) -> &mut Self {
        self.act("press Right").wait_until(|play| hero(play).x >= x);
        self.act("release Right")
    }

    #[track_caller]
    fn land(&mut self) -> &mut Self {
        self.wait(2)
            .wait_until(|play| play.scene.is_grounded(play.game.player))
    }

    #[track_caller]
    fn expect_floor(&mut self, y: f32) -> &mut Self {
        let feet = hero(&self.play) + Vec2::Y * LEGS;
        assert!(
            (feet.y - y).abs() < 0.5,
            "the feet are at {feet}, not at height {y}"
        );
        self
    }

    /// The wall is too high to jump without pushing the crate up to it.
    fn climb_the_wall(&mut self) -> &mut Self {
        self.act("press Right")
            .wait_until(|play| thing(play, "crate", 0).x > 1065.0);
        self.act("tap Space")
            .run_to(1070.0)
            .land()
            .expect_floor(532.0);
        self.act("tap Space")
            .run_to(1230.0)
            .land()
            .expect_floor(448.0)
    }

    /// From the top ledge, to the rope.
    fn catch_the_rope(&mut self) -> &mut Self {
        self.run_to(740.0);
        for _ in 0..3 {
            self.act("tap Space").land();
        }
        self.act("press Left")
            .wait_until(|play| hero(play).x < 650.0);
        self.act("tap Space")
            .act("press Up")
            .wait_until(|play| play.game.is_swinging());
        self.act("release Up")
    }

    /// Swings out, leaps to the conveyor and lands on it.
    fn reach_the_conveyor(&mut self) -> &mut Self {
        self.catch_the_rope()
            .wait_until(|play| hero(play).x < 460.0);
        self.act("tap Space")
            .land()
            .act("release Left")
            .expect_floor(336.0)
    }

    fn fetch_the_key(&mut self) -> &mut Self {
        self.reach_the_conveyor()
            .act("press Left")
            .wait_until(|play| hero(play).x < 85.0);
        self.act("release Left").act("tap E").wait(1)
    }

    fn cross_the_pit(&mut self) -> &mut Self {
        self.wait_until(|play| thing(play, "lift", 0).x < 1304.0)
            .run_to(1320.0);
        self.wait_until(|play| thing(play, "lift", 0).x > 1445.0);
        assert!(hero(&self.play).x > 1420.0, "the lift carries the player");
        self.run_to(1600.0).expect_floor(448.0)
    }
}

#[test]
fn the_level_can_be_played_to_the_flag() {
    let mut player = Player::of(Platformer::start());
    player.land().climb_the_wall().cross_the_pit();
    player.wait_until(|play| thing(play, "crusher", 0).y > 380.0);
    player
        .wait_until(|play| thing(play, "crusher", 0).y < 340.0)
        .run_to(1770.0);
    player.act("tap Space").run_to(1865.0).land();
    player
        .wait_until(|play| thing(play, "lift", 1).y > 452.0)
        .run_to(1930.0);
    player
        .wait_until(|play| thing(play, "lift", 1).y < 236.0)
        .act("tap Space")
        .run_to(2040.0);
    player.land().expect_floor(224.0).act("press Right");
    player.wait_until(|play| play.game.outcome() != Outcome::Playing);
    let game = &player.play.game;
    assert_eq!((game.outcome(), game.lives), (Outcome::Won, 3));
    assert!(game.coins >= 10, "{} coins", game.coins);
}

#[test]
fn running_over_the_hill_never_leaves_the_ground() {
    let mut player = Player::of(Platformer::start());
    player.land().act("press Right").wait_until(|play| {
        assert!(
            play.scene.is_grounded(play.game.player),
            "in the air at {}",
            hero(play)
        );
        hero(play).x > 700.0
    });
    assert_eq!(player.expect_floor(576.0).play.game.coins, 6);
}

#[test]
fn ledges_can_be_jumped_through_and_dropped_through() {
    let mut player = Player::of(Platformer::start());
    player.run_to(740.0);
    for ledge in [512.0, 448.0, 384.0] {
        player.act("tap Space").land().expect_floor(ledge);
    }
    player.act("tap Down").wait(5).land().expect_floor(448.0);
}

#[test]
fn the_pit_and_the_crusher_each_take_a_life() {
    let mut player = Player::of(Platformer::start());
    player.land().climb_the_wall();
    player
        .wait_until(|play| thing(play, "lift", 0).x > 1440.0)
        .run_to(1275.0);
    player
        .wait_until(|play| play.game.lives == 2)
        .land()
        .expect_floor(448.0);
    player.run_to(1230.0).cross_the_pit();
    for lives in [1, 0] {
        player
            .run_to(1675.0)
            .wait_until(|play| play.game.lives == lives);
        assert_eq!(hero(&player.play).x, thing(&player.play, "checkpoint", 1).x);
    }
    assert_eq!(player.play.game.outcome(), Outcome::Lost);
}

#[test]
fn the_rope_holds_the_player_and_swings_higher_when_pumped() {
    let mut player = Player::of(Platformer::start());
    player.catch_the_rope().act("release Left");
    let hook = Vec2::new(520.0, 110.0);
    let reach = hero(&player.play).distance(hook);
    let mut widest_swing = |pumps: bool| {
        let mut widest = 0.0_f32;
        for _ in 0..240 {
            let body = player
                .play
                .scene
                .rigidbody(player.play.game.player)
                .unwrap();
            let goes_left = body.velocity().x < 0.0;
            player
                .hold("Left", pumps && goes_left)
                .hold("Right", pumps && !goes_left)
                .wait(1);
            assert!(hero(&player.play).distance(hook) < reach + 20.0);
            assert!(widest_gap(&player.play.scene) < 0.5);
            widest = widest.max((hook.x - hero(&player.play).x).abs());
        }
        widest
    };
    let (free, pumped) = (widest_swing(false), widest_swing(true));
    assert!(free > 50.0 && pumped > free + 30.0, "{free} and {pumped}");
    player
        .act("release Left")
        .act("release Right")
        .act("tap Down")
        .land();
    assert!(!player.play.game.is_swinging());
}

#[test]
fn the_conveyor_carries_a_player_who_stands_and_slows_one_who_runs() {
    let mut player = Player::of(Platformer::start());
    player.reach_the_conveyor();
    for (runs, frames, speed) in [(true, 30, 110.0 - 220.0), (false, 15, 110.0)] {
        let before = hero(&player.hold("Left", runs).wait(1).play).x;
        let travel = hero(&player.wait(frames).play).x - before;
        assert!(
            (travel - speed * frames as f32 / 60.0).abs() < 0.1,
            "{travel}"
        );
    }
}

#[test]
fn the_script_swings_to_the_conveyor_and_takes_the_key() {
    let (mut player, mut has_swung) = (Player::of(Platformer::start()), false);
    player.follow("platformer", 480, |play| {
        has_swung |= play.game.is_swinging()
    });
    let play = &player.play;
    assert!(has_swung && play.scene.parent(play.game.key).is_some());
}

#[test]
fn the_key_is_carried_with_no_lag_and_opens_the_chest() {
    let mut player = Player::of(Platformer::start());
    player
        .fetch_the_key()
        .act("press Right")
        .wait_until(|play| {
            let offset = thing(play, "key", 0) - hero(play);
            assert!(offset.distance(Vec2::Y * -26.0) < 0.01, "{offset}");
            hero(play).x > 330.0
        });
    player.act("release Right").land().act("press Left");
    player
        .wait_until(|play| hero(play).x < 200.0)
        .act("release Left")
        .wait(1);
    let (coins, key) = (player.play.game.coins, player.play.game.key);
    player
        .act("tap E")
        .wait_until(|play| !play.scene.contains(key));
    assert_eq!(player.play.game.coins, coins + 5);
}

#[test]
fn a_thrown_key_rides_the_conveyor_off_its_end() {
    let mut player = Player::of(Platformer::start());
    player.fetch_the_key().act("tap Right").act("tap E").wait(1);
    player.wait_until(|play| {
        let key = play.scene.rigidbody(play.game.key).unwrap();
        key.velocity().distance(Vec2::X * 110.0) < 1.0
    });
    player.wait_until(|play| thing(play, "key", 0).y > 400.0);
    assert!(thing(&player.play, "key", 0).x > 304.0);
}

#[test]
fn the_key_can_be_carried_on_the_rope() {
    let mut player = Player::of(Platformer::start());
    player
        .fetch_the_key()
        .act("press Right")
        .wait_until(|play| hero(play).x > 290.0);
    player
        .act("tap Space")
        .act("press Up")
        .wait_until(|play| play.game.is_swinging());
    player.act("release Right").act("release Up");
    for _ in 0..180 {
        let play = &player.wait(1).play;
        let offset = thing(play, "key", 0) - hero(play);
        assert!(offset.distance(Vec2::Y * -26.0) < 0.01, "{offset}");
        assert!(hero(play).distance([520.0, 110.0].into()) < 255.0);
    }
}
