//! Turns two nearby proxies into a link, if their filters let them meet.

use super::SceneCollision;
use super::classes::{Class, Classes};
use super::frame::{Link, LinkFlags, MoverFlags};
use crate::storage::{Both, NONE};

/// A link with such a mover in it takes more than its classes' word.
const UNUSUAL: MoverFlags = MoverFlags::FROZEN
    .union(MoverFlags::PINNED)
    .union(MoverFlags::IGNORES)
    .union(MoverFlags::HEAPED)
    .union(MoverFlags::TILED);

/// How the two sides of a link treat each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    pub flags: LinkFlags,
    friction: f32,
}

/// Remembers how the last two classes meet, since the next two are mostly the same.
#[derive(Debug, Default)]
pub(super) struct LastTerms(Option<([u32; 2], Option<Terms>)>);

impl LastTerms {
    /// The terms between two bodies that can both be pushed. `None` if they do not meet.
    #[inline(always)]
    fn between(&mut self, pair: [u32; 2], classes: &Classes) -> Option<Terms> {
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
fn between_movers(terms: Terms, [first, second]: [MoverFlags; 2]) -> Terms {
    let mut fixed = LinkFlags::empty();
    fixed.set(
        LinkFlags::PUSHES_FIRST,
        !first.contains(MoverFlags::PUSHABLE),
    );
    fixed.set(
        LinkFlags::PUSHES_SECOND,
        !second.contains(MoverFlags::PUSHABLE),
    );
    // The game sets a character's speed, so friction has no hold on it.
    let is_walking = (first | second).contains(MoverFlags::CHARACTER);
    Terms {
        flags: terms.flags - fixed,
        friction: if is_walking { 0.0 } else { terms.friction },
    }
}

impl SceneCollision {
    /// Links two whole colliders, if their filters let them meet.
    #[inline(always)]
    pub(super) fn link(&mut self, first: u32, second: u32) {
        self.link_unless_known([first, second], false);
    }

    #[inline(always)]
    pub(super) fn link_unless_known(&mut self, proxies: [u32; 2], may_be_known: bool) {
        let sides = proxies.both(|proxy| &self.frame.proxies[proxy]);
        let Some(terms) = self
            .candidates
            .terms
            .between(sides.both(|side| side.class), &self.classes)
        else {
            return;
        };
        let [first, second] = sides.both(|side| self.frame.movers[side.mover].flags);
        if sides[0].mover == sides[1].mover {
            return;
        }
        if may_be_known || (first | second).intersects(UNUSUAL) {
            return self.link_with_care(proxies, terms, may_be_known);
        }
        self.push_link(proxies, between_movers(terms, [first, second]));
    }

    #[inline(never)]
    fn link_with_care(&mut self, [first, second]: [u32; 2], terms: Terms, may_be_known: bool) {
        let movers =
            [first, second].both(|proxy| &self.frame.movers[self.frame.proxies[proxy].mover]);
        let both = movers[0].flags & movers[1].flags;
        if both.contains(MoverFlags::FROZEN)
            || both.contains(MoverFlags::IGNORES)
                && self.are_ignored([movers[0].object, movers[1].object])
        {
            return;
        }
        let Terms {
            mut flags,
            friction,
        } = between_movers(terms, movers.both(|mover| mover.flags));
        let is_held = |side: usize| {
            terms.flags.contains(LinkFlags::pushes(side)) && movers[side].is(MoverFlags::PINNED)
        };
        flags.set(LinkFlags::HELD, is_held(0) || is_held(1));
        if (movers[0].flags | movers[1].flags).contains(MoverFlags::HEAPED) {
            let yields =
                |side: usize| flags.contains(LinkFlags::pushes(side)) && movers[side].is_free();
            flags.set(LinkFlags::HEAPED, !(yields(0) || yields(1)));
        }
        if self.is_tile_map(first) || self.is_tile_map(second) {
            self.link_pieces(first, second, Terms { flags, friction }, may_be_known);
        } else if !(may_be_known && self.is_known(first, self.identity(second))) {
            self.push_link([first, second], Terms { flags, friction });
        }
    }

    #[inline(always)]
    pub(super) fn push_link(&mut self, proxies: [u32; 2], Terms { flags, friction }: Terms) {
        let frame = &mut self.frame;
        let (sides, entry) = (
            proxies.both(|proxy| &frame.proxies[proxy]),
            frame.links.count() * 2,
        );
        let (mut next, mut news) = ([NONE; 2], [MoverFlags::empty(); 2]);
        let is_turned = sides[0].hull.is_turned() | sides[1].hull.is_turned();
        if is_turned | !flags.contains(LinkFlags::BLOCKS) {
            for (side, news) in news.iter_mut().enumerate() {
                news.set(MoverFlags::NEAR_TURNED, is_turned);
                news.set(
                    MoverFlags::NEAR_FIXED,
                    flags & LinkFlags::BLOCKS == LinkFlags::pushes(side),
                );
            }
        }
        for side in 0..2 {
            let mover = &mut frame.movers[sides[side].mover];
            if mover.is(MoverFlags::PUSHABLE) {
                next[side] = std::mem::replace(&mut mover.first_link, entry + side as u32);
                mover.flags |= news[side];
            }
        }
        frame.links.add_snugly(Link {
            proxies,
            next,
            contact: NONE,
            friction,
            gap: 0.0,
            flags,
            forecast: 0,
        });
    }
}
