//! Plays a plan in the library, as a game would, and reads back what the rules may see.

use jostle::{Character, Collider, Object, ObjectId, Rigidbody, Scene, Tile, TileMap};

use crate::joint::{Joint, Kind, Motor};
use crate::plan::{Form, Item, Plan, Role, Terrain};
use crate::vector::Vector;

/// All that the rules know of an item at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    pub position: Vector,
    pub angle: f64,
    pub velocity: Vector,
    /// In radians a second.
    pub spin: f64,
    pub is_asleep: bool,
    pub is_gone: bool,
}

impl State {
    pub fn at_start(item: &Item) -> Self {
        Self {
            position: item.position,
            angle: item.angle,
            velocity: item.velocity,
            spin: item.spin.map_or(0.0, |spin| spin.speed),
            ..Self::default()
        }
    }
}

pub struct Play<'a> {
    plan: &'a Plan,
    pub scene: Scene,
    objects: Vec<ObjectId>,
}

impl<'a> Play<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut scene = Scene::new();
        scene.physics_mut().set_gravity(plan.gravity);
        scene.set_step_rate(plan.rate as f32);
        let spawn = |item| scene.spawn(object(item)).unwrap();
        let mut objects: Vec<ObjectId> = if plan.is_reversed {
            plan.items.iter().rev().map(spawn).collect()
        } else {
            plan.items.iter().map(spawn).collect()
        };
        if plan.is_reversed {
            objects.reverse();
        }
        for own in &plan.joints {
            let [first, second] = own.items.map(|item| objects[item]);
            scene.add_joint(first, second, joint(plan, own)).unwrap();
        }
        Self {
            plan,
            scene,
            objects,
        }
    }

    pub fn read(&self, states: &mut [State]) {
        for ((item, state), &object) in self.plan.items.iter().zip(states).zip(&self.objects) {
            if state.is_gone {
                continue;
            }
            let (sent_at, spin) = (state.spin, item.spin.unwrap_or_default());
            *state = self.state_of(object);
            if spin.origin != Vector::ZERO {
                state.position += -spin.origin.turned(state.angle);
            }
            if spin.is_sent {
                state.spin = sent_at;
            }
        }
    }

    fn state_of(&self, object: ObjectId) -> State {
        let body = self.scene.rigidbody(object);
        State {
            position: self.scene.position(object).unwrap().into(),
            angle: self.scene.angle(object).unwrap().into(),
            velocity: body.map_or(Vector::ZERO, |body| body.velocity().into()),
            spin: body.map_or(0.0, |body| body.angular_velocity().into()),
            is_asleep: self.scene.is_sleeping(object),
            is_gone: false,
        }
    }

    /// Does what the game does before a step, and notes it in the states.
    pub fn drive(&mut self, states: &mut [State]) {
        let time = self.scene.step_count() as f64 / self.plan.rate;
        for ((item, state), &object) in self.plan.items.iter().zip(states).zip(&self.objects) {
            if !state.is_gone && item.lifetime.is_some_and(|lifetime| time >= lifetime) {
                state.is_gone = self.scene.despawn(object);
            }
            if let (Role::Kinematic { frequency }, Some(spin)) = (item.role, item.spin) {
                let speed = (spin.speed * (frequency * time).cos()) as f32;
                state.spin = speed.into();
                if spin.is_sent {
                    self.scene
                        .turn_to(object, (state.angle + state.spin / self.plan.rate) as f32);
                } else {
                    self.scene
                        .rigidbody_mut(object)
                        .unwrap()
                        .set_angular_velocity(speed);
                }
            }
            let velocity = match item.role {
                Role::Still | Role::Dynamic => continue,
                Role::Kinematic { frequency } => item.velocity * (frequency * time).cos(),
                Role::Steered { target, speed } => (target - state.position).unit() * speed,
                Role::Character {
                    speed,
                    jump,
                    period,
                } => {
                    let (down, phase) = (self.plan.gravity.unit(), (time / period).fract());
                    let jumps = (0.2..0.25).contains(&phase) && self.scene.is_grounded(object);
                    let fall = if jumps {
                        -jump
                    } else {
                        state.velocity.dot(down)
                    };
                    down * fall + down.perp() * if phase < 0.5 { speed } else { -speed }
                }
            };
            let mut body = self.scene.rigidbody_mut(object).unwrap();
            body.set_velocity(velocity);
            state.velocity = body.velocity().into();
        }
    }

    pub fn step(&mut self) {
        self.scene.step(&mut ());
        assert_eq!(self.scene.take_errors(), []);
    }
}

