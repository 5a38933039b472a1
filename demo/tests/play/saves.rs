//! A game that is saved, and loaded into a fresh start, goes on as the one that was not.

use std::path::{Path, PathBuf};

use anyhow::Result;
use jostle_demo::catalog::ENTRIES;
use jostle_demo::games::{Breakout, Car, Pinball, Platformer, Slingshot, Survivor};
use jostle_demo::sandbox::{Sandbox, exhibits, playground};
use jostle_demo::script::Script;
use jostle_demo::stage::{Game, Play, Stage};

use crate::Player;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("play-{name}.jostle"))
}

/// Plays a scene's script twice, and starts one of the two again from a save now and then.
fn assert_resumes<G: Game>(name: &str, frames: u64, start: impl Fn() -> Result<Play<G>>) {
    let entry = ENTRIES.iter().find(|entry| entry.name == name).unwrap();
    let script: Script = entry.script.parse().unwrap();
    let [mut unbroken, mut resumed] = [(); 2].map(|()| Player::of(start()));
    for frame in 0..frames {
        if frame % 47 == 20 {
            resumed.play.save(&file(name)).unwrap();
            resumed.play = start().unwrap();
            resumed.play.load(&file(name)).unwrap();
        }
        let [expected, found] = [&mut unbroken, &mut resumed].map(|player| {
            (script.events_at(frame)).for_each(|event| player.input.handle(event));
            let Play { scene, game, .. } = &player.wait(1).play;
            (scene.state_hash(), game.status(scene))
        });
        assert_eq!(found, expected, "{name}, in frame {frame}");
    }
}

#[test]
fn each_game_goes_on_from_its_saves() {
    assert_resumes("breakout", 900, Breakout::start);
    assert_resumes("car", 600, Car::start);
    assert_resumes("pinball", 900, Pinball::start);
    assert_resumes("platformer", 1_500, Platformer::start);
    assert_resumes("slingshot", 480, Slingshot::start);
    assert_resumes("survivor", 200, Survivor::start);
}

#[test]
fn the_sandbox_and_each_exhibit_go_on_from_their_saves() {
    assert_resumes("sandbox", 150, || Sandbox::start(playground));
    assert_resumes("stacks", 60, || Sandbox::start(exhibits::stacks));
    assert_resumes("seams", 60, || Sandbox::start(exhibits::seams));
    assert_resumes("sweeps", 120, || Sandbox::start(exhibits::sweeps));
    assert_resumes("bounce", 60, || Sandbox::start(exhibits::bounce));
    assert_resumes("move-to", 120, || Sandbox::start(exhibits::move_to));
    assert_resumes("crush", 300, || Sandbox::start(exhibits::crush));
    assert_resumes("sleeping", 60, || Sandbox::start(exhibits::sleeping));
    assert_resumes("crowd", 30, || Sandbox::start(exhibits::crowd));
}

#[test]
fn a_save_of_another_scene_is_refused() {
    let (other, path) = (Sandbox::start(exhibits::seams).unwrap(), file("other"));
    other.save(&path).unwrap();
    let mut play = Sandbox::start(exhibits::bounce).unwrap();
    let before = play.scene.state_hash();
    let error = play.load(&path).unwrap_err().to_string();
    assert!(error.contains("of another scene"), "{error}");
    assert_eq!(play.scene.state_hash(), before);
}

#[test]
fn rewinding_stops_at_a_load() {
    let (mut player, path) = (Player::of(Breakout::start()), file("rewind"));
    player.wait(10).play.save(&path).unwrap();
    player.wait(50).play.load(&path).unwrap();
    player.wait(5).hold("R", true).wait(30);
    assert_eq!(player.play.scene.step_count(), 10);
}
