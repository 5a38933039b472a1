//! The joints that form too many loops to be solved directly. They are iterated as contacts are, and
//! give a little under load.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::linkage::{JointConstraint, Node};
use super::mesh_bundle::MeshBundle;
use super::rows::Row;
use super::{Aim, Burden};
use crate::math::DVec2;
use crate::physics::substeps::bundle::{Lanes, Twist};
use crate::physics::substeps::members::{Member, rotation_by};
use crate::physics::substeps::packing::Packing;
use crate::tolerances::{MESH_PHASE, MESH_SAG, SUBSTEPS_FOR_OVERLAP};
use crate::world::JointIndex;

#[derive(Debug)]
struct Seat {
    joint: JointIndex,
    bundle: u32,
    lane: usize,
    rows: std::ops::Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Mesh {
    bundles: Packing<MeshBundle>,
    seats: Vec<Seat>,
    rows: Vec<Row>,
    /// By slot: the cosine of its turn less 1, and the sine.
    turns: Vec<Twist>,
    pub fastest_turn: f32,
    pub fastest_swing: f32,
    /// The greatest acceleration that a joint bears.
    load: f32,
    /// The most that a joint is open, in pixels.
    opening: f32,
}

impl Mesh {
    pub fn clear(&mut self) {
        self.bundles.clear();
        self.seats.clear();
        self.rows.clear();
        (self.load, self.fastest_turn, self.fastest_swing) = Default::default();
        self.opening = 0.0;
    }

    pub fn len(&self) -> usize {
        self.seats.len()
    }

    /// How many substeps keep its joints within [`MESH_SAG`], under its load or in a blow. An opening counts as overlap does.
    pub fn substeps(&self, approach: f64) -> f64 {
        if self.seats.is_empty() {
            return 0.0;
        }
        let for_load = (f64::from(self.load) / MESH_SAG).sqrt() / f64::from(MESH_PHASE);
        for_load
            .max(approach / MESH_SAG)
            .max(f64::from(self.opening) * SUBSTEPS_FOR_OVERLAP)
    }

    /// `rows` and `nodes` are those of its linkage.
    pub fn add(
        &mut self,
        joint: &JointConstraint,
        rows: &[Row],
        nodes: &[Node],
        members: &[Member],
    ) {
        let (rows, nodes) = (&rows[joint.rows.clone()], joint.sides(nodes));
        let centers = nodes.map(|node| members[node.slot].center);
        let (slots, yields) = (
            nodes.map(|node| node.slot as u32),
            nodes.map(Node::is_movable),
        );
        let (bundle, lane) = self.bundles.add(slots, yields);
        self.bundles[bundle as usize].fill(lane, joint, rows, nodes, centers);
        self.seats.push(Seat {
            joint: joint.joint,
            bundle,
            lane,
            rows: self.rows.len()..self.rows.len() + rows.len(),
        });
        self.rows.extend_from_slice(rows);
    }

    /// `length` is that of the substep that the impulses are for. Returns the energy that the joints
    /// have given by springing back since they were last measured.
    pub fn linearise(&mut self, shifts: &[Twist], velocities: &[Twist], length: f64) -> f64 {
        if self.seats.is_empty() {
            return 0.0;
        }
        self.turns.clear();
        self.turns.extend(shifts.iter().map(|shift| {
            let turned = rotation_by(shift).apply(DVec2::X);
            [(turned.x - 1.0) as f32, turned.y as f32, 0.0, 0.0]
        }));
        let mut most = [0.0_f32; 4];
        let work: Lanes = dispatch!(Level::new(), simd => {
            let mut work = f32x8::splat(simd, 0.0);
            for bundle in &mut self.bundles {
                work += bundle.linearise(simd, shifts, &self.turns);
                let own = bundle.demands(simd, velocities);
                most = std::array::from_fn(|place| most[place].max(own[place]));
            }
            work.to_array()
        });
        let [turn, swing, load, opening] = most;
        self.opening = opening;
        (self.fastest_turn, self.fastest_swing, self.load) =
            (turn, swing / length as f32, load / length as f32);
        work.into_iter().map(f64::from).sum::<f64>() / length
    }

    /// The next substep is `share` of the last, or of a whole step if it is the first.
    pub fn warm_start(&mut self, velocities: &mut [Twist], share: f32, is_first: bool) {
        if !self.seats.is_empty() {
            dispatch!(Level::new(), simd => {
                for bundle in &mut self.bundles {
                    bundle.warm_start(simd, velocities, share);
                    if share < 1.0 && !is_first {
                        bundle.ease(simd, share);
                    }
                }
            });
        }
    }

    /// Each aim goes its own way round the list, so that no wave can run round it and grow.
    #[inline]
    pub fn iterate(&mut self, velocities: &mut [Twist], aim: Aim, length: f32) {
        let count = self.bundles.len();
        if count > 0 {
            dispatch!(Level::new(), simd => {
                for place in 0..count {
                    let place = if aim == Aim::Positions { place } else { count - 1 - place };
                    self.bundles[place].solve(simd, velocities, aim, length);
                }
            });
        }
    }

    pub fn list_burdens(&mut self, length: f64, burdens: &mut Vec<Burden>) {
        for seat in &self.seats {
            let rows = &mut self.rows[seat.rows.clone()];
            let (linear, angular) =
                self.bundles[seat.bundle as usize].read(seat.lane, rows, length);
            burdens.push(Burden::new(seat.joint, linear, angular, rows, length));
        }
    }
}
