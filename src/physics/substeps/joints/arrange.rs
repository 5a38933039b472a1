//! Takes joints into an island, and decides how each is solved and how stiff it is.

use super::rows::{ANGLE, BodyPose, Direction, Frame, Law, is_pin, list_rows};
use super::{JointConstraint, JointSolver, Node};
use crate::math::{DVec2, Rotation};
use crate::physics::joint::JointKind;
use crate::physics::step::Step;
use crate::physics::substeps::bundle::Twist;
use crate::physics::substeps::members::Member;
use crate::tolerances::{JOINT_FREQUENCY, JOINT_SLACK, JOINT_SLACK_ANGLE, LEAST_JOINT_WEIGHT};
use crate::world::JointIndex;

/// Movable nodes that are joined to each other, as a union-find forest. The sums are its root's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    parent: usize,
    mass: f64,
    inertia: f64,
}

fn root_of(groups: &mut [Group], mut node: usize) -> usize {
    while groups[node].parent != node {
        groups[node].parent = groups[groups[node].parent].parent;
        node = groups[node].parent;
    }
    node
}

impl JointSolver {
    pub fn add(&mut self, step: &Step<'_>, index: JointIndex, slots: [u32; 2], members: &[Member]) {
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
        if self.constraints.is_empty() {
            self.length = 1.0;
        }
        let first = self.rows.len();
        list_rows(joint, step.seconds, &mut self.rows);
        for (row, &force) in self.rows[first..].iter_mut().zip(&joint.impulses) {
            let force = f64::from(force).clamp(row.bounds[0], row.bounds[1]);
            
(row.impulse, row.is_free) = (
                force * self.length,
                force > row.bounds[0] && force < row.bounds[1],
            );
        }
        self.stiffness = (JOINT_FREQUENCY * step.seconds).powi(2);
        let nodes = slots.map(|slot| self.node_of(slot as usize, members));
        self.constraints.push(JointConstraint {
            joint: index,
            nodes,
            frame,
            is_pin: is_pin(joint) && joint.kind == JointKind::Spring,
            rows: first..self.rows.len(),
            values: Default::default(),
            jacobians: Default::default(),
            scales: Default::default(),
            slack: Default::default(),
            tension: joint.force.wide().length() * step.seconds * step.seconds,
            linear: DVec2::ZERO,
            angular: 0.0,
            damping: 0.0,
            damped: 0.0,
            is_in_mesh: false,
        });
    }

    fn node_of(&mut self, slot: usize, members: &[Member]) -> u32 {
        if self.by_slot.len() <= slot {
            self.by_slot.resize(2 * slot, 0);
        }
        if self
            .nodes
            .get(self.by_slot[slot] as usize)
            .is_none_or(|node| node.slot != slot)
        {
            let member = &members[slot];
            let pose = BodyPose {
                center: member.center,
                angle: 0.0,
                rotation: Rotation::NONE,
            };
            self.by_slot[slot] = self.nodes.len() as u32;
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
        self.by_slot[slot]
    }

    /// Comes after joints have been added.
    pub fn arrange(&mut self, members: &[Member], shifts: &[Twist], velocities: &[Twist]) {
        self.linearise(members, shifts);
        self.read_velocities(velocities);
        
        self.find_meshes();
        self.weigh_groups();
        self.weigh_springs();
        self.changes.resize(self.nodes.len(), [0.0; 3]);
        self.wanted.resize(self.rows.len(), 0.0);
        self.weigh_rows();
    }

    fn begin_elimination(&mut self) {
        let nodes = &self.nodes;
        let edges = (self.constraints.iter()).filter(|joint| {
            !joint.is_in_mesh && joint.sides(nodes).iter().all(|node| node.is_movable())
        });
        self.elimination
            .begin(nodes.len(), edges.map(|joint| joint.nodes));
    }

    /// If the joints cannot all be solved directly, those in loops are iterated. What hangs from them
    /// is still solved directly.
    fn find_meshes(&mut self) {
        self.constraints
            .iter_mut()
            .for_each(|joint| joint.is_in_mesh = false);
        self.begin_elimination();
        self.has_mesh = !self.elimination.finish();
        if self.has_mesh {
            self.begin_elimination();
            self.elimination.peel(1);
            for joint in &mut self.constraints {
                let is_loose = |&node: &u32| {
                    self.nodes[node as usize].is_movable() && self.elimination.is_gone(node)
                };
                joint.is_in_mesh = !joint.nodes.iter().any(is_loose);
            }
            self.begin_elimination();
            self.elimination.finish();
        }
        self.has_direct = self.constraints.iter().any(|joint| !joint.is_in_mesh);
    }

    /// A joint may have to bear all that it is joined to, so that sets its stiffness.
    fn weigh_groups(&mut self) {
        let (nodes, groups) = (&self.nodes, &mut self.groups);
        groups.clear();
        groups.extend((0..nodes.len()).map(|parent| Group {
            parent,
            mass: 0.0,
            inertia: 0.0,
        }));
        for joint in &self.constraints {
            if joint.sides(nodes).iter().all(|node| node.is_movable()) {
                let [first, second] = joint.nodes.map(|node| root_of(groups, node as usize));
                groups[first.max(second)].parent = first.min(second);
            }
        }
        for (index, node) in nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.is_movable())
        {
            let (root, mass) = (root_of(groups, index), 1.0 / node.inverse[0]);
            let own = if node.inverse[2] > 0.0 {
                1.0 / node.inverse[2]
            } else {
                mass
            };
            groups[root].mass += mass;
            groups[root].inertia +=
                own + mass * (node.pose.center - nodes[root].pose.center).length_squared();
        }
        for joint in &mut self.constraints {
            let side = usize::from(!joint.sides(nodes)[0].is_movable());
            let root = root_of(groups, joint.nodes[side] as usize);
            let Group { mass, inertia, .. } = groups[root];
            let inertia = inertia + mass * joint.frame.levers[side].length_squared();
            joint.scales = [mass, mass, inertia];
            joint.slack = [JOINT_SLACK; 3];
            joint.slack[ANGLE] = JOINT_SLACK_ANGLE;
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
            (joint.tension, joint.damped) = (joint.pull(&self.rows) / last_length, 0.0);
            for row in &mut self.rows[joint.rows.clone()] {
                let (value, slack) = (joint.values[row.coordinate], joint.slack[row.coordinate]);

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
                if !joint.is_in_mesh {
                    row.impulse = 0.0;
                }
            }
        }
    }
}
