//! The tables of a step, and the ways from one to another.

use super::body_motion::{Leg, Mover};
use super::candidate::Link;
use super::contact::Contact;
use super::hit_geometry::Touch;
use super::pair_geometry::Meeting;
use super::proxy::{Detail, Extra, Proxy};
use crate::math::DVec2;
use crate::shape::{Obstacle, Vertices};
use crate::storage::{Edge, RowIndex, Rows, reserve_snugly};
use crate::tolerances::KEEP_TOUCH;
use crate::world::indices::{
    BodyIndex, CandidateIndex, ColliderIndex, ContactIndex, DetailIndex, ProxyIndex, SegmentIndex,
};

#[derive(Debug, Default)]
pub(crate) struct Frame {
    /// The objects of `Activity::moving` in order, then the still ones that they come near.
    pub movers: Rows<BodyIndex, Mover>,
    pub legs: Rows<SegmentIndex, Leg>,
    pub proxies: Rows<ProxyIndex, Proxy>,
    /// The collider behind each proxy.
    pub colliders: Rows<ProxyIndex, ColliderIndex>,
    /// Stale unless that proxy points back to it.
    pub proxy_of: Rows<ColliderIndex, ProxyIndex>,

    pub extras: Rows<ProxyIndex, Extra>,
    pub details: Rows<DetailIndex, Detail>,
    pub vertices: Vertices,
    pub links: Rows<CandidateIndex, Link>,
    pub contacts: Rows<ContactIndex, Contact>,
    /// How each contact first touched, if it did.
    pub firsts: Rows<ContactIndex, Touch>,
    /// The links that the stage under way works on.
    pub picked: Vec<CandidateIndex>,
    /// The first link that has not been measured.
    pub measured: CandidateIndex,
    /// One-way and crushed links, which cannot be measured without the pair map.
    pub special: Vec<CandidateIndex>,
    /// Whether any proxy is a piece of a tile map.
    pub has_pieces: bool,
}

impl Frame {
    pub fn clear(&mut self) {
        self.movers.clear();
        self.legs.clear();
        self.proxies.clear();
        self.colliders.clear();
        self.extras.clear();
        self.details.clear();
        self.vertices.clear();
        self.links.clear();
        self.contacts.clear();
        self.firsts.clear();
        self.special.clear();
        (self.measured, self.has_pieces) = (CandidateIndex(0), false);
    }

    /// Like `meeting`, but `read` is compiled twice, and upright shapes get a copy of their own.
    #[inline(always)]
    pub fn with_meeting<R>(&self, link: CandidateIndex, read: impl FnOnce(Meeting<'_>) -> R) -> R {
        let meeting = self.meeting(link);
        match meeting.obstacle.upright() {
            Some(obstacle) => read(Meeting {
                obstacle,
                ..meeting
            }),
            None => self.with_turned_meeting(link, read),
        }
    }

    #[inline(never)]
    fn with_turned_meeting<R>(
        &self,
        link: CandidateIndex,
        read: impl FnOnce(Meeting<'_>) -> R,
    ) -> R {
        read(self.meeting(link))
    }

    #[inline(always)]
    pub fn meeting(&self, link: CandidateIndex) -> Meeting<'_> {
        let [first, second] = self.links[link].proxies;
        self.meeting_of(first, second)
    }

    /// The geometry of a link, with the proxy on `side` first.
    #[inline(always)]
    pub fn meeting_from(&self, link: CandidateIndex, side: usize) -> Meeting<'_> {
        let proxies = self.links[link].proxies;
        self.meeting_of(proxies[side], proxies[1 - side])
    }

