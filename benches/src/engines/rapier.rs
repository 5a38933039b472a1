use std::sync::atomic::{AtomicUsize, Ordering};

use jostle::Vec2;
use rapier2d::prelude::*;

use super::{Body, Engine, Hinge, PX_PER_METRE, Role, Setup, remember};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    setup: Setup,
}

fn metres(px: Vec2) -> Vector {
    Vector::new(px.x, px.y) / PX_PER_METRE
}

fn pixels(metres: Vector) -> Vec2 {
    Vec2::new(metres.x, metres.y) * PX_PER_METRE
}

impl Rapier {
    pub fn new(setup: Setup, is_cheap: bool) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = metres(Vec2::new(0.0, setup.gravity));
        #[cfg(feature = "threaded-rapier")]
        world
            .configure_thread_pool(1 + setup.helpers)
            .expect("threads start");
        if is_cheap {
            world.integration_parameters.num_solver_iterations = 1;
            world.integration_parameters.max_ccd_substeps = 0;
        }
        Self {
            world,
            bodies: Vec::with_capacity(setup.bodies),
            setup,
        }
    }

    fn with_material(&self, collider: ColliderBuilder) -> ColliderBuilder {
        (collider.friction(self.setup.friction)).restitution(self.setup.restitution)
    }

    fn collider(&self, body: &Body) -> ColliderBuilder {
        let shape = body.form.to_parry(PX_PER_METRE);
        let mut collider = self.with_material(ColliderBuilder::new(shape).density(body.density));
        if self.setup.events {
            collider = collider.active_events(ActiveEvents::COLLISION_EVENTS);
        }
        if matches!(body.role, Role::Wall | Role::Free) {
            return collider;
        }
        let (layer, mask) = body.role.layers();
        let groups = InteractionGroups::new(layer.into(), mask.into(), InteractionTestMode::And);
        collider
            .collision_groups(groups)
            .active_collision_types(ActiveCollisionTypes::all())
            .sensor(matches!(body.role, Role::Target | Role::Zone))
    }
}

impl Engine for Rapier {
    fn spawn(&mut self, number: usize, body: &Body) {
        let mut builder = match body.role {
            Role::Wall | Role::Zone => RigidBodyBuilder::fixed(),
            Role::Free | Role::Ghost => RigidBodyBuilder::dynamic(),
            Role::Target | Role::Bullet => RigidBodyBuilder::kinematic_velocity_based(),
        }
        .translation(metres(body.position))
        .rotation(body.angle)
        .linvel(metres(body.velocity))
        .can_sleep(false);
        if !self.setup.spin {
            builder = builder.lock_rotations();
        }
        let (handle, _) = self.world.insert(builder, self.collider(body));
        remember(&mut self.bodies, number, handle);
    }

    fn add_scenery(&mut self, body: &Body) {
        let collider = self.collider(body).translation(metres(body.position));
        self.world
            .insert_collider(collider.rotation(body.angle), None);
    }

    fn add_drum(&mut self, parts: &[Body], angular_speed: f32) {
        let drum = RigidBodyBuilder::kinematic_velocity_based().angvel(angular_speed);
        let drum = self.world.insert_body(drum);
        for part in parts {
            let collider = self.collider(part).translation(metres(part.position));
            self.world
                .insert_collider(collider.rotation(part.angle), Some(drum));
        }
    }

    fn add_hinge(&mut self, hinge: &Hinge, bodies: &[Body]) {
        let mut joint = RevoluteJointBuilder::new().contacts_enabled(false).build();
        let anchors = hinge.anchors(bodies);
        let frame = |end: usize| Pose::new(metres(anchors[end]), -bodies[hinge.bodies[end]].angle);
        joint
            .data
            .set_local_frame1(frame(0))
            .set_local_frame2(frame(1));
        if let Some(limits) = hinge.limits {
            joint.set_limits(limits);
        }
        let [first, second] = hinge.bodies.map(|number| self.bodies[number]);
        self.world.insert_impulse_joint(first, second, joint);
    }

    fn add_tile_map(&mut self, side: f32, cells: &[[u32; 2]]) {
        let voxel = |&[column, row]: &[u32; 2]| IVector::new(column as i32, row as i32);
        let voxels: Vec<_> = cells.iter().map(voxel).collect();
        let map = ColliderBuilder::voxels(Vector::splat(side / PX_PER_METRE), &voxels);
        self.world.insert_collider(self.with_material(map), None);
    }

    fn despawn(&mut self, number: usize) {
        self.world.remove_body(self.bodies[number]);
    }

    fn step(&mut self) -> usize {
        let enters = Enters::default();
        self.world.step_with_events(&(), &enters);
        enters.0.into_inner()
    }

    fn position(&self, number: usize) -> Vec2 {
        pixels(self.world.bodies[self.bodies[number]].translation())
    }

    fn angle(&self, number: usize) -> f32 {
        self.world.bodies[self.bodies[number]].rotation().angle()
    }

    fn velocity(&self, number: usize) -> Vec2 {
        pixels(self.world.bodies[self.bodies[number]].linvel())
    }

    fn angular_velocity(&self, number: usize) -> f32 {
        self.world.bodies[self.bodies[number]].angvel()
    }

    fn set_velocity(&mut self, number: usize, velocity: Vec2) {
        self.world.bodies[self.bodies[number]].set_linvel(metres(velocity), true);
    }

    fn teleport(&mut self, number: usize, position: Vec2) {
        self.world.bodies[self.bodies[number]].set_translation(metres(position), true);
    }
}

#[derive(Default)]
struct Enters(AtomicUsize);

impl EventHandler for Enters {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.fetch_add(event.started().into(), Ordering::Relaxed);
    }

    fn handle_contact_force_event(
        &self,
        _: Real,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: Real,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
