//! Calls the game's code from a step, and survives whatever that code does.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::component::Stored;
use super::listeners::{Callback, Listener, Telling, of_collider};
use super::stepping::Hold;
use crate::collision::{Announcement, Event, Hit, Phase};
use crate::ids::{ColliderId, ObjectId};
use crate::physics::{Crush, QueuedCrush};
use crate::scene::Scene;
use crate::world::ProfileId;

#[derive(Clone, Copy)]
enum Message<'a> {
    Update,
    LateUpdate,
    Contact(Phase, &'a Hit),
    Crush(&'a Crush),
}

/// The side of an event that is being told.
#[derive(Clone, Copy)]
struct Receiver {
    object: ObjectId,
    collider: Option<ColliderId>,
    profile: Option<ProfileId>,
}

pub(crate) struct Dispatch<'a, G> {
    pub scene: &'a mut Scene<G>,
    game: &'a mut G,
    hold: Hold,
    /// The first panic. It waits for the step to finish, so that events stay balanced.
    panic: Option<Box<dyn Any + Send>>,
    /// Components newer than this were added during the step, and update from the next.
    newest_at_start: u64,
    /// How many of the departed objects and colliders have had all their Exits.
    departures_told: usize,
}

impl<'a, G> Dispatch<'a, G> {
    pub fn begin(scene: &'a mut Scene<G>, game: &'a mut G) -> Self {
        Self {
            hold: scene.stepping.begin(),
            newest_at_start: scene.listeners.newest,
            scene,
            game,
            panic: None,
            departures_told: 0,
        }
    }

    /// Whether this is still the scene that the step began on.
    pub fn goes_on(&self) -> bool {
        self.scene.stepping.is_running_for(&self.hold)
    }

    pub fn end(self) -> bool {
        let went_on = self.goes_on();
        drop(self.hold);
        if went_on {
            self.scene.listeners.release_departed(self.departures_told);
        }
        self.scene.release_removed();
        self.panic.map_or(went_on, |panic| resume_unwind(panic))
    }

    pub fn update_components(&mut self) {
        let Scene {
            listeners, world, ..
        } = &mut *self.scene;
        listeners.choose_updating(|object| {
            world
                .find_object(object)
                .is_some_and(|row| !world.objects[row].is_frozen())
        });
        self.tell_components(Message::Update);
    }

    pub fn late_update_components(&mut self) {
        self.tell_components(Message::LateUpdate);
    }

    fn tell_components(&mut self, message: Message<'_>) {
        for place in 0..self.scene.listeners.updating.len() {
            if !self.goes_on() {
                return;
            }
            let receiver = Receiver {
                object: self.scene.listeners.updating[place].1,
                collider: None,
                profile: None,
            };
            self.tell(receiver, message, 0, self.newest_at_start);
        }
    }

    pub fn tell_events(&mut self) {
        self.tell_contacts();
        while self.goes_on()
            && let Some(QueuedCrush {
                crush,
                collider,
                profile,
                ..
            }) = self.scene.physics.next_crush()
        {
            if self.scene.contains(crush.object) {
                let receiver = Receiver {
                    object: crush.object,
                    collider: Some(collider),
                    profile,
                };
                self.tell(
                    receiver,
                    Message::Crush(&crush),
                    0,
                    self.scene.listeners.newest,
                );
            }
        }
        self.tell_joint_breaks();
        self.tell_contacts();
        // Nothing is owed now. By the end of any step, a `late_update` may owe Exits again.
        if self.goes_on() {
            self.scene.release_removed();
            self.departures_told = self.scene.listeners.departed_count();
        }
    }

    fn tell_joint_breaks(&mut self) {
        while self.goes_on()
            && let Some((broken, is_begun)) = self.scene.physics.joints.breaks.front_mut()
        {
            let broken = *broken;
            if !std::mem::replace(is_begun, true) {
                self.scene.broken_joints.push(broken);
            }
            let listener = self.scene.listeners.take_from_joint(broken.joint);
            if let Some(Callback::JointBreak(handler)) = listener.map(|it| it.callback) {
                self.catch(|scene, game| handler(scene, game, broken));
            } else {
                self.scene.listeners.release_joint(broken.joint);
                self.scene.physics.joints.breaks.pop_front();
            }
        }
    }

    fn tell_contacts(&mut self) {
        if self.goes_on() && self.scene.listeners.is_empty() {
            // A save may be in the middle of an event, whose handlers it does not hold.
            self.scene.listeners.telling = None;
            return self.scene.collision.announce_all(
                &self.scene.world,
                &mut self.scene.queue,
                &mut self.scene.events,
            );
        }
        while self.goes_on()
            && let Some(telling) = self.next_telling()
        {
            let Announcement {
                phase,
                hit,
                profiles,
            } = telling.announcement;
            let hit = if telling.side == 0 {
                hit
            } else {
                hit.flipped()
            };
            let receiver = Receiver {
                object: hit.object,
                collider: Some(hit.collider),
                profile: profiles[telling.side],
            };
            self.scene.listeners.telling = Some(telling);
            self.tell(
                receiver,
                Message::Contact(phase, &hit),
                telling.told,
                telling.newest,
            );
            if self.goes_on() {
                let other_side = Telling {
                    side: 1,
                    told: 0,
                    ..telling
                };
                self.scene.listeners.telling = (telling.side == 0).then_some(other_side);
            }
        }
    }

