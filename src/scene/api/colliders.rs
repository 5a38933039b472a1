//! Adding, reading and changing colliders.

use crate::collision::{Collider, CollisionManager, Found, Placed, SceneCollision};
use crate::error::Error;
use crate::ids::{ColliderId, ObjectId};
use crate::limits::{check_angle, check_point};
use crate::math::{Pose, Rect, Vec2};
use crate::physics::{PhysicsManager, check_shapes};
use crate::scene::Scene;
use crate::scene::error_log::ErrorLog;
use crate::shape::{Shape, Tile, TileMap};
use crate::world::{ColliderIndex, ColliderProperties, Combine, Filter, ProfileId, World};

impl<G> Scene<G> {
    /// Gives an object one more collider.
    ///
    /// # Errors
    /// If the object is gone, a value is out of range, the profile is not this scene's, or it is a
    /// tile map for a spinning dynamic body.
    pub fn add_collider(
        &mut self,
        object: ObjectId,
        collider: Collider,
    ) -> Result<ColliderId, Error> {
        let row = self.object_row(object)?;
        collider.validate(&self.manager)?;
        check_shapes(
            self.physics.rigidbodies[row].rigidbody.spins_freely(),
            [&collider.shape],
        )?;
        let row = self
            .collision
            .editor(&mut self.world)
            .add_collider(row, collider, &self.manager);
        self.physics.weigh_new_collider(&self.world, row);
        Ok(self.world.collider_id(row))
    }

    /// Removes a collider, and returns whether it was there. Each of its contacts gives an Exit.
    pub fn remove_collider(&mut self, collider: ColliderId) -> bool {
        let Some(row) = self.find_collider(collider) else {
            return false;
        };
        self.listeners
            .depart(self.world.owner(row).id, Some(collider));
        self.editor().remove_collider(row);
        self.physics
            .reweigh(&self.world, self.world.colliders[row].object);
        self.release_removed();
        true
    }

    /// An object's colliders, oldest first. The iterator does not borrow the scene.
    pub fn colliders_of(&self, object: ObjectId) -> impl Iterator<Item = ColliderId> + use<G> {
        let rows = self
            .find_object(object)
            .into_iter()
            .flat_map(|row| self.world.colliders_of(row));
        self.world
            .collider_ids(&rows.collect::<Found>())
            .into_iter()
    }

    /// Reads a collider.
    pub fn collider(&self, collider: ColliderId) -> Option<ColliderRef<'_>> {
        Some(ColliderRef {
            world: &self.world,
            row: self.find_collider(collider)?,
        })
    }

    /// Changes a collider.
    pub fn collider_mut(&mut self, collider: ColliderId) -> Option<ColliderMut<'_>> {
        let row = self.find_collider(collider)?;
        Some(ColliderMut {
            world: &mut self.world,
            physics: &mut self.physics,
            collision: &mut self.collision,
            manager: &self.manager,
            errors: &mut self.errors,
            row,
        })
    }

    /// The map of a collider that was made with [`Collider::tiles`].
    pub fn tile_map(&self, collider: ColliderId) -> Option<&TileMap> {
        self.collider(collider)?.shape().tile_map()
    }

    /// Changes one cell of a tile map. Queries see it at once, and bodies from the next step.
    pub fn set_tile(&mut self, collider: ColliderId, column: u32, row: u32, tile: Tile) {
        self.edit_cell(collider, [column, row], |map| {
            map.try_set(column, row, tile)
        });
    }

    /// Changes the tag of one cell of a tile map.
    pub fn set_tile_tag(&mut self, collider: ColliderId, column: u32, row: u32, tag: u64) {
        self.edit_cell(collider, [column, row], |map| {
            map.try_set_tag(column, row, tag)
        });
    }

    fn edit_cell(
        &mut self,
        collider: ColliderId,
        cell: [u32; 2],
        edit: impl FnOnce(&mut TileMap) -> Result<(), Error>,
    ) {
        let outcome = self.collider_row(collider).and_then(|row| {
            self.editor().edit_cell(row, cell, edit)?;
            self.physics
                .weigh(&self.world, self.world.colliders[row].object);
            Ok(())
        });
        self.errors.accept(outcome);
    }
}

