use crate::collision::SceneCollision;
use crate::math::{DVec2, Pose, Vec2};
use crate::physics::{JointRow, PhysicsManager, Rigidbody};
use crate::scene::Scene;
use crate::shape::{Shape, ShapeKind, Tile, TileMap};
use crate::world::{ColliderProperties, Filter, ObjectIndex, World};

impl<G> Scene<G> {
    /// A fingerprint of the simulation, to compare between machines or after a rollback.
    ///
    /// It covers gravity, the joints, and each object's place, tag, parent, rigidbody, colliders and
    /// number of contacts. It reads every cell of each tile map. It leaves out keys and components, and
    /// may differ between releases of jostle.
    pub fn state_hash(&self) -> u64 {
        state_hash(&self.world, &self.collision, &self.physics)
    }
}

/// A fixed function of 64-bit words. Hashers from elsewhere may differ by platform or version.
#[derive(Default)]
struct Fingerprint(u64);

impl Fingerprint {
    fn word(&mut self, word: u64) {
        let mixed = (self.0.rotate_left(23) ^ word)
            .wrapping_add(1)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = mixed ^ (mixed >> 29);
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = impl Into<f64>>) {
        // Adding zero gives -0 the bits of 0.
        numbers
            .into_iter()
            .for_each(|number| self.word((number.into() + 0.0).to_bits()));
    }

    fn points(&mut self, kind: u64, points: &[Vec2]) {
        self.word(kind);
        self.numbers(points.iter().flat_map(|point| [point.x, point.y]));
    }

    fn shape(&mut self, shape: &Shape) {
        match shape.kind() {
            ShapeKind::Rect(size) => self.points(0, &[size]),
            ShapeKind::Circle(radius) => self.points(1, &[Vec2::splat(radius)]),
            ShapeKind::Capsule(size) => self.points(2, &[size]),
            ShapeKind::Polygon(corners) => self.points(3, corners),
            ShapeKind::Segment(ends) => self.points(4, &ends),
            ShapeKind::Tiles(map) => self.tiles(map),
        }
    }

    fn tiles(&mut self, map: &TileMap) {
        self.points(5, &[map.cell_size()]);
        self.numbers([map.columns(), map.rows()]);
        for row in 0..map.rows() {
            for column in 0..map.columns() {
                self.word(map.tag(column, row).unwrap_or(0));
                match map.get(column, row).unwrap_or_default() {
                    Tile::Empty => {}
                    Tile::Solid => self.word(u64::MAX),
                    _ => map.parts(column, row).iter().for_each(|part| {
                        self.shape(part.shape());
                        let Pose { position, angle } = part.pose();
                        self.numbers([position.x, position.y, angle]);
                        self.unless_zero(6, [part.surface_velocity.x, part.surface_velocity.y]);
                    }),
                }
            }
        }
    }

    /// For what most scenes do not use.
    fn unless_zero<const N: usize>(&mut self, kind: u64, numbers: [f32; N]) {
        if numbers != [0.0; N] {
            self.word(kind);
            self.numbers(numbers);
        }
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
