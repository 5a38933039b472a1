//! Object layers.

use fastrand::Rng;
use jostle::tiled::{Level, Property};
use jostle::{Pose, QueryFilter, Scene, ShapeKind, Vec2};

use crate::common::{assert_near, between, point};
use crate::{TILESET, is_filled, load, load_files, map, properties};

fn load_objects(objects: &str) -> (Scene, Level) {
    load(&map(&format!(
        "{TILESET}<objectgroup>{objects}</objectgroup>"
    )))
}

fn shapes<'a>(scene: &'a Scene, level: &Level, name: &str) -> Vec<ShapeKind<'a>> {
    let colliders = level.object(name).unwrap().colliders.iter();
    colliders
        .map(|&collider| scene.collider(collider).unwrap().shape().kind())
        .collect()
}

fn polygon(points: &[Vec2]) -> String {
    let list: Vec<_> = points
        .iter()
        .map(|point| format!("{},{}", point.x, point.y))
        .collect();
    format!(
        r#"<object id="1" name="rock"><polygon points="{}"/></object>"#,
        list.join(" ")
    )
}

#[test]
fn each_outline_becomes_the_simplest_shape_that_fits() {
    let (scene, level) = load_objects(
        r#"<object name="box" x="10" y="20" width="30" height="40"/>
           <object name="ball" width="10" height="10"><ellipse/></object>
           <object name="pill" width="10" height="30"><capsule/></object>
           <object name="line" width="10"/>
           <object name="spot" x="3" y="4"><point/></object>
           <object name="click" x="3" y="4"/>
           <object name="sign" width="80" height="20"><text>Hello</text></object>
           <object name="bush" gid="1" width="16" height="16"/>"#,
    );
    assert_eq!(
        shapes(&scene, &level, "box"),
        [ShapeKind::Rect([30.0, 40.0].into())]
    );
    assert_eq!(shapes(&scene, &level, "ball"), [ShapeKind::Circle(5.0)]);
    assert_eq!(
        shapes(&scene, &level, "pill"),
        [ShapeKind::Capsule([10.0, 30.0].into())]
    );
    let ends = [[-5.0, 0.0].into(), [5.0, 0.0].into()];
    assert_eq!(shapes(&scene, &level, "line"), [ShapeKind::Segment(ends)]);
    for marker in ["spot", "click", "sign", "bush"] {
        assert_eq!(shapes(&scene, &level, marker), [], "{marker}");
    }
    for (name, centre) in [
        ("box", [25.0, 40.0]),
        ("spot", [3.0, 4.0]),
        ("bush", [8.0, -8.0]),
    ] {
        let object = level.object(name).unwrap();
        assert_eq!(object.position, centre.into());
        assert_eq!(scene.position(object.object), Some(object.position));
    }
}

#[test]
fn an_object_turns_round_its_anchor() {
    let (scene, level) = load_objects(
        r#"<object name="door" x="100" y="100" width="40" height="10" rotation="90"/>
           <object name="path" x="10" y="20" rotation="90"><polyline points="0,0 30,0 30,0 30,40"/></object>"#,
    );
    assert_near(level.object("door").unwrap().position, [95.0, 120.0]);
    assert!(is_filled(&scene, [91.0, 139.0]) && !is_filled(&scene, [101.0, 101.0]));
    let path = level.object("path").unwrap();
    assert_near(path.points[3], [-30.0, 50.0]);
    assert_eq!(path.colliders.len(), 2);
    let hit = scene.cast_ray([-10.0, 0.0], [0.0, 100.0], QueryFilter::default());
    assert_near(hit.unwrap().point, [-10.0, 50.0]);
}

