//! jostle, through its public API.

use jostle::{Collider, Object, ObjectId, Phase, Rigidbody, Scene, Tile, TileMap, Vec2};

use super::{Body, Engine, Form, Role, Setup, remember};

/// The area of a body of mass 1, in px².
const UNIT_AREA: f32 = 100.0;

/// A scene, and its objects by number.
pub struct Jostle {
    /// With sleeping off, and all else at its default.
    pub scene: Scene,
    /// By number.
    pub objects: Vec<ObjectId>,
    setup: Setup,
}

impl Jostle {
    /// An empty world.
    pub fn new(setup: Setup) -> Self {
        let mut scene = Scene::new();
        scene.physics_mut().set_gravity([0.0, setup.gravity]);
        scene.physics_mut().set_sleeping(false);
        Self {
            scene,
            objects: Vec::with_capacity(setup.bodies),
            setup,
        }
    }

    fn add(&mut self, body: &Body) -> ObjectId {
        let collider = match body.form {
            Form::Circle(radius) => Collider::circle(radius),
            Form::Box(size) => Collider::rect(size.x, size.y),
            Form::Capsule { length, radius } => Collider::capsule(length, 2.0 * radius),
            Form::Regular { .. } | Form::Triangle(_) => Collider::polygon(body.form.core()),
        }
        .with_friction(self.setup.friction)
        .with_restitution(self.setup.restitution);
        let (layer, mask) = body.role.layers();
        let layered = |collider: Collider| collider.with_layers(u64::from(layer), u64::from(mask));
        let (collider, rigidbody) = match body.role {
            Role::Wall => (collider, None),
            Role::Free => {
                let mass = body.mass() / UNIT_AREA;
                (collider, Some(Rigidbody::dynamic().with_mass(mass)))
            }
            Role::Target => (layered(collider).trigger(), Some(Rigidbody::kinematic())),
            Role::Bullet => (layered(collider), Some(Rigidbody::kinematic())),
        };
        let mut object = Object::at(body.position)
            .with_angle(body.angle)
            .with_collider(collider);
        if let Some(rigidbody) = rigidbody {
            object = object.with_rigidbody(rigidbody.with_velocity(body.velocity));
        }
        self.scene.spawn(object).expect("the body is valid")
    }
}

impl Engine for Jostle {
    fn spawn(&mut self, number: usize, body: &Body) {
        let object = self.add(body);
        remember(&mut self.objects, number, object);
    }

    fn add_scenery(&mut self, body: &Body) {
        self.add(body);
    }

    fn add_tile_map(&mut self, side: f32, cells: &[[u32; 2]]) {
        let extent = |axis: usize| cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(1);
        let mut map = TileMap::new([side, side], extent(0), extent(1)).expect("the map is valid");
        for &[column, row] in cells {
            map.set(column, row, Tile::Solid);
        }
        let level = Object::at([0.0, 0.0]).with_collider(Collider::tiles(map));
        self.scene.spawn(level).expect("the map is valid");
    }

    fn despawn(&mut self, number: usize) {
        assert!(self.scene.despawn(self.objects[number]));
    }

    fn step(&mut self) -> usize {
        self.scene.step(&mut ());
        let events = self.scene.events().iter();
        events.filter(|event| event.phase == Phase::Enter).count()
    }

    fn position(&self, number: usize) -> Vec2 {
        (self.scene.position(self.objects[number])).expect("the body is alive")
    }

    fn angle(&self, number: usize) -> f32 {
        (self.scene.angle(self.objects[number])).expect("the body is alive")
    }

    fn velocity(&self, number: usize) -> Vec2 {
        let body = self.scene.rigidbody(self.objects[number]);
        body.expect("the body is alive").velocity()
    }

    fn set_velocity(&mut self, number: usize, velocity: Vec2) {
        let body = self.scene.rigidbody_mut(self.objects[number]);
        body.expect("the body is alive").set_velocity(velocity);
    }

    fn teleport(&mut self, number: usize, position: Vec2) {
        self.scene.teleport(self.objects[number], position);
    }
}
