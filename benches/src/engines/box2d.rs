//! Box2D, through its C API.
//!
//! Every call is sound for one reason: it gets definitions that Box2D's own defaults filled in, and
//! ids from a world that lives until this value is dropped. No scene uses a despawned body's number.

use boxdd_sys::ffi::*;
use jostle::{Pose, Vec2};

use super::{Body, Engine, Form, Hinge, PX_PER_METRE, Role, Setup, remember};
use crate::scenes::STEP;

const UNTURNED: b2Rot = b2Rot { c: 1.0, s: 0.0 };

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Cheap,
    Usual,
    Firm,
    Stiff,
}

pub struct Box2d {
    world: b2WorldId,
    /// The one static body, which carries all the scenery.
    ground: b2BodyId,
    bodies: Vec<b2BodyId>,
    /// How many of its steps make one of the scene's, and the substeps in each.
    steps: u8,
    substeps: i32,
    setup: Setup,
}

fn metres(px: Vec2) -> b2Vec2 {
    b2Vec2 {
        x: px.x / PX_PER_METRE,
        y: px.y / PX_PER_METRE,
    }
}

fn pixels(metres: b2Vec2) -> Vec2 {
    Vec2::new(metres.x, metres.y) * PX_PER_METRE
}

fn rotation(angle: f32) -> b2Rot {
    let (s, c) = angle.sin_cos();
    b2Rot { c, s }
}

impl Box2d {
    pub fn new(setup: Setup, effort: Effort) -> Self {
        let mut definition = b2WorldDef {
            gravity: metres(Vec2::new(0.0, setup.gravity)),
            restitutionThreshold: 0.0,
            workerCount: 1 + setup.helpers as i32,
            enableSleep: false,
            enableContinuous: effort != Effort::Cheap,
            ..unsafe { b2DefaultWorldDef() }
        };
        let (steps, substeps, hertz) = match effort {
            Effort::Cheap => (1, 1, definition.contactHertz),
            Effort::Usual => (1, 4, definition.contactHertz),
            Effort::Firm => (1, 16, 240.0),
            Effort::Stiff => (16, 16, 1_920.0),
        };
        definition.contactHertz = hertz;
        let world = unsafe { b2CreateWorld(&definition) };
        Self {
            world,
            ground: unsafe { b2CreateBody(world, &b2DefaultBodyDef()) },
            bodies: Vec::with_capacity(setup.bodies),
            steps,
            substeps,
            setup,
        }
    }

    fn attach(&self, owner: b2BodyId, body: &Body, offset: Pose) {
        let mut shape = unsafe { b2DefaultShapeDef() };
        let (layer, mask) = body.role.layers();
        (shape.filter.categoryBits, shape.filter.maskBits) = (layer.into(), mask.into());
        shape.material.friction = self.setup.friction;
        shape.material.restitution = self.setup.restitution;
        shape.density = body.density;
        shape.isSensor = matches!(body.role, Role::Target | Role::Zone);
        shape.enableSensorEvents = matches!(body.role, Role::Target | Role::Bullet);
        shape.enableContactEvents = self.setup.events;
        // Both would make adding 200,000 tiles to one body needlessly slow.
        shape.updateBodyMass = body.role != Role::Wall;
        shape.invokeContactCreation = body.role != Role::Wall;
        let center = metres(offset.position);
        let core = || -> Vec<_> {
            let placed = |point| metres(offset.transform_point(point));
            body.form.core().into_iter().map(placed).collect()
        };
        match body.form {
            Form::Circle(radius) => {
                let radius = radius / PX_PER_METRE;
                unsafe { b2CreateCircleShape(owner, &shape, &b2Circle { center, radius }) }
            }
            Form::Box(size) => {
                let half = metres(size * 0.5);
                let polygon =
                    unsafe { b2MakeOffsetBox(half.x, half.y, center, rotation(offset.angle)) };
                unsafe { b2CreatePolygonShape(owner, &shape, &polygon) }
            }
            Form::Capsule { radius, .. } => {
                let ends = core();
                let capsule = b2Capsule {
                    center1: ends[0],
                    center2: ends[1],
                    radius: radius / PX_PER_METRE,
                };
                unsafe { b2CreateCapsuleShape(owner, &shape, &capsule) }
            }
            Form::Regular { .. } | Form::Triangle(_) => {
                let corners = core();
                let hull = unsafe { b2ComputeHull(corners.as_ptr(), corners.len() as i32) };
                assert_eq!(
                    hull.count as usize,
                    corners.len(),
                    "Box2D keeps each corner"
                );
                unsafe { b2CreatePolygonShape(owner, &shape, &b2MakePolygon(&hull, 0.0)) }
            }
            Form::Segment(_) => {
                let ends = core();
                let segment = b2Segment {
                    point1: ends[0],
                    point2: ends[1],
                };
                unsafe { b2CreateSegmentShape(owner, &shape, &segment) }
            }
        };
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.world) };
    }
}

