//! A joint as laws on three coordinates: across a direction, along it, and the angle.

use std::f64::consts::TAU;

use crate::limits::MIN_SIZE;
use crate::math::{DVec2, Rotation};
use crate::physics::joint::{JointKind, JointRow};
use crate::tolerances::{JOINT_SLACK, JOINT_SLACK_ANGLE};

pub(super) const ACROSS: usize = 0;
pub(super) const ALONG: usize = 1;
pub(super) const ANGLE: usize = 2;

/// How a coordinate changes with each side's x, y and angle.
pub(super) type Jacobian = [[f64; 3]; 2];

/// Where the direction of a joint's coordinates comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    /// It is fixed in the world.
    Fixed(DVec2),
    /// It turns with the first body.
    Axis(DVec2),
    /// It goes from one anchor to the other.
    Line,
}

/// A body's centre of mass, and how far it has turned since the step began.
#[derive(Clone, Copy, Debug)]
pub(super) struct BodyPose {
    pub center: DVec2,
    pub angle: f64,
    pub rotation: Rotation,
}

/// A joint's anchors and axis, as the step began.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// From the centres of mass.
    pub levers: [DVec2; 2],
    pub direction: Direction,
    pub angle: f64,
}

impl Frame {
    #[inline(always)]
    pub fn measure(&self, [first, second]: [&BodyPose; 2]) -> ([f64; 3], [Jacobian; 3]) {
        let levers = [
            first.rotation.apply(self.levers[0]),
            second.rotation.apply(self.levers[1]),
        ];
        let apart = (second.center - first.center) + (levers[1] - levers[0]);
        let (along, reach) = match self.direction {
            Direction::Fixed(along) => (along, levers[0]),
            Direction::Axis(axis) => (first.rotation.apply(axis), levers[0] + apart),
            Direction::Line if apart == DVec2::ZERO => (DVec2::Y, levers[0]),
            Direction::Line => (apart.normalize_or_zero(), levers[0] + apart),
        };
        let row = |way: DVec2| {
            [
                [-way.x, -way.y, -reach.cross(way)],
                [way.x, way.y, levers[1].cross(way)],
            ]
        };
        (
            [
                apart.dot(along.perp()),
                apart.dot(along),
                self.angle + second.angle - first.angle,
            ],
            [
                row(along.perp()),
                row(along),
                [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0]],
            ],
        )
    }
}

/// Times are in steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Law {
    /// The coordinate is held at the target, from the sides that the row's bounds allow.
    #[default]
    Hold,
    /// Its rate is held at the target.
    Motor,
    /// It is drawn to the target. `mass` is found once the joint's bodies are known.
    Spring {
        frequency: f64,
        damping: f64,
        mass: f64,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub coordinate: usize,
    pub law: Law,
    pub target: f64,
    /// The least and the most force.
    pub bounds: [f64; 2],
    /// The impulse that it wants is `push` less `weight` times its residual.
    pub push: f64,
    pub weight: f64,
    /// Where it holds the coordinate in the substep under way.
    pub goal: f64,
    /// In that substep.
    pub impulse: f64,
    /// Whether its impulse is within the bounds, so that it is solved for.
    pub is_free: bool,
}

impl Row {
    /// How far past its target it may be left.
    pub fn slack(&self) -> f64 {
        if self.coordinate == ANGLE {
            JOINT_SLACK_ANGLE
        } else {
            JOINT_SLACK
        }
    }

    pub fn is_lock(&self) -> bool {
        self.law == Law::Hold && self.bounds == BOTH_WAYS
    }

    /// How far a value is on a side of the target that this row forbids.
    #[inline(always)]
    pub fn violation(&self, value: f64) -> f64 {
        match value - self.target {
            error if error < 0.0 && self.bounds[1] > 0.0 || error > 0.0 && self.bounds[0] < 0.0 => {
                error
            }
            _ => 0.0,
        }
    }
}

/// Adds up a value for each row. Sums in an indexed array would stall the wider loads that follow.
#[inline(always)]
pub(super) fn sum_by_coordinate<'a>(values: impl Iterator<Item = (&'a Row, f64)>) -> [f64; 3] {
    let (mut across, mut along, mut angle) = (0.0, 0.0, 0.0);
    for (row, value) in values {
        match row.coordinate {
            ACROSS => across += value,
            ALONG => along += value,
            _ => angle += value,
        }
    }
    [across, along, angle]
}

const BOTH_WAYS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
const UPWARD: [f64; 2] = [0.0, f64::INFINITY];
const DOWNWARD: [f64; 2] = [f64::NEG_INFINITY, 0.0];

/// Whether a joint draws its anchors to one point, where the line between them has no direction.
pub(super) fn is_pin(joint: &JointRow) -> bool {
    matches!(
        joint.kind,
        JointKind::Rod | JointKind::Rope | JointKind::Spring
    ) && joint.length < MIN_SIZE
}

/// Lists a joint's rows, of which there are at most six. `seconds` is the length of a step.
pub(super) fn list_rows(joint: &JointRow, seconds: f64, rows: &mut Vec<Row>) {
    let mut add = |coordinate: usize, law: Law, target: f32, bounds: [f64; 2]| {
        rows.push(Row {
            coordinate,
            law,
            target: f64::from(target) * if law == Law::Motor { seconds } else { 1.0 },
            bounds: bounds.map(|force| force * seconds * seconds),
            push: 0.0,
            weight: 0.0,
            goal: 0.0,
            impulse: 0.0,
            is_free: false,
        });
    };
    // What is locked, what the limits and the spring act on, and what the motor drives.
    let (locked, loose, driven): (&[usize], _, _) = match joint.kind {
        JointKind::Hinge => (&[ACROSS, ALONG], ANGLE, ANGLE),
        JointKind::Weld => (&[ACROSS, ALONG, ANGLE], ANGLE, ANGLE),
        JointKind::Slider => (&[ACROSS, ANGLE], ALONG, ALONG),
        JointKind::Wheel => (&[ACROSS], ALONG, ANGLE),
        JointKind::Rod | JointKind::Rope if is_pin(joint) => (&[ACROSS, ALONG], ALONG, ALONG),
        JointKind::Rod | JointKind::Rope | JointKind::Spring => (&[], ALONG, ALONG),
    };
    locked
        .iter()
        .for_each(|&coordinate| add(coordinate, Law::Hold, 0.0, BOTH_WAYS));
    match joint.kind {
        JointKind::Rod if !is_pin(joint) => add(ALONG, Law::Hold, joint.length, BOTH_WAYS),
        JointKind::Rope if !is_pin(joint) => add(ALONG, Law::Hold, joint.length, DOWNWARD),
        _ => {}
    }
    if let Some([low, high]) = joint.limits {
        add(loose, Law::Hold, low, UPWARD);
        add(loose, Law::Hold, high, DOWNWARD);
    }
    let up_to = |most: f32| [-f64::from(most), f64::from(most)];
    if let Some(motor) = joint.motor {
        add(driven, Law::Motor, motor.speed, up_to(motor.most));
    }
    if let Some(spring) = joint.spring {
        let law = Law::Spring {
            frequency: TAU * f64::from(spring.hertz) * seconds,
            damping: spring.damping.into(),
            mass: 0.0,
        };
        let target = if joint.kind == JointKind::Spring {
            joint.length
        } else {
            spring.target
        };
        add(loose, law, target, up_to(joint.max_force));
        if is_pin(joint) {
            add(ACROSS, law, 0.0, up_to(joint.max_force));
        }
    }
}
