//! Presses keys at random, and reads the hero before and after each step.

use fastrand::Rng;
use jostle::*;

use crate::level::{LEDGE, Level, between};
use crate::rules;

pub const SITUATIONS: [&str; 7] = [
    "on a lift",
    "on a ledge",
    "dropping",
    "on a slope",
    "sliding",
    "under a ceiling",
    "idle on the ground",
];

/// What a game can read of the hero, in the level's own frame.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub position: Vec2,
    pub velocity: Vec2,
    pub carried: Vec2,
    pub wind: Vec2,
    /// What it stands on, and where that is.
    pub ground: Option<(ObjectId, Vec2)>,
    pub normals: Vec<Vec2>,
    /// Whether it overlaps anything solid by more than 0.05 px.
    pub is_inside: bool,
    /// The one-way surfaces that it overlaps.
    pub in_ledges: Vec<ObjectId>,
    /// The first thing straight under it, how far down that is, and its normal.
    pub below: Option<(ObjectId, f32, Vec2)>,
}

impl Reading {
    fn of(scene: &Scene<Record>, level: &Level) -> Self {
        let (hero, local) = (level.hero, |vector: Vec2| vector.rotate(-level.angle));
        let (body, others) = (
            scene.rigidbody(hero).unwrap(),
            QueryFilter::default().excluding(hero),
        );
        let mut reading = Self {
            position: local(scene.position(hero).unwrap()),
            velocity: local(body.velocity()),
            carried: local(body.carried_velocity()),
            wind: local(body.wind()),
            ground: (scene.ground(hero)).map(|hit| {
                (
                    hit.other_object,
                    local(scene.position(hit.other_object).unwrap()),
                )
            }),
            normals: scene.contacts(hero).map(|hit| local(hit.normal)).collect(),
            ..Self::default()
        };
        for own in scene.colliders_of(hero).filter_map(|id| scene.collider(id)) {
            let found = scene.query_shape(own.shape(), own.pose(), others);
            for other in found.filter_map(|id| scene.collider(id)) {
                let overlap = CollisionManager::intersect(
                    own.shape(),
                    own.pose(),
                    other.shape(),
                    other.pose(),
                );
                if scene.tag(other.object()) == Some(LEDGE) {
                    reading.in_ledges.extend(
                        overlap
                            .filter(|overlap| overlap.depth > 0.05)
                            .map(|_| other.object()),
                    );
                } else {
                    reading.is_inside |= overlap.is_some_and(|overlap| overlap.depth > 0.05);
                }
            }
        }
        // The last collider is the lowest.
        let feet = scene
            .colliders_of(hero)
            .last()
            .and_then(|id| scene.collider(id))
            .unwrap();
        let down = Vec2::new(0.0, 100.0).rotate(level.angle);
        reading.below = (scene.cast_shape(feet.shape(), feet.pose(), down, others))
            .map(|hit| (hit.object, hit.distance, local(hit.normal)));
        reading
    }
}

/// One step, as the rules see it.
#[derive(Clone, Debug, Default)]
pub struct Move {
    pub before: Reading,
    pub after: Reading,
    pub seconds: f32,
    pub is_dropping: bool,
    /// Whether it began in no pair.
    pub was_free: bool,
    /// Whether it met or left something on the way.
    pub has_met: bool,
    /// For how long it has been in the air without moving, in seconds.
    pub hanging: f32,
}

pub struct Record {
    pub level: Level,
    pub fault: Option<String>,
    /// How many steps it has spent in each of [`SITUATIONS`].
    pub situations: [u32; SITUATIONS.len()],
}

impl Record {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            fault: None,
            situations: Default::default(),
        }
    }
}

#[derive(Clone)]
pub struct Player {
    random: Rng,
    speed: f32,
    /// The seconds until it changes its mind, and until a drop is over.
    patience: f32,
    drop: f32,
    /// How many pairs it is in.
    pairs: u32,
    current: Move,
}

