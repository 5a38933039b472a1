//! Files that ask for too much, each under a cap on memory and on time.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use base64::Engine;
use jostle::Scene;
use jostle::level::{Loader, MAX_BYTES, MAX_POINTS, MAX_SHAPES, MAX_TILESET_TILES};

use crate::{Files, load_into};

/// Only catches a hang: each case takes seconds at most, and minutes or more if it is not bounded.
const PATIENCE: Duration = Duration::from_secs(120);

/// Loads the first file on a thread's small stack. `cause` is `None` where it must load.
#[track_caller]
fn check(files: Files<'_>, cause: Option<&str>, megabytes: u64) {
    let owned = Vec::from_iter(
        files
            .iter()
            .map(|&(name, text)| (name.to_owned(), text.to_owned())),
    );
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let files = Vec::from_iter(owned.iter().map(|(name, text)| (&**name, &**text)));
        let projects = files
            .iter()
            .map(|file| file.0)
            .filter(|&name| name == "project");
        let loader = projects.fold(Loader::new(), Loader::project);
        let mut error = None;
        let memory = allocation_counter::measure(|| {
            let mut scene = Scene::new();
            error = load_into(&mut scene, &loader, files[0].0, &files).err();
            assert!(error.is_none() || scene.object_count() == 0);
        });
        sender.send((error.map(|error| error.to_string()), memory.bytes_max))
    });
    let outcome = receiver.recv_timeout(PATIENCE);
    assert_ne!(outcome, Err(RecvTimeoutError::Timeout));
    let (error, bytes) = outcome.unwrap();
    match (&error, cause) {
        (Some(error), Some(cause)) => assert!(error.contains(cause), "{error}"),
        _ => assert_eq!(error.as_deref(), cause),
    }
    assert!(bytes < megabytes << 20, "{} MB for {cause:?}", bytes >> 20);
}

#[track_caller]
fn refuse(text: &str, cause: &str, megabytes: u64) {
    check(&[("level", text)], Some(cause), megabytes);
}

fn xml(content: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">{content}</map>"#
    )
}

fn json(fields: &str) -> String {
    format!(
        r#"{{"orientation":"orthogonal","width":4,"height":1,"tilewidth":16,"tileheight":16,{fields}}}"#
    )
}

fn walls(objects: &str) -> String {
    json(&format!(
        r#""layers":[{{"type":"objectgroup","name":"walls","objects":[{objects}]}}]"#
    ))
}

