use anyhow::Result;
use jostle_demo::sandbox::{Layout, Sandbox, bodies, exhibits};

use crate::Player;

fn watch(layout: fn(&mut Layout) -> Result<()>, frames: u32) -> Player<Sandbox> {
    let mut player = Player::of(Sandbox::start(layout));
    player.wait(frames);
    player
}

impl Player<Sandbox> {
    fn gauge(&self, name: &str) -> f32 {
        let (scene, sandbox) = (&self.play.scene, &self.play.game);
        let gauge = sandbox.gauges.iter().find(|gauge| gauge.name == name);
        gauge.unwrap().read(scene, sandbox)
    }

    #[track_caller]
    fn expect_within(&self, name: &str, limit: f32) {
        let value = self.gauge(name);
        assert!(value.abs() <= limit, "{name}: {value}");
    }
}

#[test]
fn stacks_stay_firm() {
    let player = watch(exhibits::stacks, 300);
    for name in ["column sinks", "heavy box sinks", "row squeezed"] {
        player.expect_within(name, 1.0);
    }
}

#[test]
fn seams_cost_no_speed() {
    watch(exhibits::seams, 600).expect_within("speed lost", 0.5);
}

#[test]
fn sweeps_miss_nothing() {
    let player = watch(exhibits::sweeps, 400);
    assert_eq!(
        ["escaped", "shots fired", "shots seen"].map(|name| player.gauge(name)),
        [0.0, 10.0, 10.0]
    );
}

#[test]
fn a_perfect_bounce_keeps_its_height() {
    watch(exhibits::bounce, 480).expect_within("bounce height lost", 10.0);
}

#[test]
fn a_paddle_that_jumps_hits_all_in_its_way() {
    let mut player = watch(exhibits::move_to, 1);
    player.act("mouse 700 360").wait(2);
    assert!(player.gauge("hits") >= 4.0, "four rows are in its way");
    let scene = &player.play.scene;
    let swept = jostle::Rect::from_corners([520.0, 300.0], [690.0, 420.0]);
    assert_eq!(scene.query_rect(swept, Default::default()).count(), 0);
}

#[test]
fn the_machines_crush_each_batch() {
    assert_eq!(watch(exhibits::crush, 450).gauge("crushed"), 8.0);
}

#[test]
fn the_pile_sleeps_until_its_shelf_is_deleted() {
    let mut player = watch(exhibits::sleeping, 0);
    player.wait_until(|play| {
        bodies(&play.scene)
            .skip(1)
            .all(|body| play.scene.is_sleeping(body))
    });
    player.act("mouse 512 585").act("tap X").wait(5);
    let scene = &player.play.scene;
    assert_eq!(
        bodies(scene)
            .filter(|&body| !scene.is_sleeping(body))
            .count(),
        2_400
    );
}

#[test]
fn the_crowd_gathers_at_the_mouse() {
    let player = watch(exhibits::crowd, 270);
    let scene = &player.play.scene;
    let gathered = scene.query_circle([512.0, 360.0], 320.0, Default::default());
    assert_eq!(gathered.count(), 2_000);
    player.expect_within("worst overlap", 2.0);
}
