//! The working set of one step: what moves, along which path, and what is near it.
//!
//! Time runs from 0 to 1 over the step, so a velocity here is a `motion` in pixels a step.

use super::pairs::Touch;
use crate::math::{DVec2, Rect, Vec2};
use crate::shape::{Hull, Obstacle, Vertices};
use crate::storage::{BATCH, NONE, Rows, fetch_ahead};

/// A frame with no more movers than this stays in cache, and gains nothing by fetching ahead.
pub(crate) const CACHED_MOVERS: usize = 4_000;

/// Shapes that were touching still are, up to this gap in pixels. It keeps events from flickering.
pub(crate) const KEEP_TOUCH: f64 = 0.05;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct MoverFlags: u32 {
        /// Contacts would push it, if it were not frozen.
        const DYNAMIC = 1;
        const FROZEN = 1 << 1;
        /// It is here only because something came near it.
        const ASLEEP = 1 << 2;
        /// It has speed of its own or was just changed, so it wakes the sleepers near it.
        const RESTLESS = 1 << 3;
        const PLACED = 1 << 4;
        const IGNORES = 1 << 5;
        /// It passes the one-way colliders that it touches.
        const DROPPING = 1 << 6;
        const CHARACTER = 1 << 7;
        /// A face that it touches overlaps it.
        const EMBEDDED = 1 << 8;
        /// A contact bears some of its weight.
        const LOADED = 1 << 9;
        /// Its weight rests, through other bodies perhaps, on something that cannot move.
        const BRACED = 1 << 10;
        const NOT_BRACED = 1 << 11;
        const CRUSHED = 1 << 12;
        /// It is linked with something that pushes it and is not pushed back.
        const NEAR_FIXED = 1 << 13;

        /// It is a character that refuses to be shoved.
        const STUBBORN = 1 << 15;
        /// It has met something without being stopped, so its path may bend no more.
        const UNCHECKED = 1 << 16;
        /// It is in a heap that has been solved, so nothing more pushes it in this step.
        const HEAPED = 1 << 17;
        /// It has one proxy, which is in all of its links.
        const SINGLE = 1 << 18;
        /// It was moved in no time as the step began.
        const JUMPED = 1 << 19;
/// The game has just changed its velocity.
const DRIVEN = 1 << 14;
/// One of its links has a turned shape or a polygon in it.
const NEAR_TURNED = 1 << 20;
    }
}

/// An object in the step. From `since` on, it is at `origin + motion * time`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover {
    pub origin: DVec2,
    pub motion: DVec2,
    /// Push-out, which moves the end of the path and adds no speed.
    pub shift: Vec2,
    pub since: f32,
    /// One over the mass. Zero if nothing can push it.
    pub mobility: f32,
    pub object: u32,
    /// The head of its list of links, as a row times two plus a side. Kept if it can be pushed.
    pub first_link: u32,
    /// The leg of its path that ended at `since`.
    pub last_leg: u32,
    pub flags: MoverFlags,
}

impl Mover {
    #[inline(always)]
    pub fn is(&self, flags: MoverFlags) -> bool {
        self.flags.intersects(flags)
    }

    #[inline(always)]
    pub fn new(
        object: u32,
        origin: DVec2,
        motion: DVec2,
        mobility: f32,
        flags: MoverFlags,
    ) -> Self {
        Self {
            origin,
            motion,
            shift: Vec2::ZERO,
            since: 0.0,
            mobility,
            object,
            first_link: NONE,
            last_leg: NONE,
            flags,
        }
    }

    /// Whether a contact can still move it in this step.
    #[inline(always)]
    pub fn is_free(&self) -> bool {
        (self.mobility > 0.0) & !self.is(MoverFlags::HEAPED)
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> DVec2 {
        self.origin + self.motion * time
    }

    #[inline(always)]
    pub fn end(&self) -> DVec2 {
        self.origin + self.motion + self.shift.wide()
    }

    /// Whether it ends where the last step left it.
    #[inline(always)]
    pub fn is_unmoved(&self) -> bool {
        (self.motion == DVec2::ZERO)
            & (self.shift == Vec2::ZERO)
            & (self.last_leg == NONE)
            & !self.is(MoverFlags::PLACED | MoverFlags::JUMPED)
    }

    /// Changes the motion that it ends the step with, and not where it ends.
    #[inline(always)]
    pub fn leave_with(&mut self, motion: DVec2) {
        self.origin += self.motion - motion;
        self.motion = motion;
    }
}

/// An earlier straight part of a mover's path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub start: DVec2,
    pub since: f32,
    pub previous: u32,
}