fn ldtk(defs: &str, layer: &str) -> String {
    let layer = format!(r#"{{"__identifier":"Walls","__gridSize":16,{layer}}}"#);
    let level = format!(r#"{{"identifier":"A","pxWid":16,"pxHei":16,"layerInstances":[{layer}]}}"#);
    format!(r#"{{"jsonVersion":"1.5.3","defs":{{{defs}}},"levels":[{level}]}}"#)
}

fn entities(list: &str) -> String {
    ldtk(
        "",
        &format!(r#""__type":"Entities","__cWid":1,"__cHei":1,"entityInstances":[{list}]"#),
    )
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(",")
}

fn copies(count: usize, item: &str) -> String {
    format!("{item},").repeat(count - 1) + item
}

/// The corners of a circle, which few shapes cover.
fn ring(count: usize) -> String {
    let corners = list(count, |index| {
        let (sin, cos) = (index as f64 * std::f64::consts::TAU / count as f64).sin_cos();
        format!(r#"{{"x":{},"y":{}}}"#, 9e3 * cos, 9e3 * sin)
    });
    format!("[{corners}]")
}

#[test]
fn cells_and_tiles_are_limited_in_every_format() {
    let cells = "cells in its tile layers";
    let vast = r#""type":"tilelayer","width":60000,"height":60000"#;
    refuse(&json(&format!(r#""layers":[{{{vast}}}]"#)), cells, 1);
    let chunk = r#"{"x":0,"y":0,"width":4294967295,"height":4294967295,"data":[]}"#;
    refuse(
        &json(&format!(
            r#""layers":[{{"type":"tilelayer","chunks":[{chunk}]}}]"#
        )),
        cells,
        1,
    );
    let specks = list(70_000, |i| {
        format!(
            r#"{{"x":{},"y":0,"width":1,"height":1,"data":[0]}}"#,
            16 * i
        )
    });
    refuse(
        &json(&format!(
            r#""layers":[{{"type":"tilelayer","chunks":[{specks}]}}]"#
        )),
        cells,
        100,
    );
    for kind in ["IntGrid", "Tiles"] {
        refuse(
            &ldtk(
                "",
                &format!(r#""__type":"{kind}","__cWid":60000,"__cHei":60000"#),
            ),
            cells,
            1,
        );
    }

    let tiles = "tiles in its tilesets";
    let tileset = |fields: &str| {
        json(&format!(
            r#""tilesets":[{{"firstgid":1,"tilewidth":1,"tileheight":1,{fields}}}]"#
        ))
    };
    refuse(&tileset(r#""tilecount":4000000000"#), tiles, 1);
    let described = list(MAX_TILESET_TILES + 1, |id| format!(r#"{{"id":{id}}}"#));
    refuse(&tileset(&format!(r#""tiles":[{described}]"#)), tiles, 250);
    let ids = list(MAX_TILESET_TILES + 1, |id| id.to_string());
    let tagged = format!(r#""tilesets":[{{"enumTags":[{{"tileIds":[{ids}]}}]}}]"#);
    refuse(
        &ldtk(&tagged, r#""__type":"Tiles","__cWid":1,"__cHei":1"#),
        tiles,
        150,
    );
}

#[test]
fn nesting_is_limited_alike_in_every_format() {
    let nest = |[open, close]: [&str; 2], depth, core: &str| {
        open.repeat(depth) + core + &close.repeat(depth)
    };
    for (depth, cause) in [
        (62, None),
        (63, Some("nested more than 64")),
        (100_000, Some("nested")),
    ] {
        let layer = r#"<layer><data><chunk x="0" y="0" width="1" height="1"><tile/></chunk></data></layer>"#;
        check(
            &[("level", &xml(&nest(["<group>", "</group>"], depth, layer)))],
            cause,
            10,
        );
        let layer =
            r#"{"type":"tilelayer","chunks":[{"x":0,"y":0,"width":1,"height":1,"data":[0]}]}"#;
        let groups = nest([r#"{"type":"group","layers":["#, "]}"], depth, layer);
        check(
            &[("level", &json(&format!(r#""layers":[{groups}]"#)))],
            cause,
            10,
        );
    }
    for value in [
        nest(["[", "]"], 100_000, ""),
        nest([r#"{"a":"#, "}"], 100_000, "1"),
    ] {
        refuse(
            &json(&format!(
                r#""properties":[{{"name":"deep","value":{value}}}]"#
            )),
            "nested",
            4,
        );
        refuse(&json(&format!(r#""unread":{value}"#)), "nested", 4);
        let field = format!(r#""fieldInstances":[{{"__identifier":"Deep","__value":{value}}}]"#);
        refuse(
            &entities(&format!(r#"{{"__identifier":"Bat","px":[0,0],{field}}}"#)),
            "nested",
            4,
        );
    }
}

#[test]
fn classes_cannot_nest_or_double_without_end() {
    let member =
        |name, class| format!(r#"{{"name":"{name}","type":"class","propertyType":"{class:05}"}}"#);
    let chain = |count, members: &dyn Fn(usize) -> String| {
        let classes = list(count, |i| {
            format!(r#"{{"name":"{:05}","members":[{}]}}"#, i + 1, members(i))
        });
        format!(r#"{{"propertyTypes":[{classes}]}}"#)
    };
    for (project, cause, megabytes) in [
        (chain(9_000, &|i| member("a", i)), "nested", 10),
        (chain(9_000, &|i| member("a", i + 2)), "nested", 10),
        (
            chain(50, &|i| member("a", i) + "," + &member("b", i)),
            "bytes copied",
            400,
        ),
    ] {
        check(
            &[("level", &xml("")), ("project", &project)],
            Some(cause),
            megabytes,
        );
    }
}

#[test]
fn points_and_shapes_are_limited() {
    let long = copies(MAX_POINTS + 1, "{}");
    refuse(
        &walls(&format!(r#"{{"polyline":[{long}]}}"#)),
        "more than 4096 points",
        1,
    );
    let line = format!(r#"{{"object":{{"polyline":{}}}}}"#, ring(MAX_POINTS));
    let map = walls(&copies(
        MAX_SHAPES / MAX_POINTS + 1,
        r#"{"template":"line"}"#,
    ));
    check(
        &[("level", &map), ("line", &line)],
        Some("1048576 shapes"),
        700,
    );
}

/// Checks 9,000 objects that take one property from a template, and as many that take it from a tile.
#[track_caller]
fn check_users(name: &str, value: &str, cause: Option<&str>, megabytes: u64) {
    let properties = format!(r#""properties":[{{"name":"{name}","value":"{value}"}}]"#);
    let template = format!(r#"{{"object":{{{properties}}}}}"#);
    let map = walls(&copies(9_000, r#"{"template":"big"}"#));
    check(&[("level", &map), ("big", &template)], cause, megabytes);

    let tileset =
        format!(r#"{{"firstgid":1,"tilewidth":1,"tileheight":1,"tiles":[{{{properties}}}]}}"#);
    let objects = copies(9_000, r#"{"gid":1}"#);
    let layer = format!(r#"{{"type":"objectgroup","objects":[{objects}]}}"#);
    let map = json(&format!(r#""tilesets":[{tileset}],"layers":[{layer}]"#));
    check(&[("level", &map)], cause, megabytes);
}

#[test]
fn objects_share_the_long_text_of_their_template_or_tile() {
    check_users("story", &"a".repeat(1 << 20), None, 30);
    check_users("friction", &"0".repeat(1 << 20), None, 30);
}

#[test]
fn a_forest_may_have_more_corners_than_large_polygons_may() {
    let trunk = format!(r#"{{"polygon":{}}}"#, ring(64));
    let tile = format!(r#"{{"objectgroup":{{"objects":[{trunk}]}}}}"#);
    let tileset = format!(r#"{{"firstgid":1,"tilewidth":1,"tileheight":1,"tiles":[{tile}]}}"#);
    let trees = copies(4 * MAX_SHAPES / 64 + 1, r#"{"gid":1}"#);
    let layer = format!(r#"{{"type":"objectgroup","objects":[{trees}]}}"#);
    let map = json(&format!(r#""tilesets":[{tileset}],"layers":[{layer}]"#));
    check(&[("level", &map)], None, 400);
}

#[test]
fn a_small_file_cannot_multiply_a_large_one() {
    check_users(&"a".repeat(1 << 20), "", Some("bytes copied"), 30);

    let speck = format!(r#"{{"object":{{"polygon":[{}]}}}}"#, copies(64, "{}"));
    let map = walls(&copies(70_000, r#"{"template":"speck"}"#));
    check(
        &[("level", &map), ("speck", &speck)],
        Some("4194304 corners"),
        300,
    );

    let disc = format!(r#"{{"object":{{"polygon":{}}}}}"#, ring(MAX_POINTS));
    let map = walls(&copies(4_000, r#"{"template":"disc"}"#));
    check(
        &[("level", &map), ("disc", &disc)],
        Some("the map has more than"),
        700,
    );
}

#[test]
fn tiny_entries_cannot_fill_the_memory() {
    let cause = "bytes of layers, objects, points and properties";
    refuse(&walls(&copies(5_000_000, "{}")), cause, 1_100);
    let markers = "<object/>".repeat(3_000_000);
    refuse(
        &xml(&format!("<objectgroup>{markers}</objectgroup>")),
        cause,
        1_100,
    );
    refuse(
        &entities(&copies(4_000_000, r#"{"__identifier":"","px":[0,0]}"#)),
        cause,
        1_300,
    );
}

#[test]
fn zstd_data_is_not_unpacked_to_fill_its_window() {
    // A window of 64 MB, then blocks that each repeat one byte 128 K times.
    let mut packed = vec![0x28, 0xB5, 0x2F, 0xFD, 0, 16 << 3];
    packed.extend([0x02, 0x00, 0x10, 0].repeat(100_000));
    let data = base64::prelude::BASE64_STANDARD.encode(packed);
    let layer =
        format!(r#"<layer><data encoding="base64" compression="zstd">{data}</data></layer>"#);
    refuse(&xml(&layer), "more than its 4 cells", 8);
}

#[test]
fn the_bytes_of_all_files_count_together() {
    let padding = " ".repeat(MAX_BYTES / 2);
    let (project, level) = (
        crate::text("split.ldtk") + &padding,
        crate::text("split/Hall.ldtkl") + &padding,
    );
    let cause = format!("Hall.ldtkl: the map has more than {MAX_BYTES} bytes");
    check(
        &[("split.ldtk", &project), ("split/Hall.ldtkl", &level)],
        Some(&cause),
        400,
    );
}
