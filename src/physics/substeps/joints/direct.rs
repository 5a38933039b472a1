//! Solves all the joints of a linkage together, by Newton's method.

use super::Aim;
use super::elimination::{Vector, dot};
use super::linkage::{JointConstraint, Linkage, Node};
use super::rows::{ACROSS, ALONG, ANGLE, Direction, Law, Row, sum_by_coordinate};
use crate::tolerances::{JOINT_OVERSHOOT, JOINT_PRECISION, JOINT_ROUNDS};

/// What a solve began from, in case it overshoots.
#[derive(Debug, Default)]
pub(super) struct Start {
    velocities: Vec<Vector>,
    tensions: Vec<f64>,
    impulses: Vec<(f64, bool)>,
}

impl Row {
    /// How far it is from what it asks for, as a rate. `next` is its value after the move.
    #[inline(always)]
    fn residual(&self, aim: Aim, [value, next]: [f64; 2], rate: f64, per_step: f64) -> f64 {
        match (self.law, aim) {
            (Law::Hold, Aim::Positions) => (next - self.goal) * per_step,
            (Law::Hold, Aim::Velocities) if self.violation(value) == 0.0 => {
                rate + (value - self.target) * per_step
            }
            (Law::Hold, Aim::Velocities) | (Law::Spring { .. }, Aim::Positions) => rate,
            (Law::Motor, _) => rate - self.target,
            (Law::Spring { .. }, Aim::Velocities) => 0.0,
        }
    }
}

impl JointConstraint {
    #[inline(always)]
    fn damping_impulse(&self, nodes: &[Node]) -> f64 {
        -self.damping * self.rate(ACROSS, self.sides(nodes).map(|node| &node.velocity))
    }

    /// Its nodes that can move, and a row without the turns that they cannot make.
    #[inline(always)]
    fn movable_part(&self, nodes: &[Node], coordinate: usize) -> ([Option<u32>; 2], [Vector; 2]) {
        let (sides, mut row) = (self.sides(nodes), self.jacobians[coordinate]);
        for side in (0..2).filter(|&side| sides[side].inverse[2] == 0.0) {
            row[side][2] = 0.0;
        }
        (
            [0, 1].map(|side| sides[side].is_movable().then_some(self.nodes[side])),
            row,
        )
    }
}

impl Linkage {
    pub(super) fn solve_directly(&mut self, aim: Aim, is_damped: bool) {
        let (length, per_step) = (self.length, 1.0 / self.length);
        let mut last = f64::MAX;
        for _ in 0..JOINT_ROUNDS {
            if aim == Aim::Positions {
                for node in &mut self.nodes {
                    node.next_pose = node.pose_after(node.velocity.map(|rate| rate * length));
                }
            }
            for joint in &self.constraints {
                let sides = joint.sides(&self.nodes);
                let next = match aim {
                    Aim::Positions => joint.frame.measure(sides.map(|node| &node.next_pose)).0,
                    Aim::Velocities => joint.values,
                };
                for index in joint.rows.clone() {
                    let row = &self.rows[index];
                    let rate = joint.rate(row.coordinate, sides.map(|node| &node.velocity));
                    let values = [joint.values[row.coordinate], next[row.coordinate]];
                    self.wanted[index] =
                        row.push - row.weight * row.residual(aim, values, rate, per_step);
                }
            }
            self.contacts
                .iter_mut()
                .for_each(|contact| contact.aim(&self.nodes));
            let has_switched = self.switch_rows(length);
            let error = self.find_changes(length, is_damped);
            // A round that makes things worse has been misled by a sharp turn.
            if error > last && !has_switched {
                break;
            }
            last = error;
            self.take_changes(length, true);
            let has_tightened = aim == Aim::Positions && self.note_tension(length);
            if has_tightened {
                last = f64::MAX;
            }
            let turn = self
                .changes
                .iter()
                .map(|change| change[2].abs())
                .fold(0.0, f64::max);
            let is_exact = aim == Aim::Velocities || (error + turn) * length < JOINT_PRECISION;
            if is_exact && !self.may_switch(length) {
                break;
            }
        }
    }

    /// As a chain snaps straight, only a vast impulse could bring its anchors together. Such a move
    /// would add energy, so the joints are better left to open for a moment.
    pub(super) fn has_overshot(&self) -> bool {
        let (mut work, mut energy) = (0.0, 0.0);
        for joint in &self.constraints {
            let velocities = joint.sides(&self.nodes).map(|node| &node.velocity);
            for row in self.rows[joint.rows.clone()]
                .iter()
                .filter(|row| row.law == Law::Hold)
            {
                work += row.impulse * joint.rate(row.coordinate, velocities);
            }
        }
        for node in &self.nodes {
            for axis in (0..3).filter(|&axis| node.inverse[axis] > 0.0) {
                energy += node.velocity[axis] * node.velocity[axis] / node.inverse[axis];
            }
        }
        // At rest there is no energy to compare with, and any stretch would count.
        work > JOINT_OVERSHOOT * energy + self.resting_speed.powi(2) * self.constraints[0].scales[0]
    }