/// Reads a collider in a scene.
#[derive(Clone, Copy)]
pub struct ColliderRef<'a> {
    world: &'a World,
    row: ColliderIndex,
}

impl<'a> ColliderRef<'a> {
    /// The object that it belongs to.
    pub fn object(&self) -> ObjectId {
        self.world.owner(self.row).id
    }

    /// Its shape.
    pub fn shape(&self) -> &'a Shape {
        &self.world.colliders[self.row].shape
    }

    /// Its offset from the object's position, before turning.
    pub fn offset(&self) -> Vec2 {
        self.world.placement(self.row).offset
    }

    /// Its own angle, which adds to the object's.
    pub fn angle(&self) -> f32 {
        self.world.placement(self.row).angle
    }

    /// The game's own number for it.
    pub fn tag(&self) -> u64 {
        self.world.collider_tag(self.row, None)
    }

    /// Where its shape is in the world.
    pub fn pose(&self) -> Pose {
        let placed = Placed::of(self.world, self.row);
        let angle =
            self.world.angle(self.world.colliders[self.row].object) + f64::from(self.angle());
        Pose::new((placed.position + placed.offset).narrow(), angle as f32)
    }

    /// The upright rectangle round it in the world.
    pub fn bounds(&self) -> Rect {
        // The angle of a wheel that has spun for long is too coarse as an `f32`.
        let (_, rotation) = self.world.turned_placement(self.row);
        self.shape().bounds_at(self.pose().position, rotation)
    }

    /// Its profile, unless it filters by layers.
    pub fn profile(&self) -> Option<ProfileId> {
        self.properties().profile()
    }

    /// The channels that it is on, one bit for each.
    pub fn layer(&self) -> u64 {
        self.world.shared_of(self.row).masks.layer
    }

    /// Whether it only gives events.
    pub fn is_trigger(&self) -> bool {
        self.properties().is_trigger
    }

    /// Whether it meets anything.
    pub fn is_enabled(&self) -> bool {
        self.properties().is_enabled
    }

    /// Its bounce.
    pub fn restitution(&self) -> f32 {
        self.properties().restitution
    }

    /// Its friction, if that was set.
    pub fn friction(&self) -> Option<f32> {
        self.properties().friction
    }

    /// How its restitution combines with another's, if that was chosen.
    pub fn restitution_combine(&self) -> Option<Combine> {
        self.properties().restitution_combine
    }

    /// How its friction combines with another's, if that was chosen.
    pub fn friction_combine(&self) -> Option<Combine> {
        self.properties().friction_combine
    }

    /// How much it slows what rolls.
    pub fn rolling_resistance(&self) -> f32 {
        self.properties().rolling_resistance
    }

    /// How fast its surface moves, before turning.
    pub fn surface_velocity(&self) -> Vec2 {
        self.properties().surface_velocity
    }

    /// The normal of the only side that blocks, before turning.
    pub fn one_way(&self) -> Option<Vec2> {
        self.properties().one_way
    }

    fn properties(&self) -> ColliderProperties {
        self.world.shared_of(self.row).properties
    }
}

impl std::fmt::Debug for ColliderRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ColliderRef")
            .field("object", &self.object())
            .field("shape", self.shape())
            .finish_non_exhaustive()
    }
}

/// Changes a collider in a scene. Queries see a change at once, and bodies from the next step.
///
/// A setter that is given a bad value changes nothing, and leaves an error for
/// [`Scene::take_errors`].
#[derive(Debug)]
pub struct ColliderMut<'a> {
    world: &'a mut World,
    physics: &'a mut PhysicsManager,
    collision: &'a mut SceneCollision,
    manager: &'a CollisionManager,
    errors: &'a mut ErrorLog,
    row: ColliderIndex,
}

