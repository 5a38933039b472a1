//! After the bodies have moved: measures again the contacts that they have outrun, and notes touches.

use fearless_simd::{Level, dispatch};

use super::Substepper;
use super::bundle::lanes_in;
use super::measure::{Past, is_graze};
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::tolerances::{NEARLY_TOUCHING, RESTING_OVERLAP, SAME_SIDE, SUNK};
use crate::world::{HitGeometry, toward};

impl Substepper {
    pub(super) fn survey(&mut self, step: &Step<'_>) {
        let ((rate, reach), mut work, mut load) = (self.closing(), 0.0, 0.0_f32);
        let tolerance = self.pace.tolerance(self.size()) as f32;
        dispatch!(Level::new(), simd => {
            for bundle in self.bundles.groups.iter_mut().flatten() {
                let survey = bundle.survey(simd, &self.shifts, self.pace.time as f32, tolerance);
                bundle.allow_closing(simd, rate, reach);
                (work, load) = (work + survey.work, load.max(survey.load));
                for lane in lanes_in(survey.stale | survey.touching) {
                    self.due.push((bundle.contacts[lane], survey.stale >> lane & 1 != 0));
                }
            }
        });
        // Contacts may give back a sag under weight. What they take in of a blow is lost, or a heap
        // would be a trampoline.
        let sag = f64::from(self.weight) * RESTING_OVERLAP;
        self.work = (self.work + f64::from(work * rate)).max(-sag);
        self.pace.note_load((load * rate).into());
        for place in 0..self.due.len() {
            let (index, is_stale) = self.due[place];
            if is_stale {
                self.remeasure(step, index as usize);
            }
            let (bundle, lane) = self.bundles.at(self.contacts[index as usize].place);
            let pushes = bundle.has_pushed >> lane & 1 != 0;
            if pushes && bundle.gaps[0][lane].min(bundle.gaps[1][lane]) < NEARLY_TOUCHING as f32 {
                self.note_touch(step, index as usize);
            }
        }
        self.due.clear();
        self.bundles.prepare(rate, reach);
    }

    #[inline(always)]
    fn remeasure(&mut self, step: &Step<'_>, index: usize) {
        let contact = self.contacts[index];
        let (bundle, lane) = self.bundles.at(contact.place);
        let (was, points) = (
            bundle.normal.map(|lanes| f64::from(lanes[lane])),
            bundle.points[lane],
        );
        let push = bundle.impulses.normal[0][lane] + bundle.impulses.normal[1][lane];
        let gap = f64::from(bundle.gaps[0][lane].min(bundle.gaps[1][lane]));
        let was_first_deeper = bundle.gaps[0][lane] < bundle.gaps[1][lane];
        let past = Past {
            normal: (points > 0.0 && gap < NEARLY_TOUCHING).then_some(DVec2::new(was[0], was[1])),
            is_sunk: contact.is_with_wall() && gap < f64::from(-SUNK),
            is_bearing: push > 0.0,
            is_touched: contact.is_touched,
        };
        let manifold = self.manifold_of(step, contact.candidate, contact.parts, past);
        let impulses = &mut self.bundles.at_mut(contact.place).0.impulses;
        let tilt = manifold.points[1].gap - manifold.points[0].gap;
        if was[0] * manifold.normal.x + was[1] * manifold.normal.y < SAME_SIDE
            || manifold.deepest().gap > gap.max(0.0) + NEARLY_TOUCHING
            || is_graze(&manifold)
        {
            // It has lost its hold. To take the impulse back along another normal would be a push.
            (impulses.normal[0][lane], impulses.normal[1][lane]) = (0.0, 0.0);
            (impulses.friction[lane], impulses.rolling[lane]) = (0.0, 0.0);
        } else if tilt.abs() > NEARLY_TOUCHING && (points < 2.0 || was_first_deeper != (tilt > 0.0))
        {
            // The corner that bore it is now the other end of another edge.
            let deeper = usize::from(tilt < 0.0);
            (
                impulses.normal[deeper][lane],
                impulses.normal[1 - deeper][lane],
            ) = (push, 0.0);
        }
        self.write_manifold(index, &manifold);
    }

    /// Notes that a contact has pushed, which is a touch if its pair had none.
    #[inline(always)]
    pub(super) fn note_touch(&mut self, step: &Step<'_>, index: usize) {
        let contact = &mut self.contacts[index];
        if contact.is_footing | std::mem::replace(&mut contact.is_touched, true) {
            return;
        }
        let contact = *contact;
        let (bundle, lane) = self.bundles.at_mut(contact.place);
        bundle.untouched &= !(1 << lane);
        let place = self.outcome_of(step, index);
        let known = &mut self.outcomes.contacts[place].contact;
        known.set_pushed(true);
        if !known.is_touched() {
            let is_old = known.is_old();
            let hit = self.hit_of(index, is_old);
            self.outcomes.contacts[place].note_hit(self.pace.time, hit);
        }
    }

    /// As the first side of the candidate pair is told of it. An old contact needs no point.
    pub(super) fn hit_of(&mut self, index: usize, is_old: bool) -> HitGeometry {
        let contact = self.contacts[index];
        let (bundle, lane) = self.bundles.at(contact.place);
        let normal = crate::math::Vec2::new(bundle.normal[0][lane], bundle.normal[1][lane]).wide();
        let point = (!is_old).then(|| {
            let manifold = self.nearest_features(contact.parts);
            let middle = manifold.middle();
            (self.frame_shift() + middle.at - manifold.normal * (0.5 * middle.gap)).narrow()
        });
        HitGeometry {
            point: point.unwrap_or_default(),
            normal: toward(contact.first_side.into(), normal).narrow(),
            depth: (-contact.start).max(0.0),
            speed: contact.approach.max(0.0),
        }
    }
}
