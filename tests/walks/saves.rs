//! Each walk is played twice side by side, and one of the two is saved and loaded at random frames.

#[path = "../common/saves.rs"]
mod common;

use jostle::{ObjectId, Registry, Scene};

use crate::level::Level;
use crate::player::{Player, Record};
use crate::{SECONDS, seeds};
use common::{are_alike, reloaded};

/// The player is carried over by key, as a game does with its handlers.
fn reload(scene: &mut Scene<Record>, hero: ObjectId) {
    let player = scene.component::<Player>(hero).unwrap().clone();
    scene.remove_component::<Player>(hero);
    *scene = reloaded(scene, &Registry::new());
    scene.add_component(hero, player).unwrap();
}

/// The first frame after which the two differ.
fn first_difference(seed: u64) -> Option<u32> {
    let mut walks = [(); 2].map(|()| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, level) = Level::build(&mut random);
        scene
            .add_component(level.hero, Player::new(random))
            .unwrap();
        (scene, Record::new(level))
    });
    let mut random = fastrand::Rng::with_seed(!seed);
    let (hero, rate) = (walks[0].1.level.hero, walks[0].1.level.frames_a_second);
    (1..=SECONDS * rate).find(|&frame| {
        for ((scene, record), reloads) in walks.iter_mut().zip([false, true]) {
            // It may come before the lifts are driven, or after.
            let moment = if reloads { random.u8(..40) } else { u8::MAX };
            if moment == 0 {
                reload(scene, hero);
            }
            let time = frame as f32 / rate as f32;
            record
                .level
                .lifts
                .iter()
                .for_each(|lift| lift.drive(scene, time));
            if moment == 1 {
                reload(scene, hero);
            }
            scene.update(1.0 / rate as f32, record);
        }
        let [(a, a_record), (b, b_record)] = &walks;
        !are_alike(a, b)
            || a.draw_position(hero) != b.draw_position(hero)
            || a_record.situations != b_record.situations
    })
}

#[test]
fn loaded_walks_go_on_bit_for_bit() {
    let failed: Vec<_> = seeds()
        .filter_map(|seed| Some((seed, first_difference(seed)?)))
        .collect();
    assert!(
        failed.is_empty(),
        "these seeds differ after these frames: {failed:?}"
    );
}
