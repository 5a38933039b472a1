//! Pairs, their impulses and their untold events as records. A loaded pair is in the row of its place.

use super::cached_contacts::CachedContact;
use super::events::{ExitReason, Phase};
use super::map::{Pair, PairFlags, PairMap};
use super::queue::{CellsIndex, EventQueue, QueuedEvent};
use crate::error::Error;
use crate::format::caches::{self, Caches, usable};
use crate::format::records::{self, PairMarks};
use crate::format::{check_direction, check_finite, check_place, ensure, mirror};
use crate::storage::RowIndex;
use crate::tolerances::MAX_CACHED_CONTACTS;
use crate::world::{
    Cells, ColliderIndex, ContactIndex, HitGeometry, ImpulseCache, Listing, ManifoldImpulse,
    NO_CELL, PairIndex, ProfileId, TilingIndex, World,
};

mirror!(records::Phase, Phase { Enter, Stay, Exit });
mirror!(
    records::ExitReason,
    ExitReason {
        Separated,
        Removed,
        Disabled,
        Filtered
    }
);

// Four flags are saved. No pair is `SEEN` between steps, and one that is `SPENT` is left out.
const _: () = assert!(
    PairFlags::all().bits().count_ones() == 6,
    "save the new flag"
);

impl records::Contact {
    pub(crate) fn of((hit, cells): (HitGeometry, Cells)) -> Self {
        let HitGeometry {
            point,
            normal,
            depth,
            speed,
        } = hit;
        let cells = cells.map(|cell| (cell != NO_CELL).then_some(cell));
        Self {
            point,
            normal,
            depth,
            speed,
            cells,
        }
    }

    pub(crate) fn get(&self) -> Result<(HitGeometry, Cells), Error> {
        let Self {
            point,
            normal,
            depth,
            speed,
            cells,
        } = *self;
        check_finite("a contact", [point.x, point.y, depth, speed])?;
        check_direction("a contact's normal", normal)?;
        Ok((
            HitGeometry {
                point,
                normal,
                depth,
                speed,
            },
            cells.map(|cell| cell.unwrap_or(NO_CELL)),
        ))
    }
}

impl PairMap {
    /// The pairs that live or are owed an Exit, in the order of their colliders.
    pub fn listing(&self, colliders: &Listing<ColliderIndex>) -> Listing<PairIndex> {
        // The rest follows from the pairs.
        let Self {
            rows,
            heads: _,
            neighbours: _,
            buckets: _,
            len: _,
            tilings: _,
            listed: _,
            cut_short: _,
        } = self;
        Listing::new(rows.indices().filter(|&row| !rows[row].is_spent()), |row| {
            let [older, newer] = rows[row].colliders.map(|it| u64::from(colliders.place(it)));
            older << 33 | newer << 1 | u64::from(rows[row].ended.is_none())
        })
    }

    pub fn save(&self, row: PairIndex, listing: &Listing<ColliderIndex>) -> records::Pair {
        let pair = &self[row];
        let Pair {
            colliders,
            profiles,
            tiling,
            ended,
            chained: _,
            cached: _,
            cached_count: _,
            flags: _,
        } = *pair;
        // An inset is only compared with those of the same step.
        let CachedContact { hit: _, inset: _ } = pair.cached;
        let mut marks = PairMarks::empty();
        marks.set(PairMarks::ANNOUNCED, pair.is_announced());

        marks.set(PairMarks::SOLID, pair.is_solid());
        marks.set(PairMarks::CRUSHED, pair.is_crushed());
        marks.set(PairMarks::TOUCHING, pair.is_touching());
        marks.set(PairMarks::TILED, tiling != TilingIndex::NONE);
        records::Pair {
            colliders: colliders.map(|collider| listing.place(collider)),
            profiles: profiles.map(|profile| Some(profile?.0)),
            marks: marks.bits(),
            ended: ended.map(records::ExitReason::of),
            first: records::Contact::of(self.first_cached(row)),
            further: self
                .cached_contacts(row)
                .skip(1)
                .map(records::Contact::of)
                .collect(),
        }
    }

    pub fn save_caches(
        &self,
        listing: &Listing<PairIndex>,
        impulses: &ImpulseCache,
        caches: &mut Caches,
    ) {
        for (&row, pair) in listing.rows.iter().zip(0..) {
            caches
                .listed
                .push(self[row].is_listed() && self[row].ended.is_none());
            let places = 0..self[row].cached_count.into();
            (caches.impulses).extend(places.map(|place| impulses[self.slot(row, place)]));
            for &ManifoldImpulse {
                feature,
                normal,
                friction,
                rolling,
            } in impulses.manifolds(row)
            {
                caches.manifolds.push(caches::Manifold {
                    pair,
                    feature,
                    normal,
                    friction,
                    rolling,
                });
            }
        }
    }

    pub fn load(
        pairs: &[records::Pair],
        world: &World,
        impulses: &mut ImpulseCache,
    ) -> Result<Self, Error> {
        let mut map = Self::default();
        world
            .colliders
            .indices()
            .for_each(|it| map.add_collider(it));
        map.reserve(pairs.len());
        for pair in pairs {
            map.load_pair(pair, world, impulses)?;
        }
        Ok(map)
    }