/// A collider in the step, or one piece of a tile map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub hull: Hull,
    pub mover: u32,
    pub class: u32,
    pub(super) extra: Extra,
}

/// Most proxies need only their place in a tree, so the rest is kept aside.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extra(u32);

impl Extra {
    const HAS_DETAIL: u32 = 1 << 31;
    /// A still collider, which has not looked for neighbours of its own.
    pub const NONE: Self = Self(Self::HAS_DETAIL - 1);

    #[inline]
    pub fn in_tree(place: usize) -> Self {
        Self(place as u32)
    }

    pub fn with_detail(row: u32) -> Self {
        Self(row | Self::HAS_DETAIL)
    }

    #[inline]
    pub fn place(self) -> Option<usize> {
        (self.0 < Self::NONE.0).then_some(self.0 as usize)
    }

    #[inline]
    pub fn detail(self) -> Option<u32> {
        self.0.checked_sub(Self::HAS_DETAIL)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Detail {
    /// A whole collider that is linked with all that is within `bounds`.
    Whole {
        bounds: Rect,
        is_tile_map: bool,
        is_crowded: bool,
    },
    Piece {
        cell: [u32; 2],
        part: u32,
        one_way: Vec2,
    },
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct LinkFlags: u16 {
        const PUSHES_FIRST = 1;
        const PUSHES_SECOND = 1 << 1;
        const BLOCKS = Self::PUSHES_FIRST.bits() | Self::PUSHES_SECOND.bits();
        /// It would block, but the side that it would push is frozen.
        const HELD = 1 << 2;
        const BOUNCY = 1 << 3;
        const ONE_WAY = 1 << 4;
        /// The mover starts behind the plane of a one-way collider.
        const BEHIND = 1 << 5;
        /// The mover is going through a one-way collider, so the link counts for nothing.
        const PASSING = 1 << 6;
        /// On their present paths the two stay well apart, so no stage need look at them.
        const CLEAR = 1 << 7;
        /// It was solved with a heap.
        const HEAPED = 1 << 8;
    }
}

impl LinkFlags {
    #[inline(always)]
    pub fn pushes(side: usize) -> Self {
        Self::from_bits_retain(1 << side)
    }
}

/// Two proxies that may meet in this step. Normals point at the first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    pub proxies: [u32; 2],
    pub next: [u32; 2],
    /// Made only once the two come close.
    pub contact: u32,
    /// The gap when it was last measured.
    pub gap: f32,
    pub flags: LinkFlags,
    /// Counts the predictions of its impact, so that old ones can be told.
    pub forecast: u16,
}

impl Link {
    #[inline(always)]
    pub fn blocks(&self) -> bool {
        self.flags.intersects(LinkFlags::BLOCKS)
    }

    #[inline(always)]
    pub(super) fn note_apart(&mut self, gap: f64, end_gap: f64) {
        self.gap = gap as f32;
        self.flags.set(LinkFlags::CLEAR, end_gap > KEEP_TOUCH);
    }

    /// Whether it blocks, and the two may touch in this step.
    #[inline(always)]
    pub fn threatens(&self) -> bool {
        self.blocks() & !self.flags.intersects(LinkFlags::CLEAR)
    }

    /// Whether it threatens, and is still to be solved.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.blocks() & !self.flags.intersects(LinkFlags::CLEAR | LinkFlags::HEAPED)
    }

