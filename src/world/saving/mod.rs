//! The world as records. A loaded world has each object and collider in the row of its place.

mod colliders;
mod objects;

use super::activity::Activity;
use super::ignored::IgnoredPairs;
use super::indices::{ColliderIndex, ObjectIndex};
use super::links::Links;
use super::store::World;
use crate::error::Error;
use crate::format::caches::Caches;
use crate::format::{check_place, ensure, records, upcoming_keys};
use crate::ids::{ColliderId, ObjectId};
use crate::math::Rect;
use crate::storage::RowIndex;

/// The rows that a save lists, oldest first, and the place of each in that list.
pub(crate) struct Listing<I> {
    pub rows: Vec<I>,
    places: Vec<u32>,
}

impl<I: RowIndex> Listing<I> {
    pub fn new<K: Ord>(rows: impl Iterator<Item = I>, order: impl Fn(I) -> K) -> Self {
        let mut rows: Vec<I> = rows.collect();
        rows.sort_by_cached_key(|&row| order(row));
        let mut places = vec![u32::MAX; rows.iter().map(|row| row.get() + 1).max().unwrap_or(0)];
        for (&row, place) in rows.iter().zip(0..) {
            places[row.get()] = place;
        }
        Self { rows, places }
    }

    #[inline]
    pub fn place(&self, row: I) -> u32 {
        self.places[row.get()]
    }
}

/// They include what is gone but still owed an Exit.
pub(crate) struct Listings {
    pub objects: Listing<ObjectIndex>,
    pub colliders: Listing<ColliderIndex>,
}

impl World {
    pub fn save(&self, caches: &mut Caches) -> (records::World, Listings) {
        let Self {
            object_keys,
            collider_keys,
            objects,
            colliders,
            activity,
            ignored,
            links,
            retired_objects,
            retired_colliders,
            // These are saved with each object or collider.
            collider_ids: _,
            placements: _,
            collider_tags: _,
            shared_properties: _,
            turns: _,
            // These follow from the rest.
            shapeless: _,
            serials: _,
        } = self;
        // Joints make their own links.
        let Links {
            rows: _,
            joined: _,
            pins: _,
            families: _,
            walk: _,
        } = links;
        let IgnoredPairs {
            pairs: ignored,
            pruned_to: _,
        } = ignored;
        let Activity {
            view,
            followed,
            to_review,
            expired,
            // These follow from the objects and the view.
            moving: _,
            woken: _,
            has_gaps: _,
            has_leavers: _,
            inner_view: _,
            thawed: _,
            // These hold nothing between calls.
            flood: _,
            groups_to_review: _,
            anchors_to_review: _,
            group: _,
        } = activity;

        let rows = self.live_objects().chain(retired_objects.iter().copied());
        let objects = Listing::new(rows, |row| objects[row].serial);
        let rows = (self.live_colliders()).chain(retired_colliders.iter().copied());
        let colliders = Listing::new(rows, |row| colliders[row].serial);
        let listings = Listings { objects, colliders };

        let objects = &listings.objects;
        let attachments = objects.rows.iter().flat_map(|&parent| {
            (self.children(parent)).map(move |child| [child, parent].map(|it| objects.place(it)))
        });
        let place_of = |id| Some(objects.place(self.find_object(id)?));
        let mut ignored: Vec<[u32; 2]> = (ignored.keys())
            .filter_map(|&[a, b]| Some([place_of(a)?, place_of(b)?]))
            .collect();
        ignored.sort_unstable();
        let (shapes, properties, colliders) = self.save_colliders(&listings);
        let record = records::World {
            shapes,
            properties,
            objects: self.save_objects(objects, to_review, expired, caches),
            colliders,
            upcoming_objects: upcoming_keys(object_keys).map(ObjectId).collect(),
            upcoming_colliders: upcoming_keys(collider_keys).map(ColliderId).collect(),
            attachments: attachments.collect(),
            ignored,
            view: view.map(|view| [view.min, view.max]),
            followed: *followed,
        };
        (record, listings)
    }

    pub fn load(record: &records::World, caches: &Caches) -> Result<Self, Error> {
        let mut world = Self::default();
        world
            .activity
            .set_view(record.view.map(Rect::checked).transpose()?);
        world.activity.followed = record.followed;
        world.load_objects(record, caches)?;
        world.load_colliders(record)?;
        for object in world.objects.indices() {
            if !world.objects[object].is_despawned() {
                world.note_if_shapeless(object);
            }
        }
        for &[child, parent] in &record.attachments {
            let rows = [world.object_at(child)?, world.object_at(parent)?];
            let is_free =
                child != parent && world.parent(rows[0]).is_none() && !world.are_family(rows);
            ensure(
                is_free,
                "an attached object",
                child,
                "attached once, and not to its own child",
            )?;
            world.link_child(rows[0], rows[1]);
        }
        for &[a, b] in &record.ignored {
            world.set_ignored([world.object_at(a)?, world.object_at(b)?], true);
        }
        Ok(world)
    }

    /// In a world that is being loaded: the live object in this place of the save.
    #[inline]
    pub fn object_at(&self, place: u32) -> Result<ObjectIndex, Error> {
        let object = ObjectIndex::new(check_place("an object", place, self.objects.len())?);
        ensure(
            !self.objects[object].is_despawned(),
            "an object",
            place,
            "one that is not despawned",
        )?;
        Ok(object)
    }
}
