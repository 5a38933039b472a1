//! Saves are altered at random and sealed again, so that the reader sees more than a bad checksum.
//!
//! ```sh
//! cargo test --features serde --test saves fuzz -- --include-ignored --nocapture
//! ```

use std::ops::Range;
use std::panic::catch_unwind;

use allocation_counter::measure;
use fastrand::Rng;
use jostle::debug::Overlay;
use jostle::{Error, QueryFilter, Scene};

use crate::saves::{assemble, sections};
use crate::showcase::{Heard, built, components, playing, telling};

const ODD: [f64; 16] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.01,
    1e-12,
    1e-40,
    1e-300,
    1e3,
    1e5,
    2e6,
    1e12,
    1e18,
    1e30,
    f64::INFINITY,
    f64::NAN,
];

/// A count or a key, as the format writes it.
fn varint(number: u64) -> Vec<u8> {
    postcard::to_allocvec(&number).unwrap()
}

fn alter(bytes: &mut Vec<u8>, random: &mut Rng) {
    let Some(at) = random.choice(0..bytes.len()) else {
        return;
    };
    let odd = random.choice(ODD).unwrap() * random.choice([1.0, -1.0]).unwrap();
    let (old, new) = match random.u8(..14) {
        0 | 1 => (1, vec![bytes[at] ^ 1 << random.u8(..8)]),
        2 | 3 => (1, vec![random.u8(..24)]),
        4 => (1, vec![bytes[at].wrapping_add_signed(random.i8(-2..=2))]),
        5 => (1, vec![random.u8(..)]),
        6..9 => (4, (odd as f32).to_le_bytes().into()),
        9 => (8, odd.to_le_bytes().into()),
        10 => (1, varint(u64::MAX >> random.u8(..64))),
        11 => (random.usize(..40), Vec::new()),
        kind => {
            let piece = bytes[random.usize(..bytes.len())..]
                .iter()
                .take(random.usize(..40));
            (
                if kind == 12 { piece.len() } else { 0 },
                piece.copied().collect(),
            )
        }
    };
    bytes.splice(at..bytes.len().min(at + old), new);
}

/// The most memory that loading may take at any moment, as `docs/saves.md` gives it.
fn allowance(bytes: &[u8]) -> u64 {
    (2 << 20) + 300 * bytes.len() as u64
}

/// Returns whether it loaded.
fn try_out(bytes: &[u8]) -> bool {
    let (mut scene, registry, mut outcome) = (Scene::new(), components(), Ok(()));
    let memory = measure(|| outcome = scene.load(bytes, &registry)).bytes_max;
    assert!(memory <= allowance(bytes), "{memory} bytes were allocated");
    if let Err(error) = outcome {
        assert!(matches!(error, Error::BadSave { .. }) && scene.object_count() == 0);
        return false;
    }
    scene.check_invariants().unwrap();
    scene
        .query_circle([400.0, 300.0], 200.0, QueryFilter::default())
        .for_each(drop);
    Overlay::default()
        .lines(&scene, [800.0, 600.0])
        .for_each(drop);
    scene
        .objects()
        .flat_map(|it| scene.contacts(it))
        .for_each(drop);
    scene.update(0.03, &mut Heard::new());
    for _ in 0..2 {
        scene.check_invariants().unwrap();
        scene.step(&mut Heard::new());
    }
    // What it has come to can be saved in turn, and taken apart.
    scene
        .load(&scene.save(&registry).unwrap(), &registry)
        .unwrap();
    scene.objects().for_each(|object| _ = scene.despawn(object));
    scene.step(&mut Heard::new());
    scene.check_invariants().unwrap();
    true
}

fn fuzz(seeds: Range<u64>) {
    let [first, second] = [built(), playing()].map(|scene| scene.save(&components()).unwrap());
    let (files, count) = ([first, second, telling()], seeds.end - seeds.start);
    let (mut loaded, mut failed) = (0, Vec::new());
    for seed in seeds {
        let mut random = Rng::with_seed(seed);
        let (scene, caches) = sections(random.choice(&files).unwrap());
        let mut parts = [scene.to_vec(), caches.to_vec()];
        for _ in 0..random.choice([1, 1, 2, 4]).unwrap() {
            alter(&mut parts[usize::from(random.u8(..8) == 0)], &mut random);
        }
        match catch_unwind(|| try_out(&assemble(&parts[0], &parts[1]))) {
            Ok(has_loaded) => loaded += u64::from(has_loaded),
            Err(_) => failed.push(seed),
        }
    }
    println!("{loaded} of {count} altered saves loaded");
    assert!(failed.is_empty(), "the seeds {failed:?} failed");
    assert!((count / 10..count * 9 / 10).contains(&loaded));
}

#[test]
fn an_altered_save_is_refused_or_sound() {
    fuzz(0..20_000);
}

#[test]
#[ignore = "takes minutes"]
fn a_million_altered_saves_are_refused_or_sound() {
    fuzz(0..1_000_000);
}

#[test]
fn no_count_can_ask_for_much_memory() {
    let file = telling();
    let (scene, caches) = sections(&file);
    for at in 0..scene.len() {
        for count in [3_000, u32::MAX.into()] {
            try_out(&assemble(
                &[&scene[..at], &varint(count), &scene[at + 1..]].concat(),
                caches,
            ));
        }
    }
}
