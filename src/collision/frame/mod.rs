//! The working set of one step: what moves, along which path, and what is near it.
//!
//! Time runs from 0 to 1 over the step, so a velocity here is a `motion` in pixels a step.

mod contact;
mod link;
mod meeting;
mod mover;
mod picking;
mod proxy;

pub(crate) use super::faces::Touch;
pub(crate) use contact::{Contact, ContactFlags};
pub(crate) use link::{Link, LinkFlags};
pub(crate) use meeting::Meeting;
pub(crate) use mover::{Leg, Mover, MoverFlags};
pub(super) use proxy::{Detail, Extra, Proxy};

use crate::math::DVec2;
use crate::shape::{Obstacle, Vertices};
use crate::storage::{NONE, Rows, reserve_snugly};

/// Shapes that were touching still are, up to this gap in pixels. It keeps events from flickering.
pub(crate) const KEEP_TOUCH: f64 = 0.05;

#[derive(Debug, Default)]
pub(crate) struct Frame {
    /// The objects of `Activity::moving` in order, then the still ones that they come near.
    pub movers: Rows<Mover>,
    pub legs: Rows<Leg>,
    pub proxies: Rows<Proxy>,
    /// By collider. Stale unless that proxy points back to it.
    pub(super) proxy_of: Rows<u32>,
    /// By proxy.
    pub(super) extras: Rows<Extra>,
    pub(super) details: Rows<Detail>,
    pub(super) vertices: Vertices,
    pub links: Rows<Link>,
    pub contacts: Rows<Contact>,
    /// By contact: how it first touched, if it did.
    pub firsts: Rows<Touch>,
    /// The links that the stage under way works on.
    pub(super) picked: Vec<u32>,
    /// How many links have been measured.
    pub measured: u32,
    /// One-way and crushed links, which cannot be measured without the pair map.
    pub(super) special: Vec<u32>,
    /// Whether any proxy is a piece of a tile map.
    pub(super) has_pieces: bool,
}

impl Frame {
    pub fn clear(&mut self) {
        self.movers.clear();
        self.legs.clear();
        self.proxies.clear();
        self.extras.clear();
        self.details.clear();
        self.vertices.clear();
        self.links.clear();
        self.contacts.clear();
        self.firsts.clear();
        self.special.clear();
        (self.measured, self.has_pieces) = (0, false);
    }

    /// Like `meeting`, but `read` is compiled twice, and upright shapes get a copy of their own.
    #[inline(always)]
    pub fn with_meeting<R>(&self, link: u32, read: impl FnOnce(Meeting<'_>) -> R) -> R {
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
    fn with_turned_meeting<R>(&self, link: u32, read: impl FnOnce(Meeting<'_>) -> R) -> R {
        read(self.meeting(link))
    }

    #[inline(always)]
    pub fn meeting(&self, link: u32) -> Meeting<'_> {
        let [first, second] = self.links[link].proxies;
        self.meeting_of(first, second)
    }

    /// The geometry of a link, with the proxy on `side` first.
    #[inline(always)]
    pub fn meeting_from(&self, link: u32, side: usize) -> Meeting<'_> {
        let proxies = self.links[link].proxies;
        self.meeting_of(proxies[side], proxies[1 - side])
    }

    #[inline(always)]
    fn meeting_of(&self, first: u32, second: u32) -> Meeting<'_> {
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
    pub fn movers_of(&self, link: u32) -> [u32; 2] {
        let [first, second] = self.links[link].proxies;
        [self.proxies[first].mover, self.proxies[second].mover]
    }

    /// A mover that an open link pushes.
    #[inline(always)]
    pub fn free_mover_of(&self, link: u32) -> u32 {
        let movers = self.movers_of(link);
        movers[usize::from(!(self.links[link].pushes(0) && self.movers[movers[0]].is_free()))]
    }

    /// Steps along a mover's list. Gives a link, and which side of it the mover is.
    #[inline(always)]
    pub fn advance(&self, entry: &mut u32) -> Option<(u32, usize)> {
        let (link, side) = (
            Some(*entry).filter(|&entry| entry != NONE)? / 2,
            *entry as usize % 2,
        );
        *entry = self.links[link].next[side];
        Some((link, side))
    }

    #[inline(always)]
    pub fn links_of(&self, mover: u32) -> impl Iterator<Item = (u32, usize)> {
        let mut entry = self.movers[mover].first_link;
        std::iter::from_fn(move || self.advance(&mut entry))
    }

    /// The contacts that can push a mover, each with the side that the mover is on.
    #[inline(always)]
    pub fn contacts_pushing(&self, mover: u32) -> impl Iterator<Item = (&Contact, usize)> {
        self.links_of(mover).filter_map(|(link, side)| {
            let link = &self.links[link];
            self.contacts
                .at(link.contact)
                .filter(|_| link.pushes(side))
                .map(|contact| (contact, side))
        })
    }

    /// Whether a mover that was told to drop has yet to get clear of the ledge's top.
    pub fn is_still_dropping(&self, mover: u32) -> bool {
        let is_on_top = |link: u32| {
            let meeting = self.meeting(link);
            meeting.obstacle.separation(meeting.end()).gap.abs() <= KEEP_TOUCH
        };
        let is_held = self
            .contacts_pushing(mover)
            .any(|(contact, _)| contact.load[0] > 0.0 || contact.is(ContactFlags::UNDERFOOT));
        !is_held
            && self.links_of(mover).any(|(link, _)| {
                self.links[link].flags.contains(LinkFlags::PASSING) && is_on_top(link)
            })
    }

    /// How far each side of a link yields to an impulse.
    #[inline(always)]
    pub fn mobilities(&self, link: u32, [first, second]: [u32; 2]) -> [f64; 2] {
        let link = &self.links[link];
        let of = |side: usize, mover: u32| {
            if link.pushes(side) && self.movers[mover].is_free() {
                self.movers[mover].mobility.into()
            } else {
                0.0
            }
        };
        [of(0, first), of(1, second)]
    }

    /// Forgets what was foreseen for a mover's links, because its path has changed.
    #[inline]
    pub fn doubt_links(&mut self, mover: u32) {
        let mut entry = self.movers[mover].first_link;
        while let Some((link, _)) = self.advance(&mut entry) {
            self.links[link].flags -= LinkFlags::FORESEEN;
        }
    }

    /// Gives each new contact its row in `firsts`.
    #[inline]
    pub(super) fn add_firsts(&mut self) {
        reserve_snugly(&mut self.firsts, self.contacts.len());
        self.firsts.resize(self.contacts.len(), Touch::default());
    }

    /// Keeps a contact's earliest touch.
    #[inline(always)]
    pub fn note_touch(&mut self, row: u32, time: f64, touch: Touch) {
        let contact = &mut self.contacts[row];
        if !contact.is(ContactFlags::TOUCHED) {
            contact.flags |= ContactFlags::TOUCHED;
            (contact.time, self.firsts[row]) = (time as f32, touch);
        }
    }

    /// Changes a mover's course from `time` on.
    #[inline]
    pub fn turn(&mut self, mover: u32, time: f64, motion: DVec2) {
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
