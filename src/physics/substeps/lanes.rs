//! Fills a contact's lane with its material, its last impulses and its manifold.

use super::Substepper;
use super::bundle::AMPLE;
use super::contacts::IslandContact;
use super::members::{Member, linear};
use crate::math::{DVec2, Vec2};
use crate::physics::step::Step;
use crate::shape::{ContactPoint, Feature, Manifold};
use crate::storage::{Both, LEAD};
use crate::tolerances::{
    BLOW, CONVERGED, GRAVITY_ROUNDING, KEEP_TOUCH, LEAST_LOAD, NEARLY_TOUCHING, SPINNING_FRICTION,
    STRESS_SECONDS,
};
use crate::world::ManifoldImpulse;

impl Substepper {
    #[inline(always)]
    pub(super) fn set_material(&mut self, step: &Step<'_>, index: usize, manifold: &Manifold) {
        let contact = &self.contacts[index];
        let (context, row) = (&*step.context, &step.context.candidates[contact.candidate]);
        let first_side = usize::from(contact.first_side);
        let proxies = [row.proxies[first_side], row.proxies[1 - first_side]];
        let properties = proxies
            .both(|proxy| &step.world.shared_properties[context.proxies[proxy].shared].properties);
        let slots = contact.parts.both(|part| self.parts[part].slot as usize);
        let members = slots.both(|slot| &self.members[slot]);
        let (bundle, lane) = self.bundles.at_mut(contact.place);

        bundle.friction[lane] = row.friction;
        if properties[0].friction.is_none() && properties[1].friction.is_none() {
            let spins = |member: &&Member| {
                step.rigidbodies[context.bodies[member.body].object]
                    .rigidbody
                    .spin()
                    .is_some()
            };
            let walks = |member: &&Member| context.bodies[member.body].is_character();
            if members.iter().any(spins) && !members.iter().any(walks) {
                bundle.friction[lane] = SPINNING_FRICTION;
            }
        }
        if row.is_conveyor() {
            let [own, other] = proxies.both(|proxy| step.surface_motion(proxy));
            bundle.surface_speed[lane] = (own - other).dot(manifold.normal.perp()) as f32;
        }
        let resistance = properties[0]
            .rolling_resistance
            .max(properties[1].rolling_resistance);
        if resistance > 0.0 {
            let radius = |side: usize| {
                let part = &self.parts[contact.parts[side]];
                if members[side].inverse_inertia > 0.0 {
                    part.reach + part.radius
                } else {
                    f32::MAX
                }
            };
            let radius = radius(0).min(radius(1));
            bundle.rolling_arm[lane] = if radius < f32::MAX {
                resistance * radius
            } else {
                0.0
            };
            bundle.resists_rolling = true;
        }
        if row.is_bouncy() {
            let along = |member: &Member| {
                linear(&[member.weight[0], member.weight[1], 0.0, 0.0]).dot(manifold.normal)
            };
            let [own, other] = members.both(along);
            let sag = if members[0].is_falling && members[1].is_falling {
                (own - other).abs()
            } else {
                own.abs().max(other.abs())
            };
            bundle.restitution[lane] = properties[0].restitution_with(properties[1]);
            bundle.resting_speed[lane] = (sag * GRAVITY_ROUNDING + CONVERGED * step.seconds) as f32;
            bundle.sag[lane] = (members[1].fall() - members[0].fall()).dot(manifold.normal) as f32;
            let weights = members.both(|member| Vec2::from(member.weight).length());
            bundle.least_load[lane] = LEAST_LOAD * weights[0].max(weights[1]);
            self.bundles.is_lively = true;
        }
    }

