//! Random calls of every kind, from callbacks too, with the invariants checked throughout.

#[cfg(feature = "serde")]
mod saves;

use std::collections::BTreeSet;

use allocation_counter::measure;
use fastrand::Rng;
use jostle::{Bounds, Camera, Channel, Character, Collider, ColliderId, Component, Hit};
use jostle::{Interaction, Object, ObjectId, Offscreen, Phase, ProfileId, QueryFilter};
use jostle::{Rigidbody, RigidbodyType, Scene, Vec2};

use crate::bad_values::ODD;
use crate::brute_force::{assert_finds, colliders, dot};
use crate::common::*;
use crate::rig::every_kind;

#[derive(Clone, Default)]
struct Game {
    /// Whether it also joins, attaches and spins things.
    uses_links: bool,
    /// A save holds no handlers on joints.
    is_deaf_to_breaks: bool,
    rng: Rng,
    calls: usize,
    /// The latest objects, some of them dead.
    objects: [ObjectId; 32],
    kinds: Vec<(Channel, ProfileId)>,
    /// Each side that has heard an Enter and no Exit.
    open: BTreeSet<[ColliderId; 2]>,
    enters: usize,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Meddler;

impl Component<Game> for Meddler {
    fn update(&mut self, scene: &mut Scene<Game>, game: &mut Game, object: ObjectId, _: f32) {
        game.meddle(scene, object, 150);
    }

    fn late_update(&mut self, scene: &mut Scene<Game>, game: &mut Game, object: ObjectId, _: f32) {
        game.meddle(scene, object, 150);
    }

    fn on_collision_enter(&mut self, scene: &mut Scene<Game>, game: &mut Game, hit: Hit) {
        game.hear(scene, Phase::Enter, hit);
    }

    fn on_collision_stay(&mut self, scene: &mut Scene<Game>, game: &mut Game, hit: Hit) {
        game.hear(scene, Phase::Stay, hit);
    }

    fn on_collision_exit(&mut self, scene: &mut Scene<Game>, game: &mut Game, hit: Hit) {
        game.hear(scene, Phase::Exit, hit);
    }

    fn on_crush(&mut self, scene: &mut Scene<Game>, game: &mut Game, crush: jostle::Crush) {
        assert!(crush.depth.is_finite());
        game.meddle(scene, crush.object, 2);
    }
}

impl Game {
    fn hear(&mut self, scene: &mut Scene<Self>, phase: Phase, hit: Hit) {
        assert!(
            (hit.point + hit.normal * (hit.depth + hit.impact_speed)).is_finite(),
            "{hit:?}"
        );
        let side = [hit.collider, hit.other_collider];
        let is_in_turn = match phase {
            Phase::Enter => self.open.insert(side),
            Phase::Stay => self.open.contains(&side),
            _ => self.open.remove(&side),
        };
        assert!(
            is_in_turn,
            "{phase:?} out of turn after {} calls",
            self.calls
        );
        self.enters += usize::from(phase == Phase::Enter);
        self.meddle(
            scene,
            hit.other_object,
            if phase == Phase::Stay { 200 } else { 12 },
        );
    }

    fn meddle(&mut self, scene: &mut Scene<Self>, object: ObjectId, one_in: u8) {
        if self.rng.u8(..one_in) == 0 {
            self.call(scene, object);
        }
    }

    /// Mostly from 0 to `scale`, and now and then absurd.
    fn number(&mut self, scale: f32) -> f32 {
        match self.rng.u8(..40) {
            0 => self.rng.choice(ODD).unwrap(),
            _ => between(&mut self.rng, 0.0, scale),
        }
    }

    fn vector(&mut self, reach: f32) -> Vec2 {
        Vec2::new(
            self.number(2.0 * reach) - reach,
            self.number(2.0 * reach) - reach,
        )
    }

    fn collider(&mut self) -> Collider {
        let collider = Collider::new(any_shape(&mut self.rng));
        collider.with_profile(self.rng.choice(&self.kinds).unwrap().1)
    }

