use jostle::Vec2;
use jostle_demo::games::{Outcome, Slingshot};

use crate::{Player, widest_gap};

const SLING: Vec2 = Vec2::new(160.0, 540.0);

impl Player<Slingshot> {
    fn shoot(&mut self, from: [f32; 2]) -> &mut Self {
        self.point_at(from.into()).act("press MouseLeft").wait(1);
        self.act("release MouseLeft").wait(1)
    }
}

#[test]
fn the_towers_stand_and_sleep_until_they_are_hit() {
    let mut player = Player::of(Slingshot::start());
    let built = player.play.scene.clone();
    let play = &player.wait(180).play;
    assert_eq!((play.game.broken, play.game.imps.len()), (0, 6));
    for body in built
        .objects()
        .filter(|&object| built.rigidbody(object).is_some())
    {
        let [then, now] = [&built, &play.scene].map(|scene| scene.position(body).unwrap());
        assert!(then.distance(now) < 0.5, "from {then} to {now}");
        assert!(play.scene.is_sleeping(body));
    }
}

#[test]
fn the_script_topples_the_towers_and_snaps_planks() {
    let mut player = Player::of(Slingshot::start());
    let planks = player.play.scene.joints().count();
    let mut snapped = 0;
    player.follow("slingshot", 900, |play| {
        snapped += play.scene.broken_joints().len() as u32;
        assert!(widest_gap(&play.scene) < 0.5, "{}", widest_gap(&play.scene));
    });
    let (scene, game) = (&player.play.scene, &player.play.game);
    assert_eq!(game.broken, snapped);
    assert!(game.imps.len() <= 3);
    assert!((3..planks as u32).contains(&snapped), "{snapped}");
    let bodies = || {
        scene
            .objects()
            .filter(|&object| scene.rigidbody(object).is_some())
    };
    let fallen = bodies().filter(|&body| scene.angle(body).unwrap().abs() > 1.0);
    assert!(fallen.count() >= 15);
    // The tallest tower reached up to 260, and the ground is at 650.
    assert!(bodies().all(|body| (400.0..650.0).contains(&scene.position(body).unwrap().y)));
}

#[test]
fn aiming_at_the_imps_wins_some_games() {
    let wins = (0..4_u8).filter(|&game| {
        let mut player = Player::of(Slingshot::start());
        player
            .shoot([62.0, 562.0 + 3.0 * f32::from(game)])
            .wait(300);
        for _ in 0..4 {
            if let Some(&imp) = player.play.game.imps.first() {
                // A lob, which comes down on it in 1.4 s.
                let way = player.play.scene.position(imp).unwrap() - SLING;
                let velocity = way / 1.4 - player.play.scene.physics().gravity() * 0.7;
                player.shoot((SLING - velocity / 10.0).into()).wait(300);
            }
        }
        player.play.game.outcome() == Outcome::Won
    });
    let wins = wins.count();
    assert!(wins >= 1, "{wins}");
}

#[test]
fn five_stones_shot_backwards_lose() {
    let mut player = Player::of(Slingshot::start());
    assert_eq!(
        player.shoot([165.0, 540.0]).play.game.stones,
        5,
        "too short a pull"
    );
    for stones in (0..5).rev() {
        assert_eq!(
            player.shoot([260.0, 560.0]).wait(30).play.game.stones,
            stones
        );
    }
    player
        .shoot([60.0, 560.0])
        .wait_until(|play| play.game.outcome() == Outcome::Lost);
    assert_eq!(
        (player.play.game.imps.len(), player.play.game.broken),
        (6, 0)
    );
}
