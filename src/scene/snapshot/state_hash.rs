use crate::collision::SceneCollision;
use crate::fingerprint::Fingerprint;
use crate::math::{DVec2, Vec2};
use crate::physics::{JointRow, PhysicsManager, Rigidbody};
use crate::scene::Scene;
use crate::world::{ColliderProperties, Filter, ObjectIndex, World};

impl<G> Scene<G> {
    /// A fingerprint of the simulation, to compare between machines or after a rollback.
    ///
    /// It covers gravity, the joints, and each object's place, tag, parent, rigidbody, colliders and
    /// number of contacts. A tile map counts with every cell, at no cost for its size. It leaves out
    /// keys, components and a character's settings, and may differ between releases of jostle.
    pub fn state_hash(&self) -> u64 {
        state_hash(&self.world, &self.collision, &self.physics)
    }
}

impl Fingerprint {
    /// For what most scenes do not use.
    fn unless_zero<const N: usize>(&mut self, kind: u64, numbers: [f32; N]) {
        self.optional(kind, (numbers != [0.0; N]).then_some(numbers));
    }

    fn spin(&mut self, body: &Rigidbody) {
        let Vec2 { x, y } = body.center_of_mass();
        let (spins, density) = (
            body.extras().wants_spin.into(),
            body.density().unwrap_or(0.0),
        );
        self.unless_zero(7, [spins, body.angular_velocity(), body.angular_drag()]);
        self.unless_zero(8, [density, body.inertia(), x, y]);
        self.optional(9, body.gravity().map(Into::<[f32; 2]>::into));
    }

    fn material(&mut self, properties: &ColliderProperties) {
        let Vec2 { x, y } = properties.surface_velocity;
        self.unless_zero(10, [properties.rolling_resistance, x, y]);
        self.optional(
            11,
            properties
                .friction_combine
                .map(|rule| [(rule as u8).into()]),
        );
        self.optional(
            12,
            properties
                .restitution_combine
                .map(|rule| [(rule as u8).into()]),
        );
    }

    fn optional<const N: usize>(&mut self, kind: u64, numbers: Option<[f32; N]>) {
        if let Some(numbers) = numbers {
            self.word(kind);
            self.numbers(numbers);
        }
    }

    fn joint(&mut self, joint: &JointRow) {
        self.word((joint.kind as u64) << 1 | u64::from(joint.collides));
        for DVec2 { x, y } in [joint.anchors[0], joint.anchors[1], joint.axis] {
            self.numbers([x, y]);
        }
        self.numbers([joint.reference_angle]);
        self.numbers([joint.length, joint.max_force, joint.break_force]);
        self.optional(0, joint.limits);
        self.optional(1, joint.motor.map(|it| [it.speed, it.most]));
        self.optional(2, joint.spring.map(|it| [it.target, it.hertz, it.damping]));
    }
}

fn state_hash(world: &World, collision: &SceneCollision, physics: &PhysicsManager) -> u64 {
    let mut hash = Fingerprint::default();
    hash.points(0, &[physics.gravity]);
    let objects = world.objects_in_order();
    // Keys and serials depend on what was despawned before. A place in the list does not.
    let place_of = |object: ObjectIndex| {
        let serial = world.objects[object].serial;
        objects.partition_point(|&other| world.objects[other].serial < serial) as u64
    };
    for &object in &objects {
        let (row, body) = (
            &world.objects[object],
            &physics.rigidbodies[object].rigidbody,
        );
        hash.numbers([row.position.x, row.position.y, world.angle(object)]);
        hash.numbers([
            body.velocity.x,
            body.velocity.y,
            body.mass,
            body.gravity_scale,
            body.drag,
        ]);
        hash.word(row.tag);
        hash.spin(body);
        if let Some(parent) = world.parent(object) {
            hash.word(place_of(parent));
        }
        if body.as_character().is_some() {
            hash.points(
                body.is_upside_down.into(),
                &[body.carried_velocity(), body.wind()],
            );
        }
        hash.word((body.body_type as u64) << 1 | u64::from(row.is_asleep()));
        for collider in world.colliders_of(object) {
            let (row, properties) = (
                &world.colliders[collider],
                &world.shared_of(collider).properties,
            );
            hash.shape(&row.shape);
            hash.word(world.collider_tag(collider, None));
            hash.points(
                u64::from(properties.is_enabled) << 1 | u64::from(properties.is_trigger),
                &[
                    world.placement(collider).offset,
                    properties.one_way.unwrap_or_default(),
                ],
            );
            hash.numbers([properties.restitution, properties.friction.unwrap_or(-1.0)]);
            hash.material(properties);
            hash.unless_zero(13, [world.placement(collider).angle]);
            match properties.filter {
                Filter::Profile(profile) => hash.word(profile.0.into()),
                Filter::Layers { layer, mask } => {
                    [layer, mask].into_iter().for_each(|bits| hash.word(bits))
                }
            }
            hash.word(collision.pair_count_of(collider) as u64);
        }
    }
    for joint in physics.joints.in_order() {
        let joint = &physics.joints[joint];
        joint
            .objects
            .iter()
            .for_each(|&object| hash.word(place_of(object)));
        hash.joint(joint);
    }
    hash.0
}
