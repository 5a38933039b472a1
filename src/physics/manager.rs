use prefetch_index::prefetch_index;

use super::forces::Forces;
use super::step::Scratch;
use super::{Character, Rigidbody, RigidbodyType};
use crate::collision::frame::MoverFlags;
use crate::collision::{SceneCollision, State};
use crate::math::{DVec2, Vec2};
use crate::storage::{Rows, clone_in_place, restore_in_place};

/// Gravity, the rigidbodies, and the stages that move them.
///
/// Read it through [`Scene::physics`](crate::Scene::physics), and change its settings through
/// [`Scene::physics_mut`](crate::Scene::physics_mut).
pub struct PhysicsManager {
    pub(crate) gravity: Vec2,
    pub(crate) allows_sleep: bool,
    pub(crate) min_mtv_len_sq: f32,
    /// One for each object row.
    pub(crate) bodies: Rows<Body>,
    pub(crate) forces: Forces,
    /// Where `move_to` sends each object row. It stays empty in a game that never calls it.
    pub(super) targets: Rows<Vec2>,
    pub(super) scratch: Scratch,
}

#[derive(Debug)]
pub(crate) struct Body {
    /// Static if the object has none.
    pub rigidbody: Rigidbody,
    /// Counts the rigidbodies that were added and removed, so it is odd while there is one.
    pub generation: u32,
    /// Counts its steps at rest. The game sets it to 0 when it changes the velocity.
    pub rest: u8,
    pub is_dropping: bool,
    pub is_crushed: bool,
}

clone_in_place!(Body {
    rigidbody,
    generation,
    rest,
    is_dropping,
    is_crushed
});
restore_in_place!(PhysicsManager { gravity, allows_sleep, min_mtv_len_sq, bodies, forces, targets; scratch scratch });

impl Body {
    const ABSENT: Self = Self {
        rigidbody: Rigidbody::new(RigidbodyType::Static),
        generation: 0,
        rest: 0,
        is_dropping: false,
        is_crushed: false,
    };

    #[inline]
    pub fn is_present(&self) -> bool {
        self.generation % 2 == 1
    }

    /// A body may lie across two cache lines. The second is where the next body starts.
    #[inline(always)]
    pub(super) fn prefetch(bodies: &[Self], object: u32) {
        prefetch_index(bodies, object as usize);
        prefetch_index(bodies, object as usize + 1);
    }

    /// Adds a rigidbody or removes the one that is there.
    pub fn replace(&mut self, rigidbody: Option<Rigidbody>) {
        let generation = self.generation.wrapping_add(1);
        *self = Self {
            rigidbody: rigidbody.unwrap_or(Self::ABSENT.rigidbody),
            generation,
            ..Self::ABSENT
        };
        self.rigidbody.set_velocity(self.rigidbody.velocity.wide());
    }

    /// How it responds to a push: its mobility and flags.
    #[inline(always)]
    pub(super) fn response(&self) -> (f32, MoverFlags) {
        if !self.rigidbody.is_dynamic() {
            return (0.0, MoverFlags::empty());
        }
        let mut flags = MoverFlags::PUSHABLE;
        flags.set(MoverFlags::DROPPING, self.is_dropping);
        if let Some(walker) = &self.rigidbody.walker {
            flags |= MoverFlags::CHARACTER;
            flags.set(MoverFlags::STUBBORN, !walker.character.is_shovable());
        }
        (1.0 / self.rigidbody.mass, flags)
    }
}

impl PhysicsManager {
    pub(crate) fn new() -> Self {
        Self {
            gravity: Vec2::new(0.0, 980.0),
            allows_sleep: true,
            min_mtv_len_sq: 0.0001,
            bodies: Rows::default(),
            forces: Forces::default(),
            targets: Rows::default(),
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

    /// Gives a new object's row a body with no rigidbody.
    #[inline]
    pub(crate) fn reset_body(&mut self, object: u32) {
        self.bodies.put(object, Body::ABSENT);
    }

    /// Has an object go to `target` in the next step.
    pub(crate) fn send(&mut self, collision: &mut SceneCollision, object: u32, target: Vec2) {
        collision.wake(object);
        collision.store.objects[object].state |= State::SENT;
        if object >= self.targets.count() {
            self.targets.resize(self.bodies.len(), Vec2::ZERO);
        }
        self.targets[object] = target;
    }

    /// Against gravity as an object feels it, or up the screen without any.
    pub(crate) fn up_for(&self, object: u32) -> DVec2 {
        up_for(self.gravity.wide(), &self.bodies[object].rigidbody)
    }

    /// A normal at least this close to up is ground to an object.
    pub(crate) fn ground_cosine(&self, object: u32) -> f64 {
        let walker = self.bodies[object].rigidbody.walker.as_ref();
        walker.map_or_else(
            || Character::default().ground_cosine(),
            |walker| walker.ground_cosine,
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

pub(super) fn up_for(gravity: DVec2, rigidbody: &Rigidbody) -> DVec2 {
    match gravity.normalize_or_zero() {
        DVec2::ZERO => -DVec2::Y,
        down if rigidbody.gravity_scale < 0.0 => down,
        down => -down,
    }
}
