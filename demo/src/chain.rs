//! Links that are hinged end to end, for ropes and bridges.

use anyhow::Result;
use jostle::{Joint, Object, ObjectId, Scene, Vec2};

/// Spawns a link between each point and the next, and hinges the first to `hook`.
///
/// `furnish` is given a link that lies along its own x axis, and its length.
pub fn hang<G>(
    scene: &mut Scene<G>,
    hook: ObjectId,
    points: &[Vec2],
    furnish: impl Fn(Object, f32) -> Object,
) -> Result<Vec<ObjectId>> {
    let mut links = Vec::new();
    for ends in points.windows(2) {
        let along = ends[1] - ends[0];
        let link = Object::at(ends[0] + along * 0.5).with_angle(along.to_angle());
        let link = scene.spawn(furnish(link, along.length()))?;
        let previous = links.last().copied().unwrap_or(hook);
        scene.add_joint(previous, link, Joint::hinge(ends[0]))?;
        links.push(link);
    }
    Ok(links)
}

/// The points that cut a line into `count` equal parts, with both its ends.
pub fn divide(from: Vec2, to: Vec2, count: u32) -> Vec<Vec2> {
    let point = |index| from.lerp(to, index as f32 / count as f32);
    (0..=count).map(point).collect()
}
