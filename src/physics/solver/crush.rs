//! Finds bodies that are squeezed between things that cannot yield.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::plane::plane_of;
use crate::ids::ObjectId;
use crate::math::DVec2;
use crate::physics::step::{QueuedCrush, Step};
use crate::tolerances::{CRUSH_COSINE, CRUSH_DEPTH, CRUSH_VISITS, KEEP_TOUCH, RESTING_OVERLAP};
use crate::world::{BodyIndex, CandidateIndex, Contact, StepContext, toward};

/// Whether one side goes on regardless. It is asked of contacts in a crush.
#[inline(always)]
pub(super) fn is_press(context: &StepContext, contact: &Contact) -> bool {
    contact
        .bodies
        .iter()
        .any(|&body| !context.bodies[body].is_movable() && context.is_under_way(body))
}

/// Whether such a side crushed a body here in the last step, so that the contact gives way.
#[inline(always)]
pub(crate) fn yields_to_press(context: &StepContext, contact: &Contact) -> bool {
    contact.was_crushed() && is_press(context, contact)
}

/// A body squeezed between two things that cannot yield. See [`Scene::on_crush`](crate::Scene::on_crush).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crush {
    /// The body that is squeezed.
    pub object: ObjectId,
    /// Its tag.
    pub tag: u64,
    /// The two things, the moving one first. Other bodies may be squeezed in the same row.
    pub between: [ObjectId; 2],
    /// How much room is missing, in pixels.
    pub depth: f32,
}

/// A candidate pair in a row of squeezed bodies. The body on `side` is the further from where it
/// starts.
#[derive(Clone, Copy)]
struct Squeeze {
    candidate: CandidateIndex,
    side: usize,
    normal: DVec2,
    /// The overlap of this candidate pair and of all before it.
    depth: f64,
    previous: Option<usize>,
}

type Squeezes = SmallVec<[Squeeze; CRUSH_VISITS]>;

impl Step<'_> {
    pub(super) fn look_for_crush(&mut self, body: BodyIndex) {
        let mut entry = self.context.bodies[body].first_candidate;
        while let Some((candidate, side)) = self.context.advance(&mut entry) {
            let other = &self.context.bodies[self.context.bodies_of(candidate)[1 - side]];
            if other.inverse_mass > 0.0 || !self.context.candidates[candidate].pushes(side) {
                continue;
            }
            // Between still walls, a long row that overlaps is a pile that has yet to settle.
            let contact = self.context.contact_at(candidate);
            let may_be_long = other.is_restless() || contact.is_some_and(Contact::was_crushed);
            let mut squeezes = Squeezes::new();
            squeezes.extend(self.squeeze(candidate, side, None, 0.0));
            if let Some(last) = self.find_far_side(&mut squeezes, may_be_long) {
                self.crush_row(&squeezes, last);
            }
        }
    }

    fn squeeze(
        &self,
        candidate: CandidateIndex,
        side: usize,
        previous: Option<usize>,
        depth: f64,
    ) -> Option<Squeeze> {
        let plane = plane_of(self.world, self.context, candidate)?;
        if plane.end > KEEP_TOUCH {
            return None;
        }
        let has_give = self.context.candidates[candidate].pushes_both();
        let excused = if has_give {
            (-plane.end).clamp(0.0, RESTING_OVERLAP)
        } else {
            0.0
        };
        Some(Squeeze {
            candidate,
            side,
            normal: toward(side, plane.normal),
            depth: depth - plane.end - excused,
            previous,
        })
    }

    fn body_after(&self, squeeze: &Squeeze) -> BodyIndex {
        self.context.bodies_of(squeeze.candidate)[squeeze.side]
    }

    /// Searches breadth first along the squeeze, and returns the place of the pair that ends it.
    fn find_far_side(&self, squeezes: &mut Squeezes, may_be_long: bool) -> Option<usize> {
        let (context, direction) = (&*self.context, squeezes.first()?.normal);
        let mut next = 0;
        while let Some(&squeeze) = squeezes.get(next) {
            for (candidate, side) in context
                .candidates_of(self.body_after(&squeeze))
                .filter(|&(candidate, side)| context.candidates[candidate].pushes(side))
            {
                let Some(onward) = self.squeeze(candidate, 1 - side, Some(next), squeeze.depth)
                else {
                    continue;
                };
                let beyond = self.body_after(&onward);
                if onward.normal.dot(direction) < CRUSH_COSINE || squeezes.len() == CRUSH_VISITS {
                    continue;
                }
                if context.bodies[beyond].inverse_mass == 0.0 {
                    // A row between walls that keep their distance is a pile that has yet to settle.
                    let near = &context.bodies
                        [context.bodies_of(squeezes[0].candidate)[1 - squeezes[0].side]];
                    let is_closing =
                        (near.motion - context.bodies[beyond].motion).dot(direction) > 0.0;
                    let is_squeezed = next == 0 || is_closing || near.motion == DVec2::ZERO;
                    if is_squeezed && onward.depth > CRUSH_DEPTH.max(2.0 * self.allowance.slop) {
                        squeezes.push(onward);
                        return Some(squeezes.len() - 1);
                    }
                } else if may_be_long
                    && squeezes
                        .iter()
                        .all(|known| self.body_after(known) != beyond)
                {
                    squeezes.push(onward);
                }
            }
            next += 1;
        }
        None
    }

    fn crush_row(&mut self, squeezes: &Squeezes, last: usize) {
        let context = &*self.context;
        let mut ends = [
            context.bodies_of(squeezes[0].candidate)[1 - squeezes[0].side],
            self.body_after(&squeezes[last]),
        ];
        let object = |end: BodyIndex| &self.world.objects[context.bodies[end].object];
        // What has just been spawned is restless too.
        ends.sort_by_key(|&end| {
            let stirs = (context.is_under_way(end), context.bodies[end].is_restless());
            (Reverse(stirs), object(end).serial)
        });
        let between = ends.map(|end| object(end).id);

        for place in std::iter::successors(Some(last), |&place| squeezes[place].previous) {
            let squeeze = &squeezes[place];
            let contact = self.contact_of(squeeze.candidate);
            let contact = &mut self.context.contacts[contact];
            contact.set_crushed(true);
            contact.normal = toward(squeeze.side, squeeze.normal);
            if place != last {
                self.crush_body(squeeze, between, squeezes[last].depth);
            }
        }
    }

    fn crush_body(&mut self, squeeze: &Squeeze, between: [ObjectId; 2], depth: f64) {
        let body = self.body_after(squeeze);
        // A squeeze has no true impulse, and the solver's guess would throw the body once it ends.
        let context = &mut *self.context;
        let mut entry = context.bodies[body].first_candidate;
        while let Some((candidate, _)) = context.advance(&mut entry) {
            if let Some(contact) = context
                .contacts
                .at_mut(context.candidates[candidate].contact)
            {
                contact.impulse = [0.0; 2];
            }
        }
        let body = &mut context.bodies[body];
        let is_new = !body.is_crushed() && !self.rigidbodies[body.object].is_crushed;
        body.set_crushed(true);
        if is_new {
            let collider = self.context.colliders_of_candidate(squeeze.candidate)[squeeze.side];
            let owner = self.world.owner(collider);
            self.crushes.push(QueuedCrush {
                crush: Crush {
                    object: owner.id,
                    tag: owner.tag,
                    between,
                    depth: depth as f32,
                },
                collider: self.world.collider_id(collider),
                profile: self.world.shared_of(collider).properties.profile(),
                serial: owner.serial,
            });
        }
    }
}
