use slotmap::{Key, SlotMap};

use super::body::{Forces, Paces, Rigidbody, RigidbodyState, RigidbodyType, up_for};
use super::character::Character;
use super::joint::Joints;
use super::step::{QueuedCrush, Scratch};
use crate::ids::{RigidbodyId, RigidbodySlot};
use crate::math::{DVec2, Vec2};
use crate::storage::{Rows, restore_in_place};
use crate::world::{ImpulseCache, ObjectIndex, Violation, World, require};

/// Gravity, the rigidbodies, the joints, and the stages that move them.
///
/// Read it through [`Scene::physics`](crate::Scene::physics), and change its settings through
/// [`Scene::physics_mut`](crate::Scene::physics_mut).
pub struct PhysicsManager {
    pub(crate) gravity: Vec2,
    pub(crate) allows_sleep: bool,
    pub(crate) min_mtv_len_sq: f32,
    pub(crate) max_push_out_speed: f32,
    pub(crate) rigidbodies: Rows<ObjectIndex, RigidbodyState>,
    pub(super) keys: SlotMap<RigidbodySlot, ObjectIndex>,
    /// The default key for an object that has no rigidbody.
    pub(super) ids: Rows<ObjectIndex, RigidbodyId>,
    pub(crate) joints: Joints,
    pub(crate) forces: Forces,
    /// Where `move_to` sends each object row. It stays empty in a game that never calls it.
    pub(super) targets: Rows<ObjectIndex, Vec2>,
    pub(crate) paces: Paces,
    pub(crate) impulses: ImpulseCache,
    /// Those that have yet to be told, the last to be told first.
    pub(super) crushes: Vec<QueuedCrush>,
    pub(super) scratch: Scratch,
}

restore_in_place!(PhysicsManager {
    gravity, allows_sleep, min_mtv_len_sq, max_push_out_speed, rigidbodies, keys, ids, joints,
    forces, targets, paces, impulses, crushes;
    scratch scratch
});

impl PhysicsManager {
    pub(crate) fn new() -> Self {
        Self {
            gravity: Vec2::new(0.0, 980.0),
            allows_sleep: true,
            min_mtv_len_sq: 0.0001,
            max_push_out_speed: f32::INFINITY,
            crushes: Vec::new(),
            rigidbodies: Rows::default(),
            joints: Joints::default(),
            forces: Forces::default(),
            targets: Rows::default(),
            paces: Paces::default(),
            keys: SlotMap::default(),
            ids: Rows::default(),
            impulses: ImpulseCache::default(),
            scratch: Scratch::default(),
        }
    }

    /// In pixels a second squared. It starts at (0, 980).
    pub fn gravity(&self) -> Vec2 {
        self.gravity
    }

    /// Whether bodies at rest may sleep. They may unless it is turned off.
    pub fn sleeping(&self) -> bool {
        self.allows_sleep
    }

    /// The square of the overlap that is left alone. It starts at 0.0001, which is 0.01 px.
    pub fn min_mtv_len_sq(&self) -> f32 {
        self.min_mtv_len_sq
    }

    /// The greatest speed at which overlap between two bodies is removed, in pixels a second. It
    /// starts infinite.
    pub fn max_push_out_speed(&self) -> f32 {
        self.max_push_out_speed
    }

    /// Gives a new object a row with no rigidbody.
    #[inline]
    pub(crate) fn add_object(&mut self, object: ObjectIndex) {
        self.rigidbodies.put(object, RigidbodyState::ABSENT);
        self.ids.put(object, RigidbodyId::default());
    }

    /// The object must have none yet.
    pub(crate) fn add_rigidbody(
        &mut self,
        world: &mut World,
        object: ObjectIndex,
        rigidbody: Rigidbody,
    ) -> RigidbodyId {
        self.rigidbodies[object] = RigidbodyState::new(rigidbody);
        self.refit(world, object);
        self.ids[object] = RigidbodyId(self.keys.insert(object));
        self.ids[object]
    }

