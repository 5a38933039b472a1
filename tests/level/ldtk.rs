//! LDtk's projects.

use jostle::level::{Level, Loader, Property, Select};
use jostle::{Rect, Scene};

use crate::{
    assert_refused, assert_same, assert_warned, edited, load, load_into, path, picture, text,
    warnings,
};

const WORLD: &str = "world.ldtk";

fn ground() -> Loader {
    Loader::new()
        .solid(Select::value("Dirt"))
        .solid(Select::value("stone"))
}

fn load_edited(loader: &Loader, edits: &[[&str; 2]]) -> (Scene, Level) {
    load(loader, WORLD, &[(WORLD, &edited(WORLD, edits))])
}

fn rooms(level: &Level) -> Vec<(&str, [f32; 2])> {
    let rooms = level.layers.iter();
    rooms
        .filter_map(|layer| Some((&*layer.name, layer.bounds?.min().into())))
        .collect()
}

#[test]
fn values_are_selected_by_name_number_or_group() {
    for (loader, expected) in [
        (ground(), ["....", "....", "####", "....", "..#."]),
        (
            Loader::new().solid(Select::class("ground")),
            ["....", "....", "####", "....", "..#."],
        ),
        (
            ground().trigger(Select::value("ladder")),
            ["...t", "...t", "####", "....", "..#."],
        ),
        (
            Loader::new()
                .solid(Select::value(4))
                .solid(Select::value(1)),
            ["....", "....", "##..", "....", "...#"],
        ),
    ] {
        let mut scene = Scene::new();
        let level = loader.load(&mut scene, path(WORLD)).unwrap();
        assert_eq!(picture(&scene, [4, 5]), expected);
        assert_eq!(warnings(&level), [""; 0]);
    }
}

#[test]
fn a_cells_tag_is_its_value() {
    let (scene, level) = load(&ground(), WORLD, &[]);
    let map = scene
        .tile_map(level.layer("Collisions").unwrap().grids[0].collider)
        .unwrap();
    assert_eq!([1, 2].map(|column| map.tag(column, 2)), [Some(1), Some(3)]);
}

#[test]
fn with_no_rule_a_layer_named_collisions_collides_whole() {
    let (scene, level) = load(&Loader::new(), WORLD, &[]);
    assert_eq!(
        picture(&scene, [4, 5]),
        ["...#", "...#", "####", "....", "..##"]
    );
    assert_eq!(warnings(&level).len(), 1);
    assert_warned(
        &level,
        r#"all its values collide: choose among "dirt", "ladder", "stone", "4""#,
    );

    let (_, level) = load(&Loader::new().solid(Select::value("rock")), WORLD, &[]);
    assert_warned(
        &level,
        r#"the values "4", "Spikes", "dirt", "ladder", "stone""#,
    );
}

#[test]
fn a_levels_name_is_no_layers() {
    let (scene, _) = load_edited(&Loader::new(), &[["Cellar", "Walls"]]);
    assert_eq!(picture(&scene, [4, 4])[3], "....");
}

#[test]
fn tiles_are_selected_by_layer_or_enum_on_their_own_grid() {
    for (select, expected) in [
        (Select::layer("Props"), [false, true, false, true]),
        (Select::value("spikes"), [false, true, false, false]),
    ] {
        let (scene, _) = load(&Loader::new().solid(select), WORLD, &[]);
        let is_filled = |x| scene.query_point([x, 4.0], Default::default()).count() > 0;
        assert_eq!([11.0, 19.0, 21.0, 40.0].map(is_filled), expected);
    }
}

#[test]
fn an_entity_is_placed_by_its_pivot_and_has_its_fields() {
    let (_, level) = load(&ground(), WORLD, &[]);
    let [player, door] = ["Player", "Door"].map(|name| level.object(name).unwrap());
    assert_eq!(
        [player.position, player.size],
        [[24.0, 26.0].into(), [8.0, 12.0].into()]
    );
    assert_eq!((door.position, &*door.class), ([56.0, 56.0].into(), "Door"));
    assert_eq!(door.tags, ["exit"]);
    let text = |text: &str| Property::Text(text.into());
    let fields = [
        ("Goal", &text(&door.iid)),
        ("Items", &Property::List(vec![text("Rope"), text("")])),
        ("Lives", &Property::Int(3)),
        ("Speed", &Property::Float(2.0)),
        ("Tint", &Property::Color([255, 128, 1, 255])),
    ];
    assert_eq!(Vec::from_iter(player.properties.iter()), fields);
    let path = Property::List(vec![Property::Point([40.0, 72.0].into())]);
    assert_eq!(door.properties.get("Path"), Some(&path));
}

