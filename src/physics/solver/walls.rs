//! Whatever the solver left, a body never ends inside or beyond something still.

use super::plane::plane_of;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::tolerances::{KEEP_TOUCH, LEAST_PUSH_OUT, PUSH_OUT_TOLERANCE, WALL_ROUNDS, WEDGE_REACH};
use crate::world::{BodyIndex, toward};

/// The plane of something immovable, with its normal pointing at the body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    normal: DVec2,
    /// How far the end of the path must move to be clear of it.
    shortfall: f64,
    /// How far it must move to be no deeper than the start was.
    deepening: f64,
    /// Whether it stands still, so that it wins over any press.
    is_firm: bool,
}

impl Step<'_> {
    /// Covers the bodies whose islands did not converge, and finds those that are crushed.
    pub fn keep_out_of_walls(&mut self) {
        let mut unsettled = std::mem::take(&mut self.scratch.unsettled);
        unsettled.sort_unstable();
        unsettled.dedup();
        unsettled.iter().for_each(|&body| self.repath(body));
        unsettled.retain(|&body| self.context.bodies[body].is_near_fixed());
        unsettled.iter().for_each(|&body| self.leave_walls(body));
        // The substeps know better than a push along a wedge whether friction holds these.
        unsettled.append(&mut self.scratch.pressed);
        unsettled.sort_unstable();
        unsettled.dedup();
        unsettled.iter().for_each(|&body| self.look_for_crush(body));
        unsettled.clear();
        self.scratch.unsettled = unsettled;
        self.crushes
            .sort_unstable_by_key(|queued| std::cmp::Reverse(queued.serial));
    }

    fn leave_walls(&mut self, body: BodyIndex) {
        for _ in 0..WALL_ROUNDS {
            let shift = self.shift_out_of_walls(body);
            if shift.length() < PUSH_OUT_TOLERANCE {
                return;
            }
            self.context.bodies[body].shift += shift.narrow();
            self.repath(body);
        }
        // It is wedged between things that only came into reach as it moved. Its start was safe.
        self.list_walls(body);
        if self
            .scratch
            .walls
            .iter()
            .any(|wall| wall.is_firm && wall.deepening > KEEP_TOUCH)
        {
            let row = &mut self.context.bodies[body];
            row.shift += (row.at(row.since.into()) - row.end()).narrow();
        }
    }

    fn list_walls(&mut self, body: BodyIndex) {
        let context = &*self.context;
        self.scratch.walls.clear();
        for (candidate, side) in context.candidates_of(body) {
            let other = &context.bodies[context.bodies_of(candidate)[1 - side]];
            if context.candidates[candidate].pushes(side)
                && !other.is_movable()
                && let Some(plane) = plane_of(self.world, context, candidate)
            {
                let was_put_there = other.is_placed() && plane.start < -KEEP_TOUCH;
                self.scratch.walls.push(Wall {
                    normal: toward(side, plane.normal),
                    shortfall: self.allowance.shortfall(context, candidate, &plane),
                    deepening: plane.start.min(0.0) - plane.end,
                    is_firm: !context.is_under_way(context.bodies_of(candidate)[1 - side])
                        && !was_put_there,
                });
            }
        }
    }

    /// The least shift that clears every wall. If there is none, presses give way first, and then
    /// the body stays as deep in the firm walls as it started, which is always possible.
    fn shift_out_of_walls(&mut self, body: BodyIndex) -> DVec2 {
        self.list_walls(body);
        let walls = &self.scratch.walls[..];
        let deepest = walls.iter().map(|wall| wall.shortfall).fold(0.0, f64::max);
        if deepest <= LEAST_PUSH_OUT {
            return DVec2::ZERO;
        }
        let firm = |need: f64, wall: &Wall| if wall.is_firm { need } else { f64::MIN };
        let reach = WEDGE_REACH * deepest;
        least_shift(walls, reach, |wall| wall.shortfall)
            .or_else(|| least_shift(walls, reach, |wall| firm(wall.shortfall, wall)))
            .or_else(|| least_shift(walls, f64::MAX, |wall| firm(wall.deepening, wall)))
            .unwrap_or_default()
    }
}

/// The shortest vector that goes at least `need` along each wall's normal, by Seidel's method: when
/// one more wall is broken, the new answer lies on its plane.
fn least_shift(walls: &[Wall], reach: f64, need: impl Fn(&Wall) -> f64) -> Option<DVec2> {
    let mut shift = DVec2::ZERO;
    for (count, wall) in walls.iter().enumerate() {
        if wall.normal.dot(shift) >= need(wall) - PUSH_OUT_TOLERANCE {
            continue;
        }
        let (foot, along) = (wall.normal * need(wall), wall.normal.perp());
        let (mut low, mut high) = (-reach, reach);
        for earlier in &walls[..count] {
            let missing = need(earlier) - PUSH_OUT_TOLERANCE - earlier.normal.dot(foot);
            match earlier.normal.dot(along) {
                slope if slope > 0.0 => low = low.max(missing / slope),
                slope if slope < 0.0 => high = high.min(missing / slope),
                _ if missing > 0.0 => return None,
                _ => {}
            }
        }
        if low > high {
            return None;
        }
        shift = foot + along * 0.0_f64.clamp(low, high);
    }
    Some(shift)
}
