//! What must hold of the world between any two calls.

use std::fmt::Debug;

use super::indices::ObjectIndex;
use super::store::World;

/// An invariant that does not hold, and where.
pub(crate) type Violation = String;

pub(crate) fn require(holds: bool, invariant: &str, place: impl Debug) -> Result<(), Violation> {
    if holds {
        return Ok(());
    }
    Err(format!("broken at {place:?}: {invariant}"))
}

impl World {
    pub fn check_invariants(&self) -> Result<(), Violation> {
        let (mut colliders, mut shapeless, mut listed) = (0, 0, 0);
        for object in self.live_objects() {
            colliders += self.check_object(object)?;
            shapeless += usize::from(!self.has_enabled_collider(object));
            listed += usize::from(self.objects[object].is_listed());
        }
        require(
            colliders == self.collider_count(),
            "every collider belongs to a live object",
            (colliders, self.collider_count()),
        )?;
        require(
            self.shared_properties.member_count() == colliders,
            "shared properties count their colliders",
            colliders,
        )?;
        require(
            self.shapeless_objects().count() == shapeless
                && !self
                    .shapeless_objects()
                    .any(|object| self.has_enabled_collider(object)),
            "the shapeless objects are those with no enabled collider",
            shapeless,
        )?;
        let moving = self
            .activity
            .moving
            .iter()
            .filter_map(|&object| self.objects.at(object))
            .filter(|row| row.is_listed());
        require(
            moving.clone().count() == listed && moving.is_sorted_by(|a, b| a.serial < b.serial),
            "the moving objects are listed once each, oldest first",
            listed,
        )
    }

    /// Returns how many colliders it has.
    fn check_object(&self, object: ObjectIndex) -> Result<usize, Violation> {
        let row = &self.objects[object];
        require(
            self.find_object(row.id) == Some(object) && !row.is_despawned(),
            "an object's key leads to its row",
            row.id,
        )?;
        require(
            row.position.narrow().is_finite()
                && row.travel.is_finite()
                && self.angle(object).is_finite(),
            "an object's pose is finite",
            row.id,
        )?;
        require(
            row.is_moving() || !row.is_woken(),
            "a woken object is moving",
            row.id,
        )?;
        require(
            !(row.is_moving() && row.is_asleep()),
            "a sleeper is not moving",
            row.id,
        )?;
        self.check_links(object)?;
        let (mut count, mut serial) = (0, row.serial);
        for collider in self.colliders_of(object) {
            let (id, own) = (self.collider_id(collider), &self.colliders[collider]);
            require(
                self.find_collider(id) == Some(collider) && own.object == object,
                "a collider's key leads to its row, and its row to its object",
                id,
            )?;
            require(
                own.serial > serial,
                "an object's colliders are in order of age",
                id,
            )?;
            (count, serial) = (count + 1, own.serial);
        }
        Ok(count)
    }
}
