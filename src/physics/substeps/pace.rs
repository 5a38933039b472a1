//! How many substeps an island takes.
//!
//! It takes as many as keep its contacts within [`GIVE`]. A small one can afford to be finer.

use super::Substepper;
use super::joints::JointSolver;
use crate::math::{DVec2, Vec2};
use crate::tolerances::{
    BLOW_WORK, BUCKLING_SAG, CHURNING_SPEED, CHURNING_WORK, DIRECT_JOINT_WORK, FEWEST_SUBSTEPS,
    FINE_GIVE, FINE_RICOCHET, FINE_SAG, FINE_STEP, FINE_TURN, FINE_WORK, FIRM_SAG, FIRM_WORK, GIVE,
    LOOSE_SAG, MOST_FINE_SUBSTEPS, MOST_SUBSTEPS, NEEDED_WORK, REMEASURE, REMEASURE_BY_BUNDLE,
    SPARE_WORK, SUBSTEP_ITERATIONS, SUBSTEP_SWING, SUBSTEP_TURN, SUBSTEPS_FOR_OVERLAP,
};

#[derive(Debug, Default)]
pub(super) struct Pace {
    /// Of the whole step.
    pub seconds: f64,
    /// How much of the step has passed.
    pub time: f64,
    /// The share of the step that the next substep takes.
    pub length: f64,
    /// How much of the step's weight the members have had.
    pub weighed: f64,
    /// The share that the impulses are for.
    pub impulse_length: f64,
    /// How many are to come.
    pub left: usize,
    /// Whether a contact has been found touching, yet closing fast.
    pub is_struck: bool,

    /// The fastest approach that is to be stopped, and the fastest turn of an outline or a joint.
    approach: f64,
    spin: f64,
    /// The fastest approach that is to bounce off something round.
    ricochet: f64,
    /// The greatest acceleration that a contact bears.
    load: f64,
    overlap: f64,
    /// The mean speed of the bodies as the step began.
    bustle: f64,
    /// The sag under which a column of the island's build would buckle.
    buckling_sag: f64,
}

