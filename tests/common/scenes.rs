//! Small versions of the benchmarks' scenes, one of characters, and one of joints.

use fastrand::Rng;
use jostle::{Character, Collider, Joint, Object, ObjectId, Rigidbody, Scene, Tile, TileMap};

use super::{between, block, moving, point};

/// Fills an empty scene, and returns the objects that the game steers.
type Build<G> = fn(&mut Scene<G>, &mut Rng) -> Vec<ObjectId>;

/// What the game does to one of those objects before each step.
type Steer<G> = fn(&mut Scene<G>, ObjectId);

/// A scene, and the game that plays it.
pub struct Play<G> {
    pub scene: Scene<G>,
    pub steered: Vec<ObjectId>,
    steer: Steer<G>,
}

pub const NAMES: [&str; 8] = [
    "swarm",
    "pile",
    "triggers",
    "level",
    "tiles",
    "characters",
    "tumbler",
    "joints",
];

impl<G> Play<G> {
    pub fn new(name: &str) -> Self {
        Self::in_scene(name, Scene::new())
    }

    pub fn in_scene(name: &str, mut scene: Scene<G>) -> Self {
        let (build, steer): (Build<G>, Steer<G>) = match name {
            "swarm" => (swarm, |_, _| {}),
            "pile" => (pile, |_, _| {}),
            "triggers" => (triggers, wrap),
            "level" => (level, walk),
            "tiles" => (tiles, walk),
            "characters" => (characters, walk_and_jump),
            "tumbler" => (tumbler, |_, _| {}),
            "joints" => (joints, |_, _| {}),
            _ => panic!("there is no scene named {name}"),
        };
        let steered = build(&mut scene, &mut Rng::with_seed(1));
        Self {
            scene,
            steered,
            steer,
        }
    }

    pub fn step(&mut self, game: &mut G) {
        for &object in &self.steered {
            (self.steer)(&mut self.scene, object);
        }
        self.scene.step(game);
    }
}

/// Tags each object with its place in the scene, so that events can be compared without keys.
fn spawn<G>(scene: &mut Scene<G>, object: Object) -> ObjectId {
    let tag = scene.object_count() as u64;
    scene.spawn(object.with_tag(tag)).unwrap()
}

/// Walls round the square that reaches this far from the origin.
fn room<G>(scene: &mut Scene<G>, reach: f32) {
    let span = [-reach - 20.0, reach + 20.0];
    for side in [[span[0], -reach], [reach, span[1]]] {
        spawn(scene, block(side, span));
        spawn(scene, block(span, side));
    }
}

fn swarm<G>(scene: &mut Scene<G>, rng: &mut Rng) -> Vec<ObjectId> {
    scene.physics_mut().set_gravity([0.0, 0.0]);
    room(scene, 200.0);
    let body = |_| {
        let radius = between(rng, 4.0, 6.0);
        let object = Object::at(point(rng, 194.0))
            .with_collider(Collider::circle(radius).with_restitution(1.0))
            .with_rigidbody(moving(point(rng, 120.0)).with_mass(radius * radius));
        spawn(scene, object)
    };
    (0..400).map(body).collect()
}

fn pile<G>(scene: &mut Scene<G>, rng: &mut Rng) -> Vec<ObjectId> {
    room(scene, 150.0);
    let body = |index: u16| {
        let (column, row) = (f32::from(index % 20), f32::from(index / 20));
        let x = -135.0 + 13.0 * column + 6.5 * (row % 2.0) + between(rng, 0.0, 2.0);
        let collider = match between(rng, 0.0, 1.0) {
            ..0.5 => Collider::circle(5.0),
            _ => Collider::rect(10.0, 10.0),
        };
        let object = Object::at([x, 140.0 - 13.0 * row - between(rng, 0.0, 2.0)])
            .with_collider(collider.with_friction(0.5))
            .with_rigidbody(Rigidbody::dynamic());
        spawn(scene, object)
    };
    (0..300).map(body).collect()
}

fn tumbler<G>(scene: &mut Scene<G>, rng: &mut Rng) -> Vec<ObjectId> {
    let turning = Rigidbody::kinematic().spinning().with_angular_velocity(0.8);
    let mut drum = Object::at([0.0, 0.0]).with_rigidbody(turning);
    for side in [-100.0, 100.0] {
        drum = drum
            .with_collider(Collider::rect(20.0, 220.0).with_offset([side, 0.0]))
            .with_collider(Collider::rect(220.0, 20.0).with_offset([0.0, side]));
    }
    spawn(scene, drum);
    let body = |index: u16| {
        let collider = match index % 4 {
            0 => Collider::circle(5.0).with_restitution(0.4),
            1 => Collider::rect(10.0, 10.0),
            2 => Collider::capsule(6.0, 12.0),
            _ => Collider::polygon([[-6.0, 4.0], [6.0, 4.0], [0.0, -6.0]]),
        };
        let at = [index % 10, index / 10].map(|place| 16.0 * f32::from(place) - 72.0);
        let object = Object::at(at)
            .with_angle(between(rng, -3.0, 3.0))
            .with_collider(collider)
            .with_rigidbody(Rigidbody::dynamic().spinning());
        spawn(scene, object)
    };
    (0..100).map(body).collect()
}