#[test]
fn an_oval_is_followed_to_a_tenth_of_a_pixel() {
    let (scene, _) =
        load_objects(r#"<object x="-60" y="-20" width="120" height="40"><ellipse/></object>"#);
    for degrees in 0..360u16 {
        let (sin, cos) = f32::from(degrees).to_radians().sin_cos();
        let on_curve = [60.0 * cos, 20.0 * sin];
        assert!(
            scene
                .nearest(on_curve, QueryFilter::default())
                .unwrap()
                .distance
                <= 0.1
        );
        assert!(!is_filled(&scene, on_curve.map(|along| along * 1.001)));
    }
}

#[test]
fn concave_polygons_are_covered_exactly_and_once() {
    let mut rng = Rng::with_seed(1);
    for round in 0..60u16 {
        let count = 3 + 3 * round;
        let mut corners: Vec<Vec2> = (0..count)
            .map(|index| {
                let angle = std::f32::consts::TAU * f32::from(index) / f32::from(count);
                let reach = between(&mut rng, [400.0, 990.0][usize::from(round % 3 / 2)], 1000.0);
                let corner = Pose::new(Vec2::ZERO, angle).transform_point([reach, 0.0]);
                Vec2::new(corner.x.round(), corner.y.round())
            })
            .collect();
        if rng.bool() {
            corners.reverse();
        }
        let (scene, _) = load_objects(&polygon(&corners));
        for _ in 0..300 {
            let at = point(&mut rng, 1000.0);
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let crossed = edges.filter(|(a, b)| {
                (a.y > at.y) != (b.y > at.y)
                    && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
            });
            let found = scene.query_point(at, QueryFilter::default()).count();
            assert_eq!(found, crossed.count() % 2, "round {round} at {at}");
        }
    }
}

#[test]
fn a_polygon_is_split_no_more_than_it_needs() {
    let hexagon = [[0, 0], [20, -10], [40, 0], [40, 20], [20, 30], [0, 20]];
    let corner = [[0, 0], [10, 0], [10, 30], [40, 30], [40, 40], [0, 40]];
    for (outline, pieces) in [(hexagon, 1), (corner, 2)] {
        let (_, level) = load_objects(&polygon(
            &outline.map(|[x, y]| Vec2::new(x as f32, y as f32)),
        ));
        assert_eq!(level.object("rock").unwrap().colliders.len(), pieces);
    }
}

#[test]
fn an_objects_properties_win_over_its_layers() {
    let shared = properties(&[["trigger", "bool", "true"], ["tag", "int", "3"]]);
    let own = properties(&[
        ["trigger", "bool", "false"],
        ["one_way", "bool", "true"],
        ["tag", "string", "5000000000"],
    ]);
    let none = properties(&[["collision", "bool", "false"]]);
    let (scene, level) = load_objects(&format!(
        r#"{shared}<object name="coin" gid="1"/>
           <object name="ledge" width="40" height="8">{own}</object>
           <object name="area" width="40" height="8">{none}</object>"#
    ));
    let [coin, ledge, area] = ["coin", "ledge", "area"].map(|name| level.object(name).unwrap());
    assert_eq!(
        [coin, ledge].map(|loaded| scene.tag(loaded.object)),
        [Some(3), Some(5_000_000_000)]
    );
    let [coin, ledge] = [coin, ledge].map(|loaded| scene.collider(loaded.colliders[0]).unwrap());
    assert_eq!((coin.is_trigger(), coin.one_way()), (true, None));
    assert_eq!(
        (ledge.is_trigger(), ledge.one_way()),
        (false, Some(-Vec2::Y))
    );
    assert_eq!((area.colliders.len(), area.size), (0, [40.0, 8.0].into()));
}

#[test]
fn the_game_reads_back_every_type_of_property() {
    let listed = properties(&[
        ["locked", "bool", "true"],
        ["speed", "float", "1.5"],
        ["text", "string", "a &amp; b"],
        ["tint", "color", "#80ff0001"],
        ["unset", "color", ""],
        ["key", "object", "7"],
    ]);
    let (_, level) = load_objects(&format!(
        r#"<object name="door" class="gate">{listed}</object>"#
    ));
    let door = level.object("door").unwrap();
    let read = &door.properties;
    assert_eq!((&*door.class, read.iter().count()), ("gate", 6));
    assert_eq!(
        (read.bool("locked"), read.number("speed")),
        (Some(true), Some(1.5))
    );
    assert_eq!(
        (read.text("text"), read.text("speed")),
        (Some("a & b"), None)
    );
    assert_eq!(read.get("tint"), Some(&Property::Color([255, 0, 1, 128])));
    assert_eq!(read.get("unset"), Some(&Property::Color([0; 4])));
    assert_eq!(read.get("key"), Some(&Property::Object(7)));
}

#[test]
fn a_tile_object_inherits_from_its_tile_in_a_tileset_of_another_folder() {
    let worth = properties(&[["worth", "int", "5"], ["trigger", "bool", "true"]]);
    let tileset = TILESET.replace(
        "</tileset>",
        &format!(r#"<tile id="0" type="coin">{worth}</tile></tileset>"#),
    );
    let text = map(r#"<tileset firstgid="10" source="../art/./rocks.tsx"/>
                      <objectgroup><object gid="10" width="16" height="16"/></objectgroup>"#);
    let files = [("levels/cave.tmx", &*text), ("art/rocks.tsx", &tileset)];
    let level = load_files(&mut Scene::new(), &files).unwrap();
    let coin = level.objects().next().unwrap();
    assert_eq!(
        (&*coin.class, coin.properties.number("worth")),
        ("coin", Some(5.0))
    );
    assert_eq!(coin.colliders.len(), 1);
}

#[test]
fn text_of_several_lines_reads_the_same_with_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let text =
            format!(r#"<properties><property name="sign">one{ending}two</property></properties>"#);
        assert_eq!(
            load(&map(&text)).1.properties.text("sign"),
            Some("one\ntwo")
        );
    }
}

#[test]
fn ground_that_is_drawn_on_a_grid_is_covered_exactly() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        // Level stretches and even slopes put many corners on one line.
        let heights: Vec<f32> = (0..rng.u8(2..90))
            .map(|_| f32::from(rng.u8(1..4)) * 16.0)
            .collect();
        let width = 16.1 * (heights.len() - 1) as f32;
        let top = (0u8..)
            .zip(&heights)
            .map(|(column, height)| Vec2::new(16.1 * f32::from(column), -height));
        let (scene, _) = load_objects(&polygon(&Vec::from_iter(
            top.chain([[width, 0.0].into(), Vec2::ZERO]),
        )));
        for (column, ends) in (0u8..).zip(heights.windows(2)) {
            let (x, surface) = (16.1 * (f32::from(column) + 0.5), -(ends[0] + ends[1]) / 2.0);
            let depths = [-0.1, 0.1, between(&mut rng, 0.1, 15.9)];
            assert_eq!(
                depths.map(|depth| is_filled(&scene, [x, surface + depth])),
                [false, true, true]
            );
        }
    }
}

