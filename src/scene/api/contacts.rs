//! What an object touches now.

use crate::collision::{Hit, SceneCollision};
use crate::ids::ObjectId;
use crate::physics::PhysicsManager;
use crate::scene::Scene;
use crate::tolerances::SHEER;
use crate::world::{ObjectIndex, World};

#[derive(Default)]
struct Surroundings {
    ground: Option<Hit>,
    wall: Option<Hit>,
    ceiling: Option<Hit>,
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

    /// The contact that a body stands on, told from its side. Of several, it is the most level.
    ///
    /// Ground is no steeper than a character's slope limit, or than 50° for any other body. A
    /// character also stands where steeper faces wedge it. Up is against its gravity, or (0, −1) without
    /// any. A [top-down](crate::Character::top_down) character has no ground.
    ///
    /// ```
    /// # use jostle::{Character, Collider, Object, Rigidbody, Scene};
    /// # let mut scene: Scene = Scene::new();
    /// const ICE: u64 = 1;
    /// scene.spawn(Object::at([0.0, 18.0]).with_collider(Collider::rect(99.0, 20.0).with_tag(ICE)))?;
    /// let hero = Object::at([0.0, 0.0]).with_collider(Collider::rect(12.0, 16.0));
    /// let hero = scene.spawn(hero.with_rigidbody(Rigidbody::character(Character::default())))?;
    /// scene.step(&mut ());
    /// assert_eq!(scene.ground(hero).map(|hit| hit.other_collider_tag), Some(ICE));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn ground(&self, object: ObjectId) -> Option<Hit> {
        self.surroundings(object).ground
    }

    /// A contact that blocks a body, and is too steep to be ground or ceiling. Of several, it is the
    /// most upright. To a top-down character, all that blocks it is a wall.
    pub fn wall(&self, object: ObjectId) -> Option<Hit> {
        self.surroundings(object).wall
    }

    /// A contact that blocks a body from above. Of several, it is the most level.
    pub fn ceiling(&self, object: ObjectId) -> Option<Hit> {
        self.surroundings(object).ceiling
    }

    /// Whether a body has [`ground`](Self::ground).
    pub fn is_grounded(&self, object: ObjectId) -> bool {
        self.ground(object).is_some()
    }

    /// Whether a body touches a [`wall`](Self::wall).
    pub fn is_on_wall(&self, object: ObjectId) -> bool {
        self.wall(object).is_some()
    }

    /// Whether a body touches a [`ceiling`](Self::ceiling).
    pub fn is_on_ceiling(&self, object: ObjectId) -> bool {
        self.ceiling(object).is_some()
    }

    fn surroundings(&self, object: ObjectId) -> Surroundings {
        self.find_object(object)
            .map(|row| surroundings(&self.world, &self.collision, &self.physics, row))
            .unwrap_or_default()
    }
}

/// The contact with the highest score so far. A tie goes to the older colliders.
#[derive(Default)]
struct Best(Option<((f64, [u64; 2]), Hit)>);

impl Best {
    fn offer(&mut self, score: f64, serials: [u64; 2], hit: Hit) {
        let rank = (-score, serials);
        if self.0.is_none_or(|(best, _)| rank < best) {
            self.0 = Some((rank, hit));
        }
    }

    fn hit(&self) -> Option<Hit> {
        self.0.map(|(_, hit)| hit)
    }
}

fn surroundings(
    world: &World,
    collision: &SceneCollision,
    physics: &PhysicsManager,
    object: ObjectIndex,
) -> Surroundings {
    let (up, level) = (physics.up_for(object), physics.ground_cosine(object));
    let state = physics.rigidbodies[object]
        .rigidbody
        .character_state
        .as_ref();
    let is_top_down = state.is_some_and(|state| state.character.is_top_down());
    let [mut ground, mut steep, mut wall, mut ceiling]: [Best; 4] = Default::default();
    collision
        .queries(world)
        .for_each_contact(object, |hit, colliders @ [own, other], is_solid| {
            if is_solid && world.shared_of(own).yields_to(world.shared_of(other)) {
                let serials = colliders.map(|collider| world.colliders[collider].serial);
                match hit.normal.wide().dot(up) {
                    _ if is_top_down => wall.offer(0.0, serials, hit),
                    rise if rise >= level => ground.offer(rise, serials, hit),
                    rise if rise <= -level => ceiling.offer(-rise, serials, hit),
                    rise if rise > SHEER => steep.offer(rise, serials, hit),
                    rise => wall.offer(-rise.abs(), serials, hit),
                }
            }
        });
    // A character can stand in a wedge, or with round feet on the corner of a step.
    if ground.0.is_none() && state.is_some_and(|state| state.is_grounded) {
        ground = std::mem::take(&mut steep);
    }
    Surroundings {
        ground: ground.hit(),
        wall: wall.hit().or(steep.hit()),
        ceiling: ceiling.hit(),
    }
}
