//! Tiled's JSON, by itself and mixed with XML.

use base64::Engine;
use jostle::Scene;
use jostle::level::{Level, Loader, Property, Select};

use crate::{assert_refused, assert_same, edited, load, path, picture, text};

fn everything() -> Loader {
    Loader::new().solid(Select::property("music"))
}

fn row_map(rest: &str) -> String {
    format!(
        r#"{{"orientation":"orthogonal","width":4,"height":1,"tilewidth":16,"tileheight":16,{rest}}}"#
    )
}

fn load_row(rest: &str) -> (Scene, Level) {
    load(&Loader::new(), "row.json", &[("row.json", &row_map(rest))])
}

fn ground(fields: &str) -> String {
    let tilesets = r#""tilesets":[{"firstgid":1,"source":"parts/rocks.tsj"}]"#;
    format!(r#""layers":[{{"type":"tilelayer","name":"Ground",{fields}}}],{tilesets}"#)
}

#[test]
fn json_and_xml_give_the_same_level_in_any_mixture() {
    let expected = load(&everything(), "cave.tmx", &[]);
    assert_eq!(
        expected.1.properties.text("story"),
        Some("Down & down\nit goes.")
    );
    for mixture in 0..8 {
        // The content decides, and not the extension.
        let pick =
            |bit: u8, [xml, json]: [&str; 2]| text(if mixture & bit == 0 { xml } else { json });
        let map = pick(1, ["cave.tmx", "cave.tmj"]);
        let tileset = pick(2, ["parts/rocks.tsx", "parts/rocks.tsj"]);
        let template = pick(4, ["parts/crate.tx", "parts/crate.tj"]);
        let files = [
            ("cave", &*map),
            ("parts/rocks.tsx", &tileset),
            ("parts/rocks.tsj", &tileset),
            ("parts/crate.tx", &template),
            ("parts/crate.tj", &template),
        ];
        assert_same(&load(&everything(), "cave", &files), &expected);
    }
}

#[test]
fn tiled_load_reads_json_by_its_own_rules() {
    let [xml, json] = ["cave.tmx", "cave.tmj"].map(|name| {
        let mut scene = Scene::new();
        let level = jostle::tiled::load(&mut scene, path(name)).unwrap();
        (scene, level)
    });
    assert_same(&xml, &json);
    assert_eq!(json.1.object("start").unwrap().colliders.len(), 1);
}

#[test]
fn each_file_is_opened_once() {
    let twice = r#"<object template="parts/../parts/./crate.tx"/></objectgroup>"#;
    let map = edited("cave.tmx", &[["</objectgroup>", twice]]);
    let mut opened = Vec::new();
    let loaded = Loader::new().load_with(&mut Scene::<()>::new(), "cave.tmx", |name| {
        opened.push(name.to_str().unwrap().replace('\\', "/"));
        let text = if opened.len() == 1 {
            map.clone()
        } else {
            text(name.to_str().unwrap())
        };
        Ok(std::io::Cursor::new(text))
    });
    assert_eq!(loaded.unwrap().objects().count(), 9);
    assert_eq!(opened, ["cave.tmx", "parts/rocks.tsx", "parts/crate.tx"]);
}

#[test]
fn a_file_saved_on_windows_gives_the_same_level() {
    let saved = format!("\u{feff}{}", text("cave.tmj").replace('\n', "\r\n"));
    assert_same(
        &load(&everything(), "CAVE.TMJ", &[("CAVE.TMJ", &saved)]),
        &load(&everything(), "cave.tmj", &[]),
    );
}

#[test]
fn tile_data_may_be_listed_encoded_or_in_chunks() {
    let bytes = Vec::from_iter([0u32, 2, 0, 2].into_iter().flat_map(u32::to_le_bytes));
    let mut packed = Vec::new();
    let mut packer = flate2::read::ZlibEncoder::new(&*bytes, Default::default());
    std::io::Read::read_to_end(&mut packer, &mut packed).unwrap();
    let [plain, packed] =
        [bytes, packed].map(|bytes| base64::prelude::BASE64_STANDARD.encode(bytes));
    for fields in [
        r#""data":[0,2,0,2]"#.to_owned(),
        r#""data":[0.0,"2",0,2.0],"width":"4","height":1.0,"class":null"#.into(),
        format!(r#""data":"{plain}","encoding":"base64","compression":"""#),
        format!(r#""data":"{packed}","encoding":"base64","compression":"zlib""#),
        r#""chunks":[{"x":-1,"y":0,"width":5,"height":1,"data":[0,0,2,0,2]}],"startx":-1"#.into(),
        r#""data":[2,0,2],"width":3,"startx":1"#.into(),
        r#""data":[2,0,2,0],"x":1"#.into(),
    ] {
        assert_eq!(
            picture(&load_row(&ground(&fields)).0, [4, 1]),
            [".#.#"],
            "{fields}"
        );
    }
}

#[test]
fn the_layout_of_tiled_1_0_is_read() {
    let (scene, level) = load_row(
        r#""properties":{"lives":3,"title":"Cave"},"propertytypes":{"lives":"int","title":"string"},
           "layers":[{"type":"tilelayer","data":[1,2,3,0]}],
           "tilesets":[{"firstgid":1,"image":"rocks.png","tilewidth":16,"tileheight":16,
                        "tileproperties":{"0":{"solid":"true"}},
                        "tiles":{"2":{"objectgroup":{"objects":[{"width":16,"height":16}]}}}}]"#,
    );
    assert_eq!(picture(&scene, [4, 1]), ["#.#."]);
    assert_eq!(level.properties.get("lives"), Some(&Property::Int(3)));
}

#[test]
fn lists_and_classes_read_as_they_do_in_xml() {
    let (_, json) = load_row(
        r#""properties":[{"name":"bag","type":"list","value":[{"type":"float","value":1},
             {"type":"class","propertytype":"Lid","value":{"hinges":2}}]}]"#,
    );
    let xml = r#"<map orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
        <properties><property name="bag" type="list"><item type="float" value="1"/>
          <item type="class" propertytype="Lid"><properties>
            <property name="hinges" type="int" value="2"/></properties></item></property></properties></map>"#;
    assert_eq!(json, load(&Loader::new(), "row.tmx", &[("row.tmx", xml)]).1);
    let Some(Property::List(bag)) = json.properties.get("bag") else {
        panic!("{json:?}");
    };
    assert!(
        matches!(&bag[..], [Property::Float(1.0), Property::Class(lid)] if lid.number("hinges") == Some(2.0))
    );
}

