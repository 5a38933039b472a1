//! The movement of lifts, platforms and presses.

use jostle::{Component, ObjectId, Scene, Vec2};
use serde::{Deserialize, Serialize};

/// Sends its object away and back for ever, at a steady speed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shuttle {
    home: Vec2,
    travel: Vec2,
    /// The time for one way.
    seconds: f32,
    /// From 0 at home through 1 at the far end to 2 at home again.
    progress: f32,
}

impl Shuttle {
    pub fn new(home: impl Into<Vec2>, travel: impl Into<Vec2>, seconds: f32) -> Self {
        Self {
            home: home.into(),
            travel: travel.into(),
            seconds,
            progress: 0.0,
        }
    }
}

impl<G> Component<G> for Shuttle {
    fn update(&mut self, scene: &mut Scene<G>, _: &mut G, object: ObjectId, dt: f32) {
        self.progress = (self.progress + dt / self.seconds) % 2.0;
        let outward = 1.0 - (self.progress - 1.0).abs();
        scene.move_to(object, self.home + self.travel * outward);
    }
}
