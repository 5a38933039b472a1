//! Works out and checks all that a map will spawn, before the scene is touched.

use tiled::{LayerType, Orientation};

use super::settings::Settings;
use super::{Budget, Cause, Grid, Layer, Level, MAX_SHAPES, Properties, grids, objects};
use crate::limits::MAX_TILES;
use crate::{ColliderId, CollisionManager, Error, Object, Rect, Scene, Vec2};

/// A level whose keys are still blank, and the objects for them in the same order.
pub(super) struct Plan {
    level: Level,
    objects: Vec<Object>,
}

/// What every layer is planned against.
pub(super) struct Context<'a> {
    pub map: &'a tiled::Map,
    pub manager: &'a CollisionManager,
    pub cell_size: Vec2,
    pub shapes: Budget,
    pub grid_cells: Budget,
}

impl Context<'_> {
    pub fn check(&self, object: &Object) -> Result<(), Cause> {
        (object.validate(self.manager)).map_err(|error| error.to_string())
    }
}

/// What a layer takes from the groups round it.
#[derive(Clone, Copy)]
struct Inherited {
    group: Option<usize>,
    offset: Vec2,
    parallax: [f32; 2],
    settings: Settings,
}

pub(super) fn plan(map: &tiled::Map, manager: &CollisionManager) -> Result<Plan, Cause> {
    if map.orientation != Orientation::Orthogonal {
        let orientation = map.orientation;
        return Err(format!("the map is {orientation}, but must be orthogonal"));
    }
    if map.tile_width == 0 || map.tile_height == 0 {
        return Err("the map's tiles have a width or a height of 0".into());
    }
    let cell_size = Vec2::new(map.tile_width as f32, map.tile_height as f32);
    let mut planner = Planner {
        context: Context {
            map,
            manager,
            cell_size,
            shapes: Budget::new("shapes", MAX_SHAPES),
            grid_cells: Budget::new("cells in its tile maps", MAX_TILES),
        },
        layers: Vec::new(),
        objects: Vec::new(),
        extent: None,
    };
    let inherited = Inherited {
        group: None,
        offset: Vec2::ZERO,
        parallax: [1.0; 2],
        settings: Settings::read(&map.properties, manager)?,
    };
    planner.add_all(map.layers(), inherited)?;

    let [width, height] = [map.width, map.height].map(|cells| cells as f32);
    let nominal = Rect::new(0.0, 0.0, width * cell_size.x, height * cell_size.y);
    let level = Level {
        bounds: planner.extent.filter(|_| map.infinite()).unwrap_or(nominal),
        tile_size: cell_size,
        class: map.user_type.clone(),
        properties: Properties::read(&map.properties),
        layers: planner.layers,
    };
    let objects = planner.objects;
    Ok(Plan { level, objects })
}

struct Planner<'a> {
    context: Context<'a>,
    layers: Vec<Layer>,
    objects: Vec<Object>,
    extent: Option<Rect>,
}

impl Planner<'_> {
    fn add_all<'map>(
        &mut self,
        mut layers: impl Iterator<Item = tiled::Layer<'map>>,
        outer: Inherited,
    ) -> Result<(), Cause> {
        layers.try_for_each(|layer| {
            (self.add(&layer, outer)).map_err(|cause| format!("layer {:?}: {cause}", layer.name))
        })
    }

    fn add(&mut self, source: &tiled::Layer<'_>, outer: Inherited) -> Result<(), Cause> {
        let index = self.layers.len();
        self.layers.push(Layer {
            name: source.name.clone(),
            class: source.user_type.clone(),
            properties: Properties::read(&source.properties),
            group: outer.group,
            object: None,
            grids: Vec::new(),
            objects: Vec::new(),
        });
        let [across, down] = outer.parallax;
        let own = Inherited {
            group: Some(index),
            offset: outer.offset + Vec2::new(source.offset_x, source.offset_y),
            parallax: [across * source.parallax_x, down * source.parallax_y],
            settings: Settings::read(&source.properties, self.context.manager)?.or(outer.settings),
        };
        let shapes_left = self.context.shapes.left;
        match source.layer_type() {
            LayerType::Group(group) => return self.add_all(group.layers(), own),
            LayerType::Tiles(tiles) => self.add_tiles(&tiles, index, own)?,
            LayerType::Objects(objects) => self.add_objects(&objects, index, own)?,
            LayerType::Image(_) => {}
        }
        if own.parallax != [1.0; 2] && self.context.shapes.left < shapes_left {
            let fix = "give it the property collision = false";
            return Err(format!(
                "it has parallax, which colliders cannot follow: {fix}"
            ));
        }
        Ok(())
    }

    fn add_tiles(
        &mut self,
        source: &tiled::TileLayer<'_>,
        index: usize,
        own: Inherited,
    ) -> Result<(), Cause> {
        let grids = grids::plan(source, own.settings, &mut self.context)?;
        let shifted =
            |rect: Rect| Rect::from_corners(rect.min() + own.offset, rect.max() + own.offset);
        let extents = self.extent.into_iter().chain(grids.extent.map(shifted));
        self.extent = extents.reduce(Rect::union);
        if grids.colliders.is_empty() {
            return Ok(());
        }
        let mut object = Object::at(own.offset).with_tag(own.settings.tag.unwrap_or(0));
        for (collider, origin) in grids.colliders {
            object = object.with_collider(collider);
            let collider = ColliderId::default();
            self.layers[index].grids.push(Grid { collider, origin });
        }
        self.context.check(&object)?;
        self.objects.push(object);
        Ok(())
    }

    fn add_objects(
        &mut self,
        source: &tiled::ObjectLayer<'_>,
        index: usize,
        own: Inherited,
    ) -> Result<(), Cause> {
        for source in source.objects() {
            let (object, record) =
                objects::plan(&source, own.offset, own.settings, &mut self.context).map_err(
                    |cause| format!("object {} {:?}: {cause}", source.id(), source.name),
                )?;
            self.objects.push(object);
            self.layers[index].objects.push(record);
        }
        Ok(())
    }
}

impl Plan {
    /// Every object has been checked against this scene's manager, so none is refused.
    pub fn spawn<G>(self, scene: &mut Scene<G>) -> Result<Level, Error> {
        let spawned = self.objects.into_iter().map(|object| scene.spawn(object));
        let mut keys = spawned.collect::<Result<Vec<_>, _>>()?.into_iter();
        let mut level = self.level;
        for layer in &mut level.layers {
            if !layer.grids.is_empty() {
                layer.object = keys.next();
                let colliders = scene.colliders_of(layer.object.unwrap_or_default());
                for (grid, collider) in layer.grids.iter_mut().zip(colliders) {
                    grid.collider = collider;
                }
            }
            for (record, object) in layer.objects.iter_mut().zip(&mut keys) {
                record.object = object;
                record.colliders = scene.colliders_of(object).collect();
            }
        }
        Ok(level)
    }
}