    #[inline(always)]
    fn meeting_of(&self, first: ProxyIndex, second: ProxyIndex) -> Meeting<'_> {
        let (first, second) = (&self.proxies[first], &self.proxies[second]);
        Meeting {
            obstacle: Obstacle {
                mover: first.hull.convex(&self.vertices),
                other: second.hull.convex(&self.vertices),
            },
            movers: [&self.movers[first.mover], &self.movers[second.mover]],
            offsets: [first.hull.offset.wide(), second.hull.offset.wide()],
        }
    }

    #[inline(always)]
    pub fn movers_of(&self, link: CandidateIndex) -> [BodyIndex; 2] {
        let [first, second] = self.links[link].proxies;
        [self.proxies[first].mover, self.proxies[second].mover]
    }

    /// A mover that an open link pushes.
    #[inline(always)]
    pub fn free_mover_of(&self, link: CandidateIndex) -> BodyIndex {
        let movers = self.movers_of(link);
        movers[usize::from(!(self.links[link].pushes(0) && self.movers[movers[0]].is_free()))]
    }

    /// Steps along a mover's list. Gives a link, and which side of it the mover is.
    #[inline(always)]
    pub fn advance(&self, entry: &mut Edge<CandidateIndex>) -> Option<(CandidateIndex, usize)> {
        let (link, side) = entry.get()?;
        *entry = self.links[link].next[side];
        Some((link, side))
    }

    #[inline(always)]
    pub fn links_of(&self, mover: BodyIndex) -> impl Iterator<Item = (CandidateIndex, usize)> {
        let mut entry = self.movers[mover].first_link;
        std::iter::from_fn(move || self.advance(&mut entry))
    }

    /// The contacts that can push a mover, each with the side that the mover is on.
    #[inline(always)]
    pub fn contacts_pushing(&self, mover: BodyIndex) -> impl Iterator<Item = (&Contact, usize)> {
        self.links_of(mover).filter_map(|(link, side)| {
            let link = &self.links[link];
            self.contacts
                .at(link.contact)
                .filter(|_| link.pushes(side))
                .map(|contact| (contact, side))
        })
    }

    /// Whether a mover that was told to drop has yet to get clear of the ledge's top.
    pub fn is_still_dropping(&self, mover: BodyIndex) -> bool {
        let is_on_top = |link: CandidateIndex| {
            let meeting = self.meeting(link);
            meeting.obstacle.separation(meeting.end()).gap.abs() <= KEEP_TOUCH
        };
        let is_held = self
            .contacts_pushing(mover)
            .any(|(contact, _)| contact.bears_load() || contact.is_underfoot());
        !is_held
            && self
                .links_of(mover)
                .any(|(link, _)| self.links[link].is_passing() && is_on_top(link))
    }

    /// How far each side of a link yields to an impulse.
    #[inline(always)]
    pub fn mobilities(&self, link: CandidateIndex, [first, second]: [BodyIndex; 2]) -> [f64; 2] {
        let link = &self.links[link];
        let of = |side: usize, mover: BodyIndex| {
            if link.pushes(side) && self.movers[mover].is_free() {
                self.movers[mover].mobility.into()
            } else {
                0.0
            }
        };
        [of(0, first), of(1, second)]
    }

    /// Makes a link count for nothing for the rest of the step.
    pub fn let_pass(&mut self, link: CandidateIndex) {
        let row = &mut self.links[link];
        row.stop_pushing(0);
        row.stop_pushing(1);
        row.set_passing(true);
        if row.contact != ContactIndex::NONE {
            self.contacts[row.contact].set_closed(false);
        }
    }

    /// Forgets what was foreseen for a mover's links, because its path has changed.
    #[inline]
    pub fn doubt_links(&mut self, mover: BodyIndex) {
        let mut entry = self.movers[mover].first_link;
        while let Some((link, _)) = self.advance(&mut entry) {
            self.links[link].invalidate();
        }
    }

    /// Gives each new contact its row in `firsts`.
    #[inline]
    pub fn add_firsts(&mut self) {
        reserve_snugly(&mut self.firsts, self.contacts.len());
        self.firsts.resize(self.contacts.len(), Touch::default());
    }

    /// Keeps a contact's earliest touch.
    #[inline(always)]
    pub fn note_touch(&mut self, row: ContactIndex, time: f64, touch: Touch) {
        let contact = &mut self.contacts[row];
        if !contact.is_touched() {
            contact.set_touched(true);
            (contact.time, self.firsts[row]) = (time as f32, touch);
        }
    }

    /// Changes a mover's course from `time` on.
    #[inline]
    pub fn turn(&mut self, mover: BodyIndex, time: f64, motion: DVec2) {
        let mover = &mut self.movers[mover];
        if time as f32 > mover.since {
            let leg = Leg {
                start: mover.at(mover.since.into()),
                since: mover.since,
                previous: mover.last_leg,
            };
            (mover.last_leg, mover.since) = (self.legs.add(leg), time as f32);
        }
        mover.origin += (mover.motion - motion) * time;
        mover.motion = motion;
    }
}

/// Turns a normal that points at the first side into one that points at `side`, and back.
#[inline(always)]
pub(crate) fn toward(side: usize, normal: DVec2) -> DVec2 {
    if side == 0 { normal } else { -normal }
}
