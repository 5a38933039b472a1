//! Turns two nearby proxies into a link, if their filters let them meet.

use super::BroadPhase;
use crate::collision::filter::{Terms, between_movers};
use crate::storage::{Both, Edge};
use crate::world::{Link, LinkFlags, ProxyIndex};

impl BroadPhase<'_> {
    /// Links two whole colliders, if their filters let them meet.
    #[inline(always)]
    pub(super) fn link(&mut self, first: ProxyIndex, second: ProxyIndex) {
        self.link_unless_known([first, second], false);
    }

    #[inline(always)]
    pub(super) fn link_unless_known(&mut self, proxies: [ProxyIndex; 2], may_be_known: bool) {
        let sides = proxies.both(|proxy| &self.frame.proxies[proxy]);
        let Some(terms) = self
            .search
            .terms
            .between(sides.both(|side| side.class), &self.world.classes)
        else {
            return;
        };
        let [first, second] = sides.both(|side| &self.frame.movers[side.mover]);
        if sides[0].mover == sides[1].mover {
            return;
        }
        if may_be_known || first.is_unusual() | second.is_unusual() {
            return self.link_with_care(proxies, terms, may_be_known);
        }
        self.push_link(proxies, between_movers(terms, [first, second]));
    }

    #[inline(never)]
    fn link_with_care(
        &mut self,
        [first, second]: [ProxyIndex; 2],
        terms: Terms,
        may_be_known: bool,
    ) {
        let movers =
            [first, second].both(|proxy| &self.frame.movers[self.frame.proxies[proxy].mover]);

        if movers[0].is_frozen() && movers[1].is_frozen()
            || movers[0].has_ignored_pairs()
                && movers[1].has_ignored_pairs()
                && self.world.are_ignored([movers[0].object, movers[1].object])
        {
            return;
        }
        let Terms {
            mut flags,
            friction,
        } = between_movers(terms, movers);
        let is_held =
            |side: usize| terms.flags.contains(LinkFlags::pushes(side)) && movers[side].is_pinned();
        flags.set(LinkFlags::HELD, is_held(0) || is_held(1));
        if movers[0].is_heaped() | movers[1].is_heaped() {
            let yields =
                |side: usize| flags.contains(LinkFlags::pushes(side)) && movers[side].is_free();
            flags.set(LinkFlags::HEAPED, !(yields(0) || yields(1)));
        }
        if self.frame.is_tile_map(first) || self.frame.is_tile_map(second) {
            self.link_pieces(first, second, Terms { flags, friction }, may_be_known);
        } else if !(may_be_known && self.is_known(first, self.frame.identity(second))) {
            self.push_link([first, second], Terms { flags, friction });
        }
    }

    #[inline(always)]
    pub(super) fn push_link(&mut self, proxies: [ProxyIndex; 2], Terms { flags, friction }: Terms) {
        let frame = &mut *self.frame;
        let (sides, link) = (
            proxies.both(|proxy| &frame.proxies[proxy]),
            frame.links.next_index(),
        );
        let mut next = [Edge::NONE; 2];
        let is_turned = sides[0].hull.is_turned() | sides[1].hull.is_turned();
        let is_notable = is_turned | !flags.contains(LinkFlags::BLOCKS);
        for side in 0..2 {
            let mover = &mut frame.movers[sides[side].mover];
            if mover.is_pushable() {
                next[side] = std::mem::replace(&mut mover.first_link, Edge::new(link, side));
                if is_notable {
                    mover.note_neighbour(
                        is_turned,
                        flags & LinkFlags::BLOCKS == LinkFlags::pushes(side),
                    );
                }
            }
        }
        frame
            .links
            .add_snugly(Link::new(proxies, next, flags, friction));
    }
}