impl Engine for Box2d {
    fn spawn(&mut self, number: usize, body: &Body) {
        let mut definition = unsafe { b2DefaultBodyDef() };
        definition.type_ = match body.role {
            Role::Wall | Role::Zone => b2BodyType_b2_staticBody,
            Role::Free | Role::Ghost => b2BodyType_b2_dynamicBody,
            Role::Target | Role::Bullet => b2BodyType_b2_kinematicBody,
        };
        definition.position = metres(body.position);
        definition.rotation = rotation(body.angle);
        definition.linearVelocity = metres(body.velocity);
        definition.motionLocks.angularZ = !self.setup.spin;
        let id = unsafe { b2CreateBody(self.world, &definition) };
        self.attach(id, body, Pose::default());
        remember(&mut self.bodies, number, id);
    }

    fn add_scenery(&mut self, body: &Body) {
        self.attach(self.ground, body, body.pose());
    }

    fn add_drum(&mut self, parts: &[Body], angular_speed: f32) {
        let mut definition = unsafe { b2DefaultBodyDef() };
        definition.type_ = b2BodyType_b2_kinematicBody;
        definition.angularVelocity = angular_speed;
        let drum = unsafe { b2CreateBody(self.world, &definition) };
        (parts.iter()).for_each(|part| self.attach(drum, part, part.pose()));
        unsafe { b2Body_ApplyMassFromShapes(drum) };
    }

    fn add_hinge(&mut self, hinge: &Hinge, bodies: &[Body]) {
        let mut definition = unsafe { b2DefaultRevoluteJointDef() };
        let (base, anchors) = (&mut definition.base, hinge.anchors(bodies));
        [base.bodyIdA, base.bodyIdB] = hinge.bodies.map(|number| self.bodies[number]);
        [base.localFrameA, base.localFrameB] = [0, 1].map(|end| b2Transform {
            p: metres(anchors[end]),
            q: rotation(-bodies[hinge.bodies[end]].angle),
        });
        definition.enableLimit = hinge.limits.is_some();
        [definition.lowerAngle, definition.upperAngle] = hinge.limits.unwrap_or_default();
        unsafe { b2CreateRevoluteJoint(self.world, &definition) };
    }

    fn despawn(&mut self, number: usize) {
        unsafe { b2DestroyBody(self.bodies[number]) };
    }

    fn step(&mut self) -> usize {
        let step = |_| unsafe {
            b2World_Step(self.world, STEP / f32::from(self.steps), self.substeps);
            let contacts = b2World_GetContactEvents(self.world).beginCount;
            (contacts + b2World_GetSensorEvents(self.world).beginCount) as usize
        };
        (0..self.steps).map(step).sum()
    }

    fn position(&self, number: usize) -> Vec2 {
        pixels(unsafe { b2Body_GetPosition(self.bodies[number]) })
    }

    fn angle(&self, number: usize) -> f32 {
        let rotation = unsafe { b2Body_GetRotation(self.bodies[number]) };
        rotation.s.atan2(rotation.c)
    }

    fn velocity(&self, number: usize) -> Vec2 {
        pixels(unsafe { b2Body_GetLinearVelocity(self.bodies[number]) })
    }

    fn angular_velocity(&self, number: usize) -> f32 {
        unsafe { b2Body_GetAngularVelocity(self.bodies[number]) }
    }

    fn set_velocity(&mut self, number: usize, velocity: Vec2) {
        unsafe { b2Body_SetLinearVelocity(self.bodies[number], metres(velocity)) };
    }

    fn teleport(&mut self, number: usize, position: Vec2) {
        unsafe { b2Body_SetTransform(self.bodies[number], metres(position), UNTURNED) };
    }
}
