//! Iterates over the joints of a mesh, as over contacts. They give a little under load.

use super::rows::Law;
use super::{Aim, JointConstraint, JointSolver, Node};

use crate::tolerances::{MESH_DAMPING, MESH_PHASE};

impl JointConstraint {
    #[inline(always)]
    fn apply(&mut self, nodes: &mut [Node], coordinate: usize, impulse: f64) {
        for (&node, row) in self.nodes.iter().zip(&self.jacobians[coordinate]) {
            let node = &mut nodes[node as usize];
            node.velocity = std::array::from_fn(|axis| {
                node.velocity[axis] + node.inverse[axis] * row[axis] * impulse
            });
        }
        self.count(coordinate, impulse);
    }
}

impl JointSolver {
    pub(super) fn warm_start_mesh(&mut self, share: f64) {
        for joint in self.constraints.iter_mut().filter(|joint| joint.is_in_mesh) {
            for row in &mut self.rows[joint.rows.clone()] {
                row.impulse *= share;
                joint.apply(&mut self.nodes, row.coordinate, row.impulse);
            }
        }
    }

    pub(super) fn iterate_mesh(&mut self, aim: Aim) {
        let (length, count) = (self.length, self.constraints.len());
        for place in 0..count {
            let joint = &mut self.constraints[if aim == Aim::Positions {
                place
            } else {
                count - 1 - place
            }];
            if !joint.is_in_mesh {
                continue;
            }
            for row in self.rows[joint.rows.clone()]
                .iter_mut()
                .filter(|row| row.weight > 0.0)
            {
                let rate = joint.rate(
                    row.coordinate,
                    joint.sides(&self.nodes).map(|node| &node.velocity),
                );
                let (value, response) = (
                    joint.values[row.coordinate],
                    joint.response(&self.nodes, row.coordinate, row.coordinate),
                );
                let residual = row.residual(Aim::Velocities, [value; 2], rate, length);
                let change = match (row.law, aim) {
                    (Law::Spring { .. }, Aim::Velocities) => continue,
                    (Law::Spring { .. }, _) => {
                        (row.push - row.weight * rate - row.impulse) / (1.0 + row.weight * response)
                    }
                    // As a damped spring. A rigid row that also closed its error would ring.
                    (Law::Hold, Aim::Positions) if row.violation(value) != 0.0 => {
                        let (phase, ratio) = (MESH_PHASE, MESH_DAMPING);
                        let softness = 1.0 / (phase * (2.0 * ratio + phase));
                        let bias = phase / (2.0 * ratio + phase) * row.violation(value) / length;
                        -((residual + bias) / response + softness * row.impulse) / (1.0 + softness)
                    }
                    _ => -residual / response,
                };
                let impulse =
                    (row.impulse + change).clamp(row.bounds[0] * length, row.bounds[1] * length);
                joint.apply(
                    &mut self.nodes,
                    row.coordinate,
                    impulse - std::mem::replace(&mut row.impulse, impulse),
                );
            }
        }
    }
}
