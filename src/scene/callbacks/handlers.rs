//! Registering and removing callbacks.

use std::sync::Arc;

use super::listeners::Callback;
use crate::collision::{Hit, Phase};
use crate::error::Error;
use crate::ids::{ColliderId, JointId, ObjectId};
use crate::physics::{Crush, JointBreak};
use crate::scene::Scene;
use crate::world::{ObjectIndex, ProfileId};

/// Whose events a handler hears. Each kind of key converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// All the colliders of one object.
    Object(ObjectId),
    /// One collider.
    Collider(ColliderId),
    /// Every collider with this profile, those added later included.
    Profile(ProfileId),
}

impl From<ObjectId> for Target {
    fn from(object: ObjectId) -> Self {
        Self::Object(object)
    }
}

impl From<ColliderId> for Target {
    fn from(collider: ColliderId) -> Self {
        Self::Collider(collider)
    }
}

impl From<ProfileId> for Target {
    fn from(profile: ProfileId) -> Self {
        Self::Profile(profile)
    }
}

/// Names a handler, for [`Scene::remove_handler`]. The default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HandlerId {
    object: ObjectId,
    profile: Option<ProfileId>,
    joint: Option<JointId>,
    serial: u64,
}

impl<G> Scene<G> {
    /// Calls `handler` when the target comes into contact with something.
    ///
    /// Handlers run after all motion, in the order that they and components were added, and may
    /// change anything. What a handler must remember belongs in the game's state. A target that
    /// is gone leaves an error for [`take_errors`](Self::take_errors).
    pub fn on_collision_enter(
        &mut self,
        target: impl Into<Target>,
        handler: impl Fn(&mut Self, &mut G, Hit) + Send + Sync + 'static,
    ) -> HandlerId {
        self.listen(
            target.into(),
            Callback::Contact(Phase::Enter, Arc::new(handler)),
        )
    }

    /// Calls `handler` after each later step that ends with the contact still there.
    pub fn on_collision_stay(
        &mut self,
        target: impl Into<Target>,
        handler: impl Fn(&mut Self, &mut G, Hit) + Send + Sync + 'static,
    ) -> HandlerId {
        self.listen(
            target.into(),
            Callback::Contact(Phase::Stay, Arc::new(handler)),
        )
    }

    /// Calls `handler` once for each Enter, when that contact ends for any reason.
    pub fn on_collision_exit(
        &mut self,
        target: impl Into<Target>,
        handler: impl Fn(&mut Self, &mut G, Hit) + Send + Sync + 'static,
    ) -> HandlerId {
        self.listen(
            target.into(),
            Callback::Contact(Phase::Exit, Arc::new(handler)),
        )
    }

    /// Calls `handler` when the target starts being squeezed between things that cannot yield.
    ///
    /// The body stays on the right side of what is still, and the moving side goes into it.
    pub fn on_crush(
        &mut self,
        target: impl Into<Target>,
        handler: impl Fn(&mut Self, &mut G, Crush) + Send + Sync + 'static,
    ) -> HandlerId {
        self.listen(target.into(), Callback::Crush(Arc::new(handler)))
    }

    /// Calls `handler` once, after the step in which the joint passes its break force.
    ///
    /// The joint is gone by then. One that is removed in any other way calls nothing.
    pub fn on_joint_break(
        &mut self,
        joint: JointId,
        handler: impl Fn(&mut Self, &mut G, JointBreak) + Send + Sync + 'static,
    ) -> HandlerId {
        if self.physics.joints.find(joint).is_none() {
            self.errors.report(Error::not_found(joint));
            return HandlerId::default();
        }
        self.listeners
            .add_to_joint(joint, Callback::JointBreak(Arc::new(handler)));
        HandlerId {
            joint: Some(joint),
            serial: self.listeners.newest,
            ..HandlerId::default()
        }
    }

    /// Removes a handler, and returns whether it was there.
    pub fn remove_handler(&mut self, handler: HandlerId) -> bool {
        match (handler.profile, handler.joint) {
            (_, Some(joint)) => self.listeners.remove_from_joint(joint, handler.serial),
            (Some(profile), _) => self.listeners.remove_from_profile(profile, handler.serial),
            (None, None) => self.stop_listening_to_object(handler.object, handler.serial),
        }
    }

    fn listen(&mut self, target: Target, callback: Callback<G>) -> HandlerId {
        let outcome = match target {
            Target::Object(object) => self
                .object_row(object)
                .map(|row| self.listen_to_object(row, None, callback)),
            Target::Collider(collider) => self.collider_row(collider).map(|row| {
                self.listen_to_object(self.world.colliders[row].object, Some(collider), callback)
            }),
            Target::Profile(profile) => self.manager.check_profile(profile).map(|()| {
                if callback.hears_stay() {
                    self.editor().list_all_pairs();
                }
                self.listeners.add_to_profile(profile, callback);
                HandlerId {
                    profile: Some(profile),
                    serial: self.listeners.newest,
                    ..HandlerId::default()
                }
            }),
        };
        outcome
            .map_err(|error| self.errors.report(error))
            .unwrap_or_default()
    }

    pub(super) fn listen_to_object(
        &mut self,
        row: ObjectIndex,
        collider: Option<ColliderId>,
        callback: Callback<G>,
    ) -> HandlerId {
        if callback.hears_stay() {
            self.world.objects[row].set_hears_stay(true);
            self.editor().list_pairs_of(row);
        }
        let owner = &self.world.objects[row];
        self.listeners
            .add_to_object(owner.id, owner.serial, collider, callback);
        HandlerId {
            object: owner.id,
            profile: None,
            joint: None,
            serial: self.listeners.newest,
        }
    }

    pub(super) fn stop_listening_to_object(&mut self, object: ObjectId, serial: u64) -> bool {
        let was_there = self
            .listeners
            .remove_from_object(object, |listener| listener.serial == serial);
        if let Some(row) = self.find_object(object) {
            let hears_stay = self
                .listeners
                .of_object(object)
                .iter()
                .any(|listener| listener.callback.hears_stay());
            self.world.objects[row].set_hears_stay(hears_stay);
        }
        was_there
    }
}