#[test]
fn whole_numbers_have_64_bits_and_any_size_where_they_are_not_read() {
    let (_, level) = load_row(
        r#""seed":123456789012345678901234567890,
           "properties":[{"name":"most","type":"int","value":9223372036854775807}]"#,
    );
    assert_eq!(level.properties.get("most"), Some(&Property::Int(i64::MAX)));
}

#[test]
fn a_fault_is_named_with_its_file_and_its_place() {
    let plain = row_map(r#""layers":[]"#);
    for (map, cause) in [
        (
            row_map(&ground(r#""data":[0,"x"]"#)),
            r#"layers[0].data[1]: found "x", expected a whole number"#,
        ),
        (
            row_map(&ground(r#""data":[0,0,0,0,0]"#)),
            r#"layer "Ground": there is data for more than"#,
        ),
        (
            row_map(&ground(r#""data":[0,0,0]"#)),
            r#"layer "Ground": there is data for 3 of its 4"#,
        ),
        (
            row_map("\n\"layers\":[],"),
            "row.json: bad JSON: trailing comma at line 2",
        ),
        (
            row_map(r#""layers":[{"type":"fog"}]"#),
            r#"its type "fog" is unknown"#,
        ),
        (plain[..40].into(), "cut short"),
        (
            row_map("\n\n\"class\":7"),
            "class: invalid type: integer `7`, expected a string at line 3 column 9",
        ),
        (
            row_map(r#""infinite":9223372036854775808"#),
            "infinite: bad JSON: number out of range at line 1",
        ),
        (plain.clone() + "\n}", "trailing characters at line 2"),
        (plain.replace("orthogonal", "hexagonal"), "hexagonal"),
        (
            plain.replace("tilewidth", "tilewide"),
            "tilewidth is missing",
        ),
        (
            text("parts/rocks.tsj"),
            r#"its type is "tileset", but must be "map""#,
        ),
        (
            text("parts/rocks.tsx"),
            r#"it holds a "tileset", but must hold a "map""#,
        ),
        ("return { width = 4 }".into(), r#"it starts with "return"#),
        (" \n".into(), "the file is empty"),
    ] {
        assert_refused(
            &Loader::new(),
            "row.json",
            &[("row.json", &map)],
            ["row.json", cause],
        );
    }
    for (file, edit, cause) in [
        (
            "parts/rocks.tsj",
            [r#""tilewidth":16"#, r#""tilewidth":-16"#],
            "tilewidth: found -16",
        ),
        (
            "parts/crate.tj",
            [r#""object""#, r#""thing""#],
            "it has no object",
        ),
    ] {
        assert_refused(
            &Loader::new(),
            "cave.tmj",
            &[(file, &edited(file, &[edit]))],
            [file, cause],
        );
    }
}
