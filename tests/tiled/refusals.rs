//! Files that are damaged, too large, or beyond what a scene can hold.

use std::io::{Cursor, Write};

use base64::Engine;
use fastrand::Rng;
use jostle::tiled::{MAX_BYTES, MAX_POINTS, load, load_with};
use jostle::{Error, Object, Scene};

use crate::saved::path;
use crate::{TILESET, infinite, layer, load_files, map, properties};

/// Checks the message, and that not even a key was used up.
#[track_caller]
fn assert_files_refused(files: &[(&str, &str)], culprit: &str, cause: &str) {
    let (mut scene, mut untouched) = (Scene::new(), Scene::<()>::new());
    let error = load_files(&mut scene, files).unwrap_err();
    let message = error.to_string();
    assert!(
        matches!(&error, Error::Load { file, .. } if file.to_str() == Some(culprit)),
        "{message}"
    );
    assert!(
        message.contains(culprit) && message.contains(cause),
        "{message}"
    );
    let next = || Object::at([0.0, 0.0]);
    assert_eq!(scene.spawn(next()), untouched.spawn(next()));
    assert_eq!(scene.state_hash(), untouched.state_hash());
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    assert_files_refused(&[("cave.tmx", text)], "cave.tmx", cause);
}

/// A map with a sound layer, and then this.
pub fn after_ground(content: &str) -> String {
    map(&format!("{TILESET}{}{content}", layer("", "2,2,2,2")))
}

pub fn with_object(attributes: &str, content: &str) -> String {
    let object = format!(r#"<object id="7" name="rock" {attributes}>{content}</object>"#);
    after_ground(&format!("<objectgroup>{object}</objectgroup>"))
}

#[test]
fn damaged_tile_data_is_named() {
    for (cells, cause) in [
        (
            "2,2,2",
            r#"layer "ground": there is data for 3 of its 4 cells"#,
        ),
        ("2,2,2,2,2", "more than its 4 cells"),
        (
            "2,x,2,2",
            r#"line 6: layer "ground": "x" is not a tile number"#,
        ),
    ] {
        assert_refused(&after_ground(&layer("", cells)), cause);
    }
    assert_refused(&map(&layer("", "0,1,0,0")), "tile 1 is in no tileset");
    assert_refused(&map(&layer("", "!!").replace("csv", "base64")), "damaged");
    assert_refused(&map(&layer("", "").replace("csv", "rot13")), "rot13");
    assert_refused(r#"{"width": 4}"#, "not a Tiled map");
}

#[test]
fn what_a_scene_cannot_hold_is_named() {
    assert_refused(&map("").replace("orthogonal", "isometric"), "isometric");
    for (attributes, content, cause) in [
        ("", r#"<polygon points="0,0 NaN,5 9,0"/>"#, "NaN"),
        (r#"x="3e6""#, "", "position"),
        (r#"rotation="inf""#, "", "NaN"),
        (
            r#"width="NaN" height="4""#,
            "",
            r#"object 7 "rock": its size"#,
        ),
    ] {
        assert_refused(&with_object(attributes, content), cause);
    }
    for (property, cause) in [
        (["profile", "string", "Lava"], r#"profile is "Lava""#),
        (["restitution", "float", "5"], "restitution is 5"),
    ] {
        assert_refused(
            &with_object(r#"width="4" height="4""#, &properties(&[property])),
            cause,
        );
    }
}

#[test]
fn the_file_at_fault_is_named() {
    let text = map(r#"<tileset firstgid="1" source="rocks.tsx"/><objectgroup opacity="thin"/>"#);
    let with = |tileset| [("cave.tmx", &*text), ("rocks.tsx", tileset)];
    let no_width = TILESET.replace("tilewidth", "tilewide");
    assert_files_refused(&[("cave.tmx", &text)], "rocks.tsx", "not found");
    assert_files_refused(&with(&TILESET[..150]), "rocks.tsx", "line");
    assert_files_refused(&with(&no_width), "rocks.tsx", "tilewidth");
    assert_files_refused(&with(TILESET), "cave.tmx", "opacity");

    let circle = r#"<template><object template="rock.tx"/></template>"#;
    let text = with_object(r#"template="rock.tx""#, "");
    assert_files_refused(
        &[("cave.tmx", &text), ("rock.tx", circle)],
        "rock.tx",
        "circle",
    );

    let missing = load(&mut Scene::<()>::new(), path("absent.tmx")).unwrap_err();
    assert!(missing.to_string().contains("absent.tmx"));
}

#[test]
fn a_small_file_cannot_ask_for_much_memory_or_stack() {
    let vast = layer("", "").replace(r#"width="4" height="1""#, r#"width="60000" height="60000""#);
    assert_refused(&map(&vast), "cells in its tile layers");
    let many = TILESET.replace(r#"tilecount="3""#, r#"tilecount="4000000000""#);
    assert_refused(&map(&many), "tiles in its tilesets");
    assert_refused(&map(&"<group>".repeat(100_000)), "nested");
    let far = r#"<chunk x="2147483647" y="0" width="2" height="1">0,0</chunk>"#;
    assert_refused(&infinite(&layer("", far)), "outside the world");
    let long = format!(r#"<polyline points="0,0{}"/>"#, " 1,1".repeat(MAX_POINTS));
    assert_refused(&with_object("", &long), "points");

    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&vec![0; 1 << 24]).unwrap();
    let packed = base64::prelude::BASE64_STANDARD.encode(packer.finish().unwrap());
    let swollen = layer("", &packed).replace(r#""csv""#, r#""base64" compression="zlib""#);
    let memory = allocation_counter::measure(|| assert_refused(&map(&swollen), "more than its 4"));
    assert!(memory.bytes_max < 1 << 21, "{memory:?}");
}

#[test]
fn an_endless_file_is_given_up() {
    let error = load_with(&mut Scene::<()>::new(), "cave.tmx", |_| {
        Ok(std::io::repeat(b' '))
    });
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains(&format!("{MAX_BYTES} bytes"))
    );
}

#[test]
fn random_damage_never_panics_or_half_loads() {
    let mut rng = Rng::with_seed(1);
    let mut outcomes = [0; 2];
    for _ in 0..3_000 {
        let name = rng
            .choice(["stamps", "xml", "zstd", "gzip", "infinite-zlib"])
            .unwrap();
        let mut scene: Scene = Scene::new();
        let loaded = load_with(&mut scene, path(&format!("{name}.tmx")), |path| {
            let mut bytes = std::fs::read(path)?;
            let at = rng.usize(..bytes.len());
            match rng.u8(..12) {
                0 => bytes.truncate(at),
                1 => bytes[at] = rng.u8(..),
                2 | 3 => bytes[at] = rng.alphanumeric() as u8,
                4..8 => {
                    let digit = bytes[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
                    let odd = rng
                        .choice(["-", "0", "99999", "4294967", "1e30", "NaN"])
                        .unwrap();
                    bytes.splice(at + digit..at + digit, odd.bytes());
                }
                _ => {}
            }
            Ok(Cursor::new(bytes))
        });
        assert!(loaded.is_ok() || scene.object_count() == 0);
        outcomes[usize::from(loaded.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}