#[test]
fn an_entity_is_selected_by_its_identifier_a_tag_or_a_field() {
    for select in [
        Select::name("door"),
        Select::class("door"),
        Select::class("Exit"),
        Select::property("locked"),
    ] {
        let (scene, _) = load(&Loader::new().trigger(select), WORLD, &[]);
        assert_eq!(picture(&scene, [4, 4]), ["....", "....", "....", "...t"]);
    }
}

#[test]
fn levels_are_groups_with_their_layers_from_the_bottom_up() {
    let (_, level) = load(&ground(), WORLD, &[]);
    let layers = Vec::from_iter(level.layers.iter().map(|layer| (&*layer.name, layer.group)));
    let hall = [
        ("Hall", None),
        ("Props", Some(0)),
        ("Collisions", Some(0)),
        ("Entities", Some(0)),
    ];
    assert_eq!(layers[..4], hall);
    assert_eq!(level.bounds, Rect::new(0.0, 0.0, 64.0, 80.0));
    let cellar = level.layer("Cellar").unwrap();
    assert_eq!(cellar.bounds, Some(Rect::new(32.0, 48.0, 32.0, 32.0)));
    assert_eq!(cellar.properties.text("Music"), Some("hum"));
}

#[test]
fn levels_of_a_linear_layout_follow_each_other() {
    for (layout, second) in [
        ("LinearHorizontal", [64.0, 0.0]),
        ("LinearVertical", [0.0, 48.0]),
    ] {
        let (_, level) = load_edited(
            &ground(),
            &[["Free", layout], [r#""worldX": 0"#, r#""worldX": -1"#]],
        );
        assert_eq!(rooms(&level), [("Hall", [0.0, 0.0]), ("Cellar", second)]);
    }
}

#[test]
fn separate_files_and_other_extensions_give_the_same_level() {
    let expected = load(&ground(), WORLD, &[]);
    assert_same(&load(&ground(), "split.ldtk", &[]), &expected);
    assert_same(
        &load(&ground(), "world.json", &[("world.json", &text(WORLD))]),
        &expected,
    );

    // By itself a level's file has no names for its values.
    let (scene, _) = load(
        &Loader::new().solid(Select::value(3)),
        "split/Cellar.ldtkl",
        &[],
    );
    assert_eq!(picture(&scene, [4, 5])[4], "..#.");
}

#[test]
fn one_level_is_loaded_and_unloaded_by_name() {
    // The other level's file is not even read.
    let (mut scene, cellar) = load(
        &ground().level("cellar"),
        "split.ldtk",
        &[("split/Hall.ldtkl", "?")],
    );
    assert_eq!(picture(&scene, [4, 5])[2..], ["....", "....", "..#."]);
    assert_eq!(cellar.bounds, Rect::new(32.0, 48.0, 32.0, 32.0));
    assert_eq!(cellar.properties.text("Music"), Some("hum"));
    load_into(&mut scene, &ground().level("level-1"), "split.ldtk", &[]).unwrap();
    cellar.despawn(&mut scene);
    assert_eq!(picture(&scene, [4, 5])[2..], ["####", "....", "...."]);

    let (mut scene, world) = load(&ground(), WORLD, &[]);
    assert!(world.despawn_level(&mut scene, "hall"));
    assert!(!world.despawn_level(&mut scene, "Collisions"));
    assert_eq!(picture(&scene, [4, 5])[2..], ["....", "....", "..#."]);
    assert_eq!(scene.object_count(), 2);
}

#[test]
fn worlds_are_kept_apart() {
    let [hall, cellar] = ["Hall", "Cellar"].map(|name| text(&format!("split/{name}.ldtkl")));
    let project = format!(
        r#"{{"levels":[],"worlds":[{{"identifier":"Day","levels":[{hall}]}},
             {{"identifier":"Night","worldLayout":"LinearVertical","levels":[{cellar},{hall}]}}]}}"#
    );
    let files = [(WORLD, &*project)];
    let (_, first) = load(&Loader::new(), WORLD, &files);
    assert_eq!(rooms(&first), [("Hall", [0.0, 0.0])]);
    assert_warned(&first, r#"only the first of the worlds "Day", "Night""#);
    let night = [("Cellar", [0.0, 0.0]), ("Hall", [0.0, 32.0])];
    for (name, expected) in [
        ("Night", &night[..]),
        ("Cellar", &night[..1]),
        ("Night/Hall", &night[1..]),
    ] {
        assert_eq!(
            rooms(&load(&Loader::new().level(name), WORLD, &files).1),
            expected
        );
    }
    assert_refused(
        &Loader::new().level("Hall"),
        WORLD,
        &files,
        [WORLD, r#"as in "Day/Hall""#],
    );
}

#[test]
fn depths_and_parallax_are_warned_of() {
    let (_, level) = load_edited(&ground(), &[[r#""worldDepth": 0"#, r#""worldDepth": 1"#]]);
    assert_warned(&level, "different depths");
    let (_, level) = load_edited(
        &ground(),
        &[[r#""parallaxFactorX": 0"#, r#""parallaxFactorX": 0.5"#]],
    );
    assert_warned(
        &level,
        r#"level "Hall": layer "Collisions": cell (0, 2): it does not collide"#,
    );
}

#[test]
fn the_layout_before_0_8_is_read() {
    let size = r#""__cWid":2,"__cHei":2,"__gridSize":16"#;
    let project = format!(
        r#"{{"defs":{{"layers":[{{"uid":1,"intGridValues":[{{"identifier":"air"}},{{"identifier":"dirt"}}]}}],
                     "entities":[{{"uid":2,"width":8,"height":4,"pivotX":0.5,"pivotY":1}}]}},
             "levels":[{{"identifier":"Old","pxWid":32,"pxHei":32,"layerInstances":[
               {{"__identifier":"A","__type":"IntGrid",{size},"layerDefUid":1,
                 "intGrid":[{{"coordId":0,"v":0}},{{"coordId":2,"v":1}}]}},
               {{"__identifier":"B","__type":"Entities",{size},
                 "entityInstances":[{{"__identifier":"Bat","defUid":2,"px":[8,8]}}]}}]}}]}}"#
    );
    let (scene, level) = load(&ground(), WORLD, &[(WORLD, &project)]);
    assert_eq!(picture(&scene, [2, 2]), ["..", "#."]);
    assert_eq!(level.object("Bat").unwrap().position, [8.0, 6.0].into());
}

#[test]
fn a_fault_is_named_with_its_file_and_its_place() {
    let names = r#"it has no level "Attic". Its levels are "Hall", "Cellar""#;
    assert_refused(&ground().level("Attic"), WORLD, &[], [WORLD, names]);
    assert_refused(
        &ground(),
        WORLD,
        &[(WORLD, "{}")],
        [WORLD, "not an LDtk project"],
    );
    for (edit, cause) in [
        (
            ["[0, 0, 3, 4]", "[0, 3, 4]"],
            r#"layer "Collisions": intGridCsv has 3 values for its 4 cells"#,
        ),
        (
            ["[0, 0, 3, 4]", "[0, 0, -3, 4]"],
            "layerInstances[1].intGridCsv[2]: found -3",
        ),
        (
            ["[16, 0]", "[16, 3e6]"],
            r#"layer "Entities": entity "Door" at (16, 3000000): position"#,
        ),
    ] {
        let own = "split/Cellar.ldtkl";
        assert_refused(
            &ground(),
            WORLD,
            &[(WORLD, &edited(WORLD, &[edit]))],
            [WORLD, cause],
        );
        assert_refused(
            &ground(),
            "split.ldtk",
            &[(own, &edited(own, &[edit]))],
            [own, cause],
        );
    }
    let moved = edited("split.ldtk", &[["split/Hall", "gone/Hall"]]);
    assert_refused(
        &ground(),
        WORLD,
        &[(WORLD, &moved)],
        ["gone/Hall.ldtkl", "os error"],
    );
}