impl Pace {
    pub fn new(seconds: f64) -> Self {
        Self {
            seconds,
            length: 1.0,
            impulse_length: 1.0,
            left: 1,
            buckling_sag: f64::MAX,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn note_approach(&mut self, approach: f64) {
        self.approach = self.approach.max(approach);
    }

    #[inline(always)]
    pub fn note_ricochet(&mut self, approach: f64) {
        self.ricochet = self.ricochet.max(approach);
    }

    #[inline(always)]
    pub fn note_spin(&mut self, spin: f64) {
        self.spin = self.spin.max(spin.abs());
    }

    #[inline(always)]
    pub fn note_load(&mut self, load: f64) {
        self.load = self.load.max(load);
    }

    #[inline(always)]
    pub fn note_overlap(&mut self, overlap: f64) {
        self.overlap = self.overlap.max(overlap.min(GIVE));
    }

    pub fn advance(&mut self) {
        self.left -= 1;
        self.time = 1.0 - self.left as f64 * self.length;
    }

    /// Leaves out the substeps that are to come.
    pub fn finish(&mut self) {
        (self.left, self.time, self.weighed) = (0, 1.0, 1.0);
    }

    /// Returns what the last substep's impulses must be multiplied by for the next.
    pub fn rescale_impulses(&mut self) -> f32 {
        (self.length / std::mem::replace(&mut self.impulse_length, self.length)) as f32
    }

    /// A blow's work goes by the bodies, since one that lands on many tiles has a bundle for each.
    pub fn iterations(&self, size: usize, bodies: usize, is_struck: bool) -> usize {
        let spare = (SPARE_WORK * self.length) as usize / size.max(1);
        let for_blow = usize::from(is_struck) * BLOW_WORK / size.min(bodies).max(1);
        spare.max(for_blow).clamp(1, SUBSTEP_ITERATIONS)
    }

    /// How far two shapes may move on each other before their contact is measured again, in pixels.
    pub fn tolerance(&self, size: usize) -> f64 {
        (size as f64 * REMEASURE_BY_BUNDLE).min(REMEASURE)
    }

    /// How many substeps a whole step should have. `fine_size` is what it is charged for fine ones.
    fn count(&self, size: usize, fine_size: usize, joints: &JointSolver) -> f64 {
        let has_joints = joints.len() > 0;
        let affordable = |work: f64| work / size.max(1) as f64;
        let needed = (self.approach / GIVE)
            .max((self.load / GIVE).sqrt())
            .max(self.overlap * SUBSTEPS_FOR_OVERLAP)
            .max(self.spin / SUBSTEP_TURN);
        // Nothing stands in a pile that churns, so its sag does not show.
        let churns = !has_joints && self.bustle > CHURNING_SPEED * self.seconds;
        let for_sag = |sag: f64| (self.load / sag).sqrt();
        let firm_cost = (size + DIRECT_JOINT_WORK * joints.direct_count()).max(1) as f64;
        let firm = for_sag(FIRM_SAG.min(self.buckling_sag))
            .max(joints.substeps_for_mesh(self.approach))
            .min(if churns { CHURNING_WORK } else { FIRM_WORK } / firm_cost);
        let loose = for_sag(LOOSE_SAG).min(affordable(FIRM_WORK));
        let fine = (self.approach / FINE_GIVE)
            .max(self.ricochet / FINE_RICOCHET)
            .max(for_sag(FINE_SAG))
            .max(self.spin / FINE_TURN);
        // Or a tower that stands at 60 steps a second would fall at 30.
        let longer = (self.seconds / FINE_STEP).max(1.0);
        (needed
            .min(affordable(NEEDED_WORK))
            .max(firm)
            .max(loose)
            .min(MOST_SUBSTEPS))
        .max(
            fine.min(longer * (FINE_WORK / fine_size.max(1) as f64).min(MOST_FINE_SUBSTEPS))
                .min(MOST_SUBSTEPS),
        )
        .max(FEWEST_SUBSTEPS[usize::from(has_joints)])
    }
}

impl Substepper {
    fn mean_speed(&self) -> f64 {
        let speeds = (self.velocities.iter()).map(|velocity| velocity[0].abs() + velocity[1].abs());
        f64::from(speeds.sum::<f32>()) / self.velocities.len() as f64
    }

    /// Contacts that sag are springs, and Euler's formula says when a column of those buckles under
    /// its own weight: at a sag of about a body's size times the square of its width over its height.
    fn buckling_sag(&self) -> f64 {
        let turning = || {
            self.members
                .iter()
                .filter(|member| member.inverse_inertia > 0.0)
        };
        let Some(first) = turning().next() else {
            return f64::MAX;
        };
        let down = Vec2::from(first.weight).wide().normalize_or_zero();
        let (mut count, mut own, mut sum, mut squares) = (0.0, 0.0, DVec2::ZERO, DVec2::ZERO);
        for member in turning() {
            let offset = member.center - first.center;
            let at = DVec2::new(offset.cross(down), offset.dot(down));
            count += 1.0;
            own += f64::from(member.inverse_mass / member.inverse_inertia);
            sum += at;
            squares += DVec2::new(at.x * at.x, at.y * at.y);
        }
        // Second moments, each with half of the bodies' own.
        let across = squares.x - sum.x * sum.x / count + 0.5 * own;
        let along = squares.y - sum.y * sum.y / count + 0.5 * own;
        BUCKLING_SAG * (own / count).sqrt() * across / along
    }

    /// Shortens the substeps if what has been noted asks for it. They never lengthen, since that
    /// would give the springs energy.
    pub(super) fn keep_pace(&mut self) {
        if self.pace.time == 0.0 {
            self.pace.bustle = self.mean_speed();
            self.pace.buckling_sag = self.buckling_sag();
        }
        self.pace.note_spin(self.joints.fastest_turn());
        self.pace
            .note_spin(SUBSTEP_TURN / SUBSTEP_SWING * self.joints.fastest_swing().sqrt());
        // A ball in a curve has a bundle for each piece ahead, and would bounce early off one that is steep.
        let is_lone_ball = self.movables == 1 && self.bundles.is_lively;
        let fine_size = if is_lone_ball { 1 } else { self.size() };
        let count = self.pace.count(self.size(), fine_size, &self.joints);
        let left = (count * (1.0 - self.pace.time)).round() as usize;
        if left > self.pace.left {
            let length = (1.0 - self.pace.time) / left as f64;
            let shortening = std::mem::replace(&mut self.pace.length, length) - length;
            self.pace.left = left;
            self.keep_falls_exact(shortening);
            let (rate, reach) = self.closing();
            self.bundles.allow_closing(rate, reach);
        }
    }
}
