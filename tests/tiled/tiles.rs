//! Tile layers.

use jostle::tiled::Level;
use jostle::{Channel, Interaction, Rect, Scene, Tile};

use crate::common::{assert_near, block, moving, position, run};
use crate::{TILESET, infinite, is_filled, layer, load, load_files, map, properties};

fn row(scene: &Scene, level: &Level) -> [Tile; 4] {
    let map = scene.tile_map(level.layers[0].grids[0].collider).unwrap();
    [0, 1, 2, 3].map(|column| map.get(column, 0).unwrap())
}

fn chunks(list: &[[i32; 2]]) -> String {
    let chunk =
        |[x, y]: &[i32; 2]| format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">2,1</chunk>"#);
    infinite(&(TILESET.to_owned() + &layer("", &list.iter().map(chunk).collect::<String>())))
}

#[test]
fn a_tile_without_shapes_is_scenery_until_collision_is_asked_for() {
    let (scene, level) = load(&map(&(TILESET.to_owned() + &layer("", "1,2,3,0"))));
    let found = row(&scene, &level);
    assert!(matches!(
        found,
        [Tile::Empty, Tile::Solid, Tile::Custom(_), Tile::Empty]
    ));
    assert!(is_filled(&scene, [40.0, 12.0]) && !is_filled(&scene, [40.0, 4.0]));

    let solid = properties(&[["collision", "bool", "true"]]);
    let (scene, level) = load(&map(&(TILESET.to_owned() + &layer(&solid, "1,2,3,0"))));
    let found = row(&scene, &level);
    assert!(matches!(
        found,
        [Tile::Solid, Tile::Solid, Tile::Custom(_), Tile::Empty]
    ));
}

