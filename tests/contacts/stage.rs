//! Builds a case in its own coordinates, and runs it in every orientation.

use std::f32::consts::FRAC_PI_2;

use jostle::{
    Character, Collider, Crush, Hit, Object, ObjectId, Phase, Rigidbody, Scene, Shape, Tile,
    TileMap, TilePart, Vec2,
};

pub const GRAVITY: f32 = 1800.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Variation {
    mirrored: bool,
    turned: bool,
    reversed: bool,
    far: bool,
}

/// Runs a case as written, mirrored, turned by 90°, spawned in reverse, all of those at once, and
/// 200,000 px from the origin.
pub fn each_way(gravity: f32, case: impl Fn(&mut Stage)) {
    let plain = Variation::default();
    let (mirrored, turned, reversed) = (true, true, true);
    for variation in [
        plain,
        Variation { mirrored, ..plain },
        Variation { turned, ..plain },
        Variation { reversed, ..plain },
        Variation {
            mirrored,
            turned,
            reversed,
            ..plain
        },
        Variation { far: true, ..plain },
    ] {
        println!("{variation:?}");
        case(&mut Stage::new(variation, gravity));
    }
}

#[derive(Clone)]
enum Form {
    Rect(f32, f32),
    Circle(f32),
    Capsule(f32, f32),
    Polygon(Vec<[f32; 2]>),
    /// Rows of `#`, `-`, `/`, `\` and `^`, a one-way `/`, in 16 px cells.
    Tiles(Vec<String>),
}

/// Something to spawn. It is static until it is given a body.
#[derive(Clone)]
pub struct Thing {
    center: Vec2,
    form: Form,
    body: Option<Rigidbody>,
    velocity: Vec2,
    restitution: f32,
    friction: Option<f32>,
    is_trigger: bool,
    is_ledge: bool,
}

fn thing(center: [f32; 2], form: Form) -> Thing {
    let (body, velocity, friction) = (None, Vec2::ZERO, None);
    Thing {
        center: center.into(),
        form,
        body,
        velocity,
        restitution: 0.0,
        friction,
        is_trigger: false,
        is_ledge: false,
    }
}

pub fn block([x0, x1]: [f32; 2], [y0, y1]: [f32; 2]) -> Thing {
    thing(
        [(x0 + x1) / 2.0, (y0 + y1) / 2.0],
        Form::Rect(x1 - x0, y1 - y0),
    )
}

pub fn square(center: [f32; 2], size: f32) -> Thing {
    thing(center, Form::Rect(size, size))
}

pub fn ball(center: [f32; 2], radius: f32) -> Thing {
    thing(center, Form::Circle(radius))
}

pub fn capsule(center: [f32; 2], width: f32, height: f32) -> Thing {
    thing(center, Form::Capsule(width, height))
}

/// Two points make a segment.
pub fn polygon(points: &[[f32; 2]]) -> Thing {
    thing([0.0, 0.0], Form::Polygon(points.to_vec()))
}

pub fn tiles(corner: [f32; 2], rows: &[&str]) -> Thing {
    thing(
        corner,
        Form::Tiles(rows.iter().map(|row| row.to_string()).collect()),
    )
}

impl Thing {
    pub fn body(self, body: Rigidbody) -> Self {
        Self {
            body: Some(body),
            ..self
        }
    }

    pub fn dynamic(self) -> Self {
        self.body(Rigidbody::dynamic())
    }

    pub fn mass(self, mass: f32) -> Self {
        self.body(Rigidbody::dynamic().with_mass(mass))
    }

    pub fn kinematic(self, velocity: [f32; 2]) -> Self {
        self.body(Rigidbody::kinematic()).moving(velocity)
    }

    pub fn character(self, character: Character) -> Self {
        self.body(Rigidbody::character(character))
    }

    /// Also makes it dynamic, if it has no body yet.
    pub fn moving(self, velocity: [f32; 2]) -> Self {
        Self {
            velocity: velocity.into(),
            body: self.body.or(Some(Rigidbody::dynamic())),
            ..self
        }
    }

    pub fn bouncy(self, restitution: f32) -> Self {
        Self {
            restitution,
            ..self
        }
    }

    pub fn rough(self, friction: f32) -> Self {
        Self {
            friction: Some(friction),
            ..self
        }
    }

    pub fn trigger(self) -> Self {
        Self {
            is_trigger: true,
            ..self
        }
    }

    pub fn ledge(self) -> Self {
        Self {
            is_ledge: true,
            ..self
        }
    }
}