    /// Follows a change in what moves an object, or in whether it spins.
    #[inline]
    pub(crate) fn refit(&mut self, world: &mut World, object: ObjectIndex) {
        let rigidbody = &mut self.rigidbodies[object].rigidbody;
        world.objects[object].set_mobile(rigidbody.body_type != RigidbodyType::Static);
        rigidbody.set_angular_velocity(rigidbody.angular_velocity().into());
        if !rigidbody.is_dynamic() {
            rigidbody.forget_carried();
        }
        self.weigh(world, object);
    }

    /// Does nothing if the object has none.
    pub(crate) fn remove_rigidbody(&mut self, world: &mut World, object: ObjectIndex) {
        world.objects[object].set_mobile(false);
        self.keys.remove(std::mem::take(&mut self.ids[object]).0);
        self.rigidbodies[object] = RigidbodyState::ABSENT;
    }

    #[inline]
    pub(crate) fn has_rigidbody(&self, object: ObjectIndex) -> bool {
        !self.ids[object].0.is_null()
    }

    #[inline]
    pub(crate) fn find_rigidbody(&self, id: RigidbodyId) -> Option<ObjectIndex> {
        self.keys.get(id.0).copied()
    }

    /// Gives back all memory but what the present state needs.
    pub(crate) fn shrink_to_fit(&mut self) {
        let mut copy = Self::new();
        copy.restore(self);
        *self = copy;
    }

    pub(crate) fn check_invariants(&self, world: &World) -> Result<(), Violation> {
        let mut count = 0;
        for object in world.live_objects() {
            let (row, rigidbody) = (&world.objects[object], &self.rigidbodies[object].rigidbody);
            let is_keyed = if self.has_rigidbody(object) {
                count += 1;
                self.find_rigidbody(self.ids[object]) == Some(object)
            } else {
                rigidbody.body_type == RigidbodyType::Static
            };
            require(is_keyed, "a rigidbody's key leads to its object", row.id)?;
            require(
                rigidbody.velocity.is_finite() && rigidbody.angular_velocity().is_finite(),
                "a velocity is finite",
                row.id,
            )?;
            require(
                row.is_anchor()
                    == (rigidbody.body_type == RigidbodyType::Static && !row.is_attached()),
                "an anchor is static and has no parent",
                row.id,
            )?;
            require(
                !rigidbody.spins_freely() || rigidbody.inertia() > 0.0,
                "a spinning dynamic body has inertia",
                row.id,
            )?;
            let is_still = rigidbody.velocity == Vec2::ZERO && rigidbody.angular_velocity() == 0.0;
            require(
                !row.is_asleep() || rigidbody.is_dynamic() && is_still,
                "a sleeper is dynamic and has no velocity",
                row.id,
            )?;
        }
        self.joints.check_invariants(world)?;
        require(
            count == self.keys.len(),
            "every rigidbody belongs to a live object",
            (count, self.keys.len()),
        )
    }

    /// Where an object is to be after the next step, as far as the game has said.
    pub(crate) fn destination(&self, world: &World, object: ObjectIndex) -> DVec2 {
        let row = &world.objects[object];
        if row.is_sent() {
            self.targets[object].wide()
        } else {
            row.position
        }
    }

    /// Has an object that is awake go to `target` in the next step.
    pub(crate) fn send(&mut self, world: &mut World, object: ObjectIndex, target: Vec2) {
        world.objects[object].set_sent(true);
        if object >= self.targets.next_index() {
            self.targets.resize(self.rigidbodies.len(), Vec2::ZERO);
        }
        self.targets[object] = target;
    }

    /// Against gravity as an object feels it, or up the screen without any.
    pub(crate) fn up_for(&self, object: ObjectIndex) -> DVec2 {
        up_for(self.gravity.wide(), &self.rigidbodies[object].rigidbody)
    }

    /// A normal at least this close to up is ground to an object.
    pub(crate) fn ground_cosine(&self, object: ObjectIndex) -> f64 {
        let character_state = self.rigidbodies[object].rigidbody.character_state.as_ref();
        character_state.map_or_else(
            || Character::default().ground_cosine(),
            |character_state| character_state.ground_cosine,
        )
    }
}

impl std::fmt::Debug for PhysicsManager {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PhysicsManager")
            .field("gravity", &self.gravity)
            .field("sleeping", &self.allows_sleep)
            .finish_non_exhaustive()
    }
}
