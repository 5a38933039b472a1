//! The joints of bodies that are all joined to each other.
//!
//! What a joint holds is a spring so stiff that no game sees it give, solved implicitly and for all
//! joints at once. Unlike exact constraints, such springs have an answer when joints contradict each
//! other or a chain is pulled straight. They hold the anchors' real positions at the end of each
//! substep, which neither gains energy nor loses it.

use std::ops::Range;

use super::elimination::{Elimination, Vector, dot};
use super::node_contacts::NodeContact;
use super::rows::{
    ACROSS, ALONG, ANGLE, BodyPose, Direction, Frame, Jacobian, Law, Row, sum_by_coordinate,
};
use super::{Aim, Burden, direct};
use crate::math::{DVec2, Rotation};
use crate::physics::substeps::bundle::Twist;
use crate::physics::substeps::bundles::Bundles;
use crate::physics::substeps::members::Member;
use crate::tolerances::TOUCH;
use crate::world::JointIndex;

/// A member that a joint holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub slot: usize,
    /// Of its mass, twice, and its inertia.
    pub inverse: Vector,
    pub velocity: Vector,
    pub pose: BodyPose,
    /// After the move that follows.
    pub next_pose: BodyPose,
    /// How its turning is damped where a substep could not follow its swing, and the impulse of that.
    pub damping: f64,
    pub damped: f64,
}

#[derive(Clone, Debug)]
pub(super) struct JointConstraint {
    pub joint: JointIndex,
    pub nodes: [u32; 2],
    pub frame: Frame,
    pub is_pin: bool,
    pub rows: Range<usize>,
    /// By coordinate, as the bodies are now.
    pub values: [f64; 3],
    pub jacobians: [Jacobian; 3],
    /// By coordinate: the mass of all that it is joined to.
    pub scales: [f64; 3],
    /// The force that it bore in the last substep.
    pub tension: f64,
    /// As in a node, for the swing of a line.
    pub damping: f64,
    pub damped: f64,
    /// The sums over the step of its impulses on the second body.
    pub linear: DVec2,
    pub angular: f64,
}

#[derive(Debug, Default)]
pub(super) struct Linkage {
    pub nodes: Vec<Node>,
    pub constraints: Vec<JointConstraint>,
    pub rows: Vec<Row>,
    pub contacts: Vec<NodeContact>,
    pub elimination: Elimination,
    pub is_factored: bool,
    /// See [`set_in_blow`](super::JointSolver::set_in_blow).
    pub is_undamped: bool,
    /// Its joints contradict each other, and have shared out their error.
    pub is_stuck: bool,
    /// Of the substep under way.
    pub length: f64,
    /// Of what joints hold, for each unit of mass.
    pub stiffness: f64,
    /// In pixels a step.
    pub resting_speed: f64,
    /// By node.
    pub changes: Vec<Vector>,
    /// By node: where it goes, when joints are given up to the mesh.
    pub places: Vec<u32>,
    /// By row: the impulse that it wanted before the changes.
    pub wanted: Vec<f64>,
    pub start: direct::Start,
}

impl JointConstraint {
    #[inline(always)]
    pub fn sides<'a>(&self, nodes: &'a [Node]) -> [&'a Node; 2] {
        [
            &nodes[self.nodes[0] as usize],
            &nodes[self.nodes[1] as usize],
        ]
    }

    #[inline(always)]
    pub fn rate(&self, coordinate: usize, [first, second]: [&Vector; 2]) -> f64 {
        dot(&self.jacobians[coordinate][0], first) + dot(&self.jacobians[coordinate][1], second)
    }

    /// How a push along one coordinate changes the rate of another.
    #[inline(always)]
    pub fn response(&self, nodes: &[Node], pushed: usize, coordinate: usize) -> f64 {
        let [first, second] = self.sides(nodes);
        let change = |node: &Node, push: &Vector| {
            std::array::from_fn(|axis| node.inverse[axis] * push[axis])
        };
        let row = &self.jacobians[pushed];
        self.rate(
            coordinate,
            [&change(first, &row[0]), &change(second, &row[1])],
        )
    }

    /// Its impulse, but for any torque.
    #[inline(always)]
    pub fn pull(&self, rows: &[Row]) -> DVec2 {
        let impulses = rows[self.rows.clone()].iter().map(|row| (row, row.impulse));
        let [across, along, _] = sum_by_coordinate(impulses);
        DVec2::new(across, along)
    }

    /// The square of the frequency at which its tension swings either body.
    #[inline(always)]
    pub fn swing(&self, nodes: &[Node]) -> f64 {
        let sides = self.sides(nodes);
        let turning = |side: usize| self.frame.levers[side].length() * sides[side].inverse[2];
        let across = if self.frame.direction == Direction::Line {
            self.response(nodes, ACROSS, ACROSS) / self.values[ALONG]
        } else {
            0.0
        };
        self.tension * turning(0).max(turning(1)).max(across)
    }

    #[inline(always)]
    pub fn count(&mut self, coordinate: usize, impulse: f64) {
        let [x, y, _] = self.jacobians[coordinate][1];
        self.linear += DVec2::new(x, y) * impulse;
        self.angular += if coordinate == ANGLE { impulse } else { 0.0 };
    }
}

