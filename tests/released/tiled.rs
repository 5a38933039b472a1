//! The feature `tiled`.

use std::fmt::Debug;
use std::io::{self, Read};
use std::path::Path;

use jostle::tiled::{self, Grid, Layer, Level, MapObject, Properties, Property, load, load_with};
use jostle::{ColliderId, Error, ObjectId, Rect, Scene, Vec2};

use crate::{Outcome, Plain};

functions! {
    fn Level::layer['s](this: &'s Level, name: &str) -> Option<&'s Layer>;
    fn Level::objects(this: &Level) -> impl Iterator<Item = &MapObject>;
    fn Level::object['s](this: &'s Level, name: &str) -> Option<&'s MapObject>;
    fn Level::despawn<G>[G](this: &Level, scene: &mut Scene<G>);

    fn Properties::get['s](this: &'s Properties, name: &str) -> Option<&'s Property>;
    fn Properties::bool(this: &Properties, name: &str) -> Option<bool>;
    fn Properties::number(this: &Properties, name: &str) -> Option<f32>;
    fn Properties::text['s](this: &'s Properties, name: &str) -> Option<&'s str>;
    fn Properties::iter(this: &Properties) -> impl Iterator<Item = (&str, &Property)>;

    fn load<G>[G](scene: &mut Scene<G>, path: impl AsRef<Path>) -> Result<Level, Error>;
    fn load_with<G, R>[G, R: Read](
        scene: &mut Scene<G>,
        path: impl AsRef<Path>,
        open: impl FnMut(&Path) -> io::Result<R>,
    ) -> Result<Level, Error>;
}

fields! {
    Grid { collider: ColliderId, origin: [i32; 2] }
    Layer { name: String, class: String, properties: Properties, group: Option<usize>,
        object: Option<ObjectId>, grids: Vec<Grid>, objects: Vec<MapObject> }
    Level { bounds: Rect, tile_size: Vec2, class: String, properties: Properties, layers: Vec<Layer>
        }
    MapObject { id: u32, name: String, class: String, properties: Properties, object: ObjectId,
        colliders: Vec<ColliderId>, position: Vec2, angle: f32, size: Vec2, points: Vec<Vec2> }
}

implements! {
    Grid: Clone, Copy, Debug, PartialEq, Eq, Plain;
    Layer: Clone, Debug, PartialEq, Plain;
    Level: Clone, Debug, PartialEq, Plain;
    MapObject: Clone, Debug, PartialEq, Plain;
    Properties: Clone, Debug, Default, PartialEq, Plain;
    Property: Clone, Debug, PartialEq, Plain;
}

functions! {
    fn Property::Bool(value: bool) -> Property;
    fn Property::Int(value: i64) -> Property;
    fn Property::Float(value: f32) -> Property;
    fn Property::Text(value: String) -> Property;
    fn Property::Color(value: [u8; 4]) -> Property;
    fn Property::Object(value: u32) -> Property;
    fn Property::List(value: Vec<Property>) -> Property;
    fn Property::Class(value: Properties) -> Property;
}

const MAP: &str = r#"
<map version="1.10" orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
  <objectgroup name="things">
    <object id="1" name="lift" x="0" y="0" width="16" height="8">
      <properties>
        <property name="is_open" type="bool" value="true"/>
        <property name="speed" type="float" value="40"/>
        <property name="to" value="cave"/>
      </properties>
    </object>
  </objectgroup>
</map>"#;

#[test]
fn no_limit_is_narrower() {
    assert!(tiled::MAX_BYTES >= 134_217_728_usize);
    assert!(tiled::MAX_CELLS >= 16_777_216_usize);
    assert!(tiled::MAX_TILESET_TILES >= 262_144_usize);
    assert!(tiled::MAX_POINTS >= 4_096_usize);
    assert!(tiled::MAX_SHAPES >= 1_048_576_usize);
}

#[test]
fn a_map_loads_and_unloads() -> Outcome {
    let mut scene: Scene = Scene::new();
    assert!(matches!(
        load(&mut scene, "missing.tmx"),
        Err(Error::Load { .. })
    ));

    let level = load_with(&mut scene, "lift.tmx", |_| Ok(MAP.as_bytes()))?;
    assert_eq!(level.layer("things").unwrap().objects.len(), 1);
    assert_eq!(level.objects().count(), 1);
    let properties = &level.object("lift").unwrap().properties;
    assert_eq!(properties.get("speed"), Some(&Property::Float(40.0)));
    assert_eq!(properties.bool("is_open"), Some(true));
    assert_eq!(properties.number("speed"), Some(40.0));
    assert_eq!(properties.text("to"), Some("cave"));
    assert_eq!(properties.iter().count(), 3);

    level.despawn(&mut scene);
    assert_eq!(scene.object_count(), 0);
    Ok(())
}
