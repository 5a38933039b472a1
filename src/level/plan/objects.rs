//! One object of an object layer, or one entity.

use super::Context;
use super::marks::{Labels, Marks, Policy, Subject};
use super::outline::{self, Frame, Part};
use super::tiles::{Stamp, given_or};
use crate::level::MapObject;
use crate::level::fault::Cause;
use crate::level::model::{self, Outline};
use crate::{Collider, Object, ObjectId, Rect, Vec2};

/// What to spawn, and what to tell the game once the keys are filled in.
pub(super) fn plan(
    source: model::Object,
    layer_offset: Vec2,
    layer: &Marks,
    context: &mut Context<'_>,
) -> Result<(Object, MapObject), Cause> {
    let own = context.marks(Labels::of(&source));
    let stamp = source.tile.map(|tile| Stamp::new(tile, context));
    let (extent, parts) = match &stamp {
        Some(stamp) => of_tile(&source, stamp, [&own, layer], context)?,
        None => of_outline(&source, &own.or(layer), context)?,
    };
    context.collides |= !parts.is_empty();

    // An editor turns an object round its anchor, and a scene turns it round its centre.
    let anchor = Frame::turned(layer_offset + source.position, source.angle);
    let position = anchor.point(extent.center());
    let tile_tag = stamp.as_ref().and_then(Stamp::tag);
    let tag = own.settings.tag.or(tile_tag).or(layer.settings.tag);
    let bare = Object::at(position)
        .with_angle(source.angle)
        .with_tag(tag.unwrap_or(0));
    let object = parts
        .into_iter()
        .map(collider)
        .fold(bare, Object::with_collider);
    context.check(&object)?;

    let mut record = MapObject {
        id: source.id,
        iid: source.iid,
        name: source.name,
        class: source.class,
        tags: source.tags,
        properties: source.properties,
        object: ObjectId::default(),
        colliders: Vec::new(),
        position,
        angle: source.angle,
        size: extent.size(),
        points: outline::points(&source.outline, anchor)?,
    };
    if let Some(tile) = stamp.and_then(|stamp| stamp.tile) {
        let shared = tile.properties.shared_weight() + tile.group_properties.shared_weight();
        context.budgets.copies.spend(tile.class.len() + shared)?;
        if record.class.is_empty() {
            record.class = tile.class.clone();
        }
        record.properties = record.properties.or(tile.properties.clone());
        if context.policy != Policy::EveryShape {
            record.properties = record.properties.or(tile.group_properties.clone());
        }
    }
    Ok((object, record))
}

/// The rectangle that an unturned object fills, from its anchor, and its parts, from its centre.
type Layout = (Rect, Vec<Part>);

fn of_outline(
    source: &model::Object,
    marks: &Marks,
    context: &mut Context<'_>,
) -> Result<Layout, Cause> {
    let extent = match round_points(&source.outline)? {
        Some(extent) => extent,
        None if source.size.is_finite() => Rect::from_corners(Vec2::ZERO, source.size),
        None => return Err(format!("its size is {}, but must be finite", source.size)),
    };
    let mut parts = Vec::new();
    if source.is_shape()
        && let Some(behaviour) = context.decide(Subject::Object, marks)?
    {
        let frame = Frame::at(-extent.center());
        parts = outline::parts((&source.outline, source.size), frame, behaviour, context)?;
    }
    Ok((extent, parts))
}

fn of_tile(
    source: &model::Object,
    stamp: &Stamp<'_>,
    marks: [&Marks; 2],
    context: &mut Context<'_>,
) -> Result<Layout, Cause> {
    let (anchor, round_points) = (stamp.tileset.anchor, round_points(&source.outline)?);
    let extent = |picture| {
        let size = given_or(source.size, picture);
        round_points.unwrap_or(Rect::new(
            -anchor.x * size.x,
            -anchor.y * size.y,
            size.x,
            size.y,
        ))
    };
    let parts = stamp.parts_in_object((source, extent(stamp.size()).size()), marks, context)?;
    // Only a collider is worth a guess at a size that the file does not give.
    Ok(match parts.is_empty() {
        true => (extent(stamp.given_size()), parts),
        false => (extent(stamp.size()), parts),
    })
}

/// The rectangle round an outline that is made of points.
fn round_points(outline: &Outline) -> Result<Option<Rect>, Cause> {
    let (Outline::Point | Outline::Polygon(_) | Outline::Polyline(_)) = outline else {
        return Ok(None);
    };
    let points = outline::points(outline, Frame::at(Vec2::ZERO))?.into_iter();
    let bounds = points.map(|point| Rect::from_corners(point, point));
    Ok(Some(bounds.reduce(Rect::union).unwrap_or_default()))
}

fn collider(part: Part) -> Collider {
    let collider = Collider::new(part.shape).with_offset(part.offset);
    part.material.apply(match part.one_way {
        Some(normal) => collider.one_way(normal),
        None => collider,
    })
}
