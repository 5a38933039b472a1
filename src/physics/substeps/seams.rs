//! Hides the corners between neighbouring walls from a body that turns.

use super::Substepper;
use crate::math::DVec2;
use crate::physics::step::Step;
use crate::shape::Feature;
use crate::storage::Edge;
use crate::tolerances::KEEP_TOUCH;
use crate::world::{CandidateIndex, ProxyIndex};

/// A wall's face that a proxy is over.
#[derive(Clone, Copy, Debug)]
struct Face {
    candidate: CandidateIndex,
    normal: DVec2,
    /// How far the wall reaches along that normal.
    height: f64,
    gap: f64,
}

/// The faces found so far for one proxy. A long plank asks for them at each tile that it lies on.
#[derive(Debug, Default)]
pub(super) struct Faces {
    /// The proxy, and how many candidate pairs the step had.
    owner: Option<(ProxyIndex, usize)>,
    found: Vec<Face>,
    /// The rest of its body's candidate pairs.
    unseen: Edge<CandidateIndex>,
}

impl Faces {
    /// Comes whenever the members move.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.owner = None;
    }
}

impl Substepper {
    /// The normal of a wall that the body is over, if the wall of this pair is wholly behind it. The
    /// two are then one surface.
    #[inline(never)]
    pub(super) fn hiding_face(
        &mut self,
        step: &Step<'_>,
        candidate: CandidateIndex,
        parts: [u32; 2],
    ) -> Option<DVec2> {
        let (context, body) = (
            &*step.context,
            self.members[self.parts[parts[0]].slot as usize].body,
        );
        let own_side = usize::from(context.bodies_of(candidate)[1] == body);
        let proxy = context.candidates[candidate].proxies[own_side];
        let owner = Some((proxy, context.candidates.len()));
        if std::mem::replace(&mut self.faces.owner, owner) != owner {
            self.faces.found.clear();
            self.faces.unseen = context.bodies[body].first_candidate;
        }
        let mut place = 0;
        loop {
            let face =
                (self.faces.found.get(place).copied()).or_else(|| self.next_face(step, proxy))?;
            let [first, second] = self.cores(parts);
            if face.candidate != candidate
                && (second.support(face.normal) - face.height).abs() <= KEEP_TOUCH
                && first.gap_along(&second, face.normal) >= face.gap.min(0.0) - 2.0 * KEEP_TOUCH
            {
                return Some(face.normal);
            }
            place += 1;
        }
    }

    /// Adds it to those found.
    fn next_face(&mut self, step: &Step<'_>, proxy: ProxyIndex) -> Option<Face> {
        let context = &*step.context;
        loop {
            let (candidate, side) = context.advance(&mut self.faces.unseen)?;
            let row = &context.candidates[candidate];
            let wall = &context.bodies[context.proxies[row.proxies[1 - side]].body];
            if row.proxies[side] != proxy || !row.pushes(side) || wall.is_movable() {
                continue;
            }
            let parts = self.parts_of(step, candidate, side);
            let manifold = self.nearest_features(parts);
            if manifold.feature == Feature::FaceOfSecond {
                let face = Face {
                    candidate,
                    normal: manifold.normal,
                    height: self.cores(parts)[1].support(manifold.normal),
                    gap: manifold.deepest().gap,
                };
                self.faces.found.push(face);
                return Some(face);
            }
        }
    }
}
