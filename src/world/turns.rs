//! The angles of objects. One that has never turned has no row here.

use super::indices::{ObjectIndex, TurnIndex};
use super::store::World;
use crate::math::Rotation;
use crate::storage::{Pool, RowIndex, clone_in_place};

#[derive(Clone, Copy, Debug)]
pub(super) struct TurnRow {
    /// Not wrapped. `f32` would make a wheel judder after some minutes.
    pub(super) angle: f64,
    pub(super) rotation: Rotation,
    /// How far it turned in the step `swept_in`, for interpolation.
    pub(super) swept: f32,
    pub(super) swept_in: u64,
    /// Stale unless the object's row says that `turn_to` has set it.
    pub(super) target: f32,
}

#[derive(Debug, Default)]
pub(super) struct Turns {
    rows: Pool<TurnIndex, TurnRow>,
    step: u64,
}

clone_in_place!(Turns { rows, step });

impl World {
    #[inline]
    pub fn angle(&self, object: ObjectIndex) -> f64 {
        self.turn_of(object).map_or(0.0, |turn| turn.angle)
    }

    #[inline(always)]
    pub fn rotation(&self, object: ObjectIndex) -> Rotation {
        self.turn_of(object)
            .map_or(Rotation::NONE, |turn| turn.rotation)
    }

    /// How far an object turned in the last step.
    pub fn last_turn(&self, object: ObjectIndex) -> f64 {
        self.turn_of(object)
            .filter(|turn| turn.swept_in == self.turns.step)
            .map_or(0.0, |turn| turn.swept.into())
    }

    /// Where `turn_to` has sent an object.
    #[inline]
    pub fn turn_target(&self, object: ObjectIndex) -> Option<f64> {
        self.turn_of(object)
            .filter(|_| self.objects[object].is_turn_sent())
            .map(|turn| turn.target.into())
    }

    /// Has an object that is awake turn to `target` in the next step.
    pub fn send_turn(&mut self, object: ObjectIndex, target: f32) {
        self.turn_mut(object).target = target;
        self.objects[object].set_turn_sent(true);
    }

    /// From here on, the turns of the last step are history.
    pub fn begin_turns(&mut self) {
        self.turns.step += 1;
    }

    /// Gives an object the angle that the step has brought it to.
    pub fn turn(&mut self, object: ObjectIndex, angle: f64) {
        let change = angle - self.angle(object);
        if change != 0.0 {
            let (swept, step) = (self.last_turn(object) + change, self.turns.step);
            let turn = self.turn_mut(object);
            (turn.angle, turn.rotation) = (angle, Rotation::new(angle));
            (turn.swept, turn.swept_in) = (swept as f32, step);
        }
    }

    /// Gives an object an angle in no time, and calls off any `turn_to`.
    pub fn set_angle(&mut self, object: ObjectIndex, angle: f64) {
        self.objects[object].set_turn_sent(false);
        if angle != 0.0 {
            self.turn(object, angle);
            self.forget_last_turn(object);
        } else if self.objects[object].is_turned() {
            self.release_turn(object);
        }
    }

    /// Has an object drawn at its angle, with no interpolation.
    #[inline]
    pub fn forget_last_turn(&mut self, object: ObjectIndex) {
        if self.objects[object].is_turned() {
            self.turn_mut(object).swept = 0.0;
        }
    }

    pub(super) fn release_turn(&mut self, object: ObjectIndex) {
        let turn = std::mem::replace(&mut self.objects[object].turn, TurnIndex::NONE);
        if turn != TurnIndex::NONE {
            self.turns.rows.release(turn);
        }
    }

    #[inline(always)]
    pub(super) fn turn_of(&self, object: ObjectIndex) -> Option<&TurnRow> {
        self.turns.rows.at(self.objects[object].turn)
    }

    pub(super) fn turn_mut(&mut self, object: ObjectIndex) -> &mut TurnRow {
        let row = &mut self.objects[object];
        if !row.is_turned() {
            row.turn = self.turns.rows.insert(TurnRow {
                angle: 0.0,
                rotation: Rotation::NONE,
                swept: 0.0,
                swept_in: 0,
                target: 0.0,
            });
        }
        &mut self.turns.rows[row.turn]
    }
}