#[derive(Default)]
pub struct Log {
    pub crushes: Vec<(u32, Crush)>,
    step: u32,
}

pub struct Stage {
    pub scene: Scene<Log>,
    pub log: Log,
    /// Each Enter and Exit, with the step that it came in.
    events: Vec<(u32, Phase, Hit)>,
    variation: Variation,
}

impl Stage {
    pub fn new(variation: Variation, gravity: f32) -> Self {
        let mut stage = Self {
            scene: Scene::new(),
            log: Log::default(),
            events: Vec::new(),
            variation,
        };
        let gravity = stage.direction_in([0.0, gravity]);
        stage.scene.physics_mut().set_gravity(gravity);
        stage
            .scene
            .on_crush(jostle::ProfileId::DEFAULT, |_, log, crush| {
                log.crushes.push((log.step, crush))
            });
        stage
    }

    pub fn direction_in(&self, vector: impl Into<Vec2>) -> Vec2 {
        let mut vector = vector.into();
        if self.variation.mirrored {
            vector.x = -vector.x;
        }
        if self.variation.turned {
            vector.perp()
        } else {
            vector
        }
    }

    pub fn direction_out(&self, vector: Vec2) -> Vec2 {
        let vector = if self.variation.turned {
            -vector.perp()
        } else {
            vector
        };
        if self.variation.mirrored {
            Vec2::new(-vector.x, vector.y)
        } else {
            vector
        }
    }

    fn origin(&self) -> Vec2 {
        if self.variation.far {
            Vec2::new(200_000.0, -200_000.0)
        } else {
            Vec2::ZERO
        }
    }

    pub fn point_in(&self, point: impl Into<Vec2>) -> Vec2 {
        self.direction_in(point) + self.origin()
    }

    pub fn is_turned(&self) -> bool {
        self.variation.turned
    }

    /// In pixels. Positions are read as `f32`, which is coarse far from the origin.
    pub fn tolerance(&self) -> f32 {
        if self.variation.far { 0.1 } else { 0.05 }
    }

    pub fn spawn<const N: usize>(&mut self, things: [Thing; N]) -> [ObjectId; N] {
        self.spawn_all(things).try_into().unwrap()
    }

    pub fn spawn_all(&mut self, things: impl IntoIterator<Item = Thing>) -> Vec<ObjectId> {
        let mut objects: Vec<Object> = things.into_iter().map(|thing| self.object(thing)).collect();
        if self.variation.reversed {
            objects.reverse();
        }
        let mut ids: Vec<ObjectId> = objects
            .into_iter()
            .map(|object| self.scene.spawn(object).unwrap())
            .collect();
        if self.variation.reversed {
            ids.reverse();
        }
        ids
    }

    fn object(&self, thing: Thing) -> Object {
        let side = if self.variation.mirrored { -1.0 } else { 1.0 };
        let mut collider = match thing.form {
            Form::Rect(width, height) => Collider::rect(width, height),
            Form::Circle(radius) => Collider::circle(radius),
            Form::Capsule(width, height) => Collider::capsule(width, height),
            Form::Polygon(ends) if ends.len() == 2 => {
                let [from, to] = [ends[0], ends[1]].map(|[x, y]| [side * x, y]);
                Collider::segment(from, to)
            }
            Form::Polygon(points) => Collider::polygon(points.iter().map(|[x, y]| [side * x, *y])),
            Form::Tiles(rows) => self.tile_collider(&rows),
        }
        .with_restitution(thing.restitution);
        if let Some(friction) = thing.friction {
            collider = collider.with_friction(friction);
        }
        if thing.is_trigger {
            collider = collider.trigger();
        }
        if thing.is_ledge {
            collider = collider.one_way([0.0, -1.0]);
        }
        let angle = if self.variation.turned {
            FRAC_PI_2
        } else {
            0.0
        };
        let object = Object::at(self.point_in(thing.center))
            .with_angle(angle)
            .with_collider(collider);
        match thing.body {
            Some(body) => {
                object.with_rigidbody(body.with_velocity(self.direction_in(thing.velocity)))
            }
            None => object,
        }
    }

