//! Works out and checks all that a level will spawn, before the scene is touched.

mod context;
mod convex;
mod grids;
mod marks;
mod objects;
mod outline;
mod settings;
mod summary;
mod tiles;

use std::collections::BTreeSet;

use context::{Context, Place};
pub(super) use marks::Policy;
use marks::{Labels, Marks};

use super::budget::Budgets;
use super::fault::{Cause, Fault, quote, quote_all};
use super::model::{self, Content, Model, TileLayer};
use super::warning::Warnings;
use super::{Grid, Layer, Level};
use crate::{ColliderId, CollisionManager, Error, Object, Rect, Scene, Vec2};

/// A level whose keys are still blank, and the objects for them in the same order.
pub(super) struct Plan {
    level: Level,
    objects: Vec<Object>,
}

/// What a layer takes from the groups round it.
struct Inherited {
    group: Option<usize>,
    offset: Vec2,
    parallax: [f32; 2],
    marks: Marks,
}

pub(super) fn plan(
    model: Model,
    policy: Policy<'_>,
    manager: &CollisionManager,
    budgets: Budgets,
    warnings: Warnings,
) -> Result<Plan, Fault> {
    let mut planner = Planner {
        context: Context::new(&model.tilesets, policy, manager, budgets),
        is_ldtk: model.is_ldtk,
        layers: Vec::new(),
        objects: Vec::new(),
        extent: None,
        mixed_grids: BTreeSet::new(),
        warnings,
    };
    let inherited = Inherited {
        group: None,
        offset: Vec2::ZERO,
        parallax: [1.0; 2],
        marks: planner.context.marks(Labels {
            properties: Some(&model.properties),
            ..Labels::default()
        }),
    };
    planner.add_all(model.layers, &inherited)?;

    let mut level = Level {
        bounds: (planner.extent.filter(|_| model.is_infinite)).unwrap_or(model.bounds),
        tile_size: model.tile_size,
        class: model.class,
        properties: model.properties,
        layers: planner.layers,
        warnings: Vec::new(),
    };
    level.warnings = summary::warnings(&level, &planner.context);
    level.warnings.extend(planner.warnings.finish());
    let objects = planner.objects;
    Ok(Plan { level, objects })
}

struct Planner<'a> {
    context: Context<'a>,
    is_ldtk: bool,
    layers: Vec<Layer>,
    objects: Vec<Object>,
    extent: Option<Rect>,
    /// The IntGrid definitions whose values have been looked at for a warning.
    mixed_grids: BTreeSet<usize>,
    warnings: Warnings,
}

impl Planner<'_> {
    fn add_all(&mut self, layers: Vec<model::Layer>, outer: &Inherited) -> Result<(), Fault> {
        for layer in layers {
            let index = self.layers.len();
            let added = self.add(layer, outer);
            added.map_err(|fault| fault.at(describe(&self.layers[index])))?;
            for note in self.context.take_notes() {
                self.warnings
                    .add(|| format!("{}: {note}", path(&self.layers, index)));
            }
        }
        Ok(())
    }

    fn add(&mut self, source: model::Layer, outer: &Inherited) -> Result<(), Fault> {
        let index = self.layers.len();
        let bounds = match source.content {
            Content::Level(bounds, ..) => Some(bounds),
            _ => None,
        };
        let marks = self.context.marks(Labels {
            layer: bounds.is_none().then_some(&source.name),
            class: &source.class,
            properties: Some(&source.properties),
            ..Labels::default()
        });
        let own = Inherited {
            group: Some(index),
            offset: outer.offset + source.offset,
            parallax: [0, 1].map(|axis| outer.parallax[axis] * source.parallax[axis]),
            marks: marks.or(&outer.marks),
        };
        self.context.has_parallax = own.parallax != [1.0; 2];
        self.layers.push(Layer {
            name: source.name,
            class: source.class,
            properties: source.properties,
            group: outer.group,
            bounds,
            object: None,
            grids: Vec::new(),
            objects: Vec::new(),
        });
        match source.content {
            Content::Image => Ok(()),
            Content::Tiles(tiles) => Ok(self.add_tiles(&tiles, index, &own)?),
            Content::Objects(objects) => Ok(self.add_objects(objects, index, &own)?),
            Content::Group(layers) | Content::Level(_, None, layers) => self.add_all(layers, &own),
            Content::Level(_, Some(file), layers) => {
                (self.add_all(layers, &own)).map_err(|fault| fault.in_file(&file))
            }
        }
    }

    fn add_tiles(
        &mut self,
        source: &TileLayer,
        index: usize,
        own: &Inherited,
    ) -> Result<(), Cause> {
        let grids = grids::plan(source, &own.marks, &mut self.context)?;
        let shifted =
            |rect: Rect| Rect::from_corners(rect.min() + own.offset, rect.max() + own.offset);
        let extents = self.extent.into_iter().chain(grids.extent.map(shifted));
        self.extent = extents.reduce(Rect::union);
        if grids.colliders.is_empty() {
            return Ok(());
        }
        self.context.collides = true;
        self.warn_of_values(source, index);
        let mut object = Object::at(own.offset).with_tag(own.marks.settings.tag.unwrap_or(0));
        for (collider, origin) in grids.colliders {
            object = object.with_collider(collider);
            let collider = ColliderId::default();
            self.layers[index].grids.push(Grid { collider, origin });
        }
        self.context.check(&object)?;
        self.objects.push(object);
        Ok(())
    }

    /// A layer's name cannot tell its walls from its ladders.
    fn warn_of_values(&mut self, source: &TileLayer, index: usize) {
        if self.context.policy == Policy::Conventions
            && let Ok(Some(first)) = source.numbering.find(1)
            && let definition = &self.context.tilesets[first.tileset]
            && definition.is_int_grid
            && definition.tiles.len() > 1
            && self.mixed_grids.insert(first.tileset)
        {
            let values = definition.tiles.values().flat_map(|tile| &tile.values);
            let (layer, values) = (
                describe(&self.layers[index]),
                quote_all(values.map(|v| &**v)),
            );
            self.warnings.add(|| {
                format!("{layer}: all its values collide: choose among {values} with Select::value")
            });
        }
    }

    fn add_objects(
        &mut self,
        sources: Vec<model::Object>,
        index: usize,
        own: &Inherited,
    ) -> Result<(), Cause> {
        for source in sources {
            self.context.place = match self.is_ldtk {
                true => Place::Entity(quote(&source.name), source.position),
                false => Place::Object(source.id, quote(&source.name)),
            };
            let (object, record) = objects::plan(source, own.offset, &own.marks, &mut self.context)
                .map_err(|cause| format!("{}: {cause}", self.context.place))?;
            self.objects.push(object);
            self.layers[index].objects.push(record);
        }
        Ok(())
    }
}

fn describe(layer: &Layer) -> String {
    let kind = if layer.bounds.is_some() {
        "level"
    } else {
        "layer"
    };
    format!("{kind} {}", quote(&layer.name))
}

/// Describes a layer after the groups that it is in.
fn path(layers: &[Layer], index: usize) -> String {
    let own = describe(&layers[index]);
    match layers[index].group {
        Some(group) => format!("{}: {own}", path(layers, group)),
        None => own,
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