#[test]
fn a_backdrop_does_not_collide_whatever_its_tiles_say() {
    let solid = properties(&[["collision", "bool", "true"]]);
    let tileset = TILESET.replace("<image", &format!("{solid}<image"));
    let backdrop = layer(&properties(&[["collision", "bool", "false"]]), "1,2,3,0");
    let (scene, level) = load(&map(
        &(tileset + &backdrop.replace("<layer", r#"<layer parallaxx="0.5""#))
    ));
    assert_eq!((scene.object_count(), level.layers[0].object), (0, None));
}

#[test]
fn a_one_way_layer_is_jumped_through_and_landed_on() {
    let ledges = layer(&properties(&[["one_way", "bool", "true"]]), "1,2,3,0");
    let (mut scene, level) = load(&map(&(TILESET.to_owned() + &ledges)));
    assert_eq!(row(&scene, &level)[..2], [Tile::OneWay; 2]);
    let jumpers = [4.0, 36.0].map(|x| {
        let jumper = block([x, x + 8.0], [30.0, 38.0]).with_rigidbody(moving([0.0, -400.0]));
        scene.spawn(jumper).unwrap()
    });
    run(&mut scene, &mut (), 90);
    assert_near(position(&scene, jumpers[0]), [8.0, -4.0]);
    assert_near(position(&scene, jumpers[1]), [40.0, 4.0]);
}

#[test]
fn tiles_of_another_material_get_their_own_map_with_their_tags() {
    let lava = properties(&[
        ["trigger", "bool", "true"],
        ["profile", "string", "Lava"],
        ["tag", "int", "9"],
    ]);
    let tileset = TILESET.replace(
        "</tileset>",
        &format!(r#"<tile id="0">{lava}</tile></tileset>"#),
    );
    let ground = layer(
        &properties(&[["tag", "int", "5"], ["friction", "float", "0.5"]]),
        "2,1,1,2",
    );
    let mut scene = Scene::new();
    let profile =
        scene
            .manager_mut()
            .create_profile("Lava", Channel::DEFAULT, Interaction::Overlap);
    let level = load_files(&mut scene, &[("cave.tmx", &map(&(tileset + &ground)))]).unwrap();

    let ground = level.layer("ground").unwrap();
    assert_eq!(scene.tag(ground.object.unwrap()), Some(5));
    let [rock, lava] = [0, 1].map(|grid| scene.collider(ground.grids[grid].collider).unwrap());
    assert_eq!((rock.is_trigger(), rock.friction()), (false, Some(0.5)));
    assert_eq!((lava.is_trigger(), lava.profile()), (true, profile.ok()));
    let cells = scene.tile_map(ground.grids[1].collider).unwrap();
    assert_eq!(
        [0, 1].map(|column| cells.tag(column, 0)),
        [Some(0), Some(9)]
    );
    assert_eq!(
        [0, 1].map(|column| cells.get(column, 0).unwrap()),
        [Tile::Empty, Tile::Solid]
    );
}

#[test]
fn groups_pass_on_their_offsets_and_properties() {
    let ground = layer("", "1,0,0,0").replace("<layer", r#"<layer offsetx="0.5" visible="0""#);
    let solid = properties(&[["collision", "bool", "true"]]);
    let (scene, level) = load(&map(&format!(
        r#"{TILESET}<group name="outer" offsetx="100" offsety="-20">{solid}
             <group name="inner" class="room" offsety="5">{ground}</group>
           </group><imagelayer name="sky"><image source="sky.png"/></imagelayer>"#
    )));
    let layers: Vec<_> = level
        .layers
        .iter()
        .map(|layer| (&*layer.name, layer.group))
        .collect();
    assert_eq!(
        layers,
        [
            ("outer", None),
            ("inner", Some(0)),
            ("ground", Some(1)),
            ("sky", None)
        ]
    );
    assert_eq!(level.layers[1].class, "room");
    assert_near(
        position(&scene, level.layers[2].object.unwrap()),
        [100.5, -15.0],
    );
    assert!(is_filled(&scene, [116.0, -14.0]) && !is_filled(&scene, [100.0, -14.0]));
}

#[test]
fn a_tile_that_is_drawn_at_the_size_of_the_grid_is_scaled_to_it() {
    for (fill, is_top_filled) in [("stretch", true), ("preserve-aspect-fit", false)] {
        let (scene, _) = load(&map(&format!(
            r#"<tileset firstgid="1" name="props" tilewidth="64" tileheight="64" tilecount="1" columns="0"
                        tilerendersize="grid" fillmode="{fill}">
                 <tile id="0"><image source="log.png" width="64" height="32"/>
                   <objectgroup><object id="1" width="64" height="32"/></objectgroup></tile>
               </tileset>{}"#,
            layer("", "1,0,0,0")
        )));
        assert!(is_filled(&scene, [15.0, 5.0]) && !is_filled(&scene, [17.0, 5.0]));
        assert_eq!(is_filled(&scene, [8.0, 3.0]), is_top_filled, "{fill}");
    }
}

#[test]
fn chunks_on_both_sides_of_the_origin_share_one_map() {
    let (scene, level) = load(&chunks(&[[16, 3], [-32, -16]]));
    let origins: Vec<_> = level.layers[0]
        .grids
        .iter()
        .map(|grid| grid.origin)
        .collect();
    assert_eq!(origins, [[-32, -16]]);
    assert!(is_filled(&scene, [-504.0, -248.0]) && is_filled(&scene, [264.0, 56.0]));
    assert_eq!(
        level.bounds,
        Rect::from_corners([-512.0, -256.0], [288.0, 64.0])
    );
}

#[test]
fn far_apart_chunks_get_small_maps_in_a_fixed_order() {
    let far = [[96_000, 64_000], [0, 0], [-96_000, 16], [4_800, -80_000]];
    let (scene, level) = load(&chunks(&far));
    let grids = &level.layers[0].grids;
    let origins: Vec<_> = grids.iter().map(|grid| grid.origin).collect();
    assert_eq!(origins, [far[3], far[2], far[1], far[0]]);
    for grid in grids {
        assert_eq!(scene.tile_map(grid.collider).unwrap().columns(), 1);
        assert!(is_filled(
            &scene,
            grid.origin.map(|cell| cell as f32 * 16.0 + 8.0)
        ));
    }
}
