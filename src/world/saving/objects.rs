//! Objects as records, with their angles and whether they are awake.

use super::Listing;
use crate::error::Error;
use crate::format::caches::{self, Caches};
use crate::format::records::{self, Activity, Marks};
use crate::format::{check_position, check_wide, ensure, mirror, rebuild_keys};
use crate::ids::ObjectId;
use crate::limits::check_angle;
use crate::math::{Rotation, Vec2};
use crate::world::object::ObjectFlags;
use crate::world::turns::TurnRow;
use crate::world::{ObjectIndex, ObjectRow, Offscreen, World};

mirror!(
    records::Offscreen,
    Offscreen {
        Freeze,
        Simulate,
        Despawn
    }
);

/// Turns add up, so an angle may pass the most that a game can set.
const MAX_ANGLE: f64 = 1e30;

const MARKS: [(Marks, ObjectFlags); 4] = [
    (Marks::FROZEN, ObjectFlags::FROZEN),
    (Marks::STRANDED, ObjectFlags::STRANDED),
    (Marks::PLACED, ObjectFlags::PLACED),
    (Marks::SLID, ObjectFlags::SLID),
];

// Two more flags are caches. The rest follow from an object's activity, targets, links, rigidbody
// and components.
const _: () = assert!(
    ObjectFlags::all().bits().count_ones() == 16,
    "save the new flag"
);

impl World {
    pub(super) fn save_objects(
        &self,
        objects: &Listing<ObjectIndex>,
        to_review: &[ObjectIndex],
        expired: &[ObjectId],
        caches: &mut Caches,
    ) -> Vec<records::Object> {
        let mut saved: Vec<_>;
        (saved, caches.objects) = objects.rows.iter().map(|&it| self.save_object(it)).unzip();
        for &object in to_review
            .iter()
            .filter(|&&it| !self.objects[it].is_despawned())
        {
            caches.objects[objects.place(object) as usize].is_up_for_review = true;
        }
        for object in expired.iter().filter_map(|&id| self.find_object(id)) {
            saved[objects.place(object) as usize].marks |= Marks::EXPIRED.bits();
        }
        saved
    }

    fn save_object(&self, object: ObjectIndex) -> (records::Object, caches::Object) {
        let row = &self.objects[object];
        let ObjectRow {
            position,
            travel,
            tag,
            id,
            flags,
            linger,
            offscreen,
            serial: _,
            turn: _,
            first_collider: _,
            body: _,
        } = *row;
        let turn = self.turn_of(object).map(|&turn| {
            let TurnRow {
                angle,
                target,
                rotation: _,
                swept: _,
                swept_in: _,
            } = turn;
            records::Turn {
                angle,
                swept: self.last_turn(object) as f32,
                target: row.is_turn_sent().then_some(target),
            }
        });
        let marks = MARKS.iter().filter(|(_, flag)| flags.contains(*flag));
        let cache = caches::Object {
            linger,
            is_woken: row.is_woken(),
            is_sighted: row.is_sighted(),
            is_up_for_review: false,
        };
        let record = records::Object {
            key: id,
            tag,
            position,
            travel,
            turn,
            offscreen: records::Offscreen::of(offscreen),
            activity: match () {
                () if row.is_despawned() => Activity::Despawned,
                () if row.is_moving() => Activity::Awake,
                () if row.is_asleep() => Activity::Asleep,
                () => Activity::Still,
            },
            marks: marks.map(|(mark, _)| mark.bits()).sum(),
        };
        (record, cache)
    }

    pub(super) fn load_objects(
        &mut self,
        record: &records::World,
        caches: &Caches,
    ) -> Result<(), Error> {
        let live = (record.objects.iter().zip(0..))
            .filter(|(object, _)| object.activity != Activity::Despawned)
            .map(|(object, place)| (object.key.0, ObjectIndex(place)));
        self.object_keys = rebuild_keys(live, record.upcoming_objects.iter().map(|id| id.0))?;
        self.objects.reserve(record.objects.len());
        let caches = caches
            .objects
            .iter()
            .copied()
            .chain(std::iter::repeat(caches::Object::UNKNOWN));
        (record.objects.iter().zip(caches)).try_for_each(|(it, cache)| self.load_object(it, cache))
    }

    fn load_object(
        &mut self,
        record: &records::Object,
        cache: caches::Object,
    ) -> Result<(), Error> {
        let records::Object {
            key,
            tag,
            position,
            travel,
            ref turn,
            offscreen,
            activity,
            marks,
        } = *record;
        check_position("an object's position", position, 2.0)?;
        self.serials += 1;
        let mut row = ObjectRow::new(key, self.serials, Vec2::ZERO, tag, offscreen.get());
        (row.position, row.travel, row.linger) = (position, travel, cache.linger);
        row.set_sighted(cache.is_sighted);
        let object = self.objects.insert(row);
        if let Some(turn) = turn {
            self.load_turn(object, turn)?;
        }
        let marks = Marks::from_bits(marks)
            .ok_or_else(|| Error::invalid("an object's marks", marks, "known"))?;
        let row = &mut self.objects[object];
        for (mark, flag) in MARKS {
            row.flags.set(flag, marks.contains(mark));
        }
        match activity {
            Activity::Still => {}
            Activity::Asleep => row.set_asleep(true),
            Activity::Awake if cache.is_woken => {
                row.flags |= ObjectFlags::MOVING | ObjectFlags::WOKEN;
                self.activity.woken.push(object);
            }
            Activity::Awake => {
                row.set_moving(true);
                self.activity.moving.push(object);
            }
            Activity::Despawned => {
                row.despawn();
                self.retired_objects.push(object);
                let is_dead = self.find_object(key).is_none();
                return ensure(is_dead, "a despawned object's key", "live", "dead");
            }
        }
        if cache.is_up_for_review {
            self.activity.to_review.push(object);
        }
        if marks.contains(Marks::EXPIRED) {
            self.activity.expired.push(key);
        }
        Ok(())
    }

    fn load_turn(&mut self, object: ObjectIndex, record: &records::Turn) -> Result<(), Error> {
        let records::Turn {
            angle,
            swept,
            target,
        } = *record;
        check_wide("an object's angle", angle, -MAX_ANGLE, MAX_ANGLE)?;
        check_wide("an object's last turn", swept.into(), -MAX_ANGLE, MAX_ANGLE)?;
        let turn = self.turn_mut(object);
        (turn.angle, turn.rotation, turn.swept) = (angle, Rotation::new(angle), swept);
        if let Some(target) = target {
            check_angle(target)?;
            self.send_turn(object, target);
        }
        Ok(())
    }
}
