//! Props up an island that the solver could not finish.
//!
//! It visits bodies from the ground up, and moves each alone as if all below it were fixed. That
//! takes one pass however tall the pile is. It is not kept as load, so the solver goes on towards
//! the true loads in later steps.

use super::exact::Row;
use crate::math::DVec2;
use crate::tolerances::{SUPPORT_COSINE, SUPPORT_ROUNDS};

#[derive(Debug, Default)]
pub(super) struct Support {
    /// By body: where its entries in `below` and `above` end.
    ends: Vec<[u32; 2]>,
    /// The rows that hold each body, as a row times two plus the body's side.
    below: Vec<u32>,
    /// The bodies that each body holds.
    above: Vec<u32>,
    /// By body: how many of the bodies that hold it have yet to be visited.
    waiting: Vec<u32>,
    is_grounded: Vec<bool>,
    order: Vec<u32>,
    held: Vec<Held>,
}

#[derive(Clone, Copy, Debug)]
struct Held {
    row: u32,
    /// 1 if the body is the row's first, otherwise -1.
    sign: f64,
    /// The row's impulse, as the change that it makes in this body.
    share: DVec2,
}

/// The side of a row that the other side holds.
#[inline(always)]
fn held_side(row: &Row, up: DVec2) -> Option<usize> {
    let rise = row.normal.dot(up);
    match row.mobilities {
        [_, 0.0] if row.bodies[1] == 0 => Some(0),
        [0.0, _] if row.bodies[0] == 0 => Some(1),
        [first, _] if rise >= SUPPORT_COSINE && first > 0.0 => Some(0),
        [_, second] if rise <= -SUPPORT_COSINE && second > 0.0 => Some(1),
        _ => None,
    }
}

impl Support {
    pub fn prop_up(&mut self, rows: &[Row], changes: &mut [DVec2], up: DVec2) {
        self.connect(rows, changes.len(), up);
        self.is_grounded.clear();
        self.is_grounded.resize(changes.len(), false);
        self.is_grounded[0] = true;
        self.order.clear();
        self.order
            .extend((0..changes.len() as u32).filter(|&body| self.waiting[body as usize] == 0));
        let mut next = 0;
        while let Some(&body) = self.order.get(next) {
            next += 1;
            let body = body as usize;
            let [start, end] = [
                if body == 0 {
                    [0; 2]
                } else {
                    self.ends[body - 1]
                },
                self.ends[body],
            ];
            self.held.clear();
            for &entry in &self.below[start[0] as usize..end[0] as usize] {
                let (row, side) = (&rows[entry as usize / 2], entry as usize % 2);
                if self.is_grounded[row.bodies[1 - side] as usize] {
                    let sign = if side == 0 { 1.0 } else { -1.0 };
                    self.is_grounded[body] |= sign * row.normal.dot(up) >= SUPPORT_COSINE;
                    self.held.push(Held {
                        row: entry / 2,
                        sign,
                        share: row.impulse * row.mobilities[side],
                    });
                }
            }
            settle(body, &mut self.held, rows, changes);
            for &upper in &self.above[start[1] as usize..end[1] as usize] {
                self.waiting[upper as usize] -= 1;
                if self.waiting[upper as usize] == 0 {
                    self.order.push(upper);
                }
            }
        }
    }

    /// Lists who holds whom, by a counting sort.
    fn connect(&mut self, rows: &[Row], body_count: usize, up: DVec2) {
        self.ends.clear();
        self.ends.resize(body_count, [0; 2]);
        for row in rows {
            if let Some(side) = held_side(row, up) {
                self.ends[row.bodies[side] as usize][0] += 1;
                self.ends[row.bodies[1 - side] as usize][1] += 1;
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
        for (index, row) in (0..).zip(rows) {
            if let Some(side) = held_side(row, up) {
                let (upper, lower) = (row.bodies[side] as usize, row.bodies[1 - side] as usize);
                self.below[self.ends[upper][0] as usize] = index * 2 + side as u32;
                self.above[self.ends[lower][1] as usize] = upper as u32;
                self.ends[upper][0] += 1;
                self.ends[lower][1] += 1;
            }
        }
    }
}

/// Solves one body against its supports. It may give back load, but never pulls.
#[inline(always)]
fn settle(body: usize, held: &mut [Held], rows: &[Row], changes: &mut [DVec2]) {
    let rounds = if held.len() > 1 { SUPPORT_ROUNDS } else { 1 };
    for round in 0..rounds {
        for Held { row, sign, share } in held.iter_mut() {
            let (row, before) = (&rows[*row as usize], *share);
            let mut shortfall = row.need - row.achieved(changes);
            // In the last round, one support must not undo what another needs.
            if round == SUPPORT_ROUNDS - 1 {
                shortfall.x = shortfall.x.max(0.0);
            }
            *share = row.allowed(before + shortfall);
            changes[body] += row.in_world(*share - before) * *sign;
        }
    }
}
