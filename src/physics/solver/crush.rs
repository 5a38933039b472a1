//! Finds bodies that are squeezed between things that cannot yield.

use smallvec::SmallVec;

use super::push_out::plane_of;
use crate::ids::ObjectId;
use crate::math::DVec2;
use crate::physics::step::{CrushNotice, Step};
use crate::tolerances::{CRUSH_COSINE, CRUSH_DEPTH, CRUSH_VISITS, KEEP_TOUCH};
use crate::world::{BodyIndex, CandidateIndex, toward};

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

/// A link in a row of squeezed bodies. The mover on `side` is the further from where it starts.
#[derive(Clone, Copy)]
struct Joint {
    link: CandidateIndex,
    side: usize,
    normal: DVec2,
    /// The overlap of this link and of all before it.
    depth: f64,
    previous: Option<usize>,
}

type Joints = SmallVec<[Joint; CRUSH_VISITS]>;

impl Step<'_> {
    pub(super) fn look_for_crush(&mut self, mover: BodyIndex) {
        let mut entry = self.frame.movers[mover].first_link;
        while let Some((link, side)) = self.frame.advance(&mut entry) {
            let other = &self.frame.movers[self.frame.movers_of(link)[1 - side]];
            if other.mobility > 0.0 || !self.frame.links[link].pushes(side) {
                continue;
            }
            // Between still walls, a long row that overlaps is a pile that has yet to settle.
            let was_crushed = self
                .frame
                .contacts
                .at(self.frame.links[link].contact)
                .is_some_and(|contact| contact.was_crushed());
            let may_be_long = other.is_restless() || was_crushed;
            let mut joints = Joints::new();
            joints.extend(self.joint(link, side, None, 0.0));
            if let Some(last) = self.find_far_side(&mut joints, may_be_long) {
                self.crush_row(&joints, last);
            }
        }
    }

    fn joint(
        &self,
        link: CandidateIndex,
        side: usize,
        previous: Option<usize>,
        depth: f64,
    ) -> Option<Joint> {
        let plane =
            plane_of(self.world, self.frame, link).filter(|plane| plane.end <= KEEP_TOUCH)?;
        Some(Joint {
            link,
            side,
            normal: toward(side, plane.normal),
            depth: depth - plane.end,
            previous,
        })
    }

    fn mover_after(&self, joint: &Joint) -> BodyIndex {
        self.frame.movers_of(joint.link)[joint.side]
    }

    /// Searches breadth first along the squeeze, and returns the joint that ends it.
    fn find_far_side(&self, joints: &mut Joints, may_be_long: bool) -> Option<usize> {
        let (frame, direction) = (&*self.frame, joints.first()?.normal);
        let mut next = 0;
        while let Some(&joint) = joints.get(next) {
            for (link, side) in frame
                .links_of(self.mover_after(&joint))
                .filter(|&(link, side)| frame.links[link].pushes(side))
            {
                let Some(onward) = self.joint(link, 1 - side, Some(next), joint.depth) else {
                    continue;
                };
                let beyond = self.mover_after(&onward);
                if onward.normal.dot(direction) < CRUSH_COSINE || joints.len() == CRUSH_VISITS {
                    continue;
                }
                if frame.movers[beyond].mobility == 0.0 {
                    if onward.depth > CRUSH_DEPTH.max(2.0 * self.slop) {
                        joints.push(onward);
                        return Some(joints.len() - 1);
                    }
                } else if may_be_long
                    && joints.iter().all(|known| self.mover_after(known) != beyond)
                {
                    joints.push(onward);
                }
            }
            next += 1;
        }
        None
    }

    fn crush_row(&mut self, joints: &Joints, last: usize) {
        let frame = &*self.frame;
        let mut ends = [
            frame.movers_of(joints[0].link)[1 - joints[0].side],
            self.mover_after(&joints[last]),
        ]
        .map(|mover| &frame.movers[mover]);
        let objects = &self.world.objects;
        ends.sort_by_key(|end| (!end.is_restless(), objects[end.object].serial));
        let between = ends.map(|end| objects[end.object].id);

        for place in std::iter::successors(Some(last), |&place| joints[place].previous) {
            let joint = &joints[place];
            let contact = self.contact_of(joint.link);
            let contact = &mut self.frame.contacts[contact];
            contact.set_crushed(true);
            contact.normal = toward(joint.side, joint.normal);
            if place != last {
                self.crush_body(joint, between, joints[last].depth);
            }
        }
    }

    fn crush_body(&mut self, joint: &Joint, between: [ObjectId; 2], depth: f64) {
        let mover = self.mover_after(joint);
        // A squeeze has no true load, and the solver's guess would throw the body once it ends.
        let frame = &mut *self.frame;
        let mut entry = frame.movers[mover].first_link;
        while let Some((link, _)) = frame.advance(&mut entry) {
            if let Some(contact) = frame.contacts.at_mut(frame.links[link].contact) {
                contact.load = [0.0; 2];
            }
        }
        let mover = &mut frame.movers[mover];
        let is_new = !mover.is_crushed() && !self.bodies[mover.object].is_crushed;
        mover.set_crushed(true);
        if is_new {
            let collider = self.frame.colliders_of_link(joint.link)[joint.side];
            let owner = self.world.owner(collider);
            self.scratch.crushes.push(CrushNotice {
                crush: Crush {
                    object: owner.id,
                    tag: owner.tag,
                    between,
                    depth: depth as f32,
                },
                collider: self.world.collider_id(collider),
                profile: self.world.class_of(collider).traits.profile(),
                serial: owner.serial,
            });
        }
    }
}