#[test]
fn round_and_turned_shapes_in_a_stretched_tile_keep_their_outline() {
    let mut rng = Rng::with_seed(1);
    for outline in ["", "<ellipse/>", "<capsule/>"].repeat(100) {
        let [width, height, across, down] = [(); 4].map(|()| between(&mut rng, 1.0, 60.0));
        let degrees = rng.choice([0.0, 90.0, 33.3f32]).unwrap();
        let drawn = format!(
            r#"<object width="{width}" height="{height}" rotation="{degrees}">{outline}</object>"#
        );
        let tile = format!(r#"<tile id="0"><objectgroup>{drawn}</objectgroup></tile></tileset>"#);
        let placed = format!(r#"<object gid="1" y="{down}" width="{across}" height="{down}"/>"#);
        let tileset = TILESET.replace("</tileset>", &tile);
        let (scene, _) = load(&map(&format!(
            "{tileset}<objectgroup>{placed}</objectgroup>"
        )));
        let has = |x: f32, y: f32| {
            let at = Pose::new(Vec2::ZERO, degrees.to_radians())
                .transform_point([x * width, y * height]);
            is_filled(&scene, [at.x * across / 16.0, at.y * down / 16.0])
        };
        assert!(
            has(0.05, 0.5) && has(0.5, 0.95) && !has(1.01, 0.5) && !has(0.5, -0.01),
            "{drawn}"
        );
        assert_eq!(has(0.001, 0.001), outline.is_empty(), "{drawn}");
    }
}
