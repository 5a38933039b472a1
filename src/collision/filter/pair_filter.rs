//! How two colliders treat each other: whether they meet, who is pushed, and with what friction.

use crate::world::{Class, Classes, LinkFlags, Mover, PropertiesIndex};

/// How the two sides of a link treat each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub flags: LinkFlags,
    pub friction: f32,
}

/// Remembers how the last two classes meet, since the next two are mostly the same.
#[derive(Debug, Default)]
pub(crate) struct LastTerms(Option<([PropertiesIndex; 2], Option<Terms>)>);

impl LastTerms {
    /// The terms between two bodies that can both be pushed. `None` if they do not meet.
    #[inline(always)]
    pub fn between(&mut self, pair: [PropertiesIndex; 2], classes: &Classes) -> Option<Terms> {
        match self.0 {
            Some((known, terms)) if known == pair => terms,
            _ => {
                self.0
                    .insert((pair, terms_of(&classes[pair[0]], &classes[pair[1]])))
                    .1
            }
        }
    }
}

#[inline(never)]
fn terms_of(first: &Class, second: &Class) -> Option<Terms> {
    let (mut flags, own, other) = (LinkFlags::empty(), &first.traits, &second.traits);
    flags.set(LinkFlags::PUSHES_FIRST, first.yields_to(second));
    flags.set(LinkFlags::PUSHES_SECOND, second.yields_to(first));
    flags.set(LinkFlags::BOUNCY, own.restitution + other.restitution > 0.0);
    flags.set(
        LinkFlags::ONE_WAY,
        own.one_way.is_some() | other.one_way.is_some(),
    );
    first.masks.meet(&second.masks).then(|| Terms {
        flags,
        friction: own.friction_with(other),
    })
}

#[inline(always)]
pub(crate) fn between_movers(terms: Terms, [first, second]: [&Mover; 2]) -> Terms {
    let mut fixed = LinkFlags::empty();
    fixed.set(LinkFlags::PUSHES_FIRST, !first.is_pushable());
    fixed.set(LinkFlags::PUSHES_SECOND, !second.is_pushable());
    // The game sets a character's speed, so friction has no hold on it.
    let is_walking = first.is_character() | second.is_character();
    Terms {
        flags: terms.flags - fixed,
        friction: if is_walking { 0.0 } else { terms.friction },
    }
}
