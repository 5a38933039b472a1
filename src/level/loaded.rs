//! What a game is told of a level that it has loaded.

use super::select::is_same_name;
use super::{Properties, Warning};
use crate::{ColliderId, ObjectId, Rect, Scene, Vec2};

/// What loading a file added to a scene. Dropping it leaves the scene alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The map's rectangle in pixels. For an infinite map it is the rectangle round its tiles, and
    /// for LDtk that round the levels that were loaded.
    pub bounds: Rect,
    /// The width and height of one cell. For LDtk, the project's default.
    pub tile_size: Vec2,
    /// The map's class.
    pub class: String,
    /// The map's custom properties. For LDtk, the level's fields if only one was loaded.
    pub properties: Properties,
    /// Every layer from the bottom up. A group comes before the layers in it.
    pub layers: Vec<Layer>,
    pub(super) warnings: Vec<Warning>,
}

/// A tile layer, an object layer, an image layer or a group. An LDtk level is a group.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its name.
    pub name: String,
    /// Its class.
    pub class: String,
    /// Its own custom properties.
    pub properties: Properties,
    /// The index in [`Level::layers`] of the group that it is in.
    pub group: Option<usize>,
    /// Its rectangle in the world, if it is an LDtk level.
    pub bounds: Option<Rect>,
    /// The object that holds its tiles, if any of them collides.
    pub object: Option<ObjectId>,
    /// That object's tile maps. There are several where tiles differ in `trigger`, `profile`,
    /// `friction` or `restitution`, or lie far apart in an infinite map.
    pub grids: Vec<Grid>,
    /// The objects of an object layer, in the file's order.
    pub objects: Vec<MapObject>,
}

/// One tile map of a [`Layer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grid {
    /// Names it for [`Scene::tile_map`] and [`Scene::set_tile`].
    pub collider: ColliderId,
    /// The column and row in Tiled of its first cell: `[0, 0]` unless the map is infinite.
    pub origin: [i32; 2],
}

/// One object of an object layer, or one LDtk entity, as it was loaded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Its number in Tiled, by which a [`Property::Object`](super::Property::Object) names it.
    /// It is 0 for an entity.
    pub id: u32,
    /// An entity's unique name, by which a field of another names it. It is empty for Tiled.
    pub iid: String,
    /// Its name, or an entity's identifier.
    pub name: String,
    /// Its class, or failing that its tile's, or an entity's identifier.
    pub class: String,
    /// An entity's tags.
    pub tags: Vec<String>,
    /// Its custom properties, with those of its template and its tile, or an entity's fields.
    pub properties: Properties,
    /// The object that it became.
    pub object: ObjectId,
    /// That object's colliders: several for a concave polygon or a polyline, none for a marker.
    pub colliders: Vec<ColliderId>,
    /// Its centre in the world.
    pub position: Vec2,
    /// Radians, clockwise on screen.
    pub angle: f32,
    /// Its width and height before turning.
    pub size: Vec2,
    /// The points of a polygon or a polyline in the world, such as the path of a lift.
    pub points: Vec<Vec2>,
}

impl Level {
    /// The first layer with this name.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The objects of every layer, in the file's order.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// The first object with this name.
    pub fn object(&self, name: &str) -> Option<&MapObject> {
        self.objects().find(|object| object.name == name)
    }

    /// What the game may not have meant, such as a rule that selects nothing. Each was also logged.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter()
    }

    /// Removes what is left of the level from the scene that it was loaded into.
    pub fn despawn<G>(&self, scene: &mut Scene<G>) {
        despawn(&self.layers, scene);
    }

    /// Removes the first LDtk level with this identifier, and returns whether one was loaded.
    pub fn despawn_level<G>(&self, scene: &mut Scene<G>, name: &str) -> bool {
        let mut levels = self.layers.chunk_by(|_, next| next.group.is_some());
        let is_named = |level: &Layer| level.bounds.is_some() && is_same_name(&level.name, name);
        let level = levels.find(|layers| is_named(&layers[0]));
        level.map(|layers| despawn(layers, scene)).is_some()
    }
}

fn despawn<G>(layers: &[Layer], scene: &mut Scene<G>) {
    let tiles = layers.iter().filter_map(|layer| layer.object);
    let objects = layers.iter().flat_map(|layer| &layer.objects);
    for object in tiles.chain(objects.map(|loaded| loaded.object)) {
        scene.despawn(object);
    }
}
