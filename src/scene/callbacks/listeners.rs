//! Where handlers and components are kept. Their serials give the order in which they were added.

use std::any::TypeId;
use std::sync::Arc;

use super::component::Stored;
use crate::collision::{Announcement, Hit, Phase};
use crate::ids::{ColliderId, JointId, ObjectId};
use crate::physics::{Crush, JointBreak};
use crate::scene::Scene;
use crate::storage::{Map, Pool, clone_in_place, index_types};
use crate::world::ProfileId;

pub(crate) type Handler<G, E> = Arc<dyn Fn(&mut Scene<G>, &mut G, E) + Send + Sync>;

pub(crate) enum Callback<G> {
    Contact(Phase, Handler<G, Hit>),
    Crush(Handler<G, Crush>),
    JointBreak(Handler<G, JointBreak>),
    /// Empty while the component runs.
    Component(TypeId, Option<Box<dyn Stored<G>>>),
}

impl<G> Callback<G> {
    pub fn hears_stay(&self) -> bool {
        matches!(self, Self::Contact(Phase::Stay, _) | Self::Component(..))
    }
}

impl<G> Clone for Callback<G> {
    fn clone(&self) -> Self {
        match self {
            Self::Contact(phase, handler) => Self::Contact(*phase, handler.clone()),
            Self::Crush(handler) => Self::Crush(handler.clone()),
            Self::JointBreak(handler) => Self::JointBreak(handler.clone()),
            Self::Component(kind, Some(component)) => {
                Self::Component(*kind, Some((**component).clone_boxed()))
            }
            Self::Component(kind, None) => {
                log::warn!(
                    "a scene was cloned inside a component's method, so the clone lacks that component"
                );
                Self::Component(*kind, None)
            }
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if let (Self::Component(_, Some(own)), Self::Component(_, Some(source))) =
            (&mut *self, source)
            && (**own).restore((**source).as_any())
        {
            return;
        }
        *self = source.clone();
    }
}

pub(crate) struct Listener<G> {
    pub serial: u64,
    /// The only collider of its object that it hears.
    pub collider: Option<ColliderId>,
    pub callback: Callback<G>,
}

clone_in_place!(Listener<G> { serial, collider, callback });

index_types! {
    /// A row of `Listeners::audiences`.
    AudienceIndex,
}

pub(super) struct Audience<G> {
    /// By collider and then by serial, so those that hear the whole object come first.
    pub(super) listeners: Vec<Listener<G>>,
    /// That of the object.
    serial: u64,
    is_updating: bool,
}

clone_in_place!(Audience<G> { listeners, serial, is_updating });

impl<G> Audience<G> {
    fn new(serial: u64) -> Self {
        Self {
            listeners: Vec::new(),
            serial,
            is_updating: false,
        }
    }
}

/// How far the telling of one event has got. A snapshot that a callback takes goes on from here.
#[derive(Clone, Copy)]
pub(crate) struct Telling {
    pub announcement: Announcement,
    pub side: usize,
    /// The serial of the last listener on that side that was told.
    pub told: u64,
    /// Listeners newer than this were added during the event, and do not hear it.
    pub newest: u64,
}

pub(crate) struct Listeners<G> {
    pub(super) audiences: Pool<AudienceIndex, Audience<G>>,
    pub(super) by_object: Map<ObjectId, AudienceIndex>,
    pub(super) by_joint: Map<JointId, AudienceIndex>,
    pub(super) by_profile: Vec<Vec<Listener<G>>>,
    /// The objects whose components are run, each with its serial. Frozen ones drop out.
    pub updating: Vec<(u64, ObjectId)>,
    /// Objects and colliders that are gone, whose listeners wait for the last Exits.
    pub(super) departed: Vec<(ObjectId, Option<ColliderId>)>,
    /// The serial of the newest listener.
    pub newest: u64,
    pub(super) stay_count: usize,
    pub telling: Option<Telling>,
}

clone_in_place!(Listeners<G> { audiences, by_object, by_joint, by_profile, updating, departed, newest, stay_count, telling });

impl<G> Default for Listeners<G> {
    fn default() -> Self {
        Self {
            audiences: Pool::default(),
            by_object: Map::default(),
            by_joint: Map::default(),
            by_profile: Vec::new(),
            updating: Vec::new(),
            departed: Vec::new(),
            newest: 0,
            stay_count: 0,
            telling: None,
        }
    }
}

impl<G> Listeners<G> {
    pub fn is_empty(&self) -> bool {
        self.by_object.is_empty() && self.by_profile.is_empty()
    }

    pub fn any_hears_stay(&self) -> bool {
        self.stay_count > 0
    }

    pub fn profile_hears_stay(&self, profile: ProfileId) -> bool {
        self.of_profile(Some(profile))
            .iter()
            .any(|listener| listener.callback.hears_stay())
    }

    #[inline]
    pub fn of_object(&self, object: ObjectId) -> &[Listener<G>] {
        self.by_object
            .get(&object)
            .map_or(&[], |&row| &self.audiences[row].listeners)
    }

    #[inline]
    pub fn of_object_mut(&mut self, object: ObjectId) -> &mut [Listener<G>] {
        self.by_object
            .get(&object)
            .map_or(&mut [], |&row| &mut self.audiences[row].listeners)
    }

    #[inline]
    pub fn of_profile(&self, profile: Option<ProfileId>) -> &[Listener<G>] {
        profile
            .and_then(|profile| self.by_profile.get(usize::from(profile.0)))
            .map_or(&[], |listeners| listeners)
    }

    fn number(&mut self, collider: Option<ColliderId>, callback: Callback<G>) -> Listener<G> {
        self.newest += 1;
        self.stay_count += usize::from(callback.hears_stay());
        Listener {
            serial: self.newest,
            collider,
            callback,
        }
    }

