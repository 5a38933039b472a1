//! How the bodies that turn do so in a step.

use super::tables::StepContext;
use crate::math::{DVec2, Rotation};
use crate::storage::RowIndex;
use crate::world::indices::{BodyIndex, ObjectIndex};
use crate::world::store::World;

/// A body turns about a centre that follows its path.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turn {
    /// From the object's position, as the step begins.
    pub center: DVec2,
    /// In radians a step. Once the body has been solved, what it leaves the step with.
    pub spin: f64,
    /// How far it has turned by the end of the step.
    pub angle: f64,
    /// How far a turn of one radian can move its outline.
    pub reach: f32,
}

impl Turn {
    /// How far its outline may get from where its path alone would take it.
    #[inline]
    pub fn slack(&self) -> f64 {
        f64::from(self.reach) * self.spin.abs().min(2.0)
    }

    /// How far turning by `angle` moves a point, which is given from the object's position.
    #[inline]
    pub fn swing(&self, angle: f64, point: DVec2) -> DVec2 {
        let lever = point - self.center;
        Rotation::by(angle).apply(lever) - lever
    }
}

impl StepContext {
    #[inline]
    pub fn turn(&self, body: BodyIndex) -> Turn {
        self.turns.at(body).copied().unwrap_or_default()
    }

    #[inline]
    pub fn turn_mut(&mut self, body: BodyIndex) -> &mut Turn {
        if self.turns.next_index() <= body {
            self.turns.resize(body.get() + 1, Turn::default());
        }
        &mut self.turns[body]
    }

    /// Whether a body moves or turns.
    #[inline]
    pub fn is_under_way(&self, body: BodyIndex) -> bool {
        self.bodies[body].motion != DVec2::ZERO || self.turn(body).angle != 0.0
    }

    /// `None` if the object takes no part in the step so far.
    #[inline]
    pub fn body_of(&self, world: &World, object: ObjectIndex) -> Option<BodyIndex> {
        let body = world.objects[object].body;
        self.bodies
            .at(body)
            .filter(|row| row.object == object)
            .map(|_| body)
    }
}