impl Node {
    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        self.inverse[0] > 0.0
    }

    #[inline(always)]
    pub fn pose_after(&self, [x, y, turn]: Vector) -> BodyPose {
        BodyPose {
            center: self.pose.center + DVec2::new(x, y),
            angle: self.pose.angle + turn,
            rotation: self.pose.rotation.then(Rotation::by(turn)),
        }
    }
}

impl Linkage {
    pub fn is_empty(&self) -> bool {
        self.constraints.is_empty()
    }

    pub fn is_anchored(&self) -> bool {
        self.nodes.iter().any(|node| !node.is_movable())
    }

    /// Whether it has a spring, or a motor that is more than a brake.
    pub fn is_powered(&self) -> bool {
        self.rows.iter().any(|row| match row.law {
            Law::Hold => false,
            Law::Motor => row.target != 0.0,
            Law::Spring { .. } => true,
        })
    }

    /// The fastest spin of a body that swings an anchor or an axis round with it.
    pub fn fastest_turn(&self) -> f64 {
        let spins = self.constraints.iter().flat_map(|joint| {
            let velocities = joint.sides(&self.nodes).map(|node| &node.velocity);
            let is_line = joint.frame.direction == Direction::Line && joint.values[ALONG] > TOUCH;
            let swing = if is_line {
                joint.rate(ACROSS, velocities).abs() / joint.values[ALONG].max(1.0)
            } else {
                0.0
            };
            let has_axis = matches!(joint.frame.direction, Direction::Axis(_));
            [0, 1].map(|side| {
                let swings = joint.frame.levers[side].length_squared() > TOUCH * TOUCH
                    || has_axis && side == 0;
                if swings {
                    velocities[side][2].abs().max(swing)
                } else {
                    swing
                }
            })
        });
        spins.fold(0.0, f64::max)
    }

    /// Measures the joints where the bodies are now.
    pub fn linearise(&mut self, members: &[Member], shifts: &[Twist]) {
        for node in &mut self.nodes {
            let (shift, angle) = (&shifts[node.slot], f64::from(shifts[node.slot][2]));
            node.pose = BodyPose {
                center: members[node.slot].center_at(shift),
                angle,
                rotation: Rotation::by(angle),
            };
        }
        for joint in &mut self.constraints {
            let poses = joint.sides(&self.nodes).map(|node| &node.pose);
            (joint.values, joint.jacobians) = joint.frame.measure(poses);
            let apart = DVec2::new(joint.jacobians[ALONG][1][0], joint.jacobians[ALONG][1][1]);
            let apart = apart * joint.values[ALONG] + apart.perp() * joint.values[0];
            if joint.is_pin && apart != DVec2::ZERO {
                // Its bounds are then on the force towards the point, and on that round it.
                joint.frame.direction = Direction::Fixed(apart.normalize_or_zero());
                (joint.values, joint.jacobians) = joint.frame.measure(poses);
            }
            for row in &mut self.rows[joint.rows.clone()] {
                row.push = row.impulse;
            }
        }
        self.is_factored = false;
    }

    pub fn solve(
        &mut self,
        bundles: &mut Bundles,
        velocities: &mut [Twist],
        aim: Aim,
        iteration: usize,
    ) {
        self.read_velocities(velocities);
        self.read_contacts(bundles, velocities);
        if aim == Aim::Positions {
            self.note_start();
        }
        // The damping stays in the matrix. Unless it also resists what contacts have done since the
        // first iteration, they and the joints would drive each other ever faster.
        let is_damped = !self.is_undamped && (aim == Aim::Positions || iteration > 0);
        self.solve_directly(aim, is_damped);
        if aim == Aim::Positions && self.has_overshot() {
            self.go_back_to_start();
            self.solve_directly(Aim::Velocities, false);
        }
        if self.is_sound() {
            self.write_velocities(velocities);
            self.write_contacts(bundles, velocities);
        } else {
            self.let_go();
        }
    }

    /// Masses that are 10¹⁴ apart leave the equations nothing but rounding.
    pub fn is_sound(&self) -> bool {
        let speeds = self.nodes.iter().flat_map(|node| node.velocity);
        (speeds.map(f64::abs).sum::<f64>() as f32).is_finite()
    }

    /// Forgets what the joints bear, so that they start afresh.
    fn let_go(&mut self) {
        for row in &mut self.rows {
            (row.impulse, row.push) = (0.0, 0.0);
        }
        for joint in &mut self.constraints {
            (joint.tension, joint.damped) = (0.0, 0.0);
            (joint.linear, joint.angular) = (DVec2::ZERO, 0.0);
        }
        for node in &mut self.nodes {
            (node.velocity, node.damped) = ([0.0; 3], 0.0);
        }
        self.is_factored = false;
    }

    pub fn read_velocities(&mut self, velocities: &[Twist]) {
        for node in &mut self.nodes {
            node.velocity = std::array::from_fn(|axis| velocities[node.slot][axis].into());
        }
    }

    pub fn write_velocities(&self, velocities: &mut [Twist]) {
        for Node { slot, velocity, .. } in &self.nodes {
            velocities[*slot] = [
                velocity[0] as f32,
                velocity[1] as f32,
                velocity[2] as f32,
                0.0,
            ];
        }
    }

    pub fn burdens(&self) -> impl Iterator<Item = Burden> {
        self.constraints.iter().map(|own| {
            let rows = &self.rows[own.rows.clone()];
            Burden::new(own.joint, own.linear, own.angular, rows, self.length)
        })
    }
}