    fn next_telling(&mut self) -> Option<Telling> {
        self.scene.listeners.telling.or_else(|| {
            let announcement = self
                .scene
                .collision
                .next_announcement(&self.scene.world, &mut self.scene.queue)?;
            let Announcement { phase, hit, .. } = announcement;
            if phase != Phase::Stay {
                self.scene.events.push(Event { phase, hit });
            }
            Some(Telling {
                announcement,
                side: 0,
                told: 0,
                newest: self.scene.listeners.newest,
            })
        })
    }

    /// Tells the listeners whose serials are above `last`, up to `newest`.
    ///
    /// Each call may add or remove listeners, so the next one is looked up afresh by its serial.
    fn tell(&mut self, receiver: Receiver, message: Message<'_>, mut last: u64, newest: u64) {
        while self.goes_on() {
            let listeners = &self.scene.listeners;
            let own = listeners.of_object(receiver.object);
            let lists = [
                of_collider(own, None),
                receiver
                    .collider
                    .map_or(&[][..], |collider| of_collider(own, Some(collider))),
                listeners.of_profile(receiver.profile),
            ];
            let waiting = lists.into_iter().filter_map(|list| {
                let later = &list[list.partition_point(|listener| listener.serial <= last)..];
                later.iter().find(|listener| hears(listener, message))
            });
            let Some(listener) = waiting
                .min_by_key(|listener| listener.serial)
                .filter(|listener| listener.serial <= newest)
            else {
                return;
            };
            last = listener.serial;
            match (&listener.callback, message) {
                (Callback::Contact(_, handler), Message::Contact(_, &hit)) => {
                    let handler = handler.clone();
                    self.guard(last, message, |scene, game| handler(scene, game, hit));
                }
                (Callback::Crush(handler), Message::Crush(&crush)) => {
                    let handler = handler.clone();
                    self.guard(last, message, |scene, game| handler(scene, game, crush));
                }
                _ => self.run_component(receiver.object, last, message),
            }
        }
    }

    /// Takes the component out of the scene, so that it can be given both.
    fn run_component(&mut self, object: ObjectId, serial: u64, message: Message<'_>) {
        if matches!(message, Message::Update | Message::LateUpdate) && !self.scene.contains(object)
        {
            return;
        }
        let Some(mut component) = self.slot(object, serial).and_then(Option::take) else {
            // No other is running, so this scene was cloned or set aside while that one ran.
            self.scene.stop_listening_to_object(object, serial);
            return;
        };
        let dt = self.scene.clock.step_seconds() as f32;
        self.guard(serial, message, |scene, game| match message {
            Message::Update => component.update(scene, game, object, dt),
            Message::LateUpdate => component.late_update(scene, game, object, dt),
            Message::Contact(Phase::Enter, &hit) => component.on_collision_enter(scene, game, hit),
            Message::Contact(Phase::Stay, &hit) => component.on_collision_stay(scene, game, hit),
            Message::Contact(Phase::Exit, &hit) => component.on_collision_exit(scene, game, hit),
            Message::Crush(&crush) => component.on_crush(scene, game, crush),
        });
        if let Some(slot @ None) = self.slot(object, serial) {
            *slot = Some(component);
        }
    }

    fn slot(&mut self, object: ObjectId, serial: u64) -> Option<&mut Option<Box<dyn Stored<G>>>> {
        let listeners = self.scene.listeners.of_object_mut(object);
        let place = listeners
            .binary_search_by_key(&(None, serial), |listener| {
                (listener.collider, listener.serial)
            })
            .ok()?;
        match &mut listeners[place].callback {
            Callback::Component(_, slot) => Some(slot),
            _ => None,
        }
    }

    fn guard(
        &mut self,
        serial: u64,
        message: Message<'_>,
        call: impl FnOnce(&mut Scene<G>, &mut G),
    ) {
        if let (Some(telling), Message::Contact(..)) = (&mut self.scene.listeners.telling, message)
        {
            telling.told = serial;
        }
        self.catch(call);
    }

    fn catch(&mut self, call: impl FnOnce(&mut Scene<G>, &mut G)) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| call(self.scene, self.game))) {
            self.panic.get_or_insert(panic);
        }
    }
}

#[inline]
fn hears<G>(listener: &Listener<G>, message: Message<'_>) -> bool {
    match (&listener.callback, message) {
        (Callback::Contact(wanted, _), Message::Contact(phase, _)) => *wanted == phase,
        (Callback::Crush(_), Message::Crush(_)) | (Callback::Component(..), _) => true,
        _ => false,
    }
}
