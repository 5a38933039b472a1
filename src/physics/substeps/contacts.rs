//! Turns the candidate pairs of an island into contact constraints.

use super::Substepper;
use super::bundles::{Group, Place};
use super::members::linear;
use crate::math::DVec2;
use crate::physics::character::Footing;
use crate::physics::solver::is_press;
use crate::physics::step::Step;
use crate::shape::{ContactPoint, Manifold};
use crate::storage::Both;
use crate::tolerances::{
    CONVERGED, GRAVITY_ROUNDING, GRAZE, KEEP_TOUCH, LATE_OVERLAP, LEAST_LOAD, NEARLY_TOUCHING,
    RESTING_OVERLAP, SPINNING_FRICTION,
};
use crate::world::{CandidateIndex, ContactIndex, ManifoldImpulse};

/// What is known of a constraint beside its lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct IslandContact {
    pub candidate: CandidateIndex,
    /// What is immovable comes second, which may be the other way round from the candidate pair.
    pub parts: [u32; 2],
    pub first_side: u8,
    pub place: Place,
    /// Its gap as it was added.
    pub start: f32,
    /// How fast it closed when it was last measured without pushing.
    pub approach: f32,
    /// Whether it only gives a character's weight to its ground.
    pub is_footing: bool,
    pub is_touched: bool,
}

impl IslandContact {
    #[inline(always)]
    pub fn is_with_wall(&self) -> bool {
        matches!(self.place.group, Group::Pushers | Group::Walls)
    }
}

impl Substepper {
    /// Whether the island is joined to something immovable, or has such a contact with one.
    pub(super) fn is_anchored(&self, holds: impl Fn(&IslandContact) -> bool) -> bool {
        self.joints.is_anchored()
            || (self.contacts.iter()).any(|contact| contact.is_with_wall() && holds(contact))
    }

    #[inline]
    pub(super) fn add_contact(&mut self, step: &mut Step<'_>, candidate: CandidateIndex) {
        let row = &step.context.candidates[candidate];
        if !row.blocks() | row.is_substepped() {
            return;
        }
        let (context, bodies) = (&*step.context, step.context.bodies_of(candidate));
        let is_out_of_reach = bodies.iter().any(|&body| self.is_spoken_for(step, body));
        if bodies
            .iter()
            .any(|&body| context.bodies[body].since > self.pace.time as f32)
            && !is_out_of_reach
        {
            // An impact has bent a path, which holds only from then on.
            return self.postponed.push(candidate);
        }
        let is_crushing = (context.contact_at(candidate))
            .is_some_and(|contact| contact.was_crushed() && is_press(context, contact));
        if is_crushing {
            step.scratch.pressed.push(context.pushed_body_of(candidate));
            step.context.candidates[candidate].set_substepped(true);
        } else if is_out_of_reach {
            // It is left to push-out, which must not trust what was foreseen of the old path.
            step.context.candidates[candidate].invalidate();
        } else if context.inverse_masses(candidate, bodies) != [0.0; 2] {
            if step.would_push_itself(bodies) {
                return step.context.let_pass(candidate);
            }
            let (context, row) = (&*step.context, &step.context.candidates[candidate]);
            let first_side =
                usize::from(!(row.pushes(0) && context.bodies[bodies[0]].is_movable()));
            let parts = self.parts_of(step, candidate, first_side);
            self.is_late |= self.has_gone_through(step, candidate, parts);
            if !self.watch(step, candidate, first_side, parts) {
                self.constrain(step, candidate, first_side, parts);
            }
        }
    }

    /// Whether a latecomer's straight path has taken it into the other shape, or right through.
    #[inline(always)]
    fn has_gone_through(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        parts: [u32; 2],
    ) -> bool {
        let members = parts.both(|part| &self.members[self.parts[part].slot as usize]);
        if !(members[0].is_latecomer | members[1].is_latecomer) {
            return false;
        }
        let most = if members[1].is_movable() {
            LATE_OVERLAP
        } else {
            NEARLY_TOUCHING
        };
        let geometry = step.context.geometry(candidate);
        let (at, travel) = (geometry.at(0.0), geometry.motion() * self.pace.time);
        let impact = geometry
            .difference
            .sweep(at, &geometry.difference.separation(at), travel);
        impact.is_some_and(|impact| impact.normal.dot(travel) * (1.0 - impact.time) < -most)
            || self.nearest_features(parts).deepest().gap < -most
    }