    pub fn add_to_object(
        &mut self,
        object: ObjectId,
        serial: u64,
        collider: Option<ColliderId>,
        callback: Callback<G>,
    ) {
        let listener = self.number(collider, callback);
        let row = *self
            .by_object
            .entry(object)
            .or_insert_with(|| self.audiences.insert(Audience::new(serial)));
        let listeners = &mut self.audiences[row].listeners;
        let place = listeners.partition_point(|other| other.collider <= collider);
        listeners.insert(place, listener);
        self.resume(object);
    }

    pub fn add_to_profile(&mut self, profile: ProfileId, callback: Callback<G>) {
        let (listener, index) = (self.number(None, callback), usize::from(profile.0));
        if index >= self.by_profile.len() {
            self.by_profile.resize_with(index + 1, Vec::new);
        }
        self.by_profile[index].push(listener);
    }

    /// Returns whether any was removed.
    pub fn remove_from_object(
        &mut self,
        object: ObjectId,
        is_doomed: impl Fn(&Listener<G>) -> bool,
    ) -> bool {
        let row = self.by_object.get(&object);
        row.is_some_and(|&row| {
            remove(
                &mut self.audiences[row].listeners,
                &mut self.stay_count,
                is_doomed,
            )
        })
    }

    pub fn remove_from_profile(&mut self, profile: ProfileId, serial: u64) -> bool {
        let listeners = self.by_profile.get_mut(usize::from(profile.0));
        listeners.is_some_and(|listeners| {
            remove(listeners, &mut self.stay_count, |listener| {
                listener.serial == serial
            })
        })
    }

    pub fn add_to_joint(&mut self, joint: JointId, callback: Callback<G>) {
        let listener = self.number(None, callback);
        let row = *self
            .by_joint
            .entry(joint)
            .or_insert_with(|| self.audiences.insert(Audience::new(0)));
        self.audiences[row].listeners.push(listener);
    }

    pub fn remove_from_joint(&mut self, joint: JointId, serial: u64) -> bool {
        self.by_joint.get(&joint).is_some_and(|&row| {
            let listeners = &mut self.audiences[row].listeners;
            remove(listeners, &mut self.stay_count, |listener| {
                listener.serial == serial
            })
        })
    }

    /// Takes a joint's oldest handler. A joint breaks once, so those that are left are those that
    /// have yet to be told, in a snapshot too.
    pub fn take_from_joint(&mut self, joint: JointId) -> Option<Listener<G>> {
        let listeners = &mut self.audiences[*self.by_joint.get(&joint)?].listeners;
        (!listeners.is_empty()).then(|| listeners.remove(0))
    }

    pub fn release_joint(&mut self, joint: JointId) {
        if let Some(row) = self.by_joint.remove(&joint) {
            self.audiences[row].listeners.clear();
            self.audiences.release(row);
        }
    }

    /// Puts an object back among those that update, if it has components.
    pub fn resume(&mut self, object: ObjectId) {
        let Some(&row) = self.by_object.get(&object) else {
            return;
        };
        let audience = &mut self.audiences[row];
        if !audience.is_updating
            && of_collider(&audience.listeners, None)
                .iter()
                .any(|listener| matches!(listener.callback, Callback::Component(..)))
        {
            audience.is_updating = true;
            self.updating.push((audience.serial, object));
        }
    }

    /// Leaves in `updating` the objects that run, oldest first.
    pub fn choose_updating(&mut self, runs: impl Fn(ObjectId) -> bool) {
        self.updating.retain(|&(_, object)| {
            runs(object) || {
                if let Some(&row) = self.by_object.get(&object) {
                    self.audiences[row].is_updating = false;
                }
                false
            }
        });
        self.updating.sort_unstable_by_key(|&(serial, _)| serial);
    }

    #[inline]
    pub fn depart(&mut self, object: ObjectId, collider: Option<ColliderId>) {
        if self.by_object.contains_key(&object) {
            self.departed.push((object, collider));
        }
    }

    pub fn departed_count(&self) -> usize {
        self.departed.len()
    }

    /// Drops the listeners of the first `count` that departed.
    pub fn release_departed(&mut self, count: usize) {
        for place in (0..count).rev() {
            let (object, collider) = self.departed[place];
            self.remove_from_object(object, |listener| {
                collider.is_none() || listener.collider == collider
            });
            if collider.is_none()
                && let Some(row) = self.by_object.remove(&object)
            {
                self.audiences.release(row);
            }
        }
        self.departed.drain(..count);
        // A step would drop these too, but an editor may never run one.
        if self.updating.len() > 2 * self.by_object.len() + 64 {
            self.updating
                .retain(|(_, object)| self.by_object.contains_key(object));
        }
    }
}

/// Those of an object's listeners that hear only this collider, or with `None` all of them.
#[inline]
pub(super) fn of_collider<G>(
    listeners: &[Listener<G>],
    collider: Option<ColliderId>,
) -> &[Listener<G>] {
    let later = &listeners[listeners.partition_point(|listener| listener.collider < collider)..];
    &later[..later.partition_point(|listener| listener.collider == collider)]
}

fn remove<G>(
    listeners: &mut Vec<Listener<G>>,
    stay_count: &mut usize,
    is_doomed: impl Fn(&Listener<G>) -> bool,
) -> bool {
    let before = listeners.len();
    *stay_count -= listeners
        .iter()
        .filter(|listener| is_doomed(listener) && listener.callback.hears_stay())
        .count();
    listeners.retain(|listener| !is_doomed(listener));
    listeners.len() < before
}
