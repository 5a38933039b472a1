//! How the platformer looks.

use jostle::tiled::MapObject;
use jostle::{Pose, Rect, Scene, Vec2};

use super::Platformer;
use crate::paint::{Painter, drawn_pose, palette};

const GRASS_DEPTH: f32 = 6.0;
const SLAT_SPACING: f32 = 16.0;

pub fn draw(game: &Platformer, scene: &Scene<Platformer>, painter: &mut Painter) {
    painter.mountains(720.0);
    for thing in game.level.objects() {
        draw_thing(game, scene, thing, painter);
    }
    for &link in &game.rope.links {
        painter.object(scene, link, palette::BROWN);
    }
    draw_tiles(game, scene, painter);
    painter.object(scene, game.player, palette::TEAL);
    painter.eyes(drawn_pose(scene, game.player), [2.0 * game.facing, -6.0]);
}

fn draw_thing(
    game: &Platformer,
    scene: &Scene<Platformer>,
    thing: &MapObject,
    painter: &mut Painter,
) {
    let color = match thing.class.as_str() {
        "coin" => palette::YELLOW,
        "crate" => palette::ORANGE,
        "lift" | "conveyor" => palette::PURPLE,
        "crusher" | "pit" => palette::RED,
        "chest" => palette::BROWN,
        "key" if scene.contains(thing.object) => {
            return draw_key(drawn_pose(scene, thing.object), painter);
        }
        _ => palette::GREY,
    };
    painter.object(scene, thing.object, color);
    let top = thing.position - Vec2::Y * (thing.size.y * 0.5);
    match thing.class.as_str() {
        "checkpoint" if thing.position == game.checkpoint => painter.pennant(top, palette::TEAL),
        "checkpoint" | "flag" => painter.pennant(top, palette::WHITE),
        "conveyor" => draw_slats(scene, thing, painter),
        "rope" => painter.disc(thing.points[0], 7.0, palette::GREY),
        "chest" if scene.contains(game.key) => {
            painter.rect(
                Rect::from_center(top + Vec2::Y * 9.0, [thing.size.x, 2.0]),
                palette::YELLOW,
            );
            painter.disc(top + Vec2::Y * 10.0, 5.0, palette::YELLOW);
        }
        "chest" => {
            for x in [-10.0, 0.0, 10.0] {
                painter.disc(top + Vec2::X * x, 7.0, palette::YELLOW);
            }
        }
        _ => {}
    }
}

fn draw_key(pose: Pose, painter: &mut Painter) {
    let at = |x, y| pose.transform_point([x, y]);
    painter.bar([at(-4.0, 0.0), at(13.0, 0.0)], 4.0, palette::YELLOW);
    for x in [5.0, 11.0] {
        painter.bar([at(x, 0.0), at(x, 7.0)], 3.0, palette::YELLOW);
    }
    painter.disc(at(-6.0, 0.0), 7.0, palette::YELLOW);
    painter.disc(at(-6.0, 0.0), 3.0, palette::BACKGROUND);
}

/// Marks that move at the belt's speed.
fn draw_slats(scene: &Scene<Platformer>, belt: &MapObject, painter: &mut Painter) {
    let seconds = scene.step_count() as f32 / scene.step_rate();
    for collider in belt.colliders.iter().filter_map(|&id| scene.collider(id)) {
        let (bounds, travel) = (collider.bounds(), collider.surface_velocity().x * seconds);
        for slat in 0..(bounds.size().x / SLAT_SPACING) as u32 {
            let along = slat as f32 * SLAT_SPACING + travel.rem_euclid(SLAT_SPACING);
            let corner = bounds.min() + Vec2::new(along, 3.0);
            painter.rect(Rect::new(corner.x, corner.y, 4.0, 7.0), palette::PANEL);
        }
    }
}

fn draw_tiles(game: &Platformer, scene: &Scene<Platformer>, painter: &mut Painter) {
    let passes = [
        ("ledges", 0.0, palette::GREY),
        ("ground", 0.0, palette::GREEN),
        // The ground again, a little lower, leaves a strip of grass.
        ("ground", GRASS_DEPTH, palette::STONE),
    ];
    for (layer, drop, color) in passes {
        let grids = game
            .level
            .layer(layer)
            .into_iter()
            .flat_map(|layer| &layer.grids);
        for tiles in grids.filter_map(|grid| scene.collider(grid.collider)) {
            painter.shape(
                tiles.shape(),
                Pose::from(tiles.pose().position + Vec2::Y * drop),
                color,
            );
        }
    }
}