    fn load_pair(
        &mut self,
        record: &records::Pair,
        world: &World,
        impulses: &mut ImpulseCache,
    ) -> Result<(), Error> {
        let [older, newer] = record.colliders;
        check_place("a pair's second collider", newer, world.colliders.len())?;
        check_place("a pair's first collider", older, newer as usize)?;
        let colliders = record.colliders.map(ColliderIndex);
        let is_new = record.ended.is_some() || self.find(colliders).is_none();
        ensure(is_new, "a pair", "listed twice", "listed once")?;
        let marks = PairMarks::from_bits(record.marks)
            .ok_or_else(|| Error::invalid("a pair's marks", record.marks, "known"))?;
        let has_room = marks.contains(PairMarks::TOUCHING | PairMarks::TILED);
        let room = if has_room { MAX_CACHED_CONTACTS } else { 1 };
        let further = record.further.len();
        check_place("a pair's count of further contacts", further as u32, room)?;

        let profiles = record.profiles.map(|profile| profile.map(ProfileId));
        let row = self.insert(
            impulses,
            colliders,
            profiles,
            marks.contains(PairMarks::TILED),
        );
        for (place, contact) in [&record.first]
            .into_iter()
            .chain(&record.further)
            .enumerate()
        {
            let (hit, cells) = contact.get()?;
            self.set_cached(row, place, CachedContact { hit, inset: 0.0 }, cells);
        }
        let pair = &mut self[row];
        pair.cached_count = u8::from(marks.contains(PairMarks::TOUCHING)) + further as u8;
        pair.set_announced(marks.contains(PairMarks::ANNOUNCED));
        pair.set_solid(marks.contains(PairMarks::SOLID));
        pair.set_crushed(marks.contains(PairMarks::CRUSHED));
        if let Some(reason) = record.ended {
            self.end(row, reason.get());
        }
        Ok(())
    }

    pub fn load_caches(
        &mut self,
        world: &World,
        caches: &Caches,
        impulses: &mut ImpulseCache,
    ) -> Result<(), Error> {
        for row in self.rows.indices() {
            let is_listed = caches.listed.get(row.get()).copied();
            if self[row].ended.is_none() && is_listed.unwrap_or_else(|| self.runs(row, world)) {
                self.list(row);
            }
        }
        let map = &*self;
        let slots = map.rows.indices().flat_map(|row| {
            (0..map[row].cached_count.into()).map(move |place| map.slot(row, place))
        });
        for (slot, impulse) in slots.zip(&caches.impulses) {
            impulses[slot] = impulse.map(usable);
        }
        for &caches::Manifold {
            pair,
            feature,
            normal,
            friction,
            rolling,
        } in &caches.manifolds
        {
            let row = PairIndex::new(check_place("an impulse's pair", pair, self.rows.len())?);
            let [friction, rolling] = [friction, rolling].map(usable);
            impulses.add_manifold(
                row,
                ManifoldImpulse {
                    feature,
                    normal: normal.map(usable),
                    friction,
                    rolling,
                },
            );
        }
        Ok(())
    }

    pub fn list_heard(&mut self, world: &World, hears_stay: impl Fn(ProfileId) -> bool) {
        for row in self.rows.indices() {
            let Pair {
                profiles, ended, ..
            } = self[row];
            if ended.is_none()
                && profiles.into_iter().flatten().any(&hears_stay)
                && self.runs(row, world)
            {
                self.list(row);
            }
        }
    }

    fn runs(&self, row: PairIndex, world: &World) -> bool {
        self[row]
            .colliders
            .iter()
            .any(|&it| !world.owner(it).is_frozen())
    }
}

impl EventQueue {
    pub fn save(&self, pairs: &Listing<PairIndex>) -> Vec<records::Event> {
        // Outside the solver, all are sorted.
        let Self {
            queue,
            told,
            first_hits,
            cells: all_cells,
            sorted: _,
        } = self;
        let save = |&QueuedEvent {
                        pair,
                        phase,
                        first_hit,
                        cells,
                        order: _,
                    }: &QueuedEvent| {
            let cells = all_cells.at(cells).copied().unwrap_or([NO_CELL; 2]);
            records::Event {
                pair: pairs.place(pair),
                phase: records::Phase::of(phase),
                contact: first_hits
                    .at(first_hit)
                    .map(|&hit| records::Contact::of((hit, cells))),
            }
        };
        queue[*told..].iter().map(save).collect()
    }

    /// A pair that has ended, and has no Exit here, gets one with the next events.
    pub fn load(events: &[records::Event], pairs: &mut PairMap) -> Result<Self, Error> {
        let (mut queue, mut has_exit) = (Self::default(), vec![false; pairs.rows.len()]);
        for event in events {
            let pair = PairIndex::new(check_place("an event's pair", event.pair, has_exit.len())?);
            let phase = event.phase.get();
            let is_late = std::mem::replace(&mut has_exit[pair.get()], phase == Phase::Exit);
            let is_early = phase == Phase::Exit && pairs[pair].ended.is_none();
            ensure(
                !is_late && !is_early,
                "an Exit",
                "out of turn",
                "the last event of a pair that has ended",
            )?;
            let (first_hit, cells) = match event
                .contact
                .as_ref()
                .map(records::Contact::get)
                .transpose()?
            {
                Some((hit, cells)) => (queue.first_hits.add(hit), queue.cells.add(cells)),
                None => (ContactIndex::NONE, CellsIndex::NONE),
            };
            queue.queue.push(QueuedEvent {
                order: 0,
                pair,
                phase,
                first_hit,
                cells,
            });
        }
        queue.sorted = events.len();
        let is_cut = |&row: &PairIndex| pairs[row].ended.is_some() && !has_exit[row.get()];
        pairs.cut_short = pairs.rows.indices().filter(is_cut).collect();
        Ok(queue)
    }
}