    /// Comes after contacts have been added. Their pairs are looked up together, so that the memory of
    /// each can be asked for ahead.
    pub(super) fn ready_contacts(&mut self, step: &Step<'_>) {
        let unrecalled = std::mem::take(&mut self.unrecalled);
        let lead = if unrecalled.is_empty() { 0 } else { LEAD };
        for place in 0..unrecalled.len() + lead {
            let ahead = |behind: usize| {
                let index = *unrecalled.get(place.wrapping_sub(behind))? as usize;
                Some((index, self.contacts[index].candidate))
            };
            if let Some((_, candidate)) = ahead(0) {
                step.collision.prefetch_bucket(step.context, candidate);
            }
            if let Some((_, candidate)) = ahead(LEAD / 2) {
                let pair = step.collision.prefetch_pair(step.context, candidate);
                step.impulses.prefetch_manifolds(pair);
            }
            if let Some((index, _)) = ahead(LEAD) {
                self.recall_impulse(step, index);
            }
        }
        self.unrecalled = unrecalled;
        self.unrecalled.clear();
        if self.joints.len() > 0 {
            for contact in &self.contacts[self.told..] {
                self.joints
                    .add_contact(&self.bundles, &self.members, contact.place);
            }
        }
        self.told = self.contacts.len();
        let (rate, reach) = self.closing();
        self.bundles.prepare(rate, reach);
    }

    /// Starts a contact that touches from the impulses of the last step.
    #[inline(always)]
    fn recall_impulse(&mut self, step: &Step<'_>, index: usize) {
        let place = self.outcome_of(step, index);
        let (context, contact) = (&*step.context, &self.contacts[index]);
        let known = &self.outcomes.contacts[place].contact;
        let bodies = known.bodies.both(|body| &context.bodies[body]);
        // A sleeper has no weight in this step, and a body that has been struck no steady load.
        if !known.is_old()
            || bodies
                .iter()
                .any(|body| body.is_asleep() | body.is_struck())
        {
            return;
        }
        let first = &bodies[usize::from(contact.first_side)];
        let cached = (step.rigidbodies[first.object].was_substepped)
            .then(|| {
                step.impulses
                    .manifold(known.pair, context.feature_of(known))
            })
            .map(|cached| {
                cached
                    .unwrap_or_default()
                    .seen_from(known.older_side() ^ usize::from(contact.first_side))
            });
        let impulse = cached.unwrap_or(ManifoldImpulse {
            normal: [0.5 * known.impulse[0]; 2],
            friction: known.impulse[1],
            ..ManifoldImpulse::default()
        });
        let total = impulse.normal[0] + impulse.normal[1];
        let length =
            self.pace.impulse_length as f32 * self.share_kept(contact, total, first.is_driven());
        let (bundle, lane) = self.bundles.at_mut(contact.place);
        let pushes = match bundle.gaps[1][lane] - bundle.gaps[0][lane] {
            _ if bundle.points[lane] < 2.0 => [total, 0.0],
            tilt if tilt > NEARLY_TOUCHING as f32 => [total, 0.0],
            tilt if tilt < -NEARLY_TOUCHING as f32 => [0.0, total],
            _ => impulse.normal,
        };
        bundle.impulses.normal[0][lane] = pushes[0] * length;
        bundle.impulses.normal[1][lane] = pushes[1] * length;
        bundle.impulses.friction[lane] = impulse.friction * length;
        bundle.impulses.rolling[lane] = impulse.rolling * length;
        let inverse_mass = bundle.inverse_masses[0][lane] + bundle.inverse_masses[1][lane];
        self.pace.note_load((total * inverse_mass).into());
    }

    /// How much of its last impulse a contact starts from.
    ///
    /// A limb that is wedged against its own figure can lock in any stress, and so can a lone body that
    /// is driven between two walls. That would never go, would grip and ring like a spring, and would cost
    /// the island many substeps. So what no weight explains eases.
    #[inline(always)]
    fn share_kept(&self, contact: &IslandContact, impulse: f32, is_driven: bool) -> f32 {
        let slots = contact.parts.both(|part| self.parts[part].slot as usize);
        if impulse > self.weight
            && (is_driven && self.movables == 1 || self.joints.are_linked(slots))
        {
            let time = self.pace.seconds as f32;
            1.0 - (1.0 - self.weight / impulse) * time / (time + STRESS_SECONDS)
        } else {
            1.0
        }
    }

