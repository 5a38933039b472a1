//! Eight joints of a mesh that share no body. Each lane has the rows of [`rows`](super::rows).

use fearless_simd::{f32x8, prelude::*};

use super::Aim;
use super::linkage::{JointConstraint, Node};
use super::mesh_row::{RowLanes, is_set};
use super::rows::{ACROSS, ALONG, ANGLE, Direction, Law, Row};
use crate::math::DVec2;
use crate::physics::substeps::bundle::{Lanes, Twist, Twists, load, load_both};
use crate::physics::substeps::packing::{Packed, Slots};
use crate::tolerances::TOUCH;

/// Arrays of two go by side and then by axis, where there are both.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct MeshBundle {
    slots: Slots,
    inverse_masses: [Lanes; 2],
    inverse_inertias: [Lanes; 2],
    /// As the step began: the levers, the way from one anchor to the other, its direction and its angle.
    levers: [[Lanes; 2]; 2],
    apart: [Lanes; 2],
    direction: [Lanes; 2],
    angle: Lanes,
    /// Flags: its direction turns with the first body, or is a line, or is that of a pin's error.
    is_axis: Lanes,
    is_line: Lanes,
    is_pin: Lanes,
    /// By side: the lever's length.
    reaches: [Lanes; 2],
    /// How the direction of a line turns with each side's x, y and angle.
    swivel: [Lanes; 4],
    /// How fast a unit of tension swings either body, as the square of a frequency.
    swing: Lanes,
    /// The sums over the step of its impulses on the second body.
    sums: [Lanes; 3],
    len: u32,
    row_count: usize,
    /// Whether any lane has a direction that is not fixed, and any a spring or a motor.
    turns: bool,
    is_driven: bool,
    rows: [RowLanes; 6],
}

impl Packed for MeshBundle {
    fn seating(&mut self) -> (&mut Slots, &mut u32) {
        (&mut self.slots, &mut self.len)
    }
}

type Pair<S> = [f32x8<S>; 2];

#[inline(always)]
fn cross<S: Simd>(first: Pair<S>, second: Pair<S>) -> f32x8<S> {
    first[0] * second[1] - first[1] * second[0]
}

/// How far a turn moves a vector. Its cosine comes less 1, which keeps the digits of a small one.
#[inline(always)]
fn moved<S: Simd>([x, y]: Pair<S>, Twists([cosine, sine, _]): Twists<S>) -> Pair<S> {
    [x * cosine - y * sine, y * cosine + x * sine]
}

impl MeshBundle {
    pub fn fill(
        &mut self,
        lane: usize,
        joint: &JointConstraint,
        rows: &[Row],
        nodes: [&Node; 2],
        centers: [DVec2; 2],
    ) {
        let set = |lanes: &mut [Lanes; 2], vector: DVec2| {
            (lanes[0][lane], lanes[1][lane]) = (vector.x as f32, vector.y as f32);
        };
        let frame = &joint.frame;
        for (side, node) in nodes.into_iter().enumerate() {
            self.inverse_masses[side][lane] = node.inverse[0] as f32;
            self.inverse_inertias[side][lane] = node.inverse[2] as f32;
            self.reaches[side][lane] = frame.levers[side].length() as f32;
            set(&mut self.levers[side], frame.levers[side]);
        }
        set(
            &mut self.apart,
            (centers[1] - centers[0]) + (frame.levers[1] - frame.levers[0]),
        );
        let (direction, flags) = match frame.direction {
            Direction::Fixed(along) => (along, joint.is_pin.then_some(&mut self.is_pin)),
            Direction::Axis(axis) => (axis, Some(&mut self.is_axis)),
            Direction::Line => (DVec2::Y, Some(&mut self.is_line)),
        };
        if let Some(flags) = flags {
            (flags[lane], self.turns) = (1.0, true);
        }
        set(&mut self.direction, direction);
        self.angle[lane] = frame.angle as f32;
        self.row_count = self.row_count.max(rows.len());
        for (own, row) in self.rows.iter_mut().zip(rows) {
            own.coordinate[row.coordinate][lane] = 1.0;
            (own.impulse[lane], own.target[lane]) = (row.impulse as f32, row.target as f32);
            set(&mut own.bounds, DVec2::new(row.bounds[0], row.bounds[1]));
            self.is_driven |= row.law != Law::Hold;
            match row.law {
                Law::Hold => {}
                Law::Motor => own.is_motor[lane] = 1.0,
                Law::Spring {
                    frequency,
                    damping,
                    mass,
                } => {
                    own.spring_mass[lane] = mass as f32;
                    (own.frequency[lane], own.damping[lane]) = (frequency as f32, damping as f32);
                    if own.frequency[lane] == 0.0 {
                        set(&mut own.bounds, DVec2::ZERO);
                    }
                }
            }
        }
    }

