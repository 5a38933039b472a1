//! The defaults of custom classes, from a project file.

use jostle::level::{Level, Loader, Properties, Property};

use crate::{assert_refused, edited, load, picture, warnings};

const PROJECT: &str = "cave.tiled-project";

fn loader() -> Loader {
    Loader::new().project(PROJECT)
}

fn lid<'a>(level: &'a Level, object: &str) -> &'a Properties {
    match level.object(object).unwrap().properties.get("lid") {
        Some(Property::Class(members)) => members,
        other => panic!("{other:?}"),
    }
}

#[test]
fn defaults_decide_what_collides() {
    let (without, _) = load(&Loader::new(), "cave.tmx", &[]);
    let (with, level) = load(&loader(), "cave.tmx", &[]);
    let rows = |scene| [0, 4].map(|row| picture(scene, [8, 5]).remove(row));
    assert_eq!(rows(&without), ["........", "#######."]);
    assert_eq!(rows(&with), ["....#...", "#######t"]);
    assert_eq!(warnings(&level), [""; 0]);
}

#[test]
fn a_template_and_a_tile_win_against_the_defaults() {
    let (_, level) = load(&loader(), "cave.tmj", &[]);
    let own = &level.object("crate").unwrap().properties;
    assert_eq!(
        (own.text("loot"), own.number("weight")),
        (Some("rope"), Some(3.0))
    );
    let lid = lid(&level, "crate");
    assert_eq!(
        (lid.number("hinges"), lid.text("side")),
        (Some(4.0), Some("Left"))
    );
}

#[test]
fn members_that_json_leaves_untyped_take_the_types_of_their_class() {
    let own = r##""name":"lid","type":"class","propertytype":"Lid","value":{"angle":90,"paint":"#ff00ff00"}"##;
    let map = edited(
        "cave.tmj",
        &[[
            r#""name":"torch","#,
            &format!(r#""name":"torch","properties":[{{{own}}}],"#),
        ]],
    );
    let (_, level) = load(&loader(), "cave.tmj", &[("cave.tmj", &map)]);
    let expected = [
        Property::Float(90.0),
        Property::Color([0, 255, 0, 255]),
        Property::Int(2),
    ];
    let found = ["angle", "paint", "hinges"].map(|name| lid(&level, "torch").get(name));
    assert_eq!(found, expected.each_ref().map(Some));
}

#[test]
fn a_class_applies_only_to_what_the_project_allows() {
    let map = edited(
        "cave.tmx",
        &[[r#"name="Things""#, r#"name="Things" class="Crate""#]],
    );
    for (uses, expected) in [(r#"["object"]"#, None), (r#"["layer"]"#, Some(true))] {
        let project = edited(PROJECT, &[[r#"["object"]"#, uses]]);
        let (_, level) = load(
            &loader(),
            "cave.tmx",
            &[("cave.tmx", &map), (PROJECT, &project)],
        );
        assert_eq!(
            level.layer("Things").unwrap().properties.bool("solid"),
            expected
        );
    }
}

#[test]
fn classes_that_hold_each_other_do_not_loop() {
    let back = [
        r#""name": "hinges""#,
        r#""name": "on", "type": "class", "propertyType": "Crate"}, {"name": "hinges""#,
    ];
    let (_, level) = load(
        &loader(),
        "cave.tmx",
        &[(PROJECT, &edited(PROJECT, &[back]))],
    );
    assert_eq!(
        lid(&level, "crate").get("on"),
        Some(&Property::Class(Properties::default()))
    );
}

#[test]
fn a_bad_project_is_named() {
    assert_refused(
        &Loader::new().project("cave.tmj"),
        "cave.tmx",
        &[],
        ["cave.tmj", "not a Tiled project"],
    );
    assert_refused(
        &Loader::new().project("absent"),
        "cave.tmx",
        &[],
        ["absent", "os error 2"],
    );
}