    /// Puts a manifold, as the bodies are now, into a contact's lane.
    #[inline(always)]
    pub(super) fn write_manifold(&mut self, index: usize, manifold: &Manifold) {
        let contact = &mut self.contacts[index];
        let parts = contact.parts.both(|part| &self.parts[part]);
        let slots = parts.both(|part| part.slot as usize);
        let (shifts, velocities) = (
            slots.both(|slot| &self.shifts[slot]),
            slots.both(|slot| &self.velocities[slot]),
        );
        let centers = [0, 1].both(|side| self.members[slots[side]].center_at(shifts[side]));
        let normal = manifold.normal;
        let levers = |point: ContactPoint| {
            [
                point.at - centers[0],
                point.at - normal * point.gap - centers[1],
            ]
        };
        self.bundles.note_change(contact.place);
        let (bundle, lane) = self.bundles.at_mut(contact.place);

        let (shift, motion) = (
            linear(shifts[0]) - linear(shifts[1]),
            linear(velocities[0]) - linear(velocities[1]),
        );
        let mut approach = f64::MIN;
        for (place, point) in manifold.points.into_iter().enumerate() {
            // Points that only give the gap may lie far off either shape, so they have no arms.
            let arms = match manifold.count {
                0 => [0.0; 2],
                _ => levers(point).both(|lever| lever.cross(normal)),
            };
            let turning = |twists: [&[f32; 4]; 2]| {
                arms[0] * f64::from(twists[0][2]) - arms[1] * f64::from(twists[1][2])
            };
            (bundle.arms[0][place][lane], bundle.arms[1][place][lane]) =
                (arms[0] as f32, arms[1] as f32);
            bundle.gaps[place][lane] = point.gap as f32;
            bundle.base_gaps[place][lane] =
                (point.gap - shift.dot(normal) - turning(shifts)) as f32;
            approach = approach.max(-motion.dot(normal) - turning(velocities));
        }
        // Friction acts at one point on both, which keeps their angular momentum.
        let middle = manifold.middle();
        let share = if contact.is_with_wall() { 0.0 } else { 0.5 };
        let middle = centers.both(|center| middle.at - normal * (share * middle.gap) - center);
        let mut whirl = 0.0;
        for side in 0..2 {
            bundle.friction_arms[side][lane] = middle[side].dot(normal) as f32;
            bundle.measured_angles[side][lane] = shifts[side][2];
            // Only as much of a long shape matters as is near the other.
            let near =
                (middle[side].x.abs() + middle[side].y.abs()) as f32 + 2.0 * parts[1 - side].size;
            let reach = parts[side].reach.min(near);
            whirl += f64::from(reach * velocities[side][2].abs());
            // On a boulder or a planet, a face's point outruns its outline. If the point lagged, the face
            // would rock ever wider, so any turn has it measured again.
            let rocks = side == 0
                && contact.is_with_wall()
                && parts[1].radius > reach
                && manifold.feature == Feature::FaceOfFirst
                && manifold.points[0].gap < NEARLY_TOUCHING;
            bundle.reaches[side][lane] = if rocks { AMPLE } else { reach };
        }
        let DVec2 { x, y } = normal;
        (bundle.normal[0][lane], bundle.normal[1][lane]) = (x as f32, y as f32);
        (
            bundle.measured_shift[0][lane],
            bundle.measured_shift[1][lane],
        ) = (shift.x as f32, shift.y as f32);

        bundle.points[lane] = manifold.count as f32;
        bundle.overhang[lane] = manifold.overhang as f32;
        let impulses = &mut bundle.impulses;
        if manifold.count < 2 {
            impulses.normal[0][lane] += std::mem::take(&mut impulses.normal[1][lane]);
        }
        if manifold.count == 0 {
            (
                impulses.normal[0][lane],
                impulses.friction[lane],
                impulses.rolling[lane],
            ) = (0.0, 0.0, 0.0);
        }
        if bundle.has_pushed >> lane & 1 == 0 {
            contact.approach = approach as f32;
        }
        let (gap, left) = (manifold.deepest().gap, 1.0 - self.pace.time);
        let [own, other] = slots.both(|slot| self.members[slot].fall());
        if (approach + (other - own).dot(normal).max(0.0) * left) * left > gap {
            self.pace.is_struck |= gap < KEEP_TOUCH && approach > BLOW.into();
            self.pace.note_approach(approach);
            if bundle.restitution[lane] > 0.0 && manifold.feature == Feature::Corners {
                self.pace.note_ricochet(approach);
            }
        }
        if (approach + whirl) * left > gap {
            self.pace.note_approach(whirl);
            for side in (0..2).filter(|&side| parts[side].reach > KEEP_TOUCH as f32) {
                self.pace.note_spin(velocities[side][2].into());
            }
        }
    }
}