    pub(super) fn constrain(
        &mut self,
        step: &mut Step<'_>,
        candidate: CandidateIndex,
        first_side: usize,
        parts: [u32; 2],
    ) {
        let manifold = self.manifold_of(step, candidate, parts, false);
        let index = self.add_lane(step, candidate, first_side, parts, &manifold);
        self.set_material(step, index, &manifold);
        self.write_manifold(index, &manifold);
        self.recall_impulse(step, index, &manifold);
    }

    /// Takes up the postponed pairs whose paths hold by now.
    pub(super) fn add_postponed(&mut self, step: &mut Step<'_>) {
        let count = self.postponed.len();
        (0..count).for_each(|place| self.add_contact(step, self.postponed[place]));
        self.postponed.drain(..count);
    }

    /// Keeps a character on foot at its height above the turning body that it stands on, wherever
    /// its plan takes it. The true contact would let go of it on the way up a slope, and push it down
    /// one.
    pub(super) fn add_footing(&mut self, step: &mut Step<'_>, slot: u32) {
        let body = self.members[slot as usize].body;
        let Some(Footing {
            candidate,
            point,
            up,
            climb,
        }) = (step.movement_of(body)).and_then(|movement| step.footing_of(movement))
        else {
            return;
        };
        let bodies = step.context.bodies_of(candidate);
        if bodies.iter().any(|&body| self.is_spoken_for(step, body)) {
            return;
        }
        let first_side = usize::from(bodies[1] == body);
        let parts = self.parts_of(step, candidate, first_side);
        let manifold = Manifold {
            normal: up,
            points: [ContactPoint {
                at: point,
                gap: 0.0,
            }; 2],
            count: 1,
            ..Manifold::default()
        };
        let was_added = step.context.candidates[candidate].is_substepped();
        let index = self.add_lane(step, candidate, first_side, parts, &manifold);
        self.write_manifold(index, &manifold);
        self.contacts[index].is_footing = true;
        // The true contact is still needed, for when it is pushed off its plan or walks into a face.
        step.context.candidates[candidate].set_substepped(was_added);
        let weight = self.members[slot as usize].weight;
        let (bundle, lane) = self.bundles.at_mut(self.contacts[index].place);
        bundle.footings |= 1 << lane;
        bundle.climb[lane] = climb as f32;
        for gaps in &mut bundle.base_gaps {
            gaps[lane] += (climb * self.pace.time) as f32;
        }
        bundle.untouched &= !(1 << lane);
        bundle.impulses.normal[0][lane] = crate::math::Vec2::from(weight).length()
            / bundle.inverse_masses[0][lane]
            * self.pace.impulse_length as f32;
        self.members[slot as usize].is_pushed = true;
        self.members[self.parts[parts[1]].slot as usize].is_pushed = true;
    }

    #[inline(always)]
    pub(super) fn parts_of(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        first_side: usize,
    ) -> [u32; 2] {
        let proxies = step.context.candidates[candidate].proxies;
        [proxies[first_side], proxies[1 - first_side]].both(|proxy| {
            let slot = self.slot_of(step, step.context.proxies[proxy].body);
            self.parts
                .of(step.context, proxy, slot, &self.members[slot as usize])
        })
    }

