//! One object of an object layer.

use tiled::{ObjectAlignment, ObjectShape};

use super::layers::Context;
use super::outline::{self, Frame, Part};
use super::settings::Settings;
use super::tiles::Stamp;
use super::{Cause, MapObject, Properties};
use crate::{Collider, Object, ObjectId, Rect, Vec2};

/// What to spawn, and what to tell the game once the keys are filled in.
pub(super) fn plan(
    source: &tiled::Object<'_>,
    layer_offset: Vec2,
    layer: Settings,
    context: &mut Context<'_>,
) -> Result<(Object, MapObject), Cause> {
    let own = Settings::read(&source.properties, context.manager)?;
    let stamp = source.get_tile().map(|tile| {
        let flips = [tile.flip_d, tile.flip_h, tile.flip_v];
        Stamp::new(tile.get_tileset(), tile.id(), flips, context.manager)
    });
    let stamp = stamp.transpose()?;

    // Tiled turns an object round its anchor, and a scene turns it round its centre.
    let extent = extent(&source.shape, stamp.as_ref())?;
    let (size, angle) = (extent.size(), source.rotation.to_radians());
    let anchor = Frame::turned(layer_offset + Vec2::new(source.x, source.y), angle);
    let position = anchor.point(extent.center());
    let parts = match &stamp {
        Some(stamp) => {
            let corner = Vec2::new(-size.x, size.y) * 0.5;
            stamp.parts((corner, size), [own, layer], context.manager)?
        }
        None => outline::parts(&source.shape, Frame::at(-extent.center()), own.or(layer))?,
    };
    context.shapes.spend(parts.len() as u64)?;

    let tile_tag = stamp.as_ref().and_then(|stamp| stamp.settings.tag);
    let bare = Object::at(position)
        .with_angle(angle)
        .with_tag(own.tag.or(tile_tag).or(layer.tag).unwrap_or(0));
    let object = parts
        .into_iter()
        .map(collider)
        .fold(bare, Object::with_collider);
    context.check(&object)?;

    let tile = stamp.as_ref().map(|stamp| &*stamp.tile);
    let class = match tile {
        Some(tile) if source.user_type.is_empty() => &tile.user_type,
        _ => &source.user_type,
    };
    let inherited = tile.into_iter().flat_map(|tile| &tile.properties);
    let record = MapObject {
        id: source.id(),
        name: source.name.clone(),
        class: class.clone(),
        properties: Properties::read(inherited.chain(&source.properties)),
        object: ObjectId::default(),
        colliders: Vec::new(),
        position,
        angle,
        size,
        points: outline::points(&source.shape, anchor)?,
    };
    Ok((object, record))
}

/// The rectangle that an unturned object fills, relative to its anchor.
fn extent(outline: &ObjectShape, stamp: Option<&Stamp<'_>>) -> Result<Rect, Cause> {
    let size = match *outline {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => Vec2::new(width, height),
        _ => {
            let points = outline::points(outline, Frame::at(Vec2::ZERO))?.into_iter();
            let bounds = points.map(|point| Rect::from_corners(point, point));
            return Ok(bounds.reduce(Rect::union).unwrap_or_default());
        }
    };
    let Some(stamp) = stamp else {
        return Ok(Rect::new(0.0, 0.0, size.x, size.y));
    };
    let given_or = |given: f32, own: f32| if given == 0.0 { own } else { given };
    let width = given_or(size.x, stamp.size().x);
    let height = given_or(size.y, stamp.size().y);
    let [across, down] = match stamp.tileset.object_alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    };
    Ok(Rect::new(-across * width, -down * height, width, height))
}

fn collider(part: Part) -> Collider {
    let collider = Collider::new(part.shape).with_offset(part.offset);
    part.material.apply(match part.one_way {
        Some(normal) => collider.one_way(normal),
        None => collider,
    })
}
