//! What collides when there is no rule.

use jostle::Scene;
use jostle::level::{Level, Loader};

use crate::{assert_warned, load, picture, warnings};

fn with(content: &str) -> (Scene, Level) {
    let map = format!(
        r#"<map orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
             <tileset firstgid="1" source="parts/rocks.tsx"/>{content}</map>"#
    );
    load(&Loader::new(), "row.tmx", &[("row.tmx", &map)])
}

fn row(content: &str) -> String {
    picture(&with(content).0, [4, 1]).remove(0)
}

/// A plain tile, one with `collides`, one with a shape, and none.
fn tiles(name: &str, properties: &str) -> String {
    let data = r#"<data encoding="csv">1,2,3,0</data>"#;
    format!(r#"<layer name="{name}" width="4" height="1">{properties}{data}</layer>"#)
}

/// A box in the last cell.
fn object(layer: &str, properties: &str) -> String {
    let object = format!(r#"<object x="48" width="16" height="16">{properties}</object>"#);
    format!(r#"<objectgroup name="{layer}">{object}</objectgroup>"#)
}

fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

#[test]
fn marked_tiles_and_drawn_shapes_collide_and_other_objects_are_markers() {
    let content = tiles("Ground", "") + &object("entities", "");
    assert_eq!(row(&content), ".##.");
    assert_eq!(warnings(&with(&content).1), [""; 0]);
}

#[test]
fn a_layer_collides_by_its_name_or_its_groups() {
    for name in [
        "collision",
        "Collisions",
        "collider",
        "COLLIDERS",
        "Solid",
        "walls ",
    ] {
        assert_eq!(
            row(&(tiles(name, "") + &object(name, ""))),
            "####",
            "{name}"
        );
        assert_eq!(
            row(&format!(
                r#"<group name="{name}">{}</group>"#,
                object("", "")
            )),
            "...#"
        );
    }
    assert_eq!(row(&object("wallpaper", "")), "....");
}

#[test]
fn a_true_property_makes_a_layer_or_an_object_collide() {
    for name in [
        "Collision",
        "collides",
        "collider",
        "Collidable",
        "solid",
        "BLOCKED",
    ] {
        for value in ["true", "True", "1"] {
            let marked = property(name, value);
            assert_eq!(
                row(&(tiles("", &marked) + &object("", &marked))),
                "####",
                "{name}"
            );
        }
        assert_eq!(row(&object("", &property(name, "water"))), "....");
    }
    assert_eq!(row(&object("", &property("Trigger", "true"))), "...t");
}

#[test]
fn a_false_property_makes_a_backdrop_or_an_exception() {
    let off = property("solid", "false");
    assert_eq!(
        row(&(tiles("walls", &off) + &object("walls", &off))),
        "...."
    );
}

#[test]
fn the_properties_of_a_tiles_shape_group_are_the_tiles() {
    let group = property("trigger", "true") + r#"<object width="16" height="16"/>"#;
    let (scene, level) = with(&format!(
        r#"<tileset firstgid="9" tilewidth="16" tileheight="16">
             <tile id="0"><objectgroup>{group}</objectgroup></tile></tileset>
           <layer width="4" height="1"><data encoding="csv">9,0,0,0</data></layer>
           <objectgroup><object name="coin" gid="9" x="32" y="16"/></objectgroup>"#
    ));
    assert_eq!(picture(&scene, [4, 1]), ["t.t."]);
    assert_eq!(
        level.object("coin").unwrap().properties.text("trigger"),
        Some("true")
    );
}

#[test]
fn a_property_of_the_games_own_is_left_to_it() {
    for [name, value] in [
        ["trigger", "boss-dead"],
        ["profile", "guard"],
        ["restitution", "50"],
    ] {
        let (scene, level) = with(&object("walls", &property(name, value)));
        assert_eq!(picture(&scene, [4, 1]), ["...#"]);
        assert_eq!(
            level.objects().next().unwrap().properties.text(name),
            Some(value)
        );
        assert_warned(&level, &format!("the property {name} is {value:?}"));
    }
}

#[test]
fn a_restitution_may_be_as_high_as_a_colliders() {
    let most = jostle::limits::MAX_RESTITUTION;
    let (scene, level) = with(&object(
        "walls",
        &property("restitution", &most.to_string()),
    ));
    let bumper = level.objects().next().unwrap().object;
    let bumper = scene.colliders_of(bumper).next().unwrap();
    assert_eq!(scene.collider(bumper).unwrap().restitution(), most);
    assert_eq!(warnings(&level), [""; 0]);

    let (_, level) = with(&object(
        "walls",
        &property("restitution", &(most + 0.5).to_string()),
    ));
    assert_warned(&level, &format!("from 0 to {most}"));
}

#[test]
fn what_does_not_collide_cannot_be_at_fault() {
    let (_, level) = with(&format!(
        r#"{}<objectgroup name="paths" parallaxx="0.5">
               <object name="patrol"><polygon points="0,0 32,16 32,0 0,16"/></object></objectgroup>"#,
        object("walls", "")
    ));
    assert_eq!(warnings(&level), [""; 0]);
    assert_eq!(level.object("patrol").unwrap().points.len(), 4);
}

#[test]
fn a_level_where_nothing_collides_says_what_it_has() {
    let (_, level) = with(&object("Terrain", &property("hard", "true")));
    assert_warned(&level, r#"nothing collides: give the loader a rule"#);
    assert_warned(
        &level,
        r#"the layers "Terrain"; the classes "lava"; the properties "collides", "hard""#,
    );
}

#[test]
fn warnings_are_counted_and_not_repeated() {
    let bowtie = r#"<object><polygon points="0,0 32,16 32,0 0,16"/></object>"#.repeat(3);
    let (_, level) =
        with(&format!(r#"<objectgroup name="walls">{bowtie}</objectgroup>"#).repeat(150));
    let warnings = warnings(&level);
    assert!(
        warnings[0].ends_with("(and 2 more like it)"),
        "{warnings:?}"
    );
    assert_eq!(warnings[100..], ["50 more warnings are not listed"]);
}
