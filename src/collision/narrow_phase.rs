//! Measures the blocking links as the step begins.

use super::SceneCollision;
use super::frame::{
    Contact, ContactFlags, KEEP_TOUCH, LinkFlags, Meeting, MoverFlags, Touch, toward,
};
use super::pairs::{PairFlags, PairMap};
use crate::math::DVec2;
use crate::shape::{GRAZE, Separation, TOUCH};
use crate::storage::{Both, CACHED_ROWS, LEAD, NONE};

/// A contact inherits the load of the last step's face within this cosine, about 25°.
const SAME_LOAD: f32 = 0.9;

/// What a contact needs to know of a [`Separation`].
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub separation: Separation,
    is_corner: bool,
    is_slanted: bool,
    only_corners_meet: bool,
}

impl Reading {
    #[inline(always)]
    pub fn new(meeting: &Meeting<'_>, at: DVec2, mut separation: Separation) -> Self {
        let obstacle = &meeting.obstacle;
        let only_corners_meet = obstacle.only_corners_meet(at, &separation);
        if obstacle.is_at_corner(&separation) && !only_corners_meet && separation.gap > -GRAZE {
            // At the foot of a ramp, either face is right, and only one lets the body on.
            separation.normal = obstacle
                .least_opposing_face(at, meeting.motion(), separation.normal)
                .unwrap_or(separation.normal);
        }
        let is_round = obstacle.is_circle();
        if is_round {
            separation.inset = -1.0;
        }
        let (radius, inset) = (obstacle.radius(), separation.inset);
        let is_flat = inset * inset <= 2.0 * radius * (separation.gap.abs() + 4.0 * KEEP_TOUCH);
        Self {
            separation,
            is_corner: !is_round & (inset <= GRAZE),
            is_slanted: !is_flat & (radius > 0.0),
            only_corners_meet,
        }
    }

    /// `reach` is the widest gap that counts as touching.
    #[inline(always)]
    pub fn apply(&self, contact: &mut Contact, reach: f64) {
        let Separation { gap, normal, inset } = self.separation;
        (contact.normal, contact.gap, contact.inset) = (normal, gap as f32, inset as f32);
        contact.flags -= ContactFlags::SEAM;
        contact.flags.set(ContactFlags::CORNER, self.is_corner);
        contact.flags.set(ContactFlags::SLANTED, self.is_slanted);
        contact.flags.set(
            ContactFlags::CLOSED,
            gap <= reach && !self.only_corners_meet,
        );
    }
}

impl SceneCollision {
    /// Finds out which contacts are old, with the loads that they bore in the last step.
    pub(crate) fn find_contacts(&mut self) {
        self.frame.add_firsts();
        let (count, mut upcoming) = (self.frame.contacts.len(), [[NONE; 2]; 2 * LEAD]);
        for place in 0..count + upcoming.len() {
            let slot = place % upcoming.len();
            if let Some(row) = place.checked_sub(upcoming.len()) {
                self.recall(
                    row as u32,
                    self.pairs.find(upcoming[slot]),
                    upcoming[slot][0],
                );
            }
            if let Some(contact) = self.frame.contacts.get(place) {
                upcoming[slot] = self.colliders_of_link(contact.link);
                self.pairs.prefetch_bucket(upcoming[slot]);
            }
            if self.pairs.len() > CACHED_ROWS {
                self.pairs
                    .prefetch_pair(upcoming[(place + LEAD) % upcoming.len()]);
            }
        }
        let mut special = std::mem::take(&mut self.frame.special);
        special.drain(..).for_each(|link| self.measure(link));
        self.frame.special = special;
        self.part_coincident();
        self.hide_seams(false);
        (0..self.frame.contacts.count()).for_each(|row| self.note_first_touch(row));
    }

    /// Measures the new links by geometry alone, for `find_contacts` to go on from.
    #[inline]
    pub(super) fn measure_first(&mut self) {
        let mut contacts = std::mem::take(&mut self.frame.contacts);
        let frame = &mut self.frame;
        for link in frame.measured..frame.links.count() {
            let flags = frame.links[link].flags;
            if !flags.intersects(LinkFlags::BLOCKS) {
                continue;
            }
            if flags.contains(LinkFlags::ONE_WAY) {
                frame.special.push(link);
                continue;
            }
            let gaps = frame.with_meeting(
                link,
                #[inline(always)]
                |meeting| {
                    let at = meeting.start();
                    let separation @ Separation { gap, normal, .. } =
                        meeting.obstacle.separation(at);
                    if gap > KEEP_TOUCH {
                        return Some((gap, gap + normal.dot(meeting.motion())));
                    }
                    let mut contact = Contact::new(link, frame.movers_of(link));
                    Reading::new(&meeting, at, separation).apply(&mut contact, KEEP_TOUCH);
                    contacts.add_snugly(contact);
                    None
                },
            );
            match gaps {
                Some((gap, end_gap)) => frame.links[link].note_apart(gap, end_gap),
                None => frame.links[link].contact = contacts.count() - 1,
            }
        }
        (frame.contacts, frame.measured) = (contacts, frame.links.count());
    }