impl Player {
    pub fn new(random: Rng) -> Self {
        Self {
            random,
            speed: 0.0,
            patience: 0.7,
            drop: 0.0,
            pairs: 0,
            current: Move::default(),
        }
    }
}

impl Component<Record> for Player {
    fn update(&mut self, scene: &mut Scene<Record>, record: &mut Record, hero: ObjectId, dt: f32) {
        let (random, angle) = (&mut self.random, record.level.angle);
        let mut fall = scene.rigidbody(hero).unwrap().velocity().rotate(-angle).y;
        (self.patience, self.drop) = (self.patience - dt, self.drop - dt);
        if self.patience < 0.0 {
            self.patience = between(random, 0.05, 0.6);
            let fastest = random.choice([0.0, 40.0, 200.0, 200.0, 900.0]).unwrap();
            self.speed = between(random, -fastest, fastest);
            let wind = if random.u8(..8) == 0 {
                between(random, -80.0, 80.0)
            } else {
                0.0
            };
            scene
                .rigidbody_mut(hero)
                .unwrap()
                .set_wind(Vec2::new(wind, 0.0).rotate(angle));
            match random.u8(..6) {
                _ if !scene.is_grounded(hero) => {}
                0 | 1 => fall = -(2.0 * record.level.gravity * between(random, 4.0, 150.0)).sqrt(),
                2 => {
                    scene.drop_through(hero);
                    self.drop = 0.15;
                }
                _ => {}
            }
        }
        let velocity = Vec2::new(self.speed, fall).rotate(angle);
        scene.rigidbody_mut(hero).unwrap().set_velocity(velocity);
        self.current = Move {
            before: Reading::of(scene, &record.level),
            seconds: dt,
            is_dropping: self.drop > 0.0,
            was_free: self.pairs == 0,
            hanging: self.current.hanging,
            ..Move::default()
        };
    }

    fn on_collision_enter(&mut self, _: &mut Scene<Record>, _: &mut Record, _: Hit) {
        self.current.has_met = true;
        self.pairs += 1;
    }

    fn on_collision_exit(&mut self, _: &mut Scene<Record>, _: &mut Record, _: Hit) {
        self.current.has_met = true;
        self.pairs -= 1;
    }

    fn late_update(
        &mut self,
        scene: &mut Scene<Record>,
        record: &mut Record,
        _: ObjectId,
        dt: f32,
    ) {
        let (step, level) = (&mut self.current, &record.level);
        step.after = Reading::of(scene, level);
        // A pair that has no contact at the end of the step was touched on the way.
        step.has_met |= self.pairs as usize > step.after.normals.len();
        let (before, after) = (&step.before, &step.after);
        let hangs = after.ground.is_none() && after.position.distance(before.position) < dt;
        step.hanging = if hangs { step.hanging + dt } else { 0.0 };
        if record.fault.is_none() {
            record.fault = rules::broken(step, level).map(|rule| {
                format!(
                    "{rule} in step {} ({}): {step:?}",
                    scene.step_count(),
                    level.name
                )
            });
        }

        let ground = after.ground.map(|(object, _)| object);
        let has_normal = |test: fn(f32) -> bool| after.normals.iter().any(|normal| test(normal.y));
        let situations = [
            level.lifts.iter().any(|lift| Some(lift.object) == ground),
            ground.is_some_and(|ground| scene.tag(ground) == Some(LEDGE)),
            step.is_dropping && !after.in_ledges.is_empty(),
            ground.is_some() && has_normal(|y| (-0.95..-0.65).contains(&y)),
            ground.is_none() && has_normal(|y| y < -0.1),
            has_normal(|y| y > 0.3),
            ground.is_some() && self.speed == 0.0,
        ];
        for (count, applies) in record.situations.iter_mut().zip(situations) {
            *count += u32::from(applies);
        }
    }
}
