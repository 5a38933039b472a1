//! Maps that the editor draws, though they are old, stale or odd.

use jostle::tiled::{Level, Property};
use jostle::{Scene, ShapeKind};

use crate::refusals::{after_ground, with_object};
use crate::{TILESET, infinite, is_filled, layer, load, load_files, map, properties};

fn warnings(level: &Level) -> Vec<String> {
    level.warnings().map(ToString::to_string).collect()
}

#[track_caller]
fn load_warning(text: &str, part: &str) -> (Scene, Level) {
    let (scene, level) = load(text);
    let warnings = warnings(&level);
    assert!(warnings.iter().any(|w| w.contains(part)), "{warnings:#?}");
    (scene, level)
}

fn solid(cells: &str) -> String {
    layer(&properties(&[["collision", "bool", "true"]]), cells)
}

fn row(scene: &Scene) -> [bool; 4] {
    [8.0, 24.0, 40.0, 56.0].map(|x| is_filled(scene, [x, 4.0]))
}

#[test]
fn a_tileset_needs_no_true_count_or_image_size() {
    let uncounted = TILESET.replace(r#" tilecount="3" columns="3""#, "");
    let sizeless = uncounted.replace(r#" width="48" height="16""#, "");
    let stale = TILESET.replace(r#"tilecount="3""#, r#"tilecount="0""#);
    for tileset in [uncounted, sizeless, stale] {
        let inside = map(&(tileset.clone() + &solid("1,0,0,1")));
        let beside = map(&format!(
            r#"<tileset firstgid="1" source="rocks.tsx"/>{}"#,
            solid("1,0,0,1")
        ));
        for text in [inside, beside] {
            let mut scene = Scene::new();
            let level = load_files(&mut scene, &[("cave.tmx", &text), ("rocks.tsx", &tileset)]);
            assert_eq!(warnings(&level.unwrap()), [""; 0]);
            assert_eq!(row(&scene), [true, false, false, true]);
        }
    }
}

#[test]
fn an_image_of_unknown_size_takes_the_tilesets() {
    let tileset = r#"<tileset firstgid="1" name="props" tilewidth="32" tileheight="16">
                       <tile id="0"><image source="log.png"/></tile></tileset>"#;
    let (scene, _) = load(&map(&(tileset.to_owned() + &solid("0,1,0,0"))));
    assert_eq!(row(&scene), [false, true, true, false]);
}

#[test]
fn a_missing_tile_counts_as_one_with_no_shapes() {
    let warning = r#"layer "ground": cell (2, 0): tileset "rocks" has no tile 8"#;
    for (ground, is_solid) in [(layer("", "2,0,9,0"), false), (solid("2,0,9,0"), true)] {
        let (scene, _) = load_warning(&map(&(TILESET.to_owned() + &ground)), warning);
        assert_eq!(row(&scene), [true, false, is_solid, false]);
    }
    let (_, level) = load_warning(&with_object(r#"gid="99""#, ""), "no tile 98");
    assert_eq!(level.object("rock").unwrap().colliders, []);
}

#[test]
fn the_editors_own_tileset_has_no_file() {
    let built_in = r#"<tileset firstgid="4" source=":/automap-tiles.tsx"/>"#;
    let (scene, _) = load(&map(&format!(
        "{TILESET}{built_in}{}",
        layer("", "2,4,0,0")
    )));
    assert_eq!(row(&scene), [true, false, false, false]);
}

#[test]
fn a_path_that_only_looks_built_in_is_opened() {
    let text = map(&format!(
        r#"<tileset firstgid="1" source=":/rocks.tsx"/>{}"#,
        layer("", "2,0,0,0")
    ));
    let mut scene = Scene::new();
    load_files(&mut scene, &[("cave.tmx", &text), (":/rocks.tsx", TILESET)]).unwrap();
    assert_eq!(row(&scene), [true, false, false, false]);
}

#[test]
fn a_templates_tile_counts_from_its_firstgid_and_at_least_from_1() {
    for (first, gid) in [(0, 2), (1, 2), (7, 8)] {
        let tileset = TILESET.replace(r#"firstgid="1""#, &format!(r#"firstgid="{first}""#));
        let template = format!(r#"<template>{tileset}<object gid="{gid}"/></template>"#);
        let text = map(r#"<objectgroup><object template="rock.tx" x="16" y="16"/></objectgroup>"#);
        let mut scene = Scene::new();
        load_files(&mut scene, &[("cave.tmx", &text), ("rock.tx", &template)]).unwrap();
        assert_eq!(row(&scene), [false, true, false, false], "{first}");
    }
}

#[test]
fn only_the_attributes_that_are_read_must_be_well_formed() {
    let (scene, _) = load(&after_ground("<note by=me urgent/>"));
    assert_eq!(row(&scene), [true; 4]);
    let twice = with_object(r#"x="1" x="2""#, "");
    let error = load_files(&mut Scene::new(), &[("cave.tmx", &twice)]).unwrap_err();
    assert!(
        error.to_string().contains("duplicated attribute"),
        "{error}"
    );
}

#[test]
fn text_may_have_references_comments_and_cdata() {
    let sign = r#"<property name="sign">a &amp;<!-- or -->&#32;<![CDATA[<b>]]></property>"#;
    let (_, level) = load(&map(&format!("<properties>{sign}</properties>")));
    assert_eq!(level.properties.text("sign"), Some("a & <b>"));
}

#[test]
fn a_leftover_hexagonal_turn_makes_no_other_tile() {
    let (scene, level) = load(&map(&(TILESET.to_owned() + &layer("", "3,268435459,0,0"))));
    let cells = scene.tile_map(level.layers[0].grids[0].collider).unwrap();
    assert!(!cells.parts(0, 0).is_empty());
    assert_eq!(cells.get(0, 0), cells.get(1, 0));
}

/// Seen in Tiled 1.8.2's `tmxrasterizer`.
#[test]
fn x_and_y_shift_a_tile_layer_by_cells_and_no_other_layer() {
    let ground = solid("1,0,0,0").replace("<layer", r#"<layer x="1" y="0""#);
    let (scene, _) = load(&map(&format!(
        r#"{TILESET}<group x="1">{ground}</group>
           <objectgroup x="-1"><object x="48" width="16" height="16"/></objectgroup>"#
    )));
    assert_eq!(row(&scene), [false, true, false, true]);
}

#[test]
fn cells_with_no_data_are_empty() {
    let short = r#"<data><tile/><tile gid="2"/></data>"#;
    for (data, missing) in [("", 4), (r#"<data encoding="csv"/>"#, 4), (short, 2)] {
        let text = map(&format!(
            r#"{TILESET}<layer width="4" height="1">{data}</layer>"#
        ));
        let (scene, _) = load_warning(&text, &format!("no tile data for {missing} of its cells"));
        assert_eq!(row(&scene), [false, missing == 2, false, false]);
    }
}

#[test]
fn chunks_are_read_whether_or_not_the_map_is_infinite() {
    let chunk = r#"<chunk x="1" y="0" width="2" height="1">2,0</chunk>"#;
    let whole = infinite(&(TILESET.to_owned() + &layer("", "0,2,0,0")));
    for text in [whole, map(&(TILESET.to_owned() + &layer("", chunk)))] {
        assert_eq!(row(&load(&text).0), [false, true, false, false]);
    }
}

#[test]
fn nothing_collides_in_a_layer_with_parallax() {
    let sliding = layer("", "2,0,0,0").replace("<layer", r#"<layer parallaxx="0.5""#);
    let (scene, _) = load_warning(&after_ground(&sliding), "parallax");
    assert_eq!(scene.object_count(), 1);
    let cloud = r#"<objectgroup><object name="cloud" width="9" height="9"/></objectgroup>"#;
    let sky = after_ground(&format!(r#"<group parallaxy="0">{cloud}</group>"#));
    let (_, level) = load_warning(&sky, "parallax");
    assert_eq!(level.object("cloud").unwrap().colliders, []);
}

#[test]
fn a_polygon_with_no_inside_collides_along_its_edges() {
    for (points, warning, edges) in [
        (
            "0,0 9,9 9,0 0,9",
            r#"object 7 "rock": the polygon crosses itself"#,
            4,
        ),
        ("0,0 5,5 9,9", "no area", 2),
        ("0,0 32,0", "no area", 1),
    ] {
        let text = with_object("", &format!(r#"<polygon points="{points}"/>"#));
        let (scene, level) = load_warning(&text, warning);
        let colliders = &level.object("rock").unwrap().colliders;
        let kind = |&collider| scene.collider(collider).unwrap().shape().kind();
        let segments = colliders
            .iter()
            .map(kind)
            .filter(|kind| matches!(kind, ShapeKind::Segment(_)));
        assert_eq!([segments.count(), colliders.len()], [edges; 2], "{points}");
    }
}

#[test]
fn a_size_may_be_negative_or_next_to_nothing() {
    let (scene, level) = load(&map(
        r#"<objectgroup><object name="box" x="32" y="16" width="-16" height="-16"/>
             <object name="line" y="40" width="9" height="0.001"/>
             <object name="speck" width="0.001" height="0.001"><ellipse/></object></objectgroup>"#,
    ));
    assert_eq!(row(&scene), [false, true, false, false]);
    assert_eq!(level.object("box").unwrap().size, [16.0, 16.0].into());
    let counts = level.objects().map(|object| object.colliders.len());
    assert_eq!(Vec::from_iter(counts), [1, 1, 0]);
}

#[test]
fn a_property_of_the_games_own_is_left_to_it() {
    for (property, warning) in [
        (
            ["trigger", "string", "yes"],
            r#"trigger is "yes", but must be a bool"#,
        ),
        (["tag", "int", "-1"], "tag is -1"),
        (["tag", "string", "enemy"], r#"tag is "enemy""#),
        (["friction", "string", "high"], r#"friction is "high""#),
        (["profile", "int", "3"], "profile is 3"),
    ] {
        let text = with_object(r#"width="4" height="4""#, &properties(&[property]));
        let (scene, level) = load_warning(&text, warning);
        let rock = level.object("rock").unwrap();
        assert!(rock.properties.get(property[0]).is_some());
        assert!(!scene.collider(rock.colliders[0]).unwrap().is_trigger());
    }
    let marker = with_object("", &properties(&[["profile", "string", "guard"]]));
    let (_, level) = load(&marker);
    assert_eq!(
        level.object("rock").unwrap().properties.text("profile"),
        Some("guard")
    );
}

#[test]
fn a_value_that_does_not_fit_its_type_is_kept() {
    let odd = [
        ["big", "int", "5000000000"],
        ["many", "int", "lots"],
        ["where", "vector", "1,2"],
    ];
    let (_, level) = load(&map(&properties(&odd)));
    assert_eq!(
        level.properties.get("big"),
        Some(&Property::Int(5_000_000_000))
    );
    let texts = ["many", "where"].map(|name| level.properties.text(name));
    assert_eq!(texts, [Some("lots"), Some("1,2")]);
}

#[test]
fn a_convention_that_is_ignored_is_warned_of() {
    let named = layer("", "1,0,0,0").replace("ground", "Walls");
    let marked = |name| layer(&properties(&[[name, "bool", "true"]]), "1,0,0,0");
    for ground in [named, marked("Collision"), marked("solid")] {
        let (scene, _) = load_warning(&after_ground(&ground), "which tiled::load ignores");
        assert_eq!(scene.object_count(), 1);
    }
    let grouped = format!(
        "<objectgroup>{}",
        properties(&[["trigger", "bool", "true"]])
    );
    let text = after_ground("").replacen("<objectgroup>", &grouped, 1);
    let (scene, level) = load_warning(&text, "tiled::load ignores a property");
    assert!(
        !scene
            .collider(level.layers[0].grids[0].collider)
            .unwrap()
            .is_trigger()
    );

    let path = with_object("", r#"<polyline points="0,8 32,8"/>"#);
    let (_, level) = load_warning(&path, "it collides, though nothing marks it");
    assert_eq!(level.object("rock").unwrap().colliders.len(), 1);
}