    #[inline(always)]
    pub fn pushes(&self, side: usize) -> bool {
        self.flags.intersects(LinkFlags::pushes(side))
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct ContactFlags: u16 {
        /// The two touch: at the start of the step, and once it is surveyed at the end.
        const CLOSED = 1;
        /// They touched at some moment, which `time` and `first` describe.
        const TOUCHED = 1 << 1;
        /// They ended the last step in contact.
        const OLD = 1 << 2;
        /// The normal is that of a neighbour's face, which hides this corner.
        const SEAM = 1 << 3;
        /// The normal is at a corner, which may be a seam.
        const CORNER = 1 << 4;
        /// The solver took it as resting, so it does not bounce.
        const RESTING = 1 << 5;
        const CRUSHED = 1 << 6;
        const WAS_CRUSHED = 1 << 7;
        /// Push-out held the two apart.
        const PUSHED = 1 << 8;
        /// A character stands on it.
        const UNDERFOOT = 1 << 9;
        /// The first side of its link is the second of its pair.
        const FLIPPED = 1 << 10;
        /// It is as the last step left it, but for its load.
        const UNCHANGED = 1 << 11;
/// It is so far round a corner that no upright face could hide it.
const SLANTED = 1 << 12;
    }
}

/// A link whose two sides have come close.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub normal: DVec2,
    /// Where they touch at the end of the step.
    pub point: Vec2,
    pub gap: f32,
    /// How far they can slide before the normal changes.
    pub inset: f32,
    /// The impulses along and across the normal that hold them apart.
    pub load: [f32; 2],
    pub link: u32,
    pub movers: [u32; 2],
    pub pair: u32,
    pub time: f32,
    pub first: FirstTouch,
    pub flags: ContactFlags,
    pub impacts: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FirstTouch {
    pub point: Vec2,
    pub normal: Vec2,
    pub depth: f32,
    /// In pixels a step.
    pub approach: f32,
}

impl Contact {
    #[inline(always)]
    pub(super) fn new(link: u32, movers: [u32; 2]) -> Self {
        Self {
            normal: DVec2::ZERO,
            point: Vec2::ZERO,
            gap: f32::MAX,
            inset: -1.0,
            load: [0.0; 2],
            link,
            movers,
            pair: NONE,
            time: 0.0,
            first: FirstTouch::default(),
            flags: ContactFlags::empty(),
            impacts: 0,
        }
    }

    #[inline(always)]
    pub fn is(&self, flags: ContactFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// Which side of its link is the first side of its pair.
    #[inline(always)]
    pub fn older_side(&self) -> usize {
        usize::from(self.is(ContactFlags::FLIPPED))
    }

    /// Keeps the earliest touch.
    #[inline]
    pub fn note_touch(&mut self, time: f64, touch: FirstTouch) {
        if !self.is(ContactFlags::TOUCHED) {
            self.flags |= ContactFlags::TOUCHED;
            (self.time, self.first) = (time as f32, touch);
        }
    }

    /// What must be added to the relative position for a hidden corner to be only grazed.
    #[inline(always)]
    pub fn lift(&self) -> DVec2 {
        if self.is(ContactFlags::SEAM) && self.gap < 0.0 {
            self.normal * -f64::from(self.gap)
        } else {
            DVec2::ZERO
        }
    }
}

impl FirstTouch {
    #[inline(always)]
    pub fn without_point(normal: DVec2, gap: f64, motion: DVec2) -> Self {
        let positive = |value: f64| if value > 0.0 { value as f32 } else { 0.0 };
        Self {
            point: Vec2::ZERO,
            normal: normal.narrow(),
            depth: positive(-gap),
            approach: positive(-normal.dot(motion)),
        }
    }