fn collider(form: &Form) -> Collider {
    match *form {
        Form::Rect(size) => Collider::rect(size.x as f32, size.y as f32),
        Form::Circle(radius) => Collider::circle(radius as f32),
        Form::Capsule(size) => Collider::capsule(size.x as f32, size.y as f32),
        Form::Polygon(ref corners) => Collider::polygon(corners.iter().copied()),
        Form::Segment(end) => Collider::segment(-end, end),
        Form::Tiles(ref terrain) => Collider::tiles(tile_map(terrain)),
        Form::Compound(_) => unreachable!("a piece is one shape"),
    }
}

fn object(item: &Item) -> Object {
    let spin = item.spin.unwrap_or_default();
    let origin = item.position + spin.origin.turned(item.angle);
    let mut object = Object::at(origin).with_angle(item.angle as f32);
    for piece in item.form.pieces() {
        let mut collider = collider(&piece.form)
            .with_offset(piece.offset - spin.origin)
            .with_angle(piece.angle as f32)
            .with_restitution(item.restitution as f32)
            .with_rolling_resistance(spin.rolling_resistance as f32);
        if let Some(friction) = item.friction {
            collider = collider.with_friction(friction as f32);
        }
        object = object.with_collider(collider);
    }
    let mut body = match item.role {
        Role::Still => return object,
        Role::Kinematic { .. } => Rigidbody::kinematic(),
        Role::Dynamic | Role::Steered { .. } => Rigidbody::dynamic(),
        Role::Character { .. } => Rigidbody::character(Character::default()),
    };
    if item.spin.is_some() && !spin.is_sent {
        body = body.spinning().with_angular_velocity(spin.speed as f32);
        if !item.is_body() {
            body = body.with_center_of_mass(Vector::ZERO);
        }
    }
    object.with_rigidbody(
        body.with_mass(item.mass as f32)
            .with_velocity(item.velocity),
    )
}

fn joint(plan: &Plan, joint: &Joint) -> jostle::Joint {
    let ends = joint.items.map(|item| State::at_start(&plan.items[item]));
    let ([here, there], axis) = (joint.points(ends), joint.axis.turned(ends[0].angle));
    let mut made = match joint.kind {
        Kind::Hinge => jostle::Joint::hinge(there),
        Kind::Weld => jostle::Joint::weld(),
        Kind::Rod => jostle::Joint::rod(here, there),
        Kind::Rope => jostle::Joint::rope(here, there),
        Kind::Slider => jostle::Joint::slider(there, axis),
        Kind::Wheel { hertz, damping } => {
            jostle::Joint::wheel(there, axis, hertz as f32, damping as f32)
        }
    };
    if let Some([low, high]) = joint.limits {
        made = made.with_limits(low as f32, high as f32);
    }
    if let Some(Motor { speed, most }) = joint.motor {
        made = made.with_motor(speed as f32, most as f32);
    }
    made
}

fn tile_map(terrain: &Terrain) -> TileMap {
    let mut map = TileMap::new([terrain.cell as f32; 2], terrain.columns, terrain.rows).unwrap();
    for &([column, row], heights) in &terrain.tiles {
        let tile = match heights.map(|height| height as f32) {
            [1.0, 1.0] => Tile::Solid,
            [left, right] => Tile::Slope { left, right },
        };
        assert!(map.set(column, row, tile));
    }
    map
}