    pub(super) fn note_start(&mut self) {
        let Start {
            velocities,
            tensions,
            impulses,
        } = &mut self.start;
        velocities.clear();
        velocities.extend(self.nodes.iter().map(|node| node.velocity));
        tensions.clear();
        tensions.extend(self.constraints.iter().map(|joint| joint.tension));
        impulses.clear();
        impulses.extend(self.rows.iter().map(|row| (row.impulse, row.is_free)));
    }

    /// The damping has changed between rounds, so opposite impulses would not undo them.
    pub(super) fn go_back_to_start(&mut self) {
        for (node, &velocity) in self.nodes.iter_mut().zip(&self.start.velocities) {
            node.velocity = velocity;
        }
        for (joint, &tension) in self.constraints.iter_mut().zip(&self.start.tensions) {
            joint.tension = tension;
            for index in joint.rows.clone() {
                let (row, (impulse, is_free)) = (&mut self.rows[index], self.start.impulses[index]);
                joint.count(row.coordinate, impulse - row.impulse);
                (row.impulse, row.is_free) = (impulse, is_free);
            }
        }
        for contact in &mut self.contacts {
            contact.row.impulse = 0.0;
        }
        self.is_factored = false;
    }

    /// Frees the rows that want an impulse within their bounds, and holds the others at one. Returns
    /// whether any has changed.
    pub(super) fn switch_rows(&mut self, length: f64) -> bool {
        let mut has_switched = false;
        let contacts = self
            .contacts
            .iter_mut()
            .map(|contact| (&mut contact.row, &contact.wanted));
        for (row, &wanted) in self.rows.iter_mut().zip(&self.wanted).chain(contacts) {
            let is_free = row.should_be_free(wanted, length);
            has_switched |= std::mem::replace(&mut row.is_free, is_free) != is_free;
        }
        self.is_factored &= !has_switched;
        has_switched
    }

    /// Whether the last changes have taken a row past a bound, or made one want to leave its bound.
    pub(super) fn may_switch(&self, length: f64) -> bool {
        let contacts = self
            .contacts
            .iter()
            .map(|contact| (&contact.row, &contact.wanted));
        (self.rows.iter().zip(&self.wanted).chain(contacts))
            .any(|(row, &wanted)| row.should_be_free(wanted, length) != row.is_free)
    }

    /// Returns whether any joint has come to bear much more than was allowed for.
    pub(super) fn note_tension(&mut self, length: f64) -> bool {
        let mut has_tightened = false;
        for joint in &mut self.constraints {
            let (pull, most) = (joint.pull(&self.rows), 2.0 * joint.tension * length);
            if pull.length_squared() > most * most {
                joint.tension = pull.length() / length;
                has_tightened |= length * length * joint.swing(&self.nodes) > 0.25;
            }
        }
        self.is_factored &= !has_tightened;
        has_tightened
    }

    fn factor(&mut self, length: f64) {
        // A taut link swings too fast for a substep to follow. What is too much is taken implicitly.
        let time_squared = if self.is_undamped {
            0.0
        } else {
            length * length
        };
        self.nodes.iter_mut().for_each(|node| node.damping = 0.0);
        for joint in &self.constraints {
            for (node, lever) in joint.nodes.iter().zip(joint.frame.levers) {
                self.nodes[*node as usize].damping += time_squared * joint.tension * lever.length();
            }
        }
        let masses = self.nodes.iter_mut().map(|node| {
            let [mass, _, inertia] = node
                .inverse
                .map(|inverse| if inverse > 0.0 { 1.0 / inverse } else { 1.0 });
            node.damping = if node.inverse[2] > 0.0 {
                (node.damping - 0.5 * inertia).max(0.0)
            } else {
                0.0
            };
            [mass, mass, inertia + node.damping]
        });
        self.elimination.load(masses);
        for joint in &mut self.constraints {
            let free = self.rows[joint.rows.clone()]
                .iter()
                .filter(|row| row.is_free);
            let mut weights = sum_by_coordinate(free.map(|row| (row, row.weight)));
            if joint.frame.direction == Direction::Line && joint.values[ALONG] > 0.0 {
                // So does a taut line.
                let needed = time_squared * joint.tension / joint.values[ALONG];
                joint.damping =
                    (needed - 0.25 / joint.response(&self.nodes, ACROSS, ACROSS)).max(0.0);
                weights[ACROSS] += joint.damping;
            }
            for coordinate in (0..3).filter(|&coordinate| weights[coordinate] > 0.0) {
                let (nodes, row) = joint.movable_part(&self.nodes, coordinate);
                self.elimination.add(nodes, &row, weights[coordinate]);
            }
        }
        for contact in self.contacts.iter().filter(|contact| contact.row.is_free) {
            let mut row = contact.jacobian;
            if self.nodes[contact.node].inverse[2] == 0.0 {
                row[2] = 0.0;
            }
            self.elimination.add(
                [Some(contact.node as u32), None],
                &[row; 2],
                contact.row.weight,
            );
        }
        self.elimination.factor();
        self.is_factored = true;
    }

