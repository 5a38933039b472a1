//! What a game's rules select.

use jostle::level::{Level, Loader, Select};
use jostle::{Channel, Interaction, Scene, Tile, Vec2};

use crate::{assert_refused, assert_warned, edited, load, load_into, picture, warnings};

fn cave(loader: Loader) -> (Scene, Level) {
    load(&loader, "cave.tmx", &[])
}

fn floor(loader: Loader) -> Vec<String> {
    picture(&cave(loader).0, [8, 5]).split_off(3)
}

fn colliding(level: &Level) -> Vec<&str> {
    let objects = level
        .objects()
        .filter(|object| !object.colliders.is_empty());
    objects.map(|object| &*object.name).collect()
}

#[test]
fn only_what_a_rule_selects_collides() {
    let collides = || Select::property("COLLIDES");
    for (select, expected) in [
        (Select::layer("ground"), ["#....##.", "########"]),
        (collides(), ["........", "#######."]),
        (
            Select::layer("Ground").and(collides()),
            ["........", "#######."],
        ),
        (
            Select::layer("Platforms").and(collides()),
            ["........", "........"],
        ),
        (Select::tile_shapes(), [".....##.", "........"]),
        (Select::class("Lava"), ["........", ".......#"]),
        (Select::name("Wall"), [".......#", "........"]),
    ] {
        assert_eq!(
            floor(Loader::new().solid(select.clone())),
            expected,
            "{select:?}"
        );
    }
}

#[test]
fn a_selected_tile_keeps_its_drawn_shapes() {
    let (scene, level) = cave(Loader::new().solid(Select::layer("Ground")));
    let map = scene.tile_map(level.layers[0].grids[0].collider).unwrap();
    assert_eq!(map.get(0, 3), Some(Tile::Solid));
    let is_filled = |x, y| scene.query_point([x, y], Default::default()).count() > 0;
    assert_eq!(
        [82.0, 94.0, 98.0, 110.0].map(|x| is_filled(x, 52.0)),
        [false, true, true, false]
    );
}