    /// Gives a lane's impulses back to its rows. Returns the sums of those on the second body.
    pub fn read(&self, lane: usize, rows: &mut [Row], length: f64) -> (DVec2, f64) {
        for (row, own) in rows.iter_mut().zip(&self.rows) {
            row.impulse = own.impulse[lane].into();
            row.is_free = own
                .bounds
                .iter()
                .all(|bound| own.impulse[lane] != bound[lane] * length as f32);
        }
        let [x, y, angle] = self.sums.each_ref().map(|sums| f64::from(sums[lane]));
        (DVec2::new(x, y), angle)
    }

    /// Measures the joints where the bodies are now, as `Frame::measure` does. Returns the sum of each
    /// impulse that holds, times the growth of its error.
    #[inline(always)]
    pub fn linearise<S: Simd>(&mut self, simd: S, shifts: &[Twist], turns: &[Twist]) -> f32x8<S> {
        let [Twists(a), Twists(b)] = Twists::gather_both(simd, shifts, &self.slots);
        let turns = Twists::gather_both(simd, turns, &self.slots);
        let (own, other) = (
            load_both(simd, &self.levers[0]),
            load_both(simd, &self.levers[1]),
        );
        let (swung, apart) = (
            [moved(own, turns[0]), moved(other, turns[1])],
            load_both(simd, &self.apart),
        );
        let apart = [
            apart[0] + ((b[0] - a[0]) + (swung[1][0] - swung[0][0])),
            apart[1] + ((b[1] - a[1]) + (swung[1][1] - swung[0][1])),
        ];
        let mut reach = [own[0] + swung[0][0], own[1] + swung[0][1]];
        let lever = [other[0] + swung[1][0], other[1] + swung[1][1]];
        let (masses, inertias) = (
            load_both(simd, &self.inverse_masses),
            load_both(simd, &self.inverse_inertias),
        );
        let (zero, one, reaches) = (
            f32x8::splat(simd, 0.0),
            f32x8::splat(simd, 1.0),
            load_both(simd, &self.reaches),
        );
        let mut swing = (reaches[0] * inertias[0]).max(reaches[1] * inertias[1]);
        let mut along = load_both(simd, &self.direction);
        if self.turns {
            let (is_axis, is_line) = (is_set(simd, &self.is_axis), is_set(simd, &self.is_line));
            let distance = (apart[0] * apart[0] + apart[1] * apart[1]).sqrt();
            let follows = (is_line | is_set(simd, &self.is_pin)) & distance.simd_gt(0.0);
            let turned = moved(along, turns[0]);
            for axis in 0..2 {
                let fixed = is_axis.select(along[axis] + turned[axis], along[axis]);
                along[axis] = follows.select(apart[axis] / distance, fixed);
                reach[axis] = (is_axis | is_line).select(reach[axis] + apart[axis], reach[axis]);
            }
            let across = [-along[1], along[0]];
            let arms = [cross(reach, across), cross(lever, across)];
            let response = masses[0]
                + masses[1]
                + (inertias[0] * arms[0] * arms[0] + inertias[1] * arms[1] * arms[1]);
            let swings = is_line & distance.simd_gt(TOUCH as f32);
            swing = swing.max(swings.select(response / distance, zero));
            let share = swings.select(one / distance.max(1.0), zero);
            for (swivel, part) in self
                .swivel
                .iter_mut()
                .zip([across[0], across[1], arms[0], arms[1]])
            {
                *swivel = (part * share).to_array();
            }
        }
        self.swing = swing.to_array();

        let (angle, mut work) = (load(simd, &self.angle) + (b[2] - a[2]), zero);
        for row in &mut self.rows[..self.row_count] {
            let (is_across, is_along) = (
                load(simd, &row.coordinate[ACROSS]),
                load(simd, &row.coordinate[ALONG]),
            );
            let is_angle = load(simd, &row.coordinate[ANGLE]);
            let way = [
                is_along * along[0] - is_across * along[1],
                is_along * along[1] + is_across * along[0],
            ];
            let arms = [cross(reach, way) + is_angle, cross(lever, way) + is_angle];
            let response = (masses[0] + masses[1]) * (is_across + is_along)
                + (inertias[0] * arms[0] * arms[0] + inertias[1] * arms[1] * arms[1]);
            let value = apart[0] * way[0] + apart[1] * way[1] + angle * is_angle;
            row.way = [way[0].to_array(), way[1].to_array()];
            row.arms = [arms[0].to_array(), arms[1].to_array()];
            row.mass = response
                .simd_gt(f32::MIN_POSITIVE)
                .select(one / response, zero)
                .to_array();
            let error = value - load(simd, &row.target);
            let mut done = load(simd, &row.impulse) * (error - load(simd, &row.error));
            if self.is_driven {
                done = row.is_driven(simd).select(zero, done);
            }
            (row.error, work) = (error.to_array(), work + done);
        }
        work
    }

