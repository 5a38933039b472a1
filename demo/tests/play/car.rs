use jostle::Vec2;
use jostle_demo::games::{Car, Outcome};
use jostle_demo::stage::Play;

use crate::{Player, widest_gap};

fn place(play: &Play<Car>) -> Vec2 {
    play.scene.position(play.game.chassis).unwrap()
}

fn speed(play: &Play<Car>) -> f32 {
    play.scene
        .rigidbody(play.game.chassis)
        .unwrap()
        .velocity()
        .x
}

/// How far each spring is squeezed.
fn squeeze(play: &Play<Car>) -> [f32; 2] {
    [0, 1].map(|axle| {
        -play
            .scene
            .joint(play.game.axles[axle])
            .unwrap()
            .translation()
    })
}

impl Player<Car> {
    /// Keeps below a speed as far as `x`, and brakes there.
    fn crawl_to(&mut self, x: f32) -> &mut Self {
        for _ in 0..1_500 {
            if place(&self.play).x < x {
                self.hold("Right", speed(&self.play) < 200.0).wait(1);
            }
        }
        self.act("release Right").act("press Space").wait(180)
    }
}

#[test]
fn the_script_drives_to_the_flag_on_working_springs() {
    let mut player = Player::of(Car::start());
    let (mut least, mut most) = (f32::MAX, f32::MIN);
    player.follow("car", 1_100, |play| {
        assert!(widest_gap(&play.scene) < 0.5, "{}", widest_gap(&play.scene));
        for squeeze in squeeze(play) {
            (least, most) = (least.min(squeeze), most.max(squeeze));
        }
    });
    assert_eq!(player.play.game.outcome(), Outcome::Won);
    assert!(
        (-4.5..1.0).contains(&least) && (12.0..18.5).contains(&most),
        "{least} to {most}"
    );
}

#[test]
fn it_settles_on_its_springs_and_rolls_over_seams_without_a_bump() {
    let mut player = Player::of(Car::start());
    player.wait_until(|play| play.scene.is_sleeping(play.game.chassis));
    assert!(
        squeeze(&player.play)
            .iter()
            .all(|squeeze| (3.0..12.0).contains(squeeze))
    );
    player.act("press Right").wait_until(|play| {
        for &axle in &play.game.axles {
            let [_, hub] = play.scene.joint(axle).unwrap().anchors();
            assert!((hub.y - 483.0).abs() < 0.25, "a wheel is at {hub}");
        }
        place(play).x > 460.0
    });
}

#[test]
fn the_bridge_dips_under_the_car_and_holds_it() {
    let mut player = Player::of(Car::start());
    let plank = player.play.game.bridge[4];
    let unloaded = player.crawl_to(2_200.0).play.scene.position(plank).unwrap();
    let play = &player.act("release Space").crawl_to(2_510.0).play;
    let dip = play.scene.position(plank).unwrap().y - unloaded.y;
    assert!((1.0..10.0).contains(&dip), "{dip}");
    assert!((2_510.0..2_600.0).contains(&place(play).x) && place(play).y < 440.0);
    assert!(widest_gap(&play.scene) < 0.1 && speed(play).abs() < 2.0);
}

#[test]
fn without_the_bridge_it_falls_in_the_river() {
    let mut player = Player::of(Car::start());
    let plank = player.play.game.bridge[8];
    player.play.scene.despawn(plank);
    player
        .act("press Right")
        .wait_until(|play| play.game.outcome() == Outcome::Lost);
    assert!(place(&player.play).x > 2_400.0 && place(&player.play).y > 500.0);
}

#[test]
fn leaning_back_all_the_way_lands_it_on_its_driver() {
    let mut player = Player::of(Car::start());
    player.act("press Right").act("press Up");
    let play = &player
        .wait_until(|play| play.game.outcome() == Outcome::Lost)
        .play;
    assert!(play.scene.angle(play.game.chassis).unwrap().cos() < 0.0);
}