    /// Finds the changes of velocity that give each row what it wants. Returns the largest.
    pub(super) fn find_changes(&mut self, length: f64, is_damped: bool) -> f64 {
        if !self.is_factored {
            self.factor(length);
        }
        for (change, node) in self.changes.iter_mut().zip(&self.nodes) {
            *change = [
                0.0,
                0.0,
                if is_damped {
                    -node.damping * node.velocity[2] - node.damped
                } else {
                    0.0
                },
            ];
        }
        for joint in &self.constraints {
            let rows = self.rows[joint.rows.clone()].iter();
            let mut missing = sum_by_coordinate(
                (rows.zip(&self.wanted[joint.rows.clone()]))
                    .map(|(row, &wanted)| (row, row.next_impulse(wanted, length) - row.impulse)),
            );
            if is_damped && joint.frame.direction == Direction::Line {
                missing[ACROSS] += joint.damping_impulse(&self.nodes) - joint.damped;
            }
            for (side, node) in joint.nodes.into_iter().enumerate() {
                let [across, along, angle] = joint.jacobians.each_ref().map(|row| &row[side]);
                let change = &mut self.changes[node as usize];
                *change = std::array::from_fn(|axis| {
                    change[axis]
                        + (across[axis] * missing[ACROSS] + along[axis] * missing[ALONG])
                        + angle[axis] * missing[ANGLE]
                });
            }
        }
        for contact in &self.contacts {
            let missing = contact.row.next_impulse(contact.wanted, length) - contact.row.impulse;
            let change = &mut self.changes[contact.node];
            *change = std::array::from_fn(|axis| change[axis] + contact.jacobian[axis] * missing);
        }
        for (change, node) in self.changes.iter_mut().zip(&self.nodes) {
            *change = std::array::from_fn(|axis| {
                if node.inverse[axis] > 0.0 {
                    change[axis]
                } else {
                    0.0
                }
            });
        }
        self.elimination.solve(&mut self.changes);
        (self
            .changes
            .iter()
            .map(|change| change[0].abs().max(change[1].abs())))
        .fold(0.0, f64::max)
    }

    pub(super) fn take_changes(&mut self, length: f64, is_force: bool) {
        for (node, change) in self.nodes.iter_mut().zip(&self.changes) {
            node.velocity = std::array::from_fn(|axis| node.velocity[axis] + change[axis]);
            node.damped = -node.damping * node.velocity[2];
        }
        for joint in &mut self.constraints {
            if joint.frame.direction == Direction::Line {
                joint.damped = joint.damping_impulse(&self.nodes);
            }
            let changes = joint.nodes.map(|node| &self.changes[node as usize]);
            for index in joint.rows.clone() {
                let (row, wanted) = (&mut self.rows[index], &mut self.wanted[index]);
                *wanted -= row.weight * joint.rate(row.coordinate, changes);
                let impulse = row.next_impulse(*wanted, length);
                if is_force {
                    joint.count(row.coordinate, impulse - row.impulse);
                }
                row.impulse = impulse;
            }
        }
        for contact in &mut self.contacts {
            contact.wanted -=
                contact.row.weight * dot(&contact.jacobian, &self.changes[contact.node]);
            contact.row.impulse = contact.row.next_impulse(contact.wanted, length);
        }
    }
}

impl Row {
    #[inline(always)]
    fn should_be_free(&self, wanted: f64, length: f64) -> bool {
        let [low, high] = [self.bounds[0] * length, self.bounds[1] * length];
        if self.is_free {
            (low..=high).contains(&self.impulse)
        } else {
            // It leaves the bound that it is at, even if it wants to pass the other.
            (wanted > low || self.impulse > low) && (wanted < high || self.impulse < high)
        }
    }

    #[inline(always)]
    fn next_impulse(&self, wanted: f64, length: f64) -> f64 {
        if self.is_free {
            wanted
        } else {
            self.impulse
                .clamp(self.bounds[0] * length, self.bounds[1] * length)
        }
    }
}
