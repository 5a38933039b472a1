//! Takes joints into a linkage, and decides how each is solved and how stiff it is.

use super::linkage::{JointConstraint, Linkage, Node};
use super::mesh::Mesh;
use super::rows::{BodyPose, Direction, Frame, Law, is_pin, list_rows};
use crate::math::{DVec2, Rotation};
use crate::physics::joint::JointKind;
use crate::physics::step::Step;
use crate::physics::substeps::bundle::Twist;
use crate::physics::substeps::members::Member;
use crate::tolerances::{JOINT_FREQUENCY, LEAST_JOINT_WEIGHT, RESTING_SPEED};
use crate::world::JointIndex;

impl Linkage {
    /// `length` is that of the substep under way.
    pub fn begin(&mut self, length: f64, seconds: f64) {
        self.nodes.clear();
        self.constraints.clear();
        self.rows.clear();
        self.contacts.clear();
        (self.length, self.is_stuck) = (length, false);
        self.stiffness = (JOINT_FREQUENCY * seconds).powi(2);
        self.resting_speed = RESTING_SPEED * seconds;
    }

    pub fn add(
        &mut self,
        step: &Step<'_>,
        index: JointIndex,
        slots: [u32; 2],
        members: &[Member],
        by_slot: &mut Vec<u32>,
    ) {
        let joint = &step.joints[index];
        let rotations = joint.objects.map(|object| step.world.rotation(object));
        let angles = joint.objects.map(|object| step.world.angle(object));
        let direction = match joint.kind {
            JointKind::Slider | JointKind::Wheel => Direction::Axis(rotations[0].apply(joint.axis)),
            JointKind::Rod | JointKind::Rope | JointKind::Spring if !is_pin(joint) => {
                Direction::Line
            }
            _ => Direction::Fixed(DVec2::X),
        };
        let frame = Frame {
            levers: [0, 1].map(|side| {
                rotations[side].apply(joint.anchors[side]) - members[slots[side] as usize].lever
            }),
            direction,
            angle: angles[1] - angles[0] - joint.reference_angle,
        };

        let first = self.rows.len();
        list_rows(joint, step.seconds, &mut self.rows);
        for (row, &force) in self.rows[first..].iter_mut().zip(&joint.impulses) {
            let force = f64::from(force).clamp(row.bounds[0], row.bounds[1]);

            (row.impulse, row.is_free) = (
                force * self.length,
                force > row.bounds[0] && force < row.bounds[1],
            );
        }

        let nodes = slots.map(|slot| self.node_of(slot as usize, members, by_slot));
        self.constraints.push(JointConstraint {
            joint: index,
            nodes,
            frame,
            is_pin: is_pin(joint) && joint.kind == JointKind::Spring,
            rows: first..self.rows.len(),
            values: Default::default(),
            jacobians: Default::default(),
            scales: Default::default(),
            tension: joint.force.wide().length() * step.seconds * step.seconds,
            linear: DVec2::ZERO,
            angular: 0.0,
            damping: 0.0,
            damped: 0.0,
        });
    }

    fn node_of(&mut self, slot: usize, members: &[Member], by_slot: &mut Vec<u32>) -> u32 {
        if by_slot.len() <= slot {
            by_slot.resize(2 * slot, 0);
        }
        if self
            .nodes
            .get(by_slot[slot] as usize)
            .is_none_or(|node| node.slot != slot)
        {
            let member = &members[slot];
            let pose = BodyPose {
                center: member.center,
                angle: 0.0,
                rotation: Rotation::NONE,
            };
            by_slot[slot] = self.nodes.len() as u32;
            self.nodes.push(Node {
                slot,
                inverse: [
                    member.inverse_mass,
                    member.inverse_mass,
                    member.inverse_inertia,
                ]
                .map(f64::from),
                velocity: [0.0; 3],
                pose,
                next_pose: pose,
                damping: 0.0,
                damped: 0.0,
            });
        }
        by_slot[slot]
    }

    /// Readies it to be solved directly, and gives up the joints that cannot be.
    pub fn arrange(&mut self, members: &[Member], velocities: &[Twist], mesh: &mut Mesh) {
        self.weigh_joints();
        self.weigh_springs();
        self.read_velocities(velocities);
        if !self.order_nodes() {
            self.give_up_loops(members, mesh);
            self.order_nodes();
        }

        self.weigh_rows();
    }

    /// Returns `false` if the joints cannot all be solved directly. The nodes that only hang from the
    /// rest are then gone from the elimination.
    fn order_nodes(&mut self) -> bool {
        self.changes.resize(self.nodes.len(), [0.0; 3]);
        self.wanted.resize(self.rows.len(), 0.0);
        let nodes = &self.nodes;
        let edges = (self.constraints.iter())
            .filter(|joint| joint.sides(nodes).iter().all(|node| node.is_movable()));
        self.elimination
            .begin(nodes.len(), edges.map(|joint| joint.nodes));
        self.elimination.finish()
    }