/// Chains that swing from the ceiling, each on another kind of joint.
fn joints<G>(scene: &mut Scene<G>, rng: &mut Rng) -> Vec<ObjectId> {
    room(scene, 200.0);
    let mut links = Vec::new();
    for kind in 0..8_u16 {
        let mut from = [-175.0 + 45.0 * f32::from(kind), -190.0];
        let mut above = spawn(scene, Object::at(from));
        for _ in 0..6 {
            let to = [from[0] + between(rng, 0.0, 8.0), from[1] + 20.0];
            let body = moving(point(rng, 150.0)).spinning();
            let link = Object::at(to).with_collider(Collider::rect(8.0, 12.0));
            let link = spawn(scene, link.with_rigidbody(body));
            let joint = match kind {
                0 => Joint::hinge(from),
                1 => Joint::hinge(from)
                    .with_limits(-0.4, 0.4)
                    .with_motor(2.0, 5e4),
                2 => Joint::rod(from, to),
                3 => Joint::rope(from, to),
                4 => Joint::spring(from, to, 4.0, 0.1),
                5 => Joint::slider(to, [1.0, 0.0]).with_limits(-5.0, 5.0),
                6 => Joint::wheel(to, [0.0, 1.0], 5.0, 0.2),
                _ => Joint::weld(),
            };
            scene.add_joint(above, link, joint).unwrap();
            (above, from) = (link, to);
            links.push(link);
        }
    }
    links
}

fn triggers<G>(scene: &mut Scene<G>, rng: &mut Rng) -> Vec<ObjectId> {
    let body = |index| {
        let (collider, speed) = match index {
            ..20 => (Collider::rect(32.0, 32.0).with_layers(1, 2), 120.0),
            _ => (Collider::circle(3.0).with_layers(2, 1), 300.0),
        };
        let object = Object::at(point(rng, 400.0))
            .with_collider(collider.trigger())
            .with_rigidbody(Rigidbody::kinematic().with_velocity(point(rng, speed)));
        spawn(scene, object)
    };
    (0..820).map(body).collect()
}

fn wrap<G>(scene: &mut Scene<G>, object: ObjectId) {
    let at = super::position(scene, object);
    let wrapped = [at.x, at.y].map(|along| match along {
        ..-400.0 => along + 800.0,
        400.0.. => along - 800.0,
        _ => along,
    });
    if at != wrapped.into() {
        scene.teleport(object, wrapped);
    }
}

/// Five floors of sixty cells, with a wall at each end.
fn level_cells() -> impl Iterator<Item = (u32, u32)> {
    let all = (0..20).flat_map(|row| (0..60).map(move |column| (column, row)));
    all.filter(|(column, row)| row % 4 == 3 || column % 59 == 0)
}

fn walkers<G>(scene: &mut Scene<G>, rng: &mut Rng, walker: Object) -> Vec<ObjectId> {
    let place = |index: u16| {
        let object = spawn(scene, walker.clone());
        let x = 60.0 + 100.0 * f32::from(index / 5) + between(rng, 0.0, 30.0);
        scene.teleport(object, [x, 20.0 + 64.0 * f32::from(index % 5)]);
        object
    };
    (0..40).map(place).collect()
}

fn crate_walker() -> Object {
    block([0.0, 14.0], [0.0, 14.0]).with_rigidbody(Rigidbody::dynamic())
}

fn level<G>(scene: &mut Scene<G>, rng: &mut Rng) -> Vec<ObjectId> {
    for (column, row) in level_cells() {
        let [x, y] = [column, row].map(|cell| [0.0, 16.0].map(|side| cell as f32 * 16.0 + side));
        spawn(scene, block(x, y));
    }
    walkers(scene, rng, crate_walker())
}

fn level_map() -> TileMap {
    let mut map = TileMap::new([16.0, 16.0], 60, 20).unwrap();
    level_cells().for_each(|(column, row)| assert!(map.set(column, row, Tile::Solid)));
    map
}

fn tiles<G>(scene: &mut Scene<G>, rng: &mut Rng) -> Vec<ObjectId> {
    spawn(
        scene,
        Object::at([0.0, 0.0]).with_collider(Collider::tiles(level_map())),
    );
    walkers(scene, rng, crate_walker())
}

fn characters<G>(scene: &mut Scene<G>, rng: &mut Rng) -> Vec<ObjectId> {
    let mut map = level_map();
    for (column, row) in level_cells().filter(|&(column, row)| column % 12 == 6 && row % 4 == 3) {
        for (step, (left, right)) in (0..).zip([(0.0, 0.5), (0.5, 0.0)]) {
            map.set(column + step, row - 1, Tile::Slope { left, right });
        }
        map.set(column + 4, row - 1, Tile::OneWay);
    }
    spawn(
        scene,
        Object::at([0.0, 0.0]).with_collider(Collider::tiles(map)),
    );
    let walker = Object::at([0.0, 0.0])
        .with_collider(Collider::capsule(12.0, 16.0))
        .with_rigidbody(Rigidbody::character(Character::default()));
    walkers(scene, rng, walker)
}

/// Goes one way for a second and a half, and then back.
fn walk<G>(scene: &mut Scene<G>, object: ObjectId) {
    let leg = scene.step_count() / 90 + scene.tag(object).unwrap();
    let mut body = scene.rigidbody_mut(object).unwrap();
    let fall = body.velocity().y;
    body.set_velocity([[100.0, -100.0][leg as usize % 2], fall]);
}

fn walk_and_jump<G>(scene: &mut Scene<G>, object: ObjectId) {
    walk(scene, object);
    let is_due = (scene.step_count() + scene.tag(object).unwrap()).is_multiple_of(45);
    if is_due && scene.is_grounded(object) {
        scene
            .rigidbody_mut(object)
            .unwrap()
            .add_impulse([0.0, -220.0]);
    }
}
