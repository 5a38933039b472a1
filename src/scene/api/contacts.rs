//! What an object touches now.

use crate::collision::{Hit, SceneCollision};
use crate::ids::ObjectId;
use crate::physics::PhysicsManager;
use crate::scene::Scene;
use crate::tolerances::SHEER;
use crate::world::{ObjectIndex, World};

#[derive(Default)]
struct Surroundings {
    ground: bool,
    wall: bool,
    ceiling: bool,
}

impl<G> Scene<G> {
    /// What an object is in contact with, told from its side, oldest collider first.
    ///
    /// A tile map gives one for each direction in which it is touched, so floor and wall can be
    /// told apart. The iterator does not borrow the scene.
    pub fn contacts(&self, object: ObjectId) -> impl Iterator<Item = Hit> + use<G> {
        self.find_object(object)
            .map(|row| self.queries().contacts(row))
            .unwrap_or_default()
            .into_iter()
    }

    /// Whether a body stands on something that blocks it.
    ///
    /// Ground is no steeper than a character's slope limit, or than 50° for any other body. Up is
    /// against gravity, or (0, −1) without any.
    pub fn is_grounded(&self, object: ObjectId) -> bool {
        self.surroundings(object).ground
    }

    /// Whether a body touches something that blocks it, and is too steep to be ground or ceiling.
    pub fn is_on_wall(&self, object: ObjectId) -> bool {
        self.surroundings(object).wall
    }

    /// Whether a body touches something above that blocks it.
    pub fn is_on_ceiling(&self, object: ObjectId) -> bool {
        self.surroundings(object).ceiling
    }

    fn surroundings(&self, object: ObjectId) -> Surroundings {
        self.find_object(object)
            .map(|row| surroundings(&self.world, &self.collision, &self.physics, row))
            .unwrap_or_default()
    }
}

fn surroundings(
    world: &World,
    collision: &SceneCollision,
    physics: &PhysicsManager,
    object: ObjectIndex,
) -> Surroundings {
    let (up, level) = (physics.up_for(object), physics.ground_cosine(object));
    let (mut found, mut has_steep_footing) = (Surroundings::default(), false);
    collision
        .queries(world)
        .for_each_contact(object, |hit, [own, other], is_solid| {
            if is_solid && world.shared_of(own).yields_to(world.shared_of(other)) {
                match hit.normal.wide().dot(up) {
                    rise if rise >= level => found.ground = true,
                    rise if rise <= -level => found.ceiling = true,
                    rise if rise > SHEER => has_steep_footing = true,
                    _ => found.wall = true,
                }
            }
        });
    // A character with round feet can stand on the corner of a step.
    let is_walking = physics.rigidbodies[object]
        .rigidbody
        .character_state
        .as_ref()
        .is_some_and(|character_state| character_state.is_grounded);
    if has_steep_footing {
        *(if is_walking && !found.ground {
            &mut found.ground
        } else {
            &mut found.wall
        }) = true;
    }
    found
}