    fn body(&mut self) -> Rigidbody {
        let bodies = [
            Rigidbody::dynamic(),
            Rigidbody::dynamic(),
            Rigidbody::kinematic(),
            Rigidbody::character(Character::default()),
        ];
        self.rng
            .choice(bodies)
            .unwrap()
            .with_velocity(self.vector(200.0))
    }

    fn respawn(&mut self, scene: &mut Scene<Self>) {
        let place = self.rng.usize(..self.objects.len());
        scene.despawn(self.objects[place]);
        let object = Object::at(self.vector(120.0)).with_collider(self.collider());
        let object = if self.rng.u8(..3) > 0 {
            object.with_rigidbody(self.body())
        } else {
            object
        };
        if let Ok(object) = scene.spawn(object) {
            scene.add_component(object, Meddler).unwrap();
            self.objects[place] = object;
        }
    }

    fn call(&mut self, scene: &mut Scene<Self>, object: ObjectId) {
        self.calls += 1;
        let other = self.rng.choice(self.objects).unwrap();
        let collider = scene.colliders_of(object).last().unwrap_or_default();
        if self.uses_links && self.rng.u8(..3) == 0 {
            return self.link_or_spin(scene, object, other);
        }
        match self.rng.u8(..32) {
            0..4 => self.respawn(scene),
            4 => _ = scene.despawn(object),
            5 => _ = scene.add_collider(object, self.collider()),
            6 => _ = scene.remove_collider(collider),
            7 => _ = scene.add_rigidbody(object, self.body()),
            8 => _ = scene.remove_rigidbody(object),
            9 | 10 => scene.teleport(object, self.vector(120.0)),
            11 => scene.move_to(object, self.vector(120.0)),
            12 => _ = scene.move_and_slide(object, self.vector(60.0)),
            13 => scene.set_angle(object, self.number(7.0)),
            14 => scene.ignore_pair(object, other, self.rng.bool()),
            15 => scene.drop_through(object),
            16 => scene.set_tile(
                collider,
                self.rng.u32(..10),
                self.rng.u32(..8),
                any_tile(&mut self.rng),
            ),
            17 => {
                let policy =
                    self.rng
                        .choice([Offscreen::Freeze, Offscreen::Simulate, Offscreen::Despawn]);
                scene.set_offscreen(object, policy.unwrap());
            }
            18 => self.change_scene(scene, other),
            19 => self.check_queries(scene),
            20..26 => self.change_body(scene, object),
            _ => self.change_collider(scene, collider),
        }
    }

    fn link_or_spin(&mut self, scene: &mut Scene<Self>, object: ObjectId, other: ObjectId) {
        let joint = scene.joints_of(object).next().unwrap_or_default();
        let [here, there] = [object, other].map(|it| scene.position(it).unwrap_or_default());
        let (value, vector) = (self.number(20.0), self.vector(100.0));
        match self.rng.u8(..16) {
            0..3 => {
                let kinds = every_kind(here, there);
                let kind = self.rng.choice(kinds).unwrap();
                if let Ok(joint) =
                    scene.add_joint(object, other, kind.with_break_force(1e3 * value))
                    && !self.is_deaf_to_breaks
                {
                    scene.on_joint_break(joint, |scene, game, broken| {
                        assert!(scene.joint(broken.joint).is_none());
                        game.meddle(scene, broken.objects[0], 2);
                    });
                }
            }
            3 => _ = scene.remove_joint(joint),
            4 => _ = scene.attach(object, other),
            5 | 6 => _ = scene.detach(object),
            7 => scene.turn_to(object, value),
            8 | 9 => match (scene.joint_mut(joint), self.rng.u8(..4)) {
                (None, _) => {}
                (Some(mut joint), 0) => joint.set_motor(value, 1e4),
                (Some(mut joint), 1) => joint.set_limits(vector.x, vector.y),
                (Some(mut joint), 2) => joint.set_spring(vector.x, value, 0.5),
                (Some(mut joint), _) => joint.set_length(5.0 * value),
            },
            _ => match (scene.rigidbody_mut(object), self.rng.u8(..10)) {
                (None, _) => {}
                (Some(mut body), 0..4) => body.set_spinning(self.rng.u8(..4) > 0),
                (Some(mut body), 4) => body.set_angular_velocity(value),
                (Some(mut body), 5) => body.add_impulse_at(vector, there),
                (Some(mut body), 6) => body.add_force_at(vector, there),
                (Some(mut body), 7) => body.set_density(0.01 * value),
                (Some(mut body), 8) => body.set_center_of_mass(Some(vector * 0.1)),
                (Some(mut body), _) => body.set_gravity(self.rng.bool().then_some(vector)),
            },
        }
    }

