//! jostle, through its public API.

use std::hint::black_box;

use jostle::{Collider, Joint, Object, ObjectId, Phase, Rigidbody, Scene, Tile, TileMap, Vec2};

use super::{Body, Engine, Form, Hinge, Role, Setup, remember};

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
        scene.set_threads(1 + setup.helpers);
        Self {
            scene,
            objects: Vec::with_capacity(setup.bodies),
            setup,
        }
    }

    fn collider(&self, body: &Body) -> Collider {
        let collider = match body.form {
            Form::Circle(radius) => Collider::circle(radius),
            Form::Box(size) => Collider::rect(size.x, size.y),
            Form::Capsule { length, radius } => Collider::capsule(length, 2.0 * radius),
            Form::Regular { .. } | Form::Triangle(_) => Collider::polygon(body.form.core()),
            Form::Segment(end) => Collider::segment(-end, end),
        }
        .with_friction(self.setup.friction)
        .with_restitution(self.setup.restitution);
        let (layer, mask) = body.role.layers();
        match body.role {
            Role::Wall | Role::Free => collider,
            Role::Zone => collider.trigger(),
            Role::Ghost | Role::Bullet => collider.with_layers(layer.into(), mask.into()),
            Role::Target => collider.with_layers(layer.into(), mask.into()).trigger(),
        }
    }

    /// One object at the origin, with a collider for each part.
    fn assemble(&self, parts: &[Body]) -> Object {
        parts.iter().fold(Object::at(Vec2::ZERO), |object, part| {
            let collider = self.collider(part).with_offset(part.position);
            object.with_collider(collider.with_angle(part.angle))
        })
    }

    fn add(&mut self, body: &Body) -> ObjectId {
        let dynamic = || Rigidbody::dynamic().with_mass(body.mass() / UNIT_AREA);
        let rigidbody = match body.role {
            Role::Wall | Role::Zone => None,
            Role::Free | Role::Ghost if self.setup.spin => Some(dynamic().spinning()),
            Role::Free | Role::Ghost => Some(dynamic()),
            Role::Target | Role::Bullet => Some(Rigidbody::kinematic()),
        };
        let mut object = Object::at(body.position)
            .with_angle(body.angle)
            .with_collider(self.collider(body));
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

    fn add_drum(&mut self, parts: &[Body], angular_speed: f32) {
        let body = Rigidbody::kinematic()
            .spinning()
            .with_center_of_mass(Vec2::ZERO);
        let drum = self
            .assemble(parts)
            .with_rigidbody(body.with_angular_velocity(angular_speed));
        self.scene.spawn(drum).expect("the drum is valid");
    }

    fn add_listener(&mut self, parts: &[Body]) {
        let object = self.scene.spawn(self.assemble(parts));
        for collider in self
            .scene
            .colliders_of(object.expect("the parts are valid"))
        {
            self.scene
                .on_collision_enter(collider, |_, _, hit| _ = black_box(hit));
            self.scene
                .on_collision_stay(collider, |_, _, hit| _ = black_box(hit));
        }
    }

    fn add_hinge(&mut self, hinge: &Hinge, _: &[Body]) {
        let mut joint = Joint::hinge(hinge.point);
        if let Some([low, high]) = hinge.limits {
            joint = joint.with_limits(low, high);
        }
        let [first, second] = hinge.bodies.map(|number| self.objects[number]);
        self.scene
            .add_joint(first, second, joint)
            .expect("the hinge is valid");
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
        body.map_or(Vec2::ZERO, Rigidbody::velocity)
    }

    fn angular_velocity(&self, number: usize) -> f32 {
        let body = self.scene.rigidbody(self.objects[number]);
        body.map_or(0.0, Rigidbody::angular_velocity)
    }

    fn set_velocity(&mut self, number: usize, velocity: Vec2) {
        let body = self.scene.rigidbody_mut(self.objects[number]);
        body.expect("the body is alive").set_velocity(velocity);
    }

    fn teleport(&mut self, number: usize, position: Vec2) {
        self.scene.teleport(self.objects[number], position);
    }
}