    /// What hangs from the loops is still solved directly.
    fn give_up_loops(&mut self, members: &[Member], mesh: &mut Mesh) {
        let (nodes, elimination) = (&self.nodes, &self.elimination);
        self.constraints.retain(|joint| {
            let hangs =
                |&node: &u32| nodes[node as usize].is_movable() && elimination.is_in_tree(node);
            let is_kept = joint.nodes.iter().any(hangs);
            if !is_kept {
                mesh.add(joint, &self.rows, nodes, members);
            }
            is_kept
        });

        // The nodes and rows that are left move to the front.
        const UNUSED: u32 = u32::MAX;
        self.places.clear();
        self.places.resize(self.nodes.len(), UNUSED);
        for node in self.constraints.iter().flat_map(|joint| joint.nodes) {
            self.places[node as usize] = 0;
        }
        let (mut count, mut row_count) = (0, 0);
        for (node, place) in self
            .places
            .iter_mut()
            .enumerate()
            .filter(|(_, place)| **place != UNUSED)
        {
            (self.nodes[count], *place) = (self.nodes[node], count as u32);
            count += 1;
        }
        for joint in &mut self.constraints {
            joint.nodes = joint.nodes.map(|node| self.places[node as usize]);
            self.rows.copy_within(joint.rows.clone(), row_count);
            joint.rows = row_count..row_count + joint.rows.len();
            row_count = joint.rows.end;
        }
        self.nodes.truncate(count);
        self.rows.truncate(row_count);
    }

    /// Makes each of its bodies as heavy as the heaviest, for the rest of the step.
    pub fn even_out(&mut self) {
        let movable = self.nodes.iter().filter(|node| node.is_movable());
        let heaviest = movable.map(|node| node.inverse[0]).fold(f64::MAX, f64::min);
        for node in self.nodes.iter_mut().filter(|node| node.is_movable()) {
            let share = heaviest / node.inverse[0];
            node.inverse = node.inverse.map(|inverse| inverse * share);
        }
        self.weigh_joints();
    }

    /// A joint may have to bear the whole linkage, so that sets its stiffness.
    fn weigh_joints(&mut self) {
        let (mut mass, mut inertia, mut origin) = (0.0, 0.0, None);
        for node in self.nodes.iter().filter(|node| node.is_movable()) {
            let own = 1.0 / node.inverse[0];
            let at = node.pose.center - *origin.get_or_insert(node.pose.center);
            mass += own;
            inertia += own * at.length_squared()
                + if node.inverse[2] > 0.0 {
                    1.0 / node.inverse[2]
                } else {
                    own
                };
        }
        for joint in &mut self.constraints {
            let side = usize::from(!joint.sides(&self.nodes)[0].is_movable());
            joint.scales = [
                mass,
                mass,
                inertia + mass * joint.frame.levers[side].length_squared(),
            ];
        }
    }

    /// A spring swings the mass that its two bodies have along it, while the joint holds the rest.
    fn weigh_springs(&mut self) {
        for joint in &self.constraints {
            let rows = &mut self.rows[joint.rows.clone()];
            if !rows.iter().any(|row| matches!(row.law, Law::Spring { .. })) {
                continue;
            }
            let mut matrix: [[f64; 3]; 3] = std::array::from_fn(|row| {
                std::array::from_fn(|column| joint.response(&self.nodes, row, column))
            });
            let whole = matrix;
            for lock in rows
                .iter()
                .filter(|row| row.is_lock())
                .map(|row| row.coordinate)
            {
                let held = matrix[lock];
                if held[lock] > 0.0 {
                    matrix = std::array::from_fn(|row| {
                        std::array::from_fn(|column| {
                            matrix[row][column] - held[row] * held[column] / held[lock]
                        })
                    });
                }
            }
            for row in rows {
                let response = matrix[row.coordinate][row.coordinate];
                if let Law::Spring { mass, .. } = &mut row.law
                    && response > 1e-9 * whole[row.coordinate][row.coordinate]
                {
                    *mass = 1.0 / response;
                }
            }
        }
    }

    /// Sets the weights for a substep of the present length.
    pub(super) fn weigh_rows(&mut self) {
        let length = self.length;
        let firmness = (self.stiffness * length * length).max(LEAST_JOINT_WEIGHT);
        for joint in &self.constraints {
            for row in &mut self.rows[joint.rows.clone()] {
                row.weight = match row.law {
                    // Neither body can turn.
                    _ if joint.response(&self.nodes, row.coordinate, row.coordinate) == 0.0 => 0.0,
                    Law::Hold | Law::Motor => firmness * joint.scales[row.coordinate],
                    Law::Spring {
                        frequency,
                        damping,
                        mass,
                    } => {
                        // Only as implicit as it must be to stay stable, since that damps it.
                        let phase = frequency * length;
                        mass * phase * (2.0 * damping + phase * (2.0 * phase).min(1.0))
                    }
                };
                row.goal = row.target;
            }
        }
        self.is_factored = false;
    }

    /// Readies the rows for a substep.
    pub(super) fn aim_rows(&mut self, length: f64) {
        self.nodes.iter_mut().for_each(|node| node.damped = 0.0);
        let last_length = std::mem::replace(&mut self.length, length);
        if last_length != length {
            self.weigh_rows();
        }
        for joint in &mut self.constraints {
            (joint.tension, joint.damped) = (joint.pull(&self.rows).length() / last_length, 0.0);
            for row in &mut self.rows[joint.rows.clone()] {
                let (value, slack) = (joint.values[row.coordinate], row.slack());

                row.push = match row.law {
                    Law::Hold => {
                        // Only its own impulse stretches it. An error that the game or a contact has made is
                        // closed later, with no speed.
                        row.goal = row.target + row.violation(value);
                        let most = row.weight * slack / length;
                        (row.push * length / last_length).clamp(-most, most)
                    }
                    Law::Motor => row.impulse * length / last_length,
                    Law::Spring {
                        frequency, mass, ..
                    } => -mass * frequency * frequency * length * (value - row.target),
                };
                row.impulse = 0.0;
            }
        }
    }
}
