//! Solves an island's joints: each linkage directly, and those in a mesh by iterating.

mod arrange;
mod closing;
mod direct;
mod elimination;
mod linkage;
mod mesh;
mod mesh_bundle;
mod mesh_row;
mod node_contacts;
mod rows;

use linkage::Linkage;
use mesh::Mesh;
use rows::{Law, Row};

use super::bundle::Twist;
use super::bundles::{Bundles, Place};
use super::members::Member;
use crate::math::{DVec2, Vec2};
use crate::physics::island::MOVING;
use crate::physics::step::Step;
use crate::world::JointIndex;

/// What an iteration is to get right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    /// Where the bodies are after the move that follows.
    Positions,
    /// How they move from where they are.
    Velocities,
}

/// What a joint has borne in the step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Burden {
    joint: JointIndex,
    /// The sums of its impulses on the second body.
    linear: DVec2,
    angular: f64,
    /// By row, as the step ends.
    forces: [f32; 6],
    /// Whether its motor drives it.
    is_running: bool,
}

impl Burden {
    fn new(joint: JointIndex, linear: DVec2, angular: f64, rows: &[Row], length: f64) -> Self {
        let force = |row: &Row| saturate(row.impulse / length);
        Self {
            joint,
            linear,
            angular,
            forces: std::array::from_fn(|place| rows.get(place).map_or(0.0, force)),
            is_running: (rows.iter())
                .any(|row| row.law == Law::Motor && row.is_free && row.target != 0.0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Home {
    linkage: usize,
    node: usize,
}

#[derive(Debug, Default)]
pub(super) struct JointSolver {
    /// Those beyond `used` are kept for their buffers.
    linkages: Vec<Linkage>,
    used: usize,
    /// How many of those have been arranged.
    arranged: usize,
    mesh: Mesh,
    /// By slot. Stale unless that node of the newest linkage points back to it.
    nodes_by_slot: Vec<u32>,
    /// By slot, for the bodies that are solved directly.
    homes: Vec<Option<Home>>,
    /// The contacts between a node and something heavier, and the side of each that is the node.
    uneven_contacts: Vec<(Place, usize)>,
    /// By slot: how many node contacts the body is the heavier side of.
    shares: Vec<u32>,
    len: usize,
    /// Of the substep under way.
    length: f64,
    is_anchored: bool,
    is_powered: bool,
}

#[inline(always)]
fn saturate(value: f64) -> f32 {
    if value.is_nan() {
        return 0.0;
    }
    (value as f32).clamp(f32::MIN, f32::MAX)
}

impl JointSolver {
    pub fn clear(&mut self) {
        (self.used, self.arranged) = (0, 0);
        (self.len, self.length) = (0, 1.0);
        (self.is_anchored, self.is_powered) = (false, false);
        self.mesh.clear();
        self.homes.clear();
        self.uneven_contacts.clear();
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// How many are solved directly.
    pub fn direct_count(&self) -> usize {
        self.len - self.mesh.len()
    }

    pub fn is_anchored(&self) -> bool {
        self.is_anchored
    }

    /// Whether it has a spring, or a motor that is more than a brake.
    pub fn is_powered(&self) -> bool {
        self.is_powered
    }

    fn linkages_mut(&mut self) -> &mut [Linkage] {
        &mut self.linkages[..self.arranged]
    }

    /// Starts a linkage, to which `add` then adds.
    pub fn begin_linkage(&mut self, seconds: f64) {
        if self.used == self.linkages.len() {
            self.linkages.push(Linkage::default());
        }
        self.linkages[self.used].begin(self.length, seconds);
        self.used += 1;
    }

    pub fn add(&mut self, step: &Step<'_>, joint: JointIndex, slots: [u32; 2], members: &[Member]) {
        self.linkages[self.used - 1].add(step, joint, slots, members, &mut self.nodes_by_slot);
        self.len += 1;
    }

    /// Comes after linkages have been added.
    pub fn arrange(&mut self, members: &[Member], shifts: &[Twist], velocities: &[Twist]) {
        for place in self.arranged..self.used {
            let linkage = &mut self.linkages[place];
            self.is_anchored |= linkage.is_anchored();
            self.is_powered |= linkage.is_powered();
            linkage.linearise(members, shifts);
            linkage.arrange(members, velocities, &mut self.mesh);
            if !linkage.is_empty() {
                self.homes.resize(members.len(), None);
                for (place, node) in linkage.nodes.iter().enumerate() {
                    self.homes[node.slot] = Some(Home {
                        linkage: self.arranged,
                        node: place,
                    });
                }
                self.linkages.swap(self.arranged, place);
                self.arranged += 1;
            }
        }
        self.used = self.arranged;
        self.mesh.linearise(shifts, velocities, self.length);
    }

    /// Whether two members are solved directly, in one linkage.
    pub fn are_linked(&self, slots: [usize; 2]) -> bool {
        let [first, second] = slots.map(|slot| self.home_of(slot).map(|home| home.linkage));
        first.is_some() && first == second
    }

    fn home_of(&self, slot: usize) -> Option<Home> {
        *self.homes.get(slot)?
    }

    /// How many substeps keep the mesh firm, if things meet at this speed.
    pub fn substeps_for_mesh(&self, approach: f64) -> f64 {
        self.mesh.substeps(approach)
    }

    /// The fastest spin of a body that swings an anchor or an axis round with it.
    pub fn fastest_turn(&self) -> f64 {
        let turns = self.linkages[..self.arranged]
            .iter()
            .map(Linkage::fastest_turn);
        turns.fold(self.mesh.fastest_turn.into(), f64::max)
    }

    /// The greatest square of the frequency at which tension swings a body of a mesh, in radians a step.
    pub fn fastest_swing(&self) -> f64 {
        self.mesh.fastest_swing.into()
    }

    /// Measures the joints where the bodies are now. Returns the work of the mesh in springing back.
    pub fn linearise(&mut self, members: &[Member], shifts: &[Twist], velocities: &[Twist]) -> f64 {
        for linkage in self.linkages_mut() {
            linkage.linearise(members, shifts);
        }
        self.mesh.linearise(shifts, velocities, self.length)
    }

    pub fn begin_substep(&mut self, velocities: &mut [Twist], length: f64) {
        let last = std::mem::replace(&mut self.length, length);
        (self.mesh).warm_start(velocities, (length / last) as f32, last == 1.0);
        for linkage in self.linkages_mut() {
            linkage.aim_rows(length);
        }
    }

    #[inline]
    pub fn solve(
        &mut self,
        bundles: &mut Bundles,
        velocities: &mut [Twist],
        aim: Aim,
        iteration: usize,
    ) {
        self.mesh.iterate(velocities, aim, self.length as f32);
        for linkage in self.linkages_mut() {
            linkage.solve(bundles, velocities, aim, iteration);
        }
    }

    /// The damping is a torque from nowhere, so in a blow it would take a free linkage's angular momentum.
    /// One that is anchored keeps it, or the blow would set its taut links ringing.
    pub fn set_in_blow(&mut self, is_in_blow: bool) {
        for linkage in (self.linkages_mut().iter_mut()).filter(|linkage| !linkage.is_anchored()) {
            (linkage.is_undamped, linkage.is_factored) = (is_in_blow, false);
        }
    }

    /// Writes a move that closes the linkages further. Returns `false` if there is none.
    pub fn close(&mut self, members: &[Member], shifts: &[Twist], moves: &mut [Twist]) -> bool {
        let linkages = self.linkages[..self.used].iter_mut();
        linkages.fold(false, |is_moving, linkage| {
            linkage.close(members, shifts, moves) | is_moving
        })
    }

    pub fn even_out(&mut self) {
        self.linkages_mut().iter_mut().for_each(Linkage::even_out);
    }

    /// See [`Linkage::begin_holding`].
    pub fn begin_holding(&mut self, members: &[Member], shifts: &[Twist], moves: &[Twist]) {
        for linkage in self.linkages_mut() {
            linkage.begin_holding(members, shifts, moves);
        }
    }

    pub fn hold(&mut self, moves: &mut [Twist]) {
        for linkage in self.linkages_mut() {
            linkage.hold(moves);
        }
    }

    /// Comes before `close`, which overwrites the impulses.
    pub fn list_burdens(&mut self, burdens: &mut Vec<Burden>) {
        self.mesh.list_burdens(self.length, burdens);
        for linkage in &self.linkages[..self.arranged] {
            burdens.extend(linkage.burdens());
        }
    }
}

/// Gives a joint its force, and lists it if it breaks under that.
pub(super) fn write_burden(step: &mut Step<'_>, burden: &Burden) {
    let per_second_squared = 1.0 / (step.seconds * step.seconds);
    let joint = &mut step.joints[burden.joint];
    let force = burden.linear * per_second_squared;
    joint.force = Vec2::new(saturate(force.x), saturate(force.y));
    joint.torque = saturate(burden.angular * per_second_squared);
    joint.impulses = burden.forces;
    if burden.is_running {
        // However slowly it turns, that is not rest.
        for object in joint.objects {
            let rest = &mut step.rigidbodies[object].rest;
            *rest = MOVING.min(*rest);
        }
    }
    if joint.force.wide().length() > joint.break_force.into() {
        step.joints.overloaded.push(burden.joint);
    }
}