impl ColliderMut<'_> {
    /// Gives it another shape. A spinning dynamic body refuses a tile map.
    pub fn set_shape(&mut self, shape: Shape) {
        let body = &self.physics.rigidbodies[self.world.colliders[self.row].object].rigidbody;
        let checked = shape
            .validate()
            .and(check_shapes(body.spins_freely(), [&shape]));
        if self.errors.accept(checked) {
            self.reshape(shape, self.world.local_pose(self.row));
        }
    }

    /// See [`Collider::with_offset`].
    pub fn set_offset(&mut self, offset: impl Into<Vec2>) {
        self.set_pose(Pose::new(offset, self.world.placement(self.row).angle));
    }

    /// See [`Collider::with_angle`].
    pub fn set_angle(&mut self, angle: f32) {
        self.set_pose(Pose::new(self.world.placement(self.row).offset, angle));
    }

    /// See [`Collider::with_tag`].
    pub fn set_tag(&mut self, tag: u64) {
        self.world.set_collider_tag(self.row, tag);
    }

    /// See [`Collider::with_profile`]. A pair that touches already stays with the old profile's
    /// handlers until its Exit.
    pub fn set_profile(&mut self, profile: ProfileId) {
        self.change(|properties| properties.filter = Filter::Profile(profile));
    }

    /// See [`Collider::with_layers`].
    pub fn set_layers(&mut self, layer: u64, mask: u64) {
        self.change(|properties| properties.filter = Filter::Layers { layer, mask });
    }

    /// Turns it on or off. Turning it off gives an Exit for each of its contacts.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.change(|properties| properties.is_enabled = enabled);
    }

    /// See [`Collider::trigger`].
    pub fn set_trigger(&mut self, is_trigger: bool) {
        self.change(|properties| properties.is_trigger = is_trigger);
        self.reweigh();
    }

    /// See [`Collider::with_restitution`].
    pub fn set_restitution(&mut self, restitution: f32) {
        self.change(|properties| properties.restitution = restitution);
    }

    /// See [`Collider::with_friction`]. With `None` it leaves friction to the other side.
    pub fn set_friction(&mut self, friction: impl Into<Option<f32>>) {
        self.change(|properties| properties.friction = friction.into());
    }

    /// See [`Collider::with_restitution_combine`]. With `None` it leaves that to the other side.
    pub fn set_restitution_combine(&mut self, combine: impl Into<Option<Combine>>) {
        self.change(|properties| properties.restitution_combine = combine.into());
    }

    /// See [`Collider::with_friction_combine`]. With `None` it leaves that to the other side.
    pub fn set_friction_combine(&mut self, combine: impl Into<Option<Combine>>) {
        self.change(|properties| properties.friction_combine = combine.into());
    }

    /// See [`Collider::with_rolling_resistance`].
    pub fn set_rolling_resistance(&mut self, resistance: f32) {
        self.change(|properties| properties.rolling_resistance = resistance);
    }

    /// See [`Collider::with_surface_velocity`].
    pub fn set_surface_velocity(&mut self, velocity: impl Into<Vec2>) {
        self.change(|properties| properties.surface_velocity = velocity.into());
    }

    /// See [`Collider::one_way`]. With `None` it blocks from all sides.
    pub fn set_one_way(&mut self, normal: Option<Vec2>) {
        self.change(|properties| properties.one_way = normal);
    }

    fn set_pose(&mut self, pose: Pose) {
        let checked = check_point("offset", pose.position).and(check_angle(pose.angle));
        if self.errors.accept(checked) {
            self.reshape(self.world.colliders[self.row].shape.clone(), pose);
        }
    }

    fn reshape(&mut self, shape: Shape, pose: Pose) {
        self.collision
            .editor(self.world)
            .reshape(self.row, shape, pose);
        self.reweigh();
    }

    fn reweigh(&mut self) {
        self.physics
            .reweigh(self.world, self.world.colliders[self.row].object);
    }

    fn change(&mut self, edit: impl FnOnce(&mut ColliderProperties)) {
        let mut properties = self.world.shared_of(self.row).properties;
        edit(&mut properties);
        if self
            .errors
            .accept(self.manager.check_properties(&properties))
        {
            self.collision
                .editor(self.world)
                .set_properties(self.row, properties, self.manager);
        }
    }
}