#[test]
fn a_selected_tile_fills_its_cell_however_it_is_drawn() {
    let tall = [r#"tileheight="16""#, r#"tileheight="48""#];
    let shifted = ["<image", r#"<tileoffset x="5" y="5"/><image"#];
    let tileset = edited("parts/rocks.tsx", &[tall, shifted]);
    let loader = Loader::new().solid(Select::layer("Platforms"));
    let (scene, _) = load(&loader, "cave.tmx", &[("parts/rocks.tsx", &tileset)]);
    assert_eq!(
        picture(&scene, [6, 4]),
        ["......", "......", "...##.", "......"]
    );
}

#[test]
fn objects_are_selected_by_layer_class_name_or_property() {
    let all = ["start", "wall", "door", "crate", "patrol", "spike"];
    for (select, expected) in [
        (Select::layer("Things"), &all[..]),
        (Select::class("event"), &["door"]),
        (Select::class("crate"), &["crate"]),
        (Select::name("patrol"), &["patrol"]),
        (Select::property("locked"), &["door"]),
        (
            Select::layer("Things").and(Select::property("weight")),
            &["crate"],
        ),
    ] {
        assert_eq!(colliding(&cave(Loader::new().solid(select)).1), expected);
    }
}

#[test]
fn a_property_selects_with_any_value_but_false_zero_and_nothing() {
    for (value, is_selected) in [
        (r#"type="bool" value="false""#, false),
        (r#"type="int" value="0""#, false),
        (r#"type="float" value="0""#, false),
        (r#"value="""#, false),
        (r#"value="False""#, false),
        (r#"type="int" value="-2""#, true),
        (r#"type="float" value="0.5""#, true),
        (r#"value="top""#, true),
    ] {
        // The map's own value reaches all but the door.
        let door = [
            r#""locked" type="bool" value="true""#,
            &format!(r#""music" {value}"#),
        ];
        let map = edited("cave.tmx", &[door]);
        let loader = Loader::new().solid(Select::property("music"));
        let (_, level) = load(&loader, "cave.tmx", &[("cave.tmx", &map)]);
        let names = colliding(&level);
        assert_eq!(
            [names.contains(&"wall"), names.contains(&"door")],
            [true, is_selected],
            "{value}"
        );
    }
}

#[test]
fn a_later_rule_wins() {
    let (ground, lava) = (|| Select::layer("Ground"), || Select::class("lava"));
    assert_eq!(
        floor(Loader::new().solid(ground()).trigger(lava()))[1],
        "#######t"
    );
    assert_eq!(
        floor(Loader::new().trigger(lava()).solid(ground()))[1],
        "########"
    );
}

#[test]
fn a_rule_decides_the_role_and_the_map_the_material() {
    let own = r#"<property name="Friction" value="0.25"/><property name="trigger" value="true"/>"#;
    let map = edited(
        "cave.tmx",
        &[["<properties>", &format!("<properties>{own}")]],
    );
    let loader = Loader::new().solid(Select::name("wall"));
    let (scene, level) = load(&loader, "cave.tmx", &[("cave.tmx", &map)]);
    assert_eq!(colliding(&level), ["wall"]);
    let wall = scene
        .collider(level.object("wall").unwrap().colliders[0])
        .unwrap();
    assert_eq!((wall.is_trigger(), wall.friction()), (false, Some(0.25)));
}

#[test]
fn a_one_way_rule_faces_up_even_on_a_flipped_tile() {
    let loader = Loader::new()
        .one_way(Select::layer("Upstairs"))
        .one_way(Select::name("wall"));
    let (scene, level) = cave(loader);
    let map = scene
        .tile_map(level.layer("Platforms").unwrap().grids[0].collider)
        .unwrap();
    assert_eq!(
        [2, 3].map(|column| map.get(column, 2)),
        [Some(Tile::OneWay); 2]
    );
    let wall = scene
        .collider(level.object("wall").unwrap().colliders[0])
        .unwrap();
    assert_eq!(wall.one_way(), Some(-Vec2::Y));
}

#[test]
fn each_of_a_tiles_shapes_is_selected_by_itself() {
    let sensor = r#"<object type="sensor" y="-16" width="16" height="16"/></objectgroup>"#;
    let tileset = edited("parts/rocks.tsx", &[["</objectgroup>", sensor]]);
    let loader = Loader::new()
        .solid(Select::tile_shapes())
        .trigger(Select::class("sensor"));
    let (scene, _) = load(&loader, "cave.tmx", &[("parts/rocks.tsx", &tileset)]);
    assert_eq!(picture(&scene, [8, 4])[2..], [".....tt.", ".....##."]);
}

#[test]
fn a_rule_gives_a_profile() {
    let mut scene = Scene::new();
    let created =
        (scene.manager_mut()).create_profile("Hot", Channel::DEFAULT, Interaction::Overlap);
    let lava = Select::class("lava").with_profile(created.clone().unwrap());
    let loader = Loader::new().solid(Select::layer("Ground")).solid(lava);
    let level = load_into(&mut scene, &loader, "cave.tmx", &[]).unwrap();
    let grids = level.layers[0].grids.iter();
    let profiles = grids.map(|grid| scene.collider(grid.collider).unwrap().profile());
    assert_eq!(
        Vec::from_iter(profiles),
        [Some(Default::default()), created.ok()]
    );

    // Another scene has no such profile.
    assert_refused(
        &loader,
        "cave.tmx",
        &[],
        ["cave.tmx", r#"layer "Ground": ProfileId"#],
    );
}

#[test]
fn a_rule_that_matches_nothing_is_warned_of_with_what_the_file_has() {
    let ground = || Loader::new().solid(Select::layer("Ground"));
    assert_eq!(
        warnings(&cave(ground().trigger(Select::layer("Ground"))).1),
        [""; 0]
    );

    let (_, level) = cave(ground().one_way(Select::layer("Ledges")));
    assert_eq!(warnings(&level).len(), 1);
    for part in [
        r#"the rule one_way(layer "Ledges") matches nothing"#,
        r#"the layers "Ground", "Platforms", "Things", "Upstairs""#,
        r#"the classes "Crate", "event", "lava""#,
        r#"the properties "collides", "key", "#,
    ] {
        assert_warned(&level, part);
    }
    // A point has no outline to collide with.
    assert_warned(
        &cave(Loader::new().solid(Select::name("torch"))).1,
        "nothing collides",
    );
}