    /// Reads what the pair map knows of a contact. `first` is the first collider of its link.
    #[inline(always)]
    fn recall(&mut self, row: u32, pair: Option<u32>, first: u32) {
        let contact = &mut self.frame.contacts[row];
        if let Some(row) = pair {
            let pair = &self.pairs.rows[row];
            contact.pair = row;
            contact.flags.set(ContactFlags::OLD, pair.face_count > 0);
            contact
                .flags
                .set(ContactFlags::FLIPPED, pair.colliders[0] != first);
            if pair.flags.contains(PairFlags::CRUSHED) {
                contact.flags |= ContactFlags::WAS_CRUSHED;
                if !self.frame.links[contact.link]
                    .flags
                    .contains(LinkFlags::ONE_WAY)
                    && contact.gap < 0.0
                {
                    self.frame.special.push(contact.link);
                }
            }
        }
        if contact.is(ContactFlags::OLD) {
            take_load(&mut self.pairs, contact);
        } else if contact.gap > TOUCH as f32 {
            contact.flags -= ContactFlags::CLOSED;
        }
    }

    /// Measures a mover's links again, after it has been moved in no time.
    pub(crate) fn measure_again(&mut self, mover: u32) {
        self.frame.movers[mover].flags |= MoverFlags::JUMPED;
        self.frame.doubt_links(mover);
        let mut entry = self.frame.movers[mover].first_link;
        while let Some((link, _)) = self.frame.advance(&mut entry) {
            if link < self.frame.measured && self.frame.links[link].blocks() {
                self.measure(link);
            }
        }
        self.measure_new_links();
        self.hide_seams_of(mover, false);
    }

    #[inline]
    pub(crate) fn measure_new_links(&mut self) {
        for link in self.frame.measured..self.frame.links.count() {
            if self.frame.links[link].blocks() {
                self.measure(link);
            }
        }
        self.frame.measured = self.frame.links.count();
    }

    #[inline(always)]
    fn measure(&mut self, link: u32) {
        let meeting = self.frame.meeting(link);
        let at = meeting.at(meeting.since());
        let separation = meeting.obstacle.separation(at);
        let end_gap = separation.gap + separation.normal.dot(meeting.end() - at);
        let row = &self.frame.links[link];
        if separation.gap > KEEP_TOUCH && row.contact == NONE {
            let is_one_way = row.flags.contains(LinkFlags::ONE_WAY);
            self.frame.links[link].note_apart(separation.gap, end_gap);
            if is_one_way {
                self.judge_one_way(link, at, &separation, false);
            }
            return;
        }

        let mut reading = Reading::new(&meeting, at, separation);
        let row = self.contact_of(link);
        let contact = &self.frame.contacts[row];
        let is_old = contact.is(ContactFlags::OLD);
        if contact.is(ContactFlags::WAS_CRUSHED) && separation.gap < 0.0 {
            reading = self
                .crushed_reading(link, at, self.last_normal(contact))
                .unwrap_or(reading);
        }
        reading.apply(
            &mut self.frame.contacts[row],
            if is_old { KEEP_TOUCH } else { TOUCH },
        );
        if self.frame.links[link].flags.contains(LinkFlags::ONE_WAY) {
            let was_held = is_old && self.had_face(row);
            self.judge_one_way(link, at, &reading.separation, was_held);
        }
        if is_old && self.frame.contacts[row].load[0] == 0.0 {
            take_load(&mut self.pairs, &mut self.frame.contacts[row]);
        }
    }

    /// The contact of a link, made if it has none.
    #[inline(always)]
    pub(crate) fn contact_of(&mut self, link: u32) -> u32 {
        match self.frame.links[link].contact {
            NONE => self.add_contact(link),
            row => row,
        }
    }