    fn change_scene(&mut self, scene: &mut Scene<Self>, object: ObjectId) {
        let camera = Camera::new(self.vector(200.0), [200.0, 150.0]).with_zoom(self.number(2.0));
        match self.rng.u8(..8) {
            0 => scene.set_camera(camera.following(self.rng.bool().then_some(object))),
            1 => scene.set_camera(None),
            2 => scene.set_bounds(self.rng.choice([Bounds::Camera, Bounds::World]).unwrap()),
            3 => scene.physics_mut().set_gravity(self.vector(900.0)),
            4 => scene.physics_mut().set_gravity(Vec2::ZERO),
            5 => scene.set_step_rate(30.0 + self.number(90.0)),
            _ => {
                let [(channel, _), (_, profile)] =
                    [(); 2].map(|()| *self.rng.choice(&self.kinds).unwrap());
                let answers = [
                    Interaction::Ignore,
                    Interaction::Overlap,
                    Interaction::Block,
                    Interaction::Block,
                ];
                scene
                    .manager_mut()
                    .set_interaction(profile, channel, self.rng.choice(answers).unwrap())
                    .unwrap();
            }
        }
    }

    fn change_body(&mut self, scene: &mut Scene<Self>, object: ObjectId) {
        let Some(mut body) = scene.rigidbody_mut(object) else {
            return;
        };
        let types = [
            RigidbodyType::Static,
            RigidbodyType::Kinematic,
            RigidbodyType::Dynamic,
        ];
        let walk = Character::default()
            .with_corner_correction(self.number(6.0))
            .with_shovable(self.rng.bool());
        match self.rng.u8(..8) {
            0 => body.set_velocity(self.vector(900.0)),
            1 => body.add_force(self.vector(9_000.0)),
            2 => body.add_impulse(self.vector(300.0)),
            3 => body.set_mass(self.number(100.0)),
            4 => body.set_drag(self.number(20.0)),
            5 => body.set_gravity_scale(self.number(2.0)),
            6 => body.set_type(self.rng.choice(types).unwrap()),
            _ => body.set_character(self.rng.bool().then_some(walk)),
        }
    }

    fn change_collider(&mut self, scene: &mut Scene<Self>, collider: ColliderId) {
        let Some(mut collider) = scene.collider_mut(collider) else {
            return;
        };
        match self.rng.u8(..9) {
            0 => collider.set_shape(any_shape(&mut self.rng)),
            1 => collider.set_offset(self.vector(20.0)),
            2 => collider.set_profile(self.rng.choice(&self.kinds).unwrap().1),
            3 => collider.set_layers(self.rng.u64(..8), self.rng.u64(..)),
            4 => collider.set_enabled(self.rng.u8(..3) > 0),
            5 => collider.set_trigger(self.rng.bool()),
            6 => collider.set_restitution(self.number(1.0)),
            7 => collider.set_friction(self.number(1.0)),
            _ => collider.set_one_way(self.rng.bool().then_some(self.vector(1.0))),
        }
    }

    fn check_queries(&mut self, scene: &Scene<Self>) {
        let (at, radius) = (
            point(&mut self.rng, 150.0),
            between(&mut self.rng, 0.0, 60.0),
        );
        // Angles are read as `f32`, and a vast one no longer says how its shape lies.
        let is_known = |&id: &ColliderId| scene.collider(id).unwrap().pose().angle.abs() < 1e4;
        let found = scene.query_circle(at, radius, QueryFilter::default());
        let (found, mut all): (Vec<_>, _) = (found.filter(is_known).collect(), colliders(scene));
        all.retain(|(id, _)| is_known(id));
        assert_finds(&found, &dot(at, radius), &all);
    }

