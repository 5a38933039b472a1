//! What a layout furnishes a sandbox with.

use std::rc::Rc;

use anyhow::Result;
use jostle::{Camera, Collider, Object, ObjectId, Offscreen, Rect, Rigidbody, Scene, Vec2};

use super::{BODY, Sandbox};
use crate::shuttle::Shuttle;
use crate::stage::STAGE_SIZE;

/// Thick enough that nothing can be spawned behind a wall, even when zoomed far out.
const WALL_THICKNESS: f32 = 4_000.0;

type Measure = dyn Fn(&Scene<Sandbox>, &Sandbox) -> f32;

/// A live measurement, shown in the panel.
#[derive(Clone)]
pub struct Gauge {
    /// What it measures.
    pub name: &'static str,
    /// Empty for a count.
    unit: &'static str,
    measure: Rc<Measure>,
}

impl Gauge {
    /// Its value now.
    pub fn read(&self, scene: &Scene<Sandbox>, sandbox: &Sandbox) -> f32 {
        (self.measure)(scene, sandbox)
    }

    pub(super) fn show(&self, scene: &Scene<Sandbox>, sandbox: &Sandbox) -> String {
        match (self.read(scene, sandbox), self.unit) {
            (count, "") => count.to_string(),
            (value, unit) => format!("{value:.2} {unit}"),
        }
    }
}

/// A sandbox being furnished.
pub struct Layout {
    pub(super) scene: Scene<Sandbox>,
    pub(super) signs: Vec<(Vec2, &'static str)>,
    pub(super) gauges: Vec<Gauge>,
}

impl Layout {
    pub(super) fn new() -> Self {
        Self {
            scene: Scene::new(),
            signs: Vec::new(),
            gauges: Vec::new(),
        }
    }

    /// Walls in a space, and points the camera at its floor.
    pub(super) fn room(&mut self, inside: Rect, zoom: f32) -> Result<()> {
        let outside = inside.grown(WALL_THICKNESS);
        let (min, max) = (inside.min(), inside.max());
        // They overlap at the corners, so that no gap is drawn there.
        self.wall(Rect::from_corners(outside.min(), [min.x, outside.max().y]))?;
        self.wall(Rect::from_corners(outside.min(), [outside.max().x, min.y]))?;
        self.wall(Rect::from_corners(outside.max(), [max.x, outside.min().y]))?;
        self.wall(Rect::from_corners(outside.max(), [outside.min().x, max.y]))?;
        let camera = Camera::new([inside.center().x, max.y], STAGE_SIZE).with_zoom(zoom);
        self.scene
            .set_camera(camera.with_limits(inside.grown(20.0)));
        Ok(())
    }

    pub(super) fn wall(&mut self, rect: Rect) -> Result<ObjectId> {
        self.fixture(rect.center(), block(rect))
    }

    pub(super) fn fixture(
        &mut self,
        place: impl Into<Vec2>,
        collider: Collider,
    ) -> Result<ObjectId> {
        Ok(self
            .scene
            .spawn(Object::at(place).with_collider(collider))?)
    }

    pub(super) fn body(
        &mut self,
        place: impl Into<Vec2>,
        collider: Collider,
        rigidbody: Rigidbody,
    ) -> Result<ObjectId> {
        Ok(self.scene.spawn(body(place, collider, rigidbody))?)
    }

    /// A block that the level moves.
    pub(super) fn machine(&mut self, rect: Rect) -> Result<ObjectId> {
        let object = Object::at(rect.center())
            .with_collider(block(rect))
            .with_rigidbody(Rigidbody::kinematic())
            .with_offscreen(Offscreen::Simulate);
        Ok(self.scene.spawn(object)?)
    }

    /// A machine that goes away by `travel` in `seconds`, and back.
    pub(super) fn shuttle(
        &mut self,
        rect: Rect,
        travel: [f32; 2],
        seconds: f32,
    ) -> Result<ObjectId> {
        let machine = self.machine(rect)?;
        let shuttle = Shuttle::new(rect.center(), travel, seconds);
        self.scene.add_component(machine, shuttle)?;
        Ok(machine)
    }

    /// Writes a caption, centred on a place in the world.
    pub(super) fn sign(&mut self, place: [f32; 2], text: &'static str) {
        self.signs.push((place.into(), text));
    }

    pub(super) fn gauge(
        &mut self,
        name: &'static str,
        unit: &'static str,
        measure: impl Fn(&Scene<Sandbox>, &Sandbox) -> f32 + 'static,
    ) {
        let measure = Rc::new(measure);
        self.gauges.push(Gauge {
            name,
            unit,
            measure,
        });
    }
}

/// Something that the player may grab.
pub(super) fn body(place: impl Into<Vec2>, collider: Collider, rigidbody: Rigidbody) -> Object {
    let object = Object::at(place).with_tag(BODY);
    object.with_collider(collider).with_rigidbody(rigidbody)
}

pub(super) fn block(rect: Rect) -> Collider {
    Collider::rect(rect.size().x, rect.size().y)
}
