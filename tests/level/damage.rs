//! Damaged files are refused or loaded, and never panic or half load.

use std::io::Cursor;

use fastrand::Rng;
use jostle::Scene;
use jostle::level::{Loader, Select};

use crate::path;

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const ODD: [&str; 10] = [
        "-",
        "0",
        "-1",
        "99999",
        "4294967295",
        "268435456",
        "1e30",
        "1e-30",
        "1e99",
        "null",
    ];
    let at = rng.usize(..bytes.len());
    let digit = at + bytes[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
    match rng.u8(..16) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        2 | 3 => bytes[at] = rng.alphanumeric() as u8,
        4..9 => drop(bytes.splice(digit..=digit, rng.choice(ODD).unwrap().bytes())),
        9 => {
            let mut lines = Vec::from_iter(bytes.split_inclusive(|&byte| byte == b'\n'));
            let [from, to] = [(); 2].map(|()| rng.usize(..lines.len()));
            lines[to] = lines[from];
            *bytes = lines.concat();
        }
        _ => {}
    }
}

#[test]
fn random_damage_never_panics_or_half_loads() {
    let mut rng = Rng::with_seed(1);
    let plain = Loader::new().project(path("cave.tiled-project"));
    let ruled = Loader::new()
        .solid(Select::property("music"))
        .one_way(Select::layer("Props"));
    for name in ["cave.tmx", "cave.tmj", "world.ldtk", "split.ldtk"] {
        let mut outcomes = [0; 2];
        for loader in [&plain, &ruled].repeat(750) {
            let mut scene: Scene = Scene::new();
            let loaded = loader.load_with(&mut scene, path(name), |file| {
                let mut bytes = std::fs::read(file)?;
                damage(&mut bytes, &mut rng);
                Ok(Cursor::new(bytes))
            });
            outcomes[usize::from(loaded.is_ok())] += 1;
            loaded.iter().for_each(|level| level.despawn(&mut scene));
            assert_eq!(scene.object_count(), 0);
        }
        assert!(
            outcomes.iter().all(|&count| count > 150),
            "{name}: {outcomes:?}"
        );
    }
}