    #[inline(always)]
    fn add_lane(
        &mut self,
        step: &mut Step<'_>,
        candidate: CandidateIndex,
        first_side: usize,
        parts: [u32; 2],
        manifold: &Manifold,
    ) -> usize {
        let row = &mut step.context.candidates[candidate];
        row.set_substepped(true);
        let (slots, gap) = (
            parts.both(|part| self.parts[part].slot),
            manifold.deepest().gap,
        );
        let members = slots.both(|slot| &self.members[slot as usize]);
        let group = match (members[1].is_movable(), self.velocities[slots[1] as usize]) {
            (true, _) if gap > NEARLY_TOUCHING => Group::Apart,
            (true, _) => Group::Touching,
            (false, [0.0, 0.0, 0.0, _]) => Group::Walls,
            (false, _) => Group::Pushers,
        };
        let place = self
            .bundles
            .add(group, slots, members.both(|member| member.is_movable()));
        let (bundle, lane) = self.bundles.at_mut(place);
        for side in (0..2).filter(|side| row.pushes(side ^ first_side)) {
            bundle.inverse_masses[side][lane] = members[side].inverse_mass;
            bundle.inverse_inertias[side][lane] = members[side].inverse_inertia;
        }
        bundle.contacts[lane] = self.contacts.len() as u32;
        bundle.untouched |= 1 << lane;

        let start = gap.min(0.0);
        let allowance = step.allowance;
        // Overlap that is left alone may not grow.
        bundle.least_gap[lane] = if !row.pushes_both() || !members[1].is_movable() {
            start.max(-allowance.slop.max(GRAZE))
        } else if start >= -allowance.slop.max(RESTING_OVERLAP) {
            start
        } else {
            (start + allowance.push_out).min(-0.5 * RESTING_OVERLAP)
        } as f32;
        self.pace.note_overlap(-start);
        self.contacts.push(IslandContact {
            candidate,
            parts,
            first_side: first_side as u8,
            place,
            start: gap as f32,
            approach: 0.0,
            is_footing: false,
            is_touched: false,
        });
        self.contacts.len() - 1
    }

    #[inline(always)]
    fn set_material(&mut self, step: &Step<'_>, index: usize, manifold: &Manifold) {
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
            let spins = |member: &&super::Member| {
                step.rigidbodies[context.bodies[member.body].object]
                    .rigidbody
                    .spin()
                    .is_some()
            };
            let walks = |member: &&super::Member| context.bodies[member.body].is_character();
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
            let along = |member: &super::Member| {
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
            bundle.sag[lane] = (other * f64::from(members[1].is_falling)
                - own * f64::from(members[0].is_falling)) as f32;
            let weights = members.both(|member| crate::math::Vec2::from(member.weight).length());
            bundle.least_load[lane] = LEAST_LOAD * weights[0].max(weights[1]);
            bundle.is_lively = true;
        }
    }

    /// Starts a contact that touches from the impulses of the last step.
    #[inline(always)]
    fn recall_impulse(&mut self, step: &mut Step<'_>, index: usize, manifold: &Manifold) {
        let contact = &self.contacts[index];
        let gap = manifold.deepest().gap;
        if gap > NEARLY_TOUCHING || manifold.count == 0 {
            return;
        }
        let row: ContactIndex = step.contact_of(contact.candidate);
        let (context, known) = (&*step.context, &step.context.contacts[row]);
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
        let (bundle, lane) = self.bundles.at_mut(contact.place);
        let (length, total) = (
            self.pace.impulse_length as f32,
            impulse.normal[0] + impulse.normal[1],
        );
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
            let arms = levers(point).both(|lever| lever.cross(normal));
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
            bundle.reaches[side][lane] = parts[side].reach.min(near);
            whirl += f64::from(bundle.reaches[side][lane] * velocities[side][2].abs());
        }
        let DVec2 { x, y } = normal;
        (bundle.normal[0][lane], bundle.normal[1][lane]) = (x as f32, y as f32);
        (
            bundle.measured_shift[0][lane],
            bundle.measured_shift[1][lane],
        ) = (shift.x as f32, shift.y as f32);

        bundle.points[lane] = manifold.count as f32;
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
        if approach * left > gap {
            self.pace.note_approach(approach);
        }
        if (approach + whirl) * left > gap {
            self.pace.note_approach(whirl);
            for side in (0..2).filter(|&side| parts[side].reach > KEEP_TOUCH as f32) {
                self.pace.note_spin(velocities[side][2].into());
            }
        }
    }
}
