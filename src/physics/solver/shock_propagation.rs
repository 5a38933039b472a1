//! Shock propagation, for an island that the solver could not finish.
//!
//! It visits bodies from the ground up, and moves each alone as if all below it were fixed. That
//! takes one pass however tall the pile is. It is not kept as an impulse, so the solver goes on
//! towards the true impulses in later steps.

use super::exact::ExactConstraint;
use crate::math::DVec2;
use crate::tolerances::{SUPPORT_COSINE, SUPPORT_ROUNDS};

#[derive(Debug, Default)]
pub(super) struct ShockPropagation {
    /// By slot: where its entries in `below` and `above` end.
    ends: Vec<[u32; 2]>,
    /// The constraints that hold each body, as an index times two plus the body's side.
    below: Vec<u32>,
    /// The bodies that each body holds.
    above: Vec<u32>,
    /// By slot: how many of the bodies that hold it have yet to be visited.
    waiting: Vec<u32>,
    is_grounded: Vec<bool>,
    order: Vec<u32>,
    held: Vec<Held>,
}

#[derive(Clone, Copy, Debug)]
struct Held {
    constraint: u32,
    /// 1 if the body is the constraint's first, otherwise -1.
    sign: f64,
    /// The constraint's impulse, as the change that it makes in this body.
    share: DVec2,
}

/// The side of a constraint that the other side holds.
#[inline(always)]
fn held_side(constraint: &ExactConstraint, up: DVec2) -> Option<usize> {
    let rise = constraint.normal.dot(up);
    match constraint.inverse_masses {
        [_, 0.0] if constraint.slots[1] == 0 => Some(0),
        [0.0, _] if constraint.slots[0] == 0 => Some(1),
        [first, _] if rise >= SUPPORT_COSINE && first > 0.0 => Some(0),
        [_, second] if rise <= -SUPPORT_COSINE && second > 0.0 => Some(1),
        _ => None,
    }
}

impl ShockPropagation {
    pub fn propagate_shock(
        &mut self,
        constraints: &[ExactConstraint],
        changes: &mut [DVec2],
        up: DVec2,
    ) {
        self.connect(constraints, changes.len(), up);
        self.is_grounded.clear();
        self.is_grounded.resize(changes.len(), false);
        self.is_grounded[0] = true;
        self.order.clear();
        self.order
            .extend((0..changes.len() as u32).filter(|&slot| self.waiting[slot as usize] == 0));
        let mut next = 0;
        while let Some(&slot) = self.order.get(next) {
            next += 1;
            let slot = slot as usize;
            let [start, end] = [
                if slot == 0 {
                    [0; 2]
                } else {
                    self.ends[slot - 1]
                },
                self.ends[slot],
            ];
            self.held.clear();
            for &entry in &self.below[start[0] as usize..end[0] as usize] {
                let (constraint, side) = (&constraints[entry as usize / 2], entry as usize % 2);
                if self.is_grounded[constraint.slots[1 - side] as usize] {
                    let sign = if side == 0 { 1.0 } else { -1.0 };
                    self.is_grounded[slot] |= sign * constraint.normal.dot(up) >= SUPPORT_COSINE;
                    self.held.push(Held {
                        constraint: entry / 2,
                        sign,
                        share: constraint.impulse * constraint.inverse_masses[side],
                    });
                }
            }
            settle(slot, &mut self.held, constraints, changes);
            for &upper in &self.above[start[1] as usize..end[1] as usize] {
                self.waiting[upper as usize] -= 1;
                if self.waiting[upper as usize] == 0 {
                    self.order.push(upper);
                }
            }
        }
    }

    /// Lists who holds whom, by a counting sort.
    fn connect(&mut self, constraints: &[ExactConstraint], slot_count: usize, up: DVec2) {
        self.ends.clear();
        self.ends.resize(slot_count, [0; 2]);
        for constraint in constraints {
            if let Some(side) = held_side(constraint, up) {
                self.ends[constraint.slots[side] as usize][0] += 1;
                self.ends[constraint.slots[1 - side] as usize][1] += 1;
            }
        }
        self.waiting.clear();
        self.waiting
            .extend(self.ends.iter().map(|counts| counts[0]));
        let mut totals = [0; 2];
        for counts in &mut self.ends {
            let starts = totals;
            totals = [totals[0] + counts[0], totals[1] + counts[1]];
            *counts = starts;
        }
        self.below.resize(totals[0] as usize, 0);
        self.above.resize(totals[1] as usize, 0);
        for (index, constraint) in (0..).zip(constraints) {
            if let Some(side) = held_side(constraint, up) {
                let (upper, lower) = (
                    constraint.slots[side] as usize,
                    constraint.slots[1 - side] as usize,
                );
                self.below[self.ends[upper][0] as usize] = index * 2 + side as u32;
                self.above[self.ends[lower][1] as usize] = upper as u32;
                self.ends[upper][0] += 1;
                self.ends[lower][1] += 1;
            }
        }
    }
}

/// Solves one body against its supports. It may give back some of an impulse, but never pulls.
#[inline(always)]
fn settle(slot: usize, held: &mut [Held], constraints: &[ExactConstraint], changes: &mut [DVec2]) {
    let rounds = if held.len() > 1 { SUPPORT_ROUNDS } else { 1 };
    for round in 0..rounds {
        for Held {
            constraint,
            sign,
            share,
        } in held.iter_mut()
        {
            let (constraint, before) = (&constraints[*constraint as usize], *share);
            let mut shortfall = constraint.need - constraint.achieved(changes);
            // In the last round, one support must not undo what another needs.
            if round == SUPPORT_ROUNDS - 1 {
                shortfall.x = shortfall.x.max(0.0);
            }
            *share = constraint.allowed(before + shortfall);
            changes[slot] += constraint.in_world(*share - before) * *sign;
        }
    }
}