    fn frame(&mut self, scene: &mut Scene<Self>) {
        for _ in 0..self.rng.u8(..12) {
            let object = self.rng.choice(self.objects).unwrap();
            self.call(scene, object);
        }
        scene.check_invariants().unwrap();
        if scene.update(self.number(0.03), self) > 0 {
            scene.step(self);
            let is_live = |collider: &ColliderId| scene.collider(*collider).is_some();
            let lasting = self.open.iter().filter(|side| side.iter().all(is_live));
            assert!(
                lasting
                    .clone()
                    .all(|&[own, other]| self.open.contains(&[other, own]))
            );
            assert!(
                (2 * scene.collision().pair_count()..=self.open.len()).contains(&lasting.count())
            );
        }
        for object in scene.objects() {
            let velocity = scene
                .rigidbody(object)
                .map(|body| body.velocity())
                .unwrap_or_default();
            assert!(
                (position(scene, object) + scene.draw_position(object).unwrap() + velocity)
                    .is_finite()
            );
        }
        scene.check_invariants().unwrap();
        scene.take_errors();
    }

    fn play(&mut self, scene: &mut Scene<Self>, calls: usize) {
        let end = self.calls + calls;
        while self.calls < end {
            let (saved, mut replay) = (scene.clone(), self.clone());
            (0..20).for_each(|_| self.frame(scene));
            if self.rng.u8(..10) == 0 {
                let hash = scene.state_hash();
                scene.clone_from(&saved);
                (0..20).for_each(|_| replay.frame(scene));
                assert_eq!(
                    (scene.state_hash(), &replay.open),
                    (hash, &self.open),
                    "a replay differs"
                );
            }
        }
    }
}

fn start(seed: u64, uses_links: bool) -> (Scene<Game>, Game) {
    let (mut scene, mut game) = (
        Scene::new(),
        Game {
            rng: Rng::with_seed(seed),
            uses_links,
            ..Game::default()
        },
    );
    for name in ["A", "B"] {
        let channel = scene.manager_mut().create_channel(name).unwrap();
        let profile = scene
            .manager_mut()
            .create_profile(name, channel, Interaction::Block);
        game.kinds.push((channel, profile.unwrap()));
    }
    (scene, game)
}

fn soak(seed: u64, calls: usize, uses_links: bool) {
    let (mut scene, mut game) = start(seed, uses_links);
    // A step's working buffers keep the size of the busiest step so far. All else is in a clone.
    let mut sizes = [0; 10];
    let memory = measure(|| {
        for size in &mut sizes {
            game.play(&mut scene, calls / 10);
            *size = measure(|| drop(scene.clone())).bytes_max;
        }
    });
    let (held, enters) = (memory.bytes_current, game.enters);
    println!(
        "{} calls, {enters} Enters, {held} bytes held, clones of {sizes:?}",
        game.calls
    );
    assert!(sizes[9] <= 2 * sizes[1] && held < 1 << 26);

    while scene.object_count() > 0 {
        scene.objects().for_each(|object| _ = scene.despawn(object));
        scene.step(&mut game);
    }
    assert!(game.open.is_empty() && game.enters > calls / 20);
    assert_eq!(
        scene.collision().pair_count()
            + scene.collision().collider_count()
            + scene.joints().count(),
        0
    );
}

#[test]
fn thirty_thousand_random_calls() {
    soak(1, 30_000, false);
}

#[test]
fn thirty_thousand_random_calls_with_joints_children_and_spin() {
    soak(3, 30_000, true);
}

#[test]
#[ignore = "slow: run it with --ignored"]
fn a_million_random_calls() {
    soak(2, 1_000_000, false);
    soak(4, 1_000_000, true);
}