    /// What asks for short substeps: the fastest spin that takes an anchor or an axis round, the
    /// greatest product of a joint's impulse and its `swing`, the most speed that an impulse gives, and
    /// the widest opening.
    #[inline(always)]
    pub fn demands<S: Simd>(&self, simd: S, velocities: &[Twist]) -> [f32; 4] {
        let [Twists(a), Twists(b)] = Twists::gather_both(simd, velocities, &self.slots);
        let (zero, reaches) = (f32x8::splat(simd, 0.0), load_both(simd, &self.reaches));
        let first = (reaches[0].simd_gt(TOUCH as f32) | is_set(simd, &self.is_axis))
            .select(a[2].abs(), zero);
        let mut turn = first.max(reaches[1].simd_gt(TOUCH as f32).select(b[2].abs(), zero));
        if self.turns {
            let [x, y, own, other] = &self.swivel;
            let rate = (b[0] - a[0]) * load(simd, x)
                + (b[1] - a[1]) * load(simd, y)
                + (b[2] * load(simd, other) - a[2] * load(simd, own));
            turn = turn.max(rate.abs());
        }
        // The square of a bare impulse could leave the range of an f32.
        let (mut pull, mut burden, swing) = ([zero; 2], zero, load(simd, &self.swing));
        let mut opening = zero;
        for row in &self.rows[..self.row_count] {
            let (way, impulse) = (load_both(simd, &row.way), load(simd, &row.impulse) * swing);
            pull = [pull[0] + way[0] * impulse, pull[1] + way[1] * impulse];
            let (mass, is_linear) = (load(simd, &row.mass), !is_set(simd, &row.coordinate[ANGLE]));
            burden = burden.max(
                (is_linear & mass.simd_gt(0.0)).select(load(simd, &row.impulse).abs() / mass, zero),
            );
            opening = opening
                .max((is_linear & row.holds(simd)).select(load(simd, &row.error).abs(), zero));
        }
        [
            turn.reduce_max(),
            (pull[0] * pull[0] + pull[1] * pull[1]).reduce_max().sqrt(),
            burden.reduce_max(),
            opening.reduce_max(),
        ]
    }

    /// Gives the bodies the impulse that takes a row's to `impulse`, of which they have had `given`.
    #[inline(always)]
    fn apply<S: Simd>(
        &mut self,
        simd: S,
        [Twists(a), Twists(b)]: &mut [Twists<S>; 2],
        row: usize,
        [given, impulse]: Pair<S>,
    ) {
        let (row, change) = (&mut self.rows[row], impulse - given);
        row.impulse = impulse.to_array();
        let (masses, inertias) = (
            load_both(simd, &self.inverse_masses),
            load_both(simd, &self.inverse_inertias),
        );
        let (way, arms) = (load_both(simd, &row.way), load_both(simd, &row.arms));
        let push = [
            way[0] * change,
            way[1] * change,
            load(simd, &row.coordinate[ANGLE]) * change,
        ];
        *a = [
            a[0] - push[0] * masses[0],
            a[1] - push[1] * masses[0],
            a[2] - arms[0] * inertias[0] * change,
        ];
        *b = [
            b[0] + push[0] * masses[1],
            b[1] + push[1] * masses[1],
            b[2] + arms[1] * inertias[1] * change,
        ];
        for (sum, push) in self.sums.iter_mut().zip(push) {
            *sum = (load(simd, sum) + push).to_array();
        }
    }

    /// Applies `share` of the impulses, which become that much.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&mut self, simd: S, velocities: &mut [Twist], share: f32) {
        let mut sides = Twists::gather_both(simd, velocities, &self.slots);
        for row in 0..self.row_count {
            let impulse = load(simd, &self.rows[row].impulse) * share;
            self.apply(simd, &mut sides, row, [f32x8::splat(simd, 0.0), impulse]);
        }
        Twists::scatter_both(simd, sides, velocities, &self.slots);
    }

    /// Substeps that shorten to this share make stiffer springs, which would throw their bodies if they
    /// kept their stretch. So they keep their forces.
    #[inline(always)]
    pub fn ease<S: Simd>(&mut self, simd: S, share: f32) {
        for row in &mut self.rows[..self.row_count] {
            row.ease(simd, share * share);
        }
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, velocities: &mut [Twist], aim: Aim, length: f32) {
        let mut sides = Twists::gather_both(simd, velocities, &self.slots);
        for place in 0..self.row_count {
            let row = &self.rows[place];
            let rate = row.rate(simd, sides);
            let mut change = row.holding(simd, rate, aim, length);
            if self.is_driven {
                change = row.driving(simd, rate, aim, length, change);
            }
            let (old, bounds) = (load(simd, &row.impulse), load_both(simd, &row.bounds));
            let impulse = (old + change)
                .max(bounds[0] * length)
                .min(bounds[1] * length);
            self.apply(simd, &mut sides, place, [old, impulse]);
        }
        Twists::scatter_both(simd, sides, velocities, &self.slots);
    }
}