    fn tile_collider(&self, rows: &[String]) -> Collider {
        let (columns, mirrored) = (rows[0].len() as u32, self.variation.mirrored);
        let mut map = TileMap::new([16.0, 16.0], columns, rows.len() as u32).unwrap();
        let left = if mirrored { 0.0 } else { 16.0 };
        let ramp = TilePart::new(Shape::segment([0.0, left], [16.0, 16.0 - left]), [0.0, 0.0]);
        let ramp = map.create_tile([ramp.one_way([0.0, -1.0])]).unwrap();
        for (row, line) in (0..).zip(rows) {
            for (column, symbol) in (0..).zip(line.chars()) {
                let tile = match symbol {
                    '#' => Tile::Solid,
                    '^' => ramp,
                    '-' => Tile::OneWay,
                    '/' | '\\' if (symbol == '/') != mirrored => Tile::Slope {
                        left: 0.0,
                        right: 1.0,
                    },
                    '/' | '\\' => Tile::Slope {
                        left: 1.0,
                        right: 0.0,
                    },
                    _ => Tile::Empty,
                };
                map.set(
                    if mirrored {
                        columns - 1 - column
                    } else {
                        column
                    },
                    row,
                    tile,
                );
            }
        }
        Collider::tiles(map).with_offset([
            if mirrored {
                -16.0 * columns as f32
            } else {
                0.0
            },
            0.0,
        ])
    }

    pub fn step(&mut self) {
        self.log.step += 1;
        self.scene.step(&mut self.log);
        self.events.extend(
            self.scene
                .events()
                .iter()
                .map(|event| (self.log.step, event.phase, event.hit)),
        );
        assert_eq!(self.scene.take_errors(), []);
    }

    pub fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.step());
    }

    pub fn position(&self, object: ObjectId) -> Vec2 {
        self.direction_out(self.scene.position(object).unwrap() - self.origin())
    }

    pub fn velocity(&self, object: ObjectId) -> Vec2 {
        self.direction_out(self.scene.rigidbody(object).unwrap().velocity())
    }

    pub fn set_velocity(&mut self, object: ObjectId, velocity: impl Into<Vec2>) {
        let velocity = self.direction_in(velocity);
        self.scene
            .rigidbody_mut(object)
            .unwrap()
            .set_velocity(velocity);
    }

    /// Sets the sideways speed and steps, as a game does.
    pub fn walk(&mut self, object: ObjectId, speed: f32) {
        self.set_velocity(object, [speed, self.velocity(object).y]);
        self.step();
    }

    pub fn teleport(&mut self, object: ObjectId, position: [f32; 2]) {
        self.scene.teleport(object, self.point_in(position));
    }

    pub fn move_to(&mut self, object: ObjectId, position: [f32; 2]) {
        self.scene.move_to(object, self.point_in(position));
    }

    pub fn normals(&self, object: ObjectId) -> Vec<Vec2> {
        self.scene
            .contacts(object)
            .map(|hit| self.direction_out(hit.normal))
            .collect()
    }

    /// An object's events of one phase, told from its side, each with its step.
    pub fn heard(&self, object: ObjectId, phase: Phase) -> Vec<(u32, Hit)> {
        let sides = self
            .events
            .iter()
            .filter(|event| event.1 == phase)
            .flat_map(|&(step, _, hit)| [(step, hit), (step, hit.flipped())]);
        let mut heard: Vec<(u32, Hit)> = sides.filter(|(_, hit)| hit.object == object).collect();
        for (_, hit) in &mut heard {
            (hit.normal, hit.point) = (
                self.direction_out(hit.normal),
                self.direction_out(hit.point - self.origin()),
            );
        }
        heard
    }

    /// What each crush so far was between.
    pub fn crushed_between(&self) -> Vec<[ObjectId; 2]> {
        self.log
            .crushes
            .iter()
            .map(|(_, crush)| crush.between)
            .collect()
    }

    /// The steps on which an object heard a phase.
    pub fn steps_of(&self, object: ObjectId, phase: Phase) -> Vec<u32> {
        self.heard(object, phase)
            .iter()
            .map(|(step, _)| *step)
            .collect()
    }

    #[track_caller]
    pub fn assert_at(&self, object: ObjectId, expected: [f32; 2]) {
        assert_near(self.position(object), expected, self.tolerance());
    }

    #[track_caller]
    pub fn assert_velocity(&self, object: ObjectId, expected: [f32; 2]) {
        assert_near(self.velocity(object), expected, 0.05);
    }
}

#[track_caller]
pub fn assert_near(actual: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        (actual - expected).length() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        low + (high - low) * ((mixed ^ (mixed >> 31)) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn pair(&mut self, low: f32, high: f32) -> [f32; 2] {
        [self.between(low, high), self.between(low, high)]
    }
}