    fn add_contact(&mut self, link: u32) -> u32 {
        let contact = Contact::new(link, self.frame.movers_of(link));
        let (row, colliders) = (
            self.frame.contacts.add_snugly(contact),
            self.colliders_of_link(link),
        );
        self.frame.links[link].contact = row;
        self.frame.firsts.add_snugly(Touch::default());
        self.recall(row, self.pairs.find(colliders), colliders[0]);
        row
    }

    #[inline(always)]
    pub(crate) fn colliders_of_link(&self, link: u32) -> [u32; 2] {
        let [first, second] = self.frame.links[link].proxies;
        [self.index.colliders[first], self.index.colliders[second]]
    }

    fn last_normal(&self, contact: &Contact) -> DVec2 {
        toward(
            contact.older_side(),
            self.pairs.rows[contact.pair].face.touch.normal.wide(),
        )
    }

    /// However deep a crush goes, the way out is the way that it came in.
    #[cold]
    pub(super) fn crushed_reading(&self, link: u32, at: DVec2, normal: DVec2) -> Option<Reading> {
        if self.frame.links[link]
            .proxies
            .iter()
            .any(|&proxy| self.is_piece(proxy))
        {
            return None;
        }
        let gap = self.frame.meeting(link).obstacle.gap_along(at, normal);
        Some(Reading {
            separation: Separation {
                gap,
                normal,
                inset: -1.0,
            },
            is_corner: false,
            is_slanted: false,
            only_corners_meet: false,
        })
    }

    /// Notes the touch of a contact that is closed as the step begins.
    #[inline(always)]
    fn note_first_touch(&mut self, row: u32) {
        let contact = &self.frame.contacts[row];
        if !contact.is(ContactFlags::CLOSED) {
            return;
        }
        let (normal, gap) = (contact.normal, f64::from(contact.gap));
        let touch = if contact.is(ContactFlags::OLD) {
            let [first, second] = contact.movers.both(|mover| self.frame.movers[mover].motion);
            Touch::without_point(normal, gap, first - second)
        } else {
            let meeting = self.frame.meeting(contact.link);
            meeting.touch(
                meeting.start(),
                meeting.movers[1].origin,
                normal,
                gap,
                meeting.motion(),
            )
        };
        self.frame.note_touch(row, 0.0, touch);
    }

    /// Gives bodies that share a centre directions to part in that make a block, not a line.
    fn part_coincident(&mut self) {
        let frame = &self.frame;
        let is_coincident = |contact: &Contact| {
            contact.gap < -TOUCH as f32 && contact.pair == NONE && {
                let meeting = frame.meeting(contact.link);
                let are_free = meeting.movers.iter().all(|mover| mover.mobility > 0.0);
                are_free && meeting.at(0.0) == DVec2::ZERO
            }
        };
        let coincident: Vec<u32> = (0..frame.contacts.count())
            .filter(|&row| is_coincident(&frame.contacts[row]))
            .collect();
        if coincident.len() < 2 {
            return;
        }
        let mut ranks = vec![0_u32; frame.movers.len()];
        coincident
            .iter()
            .for_each(|&row| ranks[frame.contacts[row].movers[1] as usize] += 1);
        for row in coincident {
            let contact = &self.frame.contacts[row];
            let [first, second] = contact
                .movers
                .map(|mover| place_in_block(ranks[mover as usize]));
            let (apart, obstacle) = (first - second, self.frame.meeting(contact.link).obstacle);
            let along_x = apart.x.abs() > apart.y.abs();
            let axis = if along_x {
                DVec2::new(apart.x, 0.0)
            } else {
                DVec2::new(0.0, apart.y)
            };
            let normal = if obstacle.is_circle() { apart } else { axis }.normalize_or_zero();
            if normal != DVec2::ZERO {
                let gap = obstacle.gap_along(DVec2::ZERO, normal) as f32;
                let contact = &mut self.frame.contacts[row];
                (contact.normal, contact.gap, contact.inset) = (normal, gap, -1.0);
            }
        }
    }
}

#[inline(always)]
fn take_load(pairs: &mut PairMap, contact: &mut Contact) {
    let normal = toward(contact.older_side(), contact.normal).narrow();
    if contact.is(ContactFlags::CLOSED)
        && let Some(load) = pairs.take_load(contact.pair, normal, SAME_LOAD)
    {
        contact.load = load;
    }
}

/// Fills a square, one L-shaped shell after another.
fn place_in_block(rank: u32) -> DVec2 {
    let shell = rank.isqrt();
    let along = rank - shell * shell;
    let (x, y) = if along < shell {
        (shell, along)
    } else {
        (along - shell, shell)
    };
    DVec2::new(x.into(), y.into())
}