    #[inline]
    pub fn with(self, cells: [[u32; 2]; 2], steps_a_second: f32) -> Touch {
        Touch {
            point: self.point,
            normal: self.normal,
            depth: self.depth,
            speed: self.approach * steps_a_second,
            cells,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Frame {
    /// The objects of `Activity::moving` in order, then the still ones that they come near.
    pub movers: Rows<Mover>,
    pub legs: Rows<Leg>,
    pub proxies: Rows<Proxy>,
    pub(super) details: Rows<Detail>,
    pub(super) vertices: Vertices,
    pub links: Rows<Link>,
    pub contacts: Rows<Contact>,
    /// How many links have been measured.
    pub measured: u32,
    /// One-way and crushed links, which cannot be measured without the pair map.
    pub(super) special: Vec<u32>,
    /// Whether any proxy is a piece of a tile map.
    pub(super) has_pieces: bool,
}

/// The geometry of a link.
pub(crate) struct Meeting<'a> {
    pub obstacle: Obstacle<'a>,
    pub movers: [&'a Mover; 2],
    offsets: [DVec2; 2],
}

impl Meeting<'_> {
    /// The first shape's centre relative to the second's, when the movers are this far apart.
    #[inline(always)]
    pub fn between(&self, first: DVec2, second: DVec2) -> DVec2 {
        (first - second) + (self.offsets[0] - self.offsets[1])
    }

    #[inline(always)]
    pub fn start(&self) -> DVec2 {
        self.between(self.movers[0].origin, self.movers[1].origin)
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> DVec2 {
        self.start() + self.motion() * time
    }

    #[inline(always)]
    pub fn end(&self) -> DVec2 {
        self.at(1.0) + (self.movers[0].shift.wide() - self.movers[1].shift.wide())
    }

    #[inline(always)]
    pub fn motion(&self) -> DVec2 {
        self.movers[0].motion - self.movers[1].motion
    }

    /// When the later of the two last changed course.
    #[inline(always)]
    pub fn since(&self) -> f64 {
        let [first, second] = [self.movers[0].since, self.movers[1].since];
        (if first > second { first } else { second }).into()
    }

    /// Where they meet in the world, with the second mover at `second`.
    #[inline(always)]
    pub fn point(&self, at: DVec2, second: DVec2, normal: DVec2) -> Vec2 {
        (second + self.offsets[1] + self.obstacle.contact_point(at, normal)).narrow()
    }

    #[inline(always)]
    pub fn touch(
        &self,
        at: DVec2,
        second: DVec2,
        normal: DVec2,
        gap: f64,
        motion: DVec2,
    ) -> FirstTouch {
        FirstTouch {
            point: self.point(at, second, normal),
            ..FirstTouch::without_point(normal, gap, motion)
        }
    }
}

impl Frame {
    pub fn clear(&mut self) {
        self.movers.clear();
        self.legs.clear();
        self.proxies.clear();
        self.details.clear();
        self.vertices.clear();
        self.links.clear();
        self.contacts.clear();
        self.special.clear();
        (self.measured, self.has_pieces) = (0, false);
    }

    /// Reads both ends of a proxy and of its mover, for `fetch_ahead`.
    #[inline(always)]
    pub fn sample_proxy(&self, proxy: u32) -> u32 {
        let (proxy, mover) = (
            &self.proxies[proxy],
            &self.movers[self.proxies[proxy].mover],
        );
        mover.origin.x.to_bits() as u32
            ^ mover.flags.bits()
            ^ proxy.hull.offset.x.to_bits()
            ^ proxy.class
    }

    #[inline(always)]
    pub fn sample_link(&self, link: u32) -> u32 {
        let [first, second] = self.links[link].proxies;
        self.sample_proxy(first) ^ self.sample_proxy(second)
    }

    /// For a loop over all links: at the start of each batch, fetches those that it will work on.
    #[inline(always)]
    pub fn fetch_links_from(&self, link: u32, is_wanted: impl Fn(&Link) -> bool) {
        const SPAN: u32 = 4 * BATCH as u32;
        if link.is_multiple_of(SPAN) && self.movers.len() > CACHED_MOVERS {
            let (mut wanted, mut count) = ([0; SPAN as usize], 0);
            for link in link..self.links.count().min(link + SPAN) {
                wanted[count % SPAN as usize] = link;
                count += usize::from(is_wanted(&self.links[link]));
            }
            fetch_ahead(&wanted[..count], |&link| self.sample_link(link));
        }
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

    /// Forgets which of a mover's links were clear, because its path has changed.
    #[inline]
    pub fn doubt_links(&mut self, mover: u32) {
        let mut entry = self.movers[mover].first_link;
        while let Some((link, _)) = self.advance(&mut entry) {
            self.links[link].flags -= LinkFlags::CLEAR;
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
