//! How two colliders treat each other: whether they meet, who is pushed, and with what friction.

use crate::math::Vec2;
use crate::world::{BodyMotion, CandidateFlags, PropertiesIndex, PropertyTable, SharedProperties};

/// How the two sides of a candidate pair treat each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairFilter {
    pub flags: CandidateFlags,
    pub friction: f32,
}

/// Remembers how the last two rows of shared properties meet, since the next two are mostly the
/// same.
#[derive(Debug, Default)]
pub(crate) struct LastFilter(Option<([PropertiesIndex; 2], Option<PairFilter>)>);

impl LastFilter {
    /// The filter between two bodies that can both be pushed. `None` if they do not meet.
    #[inline(always)]
    pub fn between(
        &mut self,
        pair: [PropertiesIndex; 2],
        shared_properties: &PropertyTable,
    ) -> Option<PairFilter> {
        match self.0 {
            Some((known, filter)) if known == pair => filter,
            _ => {
                self.0
                    .insert((
                        pair,
                        filter_of(&shared_properties[pair[0]], &shared_properties[pair[1]]),
                    ))
                    .1
            }
        }
    }
}

#[inline(never)]
fn filter_of(first: &SharedProperties, second: &SharedProperties) -> Option<PairFilter> {
    let (mut flags, own, other) = (
        CandidateFlags::empty(),
        &first.properties,
        &second.properties,
    );
    flags.set(CandidateFlags::PUSHES_FIRST, first.yields_to(second));
    flags.set(CandidateFlags::PUSHES_SECOND, second.yields_to(first));
    flags.set(CandidateFlags::BOUNCY, own.restitution_with(other) > 0.0);
    flags.set(
        CandidateFlags::ONE_WAY,
        own.one_way.is_some() | other.one_way.is_some(),
    );
    flags.set(
        CandidateFlags::CONVEYOR,
        [own.surface_velocity, other.surface_velocity] != [Vec2::ZERO; 2],
    );
    first.masks.meet(&second.masks).then(|| PairFilter {
        flags,
        friction: own.friction_with(other),
    })
}

#[inline(always)]
pub(crate) fn between_bodies(filter: PairFilter, [first, second]: [&BodyMotion; 2]) -> PairFilter {
    let mut fixed = CandidateFlags::empty();
    fixed.set(CandidateFlags::PUSHES_FIRST, !first.is_pushable());
    fixed.set(CandidateFlags::PUSHES_SECOND, !second.is_pushable());
    // The game sets a character's speed, so friction has no hold on it.
    let is_walking = first.is_character() | second.is_character();
    PairFilter {
        flags: filter.flags - fixed,
        friction: if is_walking { 0.0 } else { filter.friction },
    }
}
