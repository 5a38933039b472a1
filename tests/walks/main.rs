//! Characters of each shape that walk, jump and drop through levels made from seeds.
//!
//! In every step, none may be inside something, fall through a ledge, jitter, be launched, hang in
//! the air, leave ground that it could follow, or move in a way that it does not read.
//!
//! ```sh
//! cargo test --test walks                        # the quick form
//! JOSTLE_SEED=0..20000 cargo test --test walks   # one seed, or a range
//! ```

mod level;
mod player;
mod rules;
#[cfg(feature = "serde")]
mod saves;

use level::Level;
use player::{Player, Record};

const QUICK_SEEDS: u64 = 200;
const SECONDS: u32 = 10;

fn play(seed: u64) -> Record {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut scene, level) = Level::build(&mut random);
    scene
        .add_component(level.hero, Player::new(random))
        .unwrap();
    let (frames_a_second, lifts) = (level.frames_a_second, level.lifts.clone());
    let mut record = Record::new(level);
    for frame in 1..=SECONDS * frames_a_second {
        let time = frame as f32 / frames_a_second as f32;
        lifts.iter().for_each(|lift| lift.drive(&mut scene, time));
        scene.update(1.0 / frames_a_second as f32, &mut record);
        if record.fault.is_some() {
            break;
        }
    }
    assert_eq!(scene.take_errors(), []);
    record
}

fn seeds() -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("JOSTLE_SEED") else {
        return 0..QUICK_SEEDS;
    };
    let number = |text: &str| text.parse::<u64>().expect("JOSTLE_SEED is 17 or 0..500");
    match text.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&text)..number(&text) + 1,
    }
}

#[test]
fn no_character_glitches() {
    let faults: Vec<String> = seeds()
        .filter_map(|seed| Some(format!("seed {seed}: {}", play(seed).fault?)))
        .collect();
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
}

#[test]
fn the_walks_meet_all_that_the_rules_are_about() {
    let records: Vec<Record> = (0..60).map(play).collect();
    for (index, name) in player::SITUATIONS.iter().enumerate() {
        let steps: u32 = records.iter().map(|record| record.situations[index]).sum();
        assert!(steps >= 10, "{steps} steps {name}");
    }
}
