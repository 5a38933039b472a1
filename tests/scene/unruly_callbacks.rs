//! Callbacks that panic, step, spawn without end or replace the scene.

use std::panic::{AssertUnwindSafe, catch_unwind};

use jostle::{Component, Error, ObjectId, Phase, ProfileId, Scene};

use crate::common::*;
use crate::handlers::touching;

/// Makes another of itself in every update.
#[derive(Clone)]
struct Breeder;

impl Component for Breeder {
    fn update(&mut self, scene: &mut Scene, _: &mut (), _: ObjectId, _: f32) {
        let child = scene.spawn(jostle::Object::at([0.0, 0.0])).unwrap();
        scene.add_component(child, Breeder).unwrap();
    }
}

#[derive(Clone)]
struct FailsOnce(u32);

impl Component<Log> for FailsOnce {
    fn update(&mut self, _: &mut Scene<Log>, _: &mut Log, _: ObjectId, _: f32) {
        self.0 += 1;
        assert_ne!(self.0, 1, "on purpose");
    }
}

#[test]
fn a_panic_reaches_the_game_and_leaves_events_balanced() {
    let (mut scene, [object, other]) = touching();
    scene.add_component(object, FailsOnce(0)).unwrap();
    scene.on_collision_enter(object, |_, _, _| panic!("on purpose"));
    scene.on_collision_exit(other, |_, _, _| panic!("on purpose"));
    record(&mut scene, ProfileId::DEFAULT);
    let mut log = Log::new();
    let mut panics =
        |scene: &mut Scene<Log>| catch_unwind(AssertUnwindSafe(|| scene.step(&mut log))).is_err();
    assert_eq!([panics(&mut scene), panics(&mut scene)], [true, false]);
    scene.despawn(other);
    assert_eq!([panics(&mut scene), panics(&mut scene)], [true, false]);
    assert_eq!(tally(&log), [2, 2, 2]);
    assert_eq!(scene.component::<FailsOnce>(object).unwrap().0, 4);
    assert_eq!(scene.take_errors(), []);
}

#[test]
fn stepping_from_inside_a_callback_is_refused() {
    let (mut scene, [object, _]) = touching::<()>();
    scene.on_collision_enter(object, |scene, game, _| {
        scene.step(game);
        assert_eq!(scene.update(1.0, game), 0);
    });
    scene.step(&mut ());
    assert_eq!((scene.step_count(), scene.events().len()), (1, 1));
    assert_eq!(scene.take_errors(), [Error::NestedStep, Error::NestedStep]);
}

#[test]
fn what_a_callback_spawns_waits_for_the_next_step() {
    let (mut scene, [object, _]) = touching::<()>();
    scene.add_component(object, Breeder).unwrap();
    run(&mut scene, &mut (), 5);
    assert_eq!(scene.object_count(), 1 + 32);

    let (mut scene, _) = touching::<()>();
    scene.on_collision_enter(ProfileId::DEFAULT, |scene, _, hit| {
        _ = scene.despawn(hit.object)
    });
    scene.on_collision_exit(ProfileId::DEFAULT, |scene, _, _| {
        _ = scene.spawn(ball([0.0, 0.0], 8.0))
    });
    run(&mut scene, &mut (), 50);
    assert_eq!((scene.object_count(), scene.events().len()), (2, 2));
}

#[test]
fn a_handler_that_adds_itself_again_is_not_called_for_the_same_event() {
    fn add_again(scene: &mut Scene<u32>, calls: &mut u32, hit: jostle::Hit) {
        *calls += 1;
        scene.on_collision_stay(hit.object, add_again);
    }
    let (mut scene, [object, _]) = touching();
    scene.on_collision_stay(object, add_again);
    let mut calls = 0;
    run(&mut scene, &mut calls, 4);
    assert_eq!(calls, 1 + 2 + 4);
}

#[test]
fn a_callback_may_restore_a_checkpoint_or_start_a_new_level() {
    struct Game(Scene<Game>);
    type Restart = fn(&mut Scene<Game>, &Scene<Game>);
    let restarts: [Restart; 2] = [
        |scene, saved| scene.clone_from(saved),
        |scene, saved| *scene = saved.clone(),
    ];
    for restart in restarts {
        let mut scene = with_gravity(980.0);
        scene.spawn(block([-50.0, 50.0], [20.0, 30.0])).unwrap();
        let hero = scene
            .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(moving([0.0, 0.0])))
            .unwrap();
        scene.on_collision_enter(hero, move |scene, game: &mut Game, _| {
            restart(scene, &game.0)
        });
        let mut game = Game(scene.clone());
        let mut hashes = Vec::new();
        for _ in 0..60 {
            scene.step(&mut game);
            hashes.push(scene.state_hash());
        }
        let period = 1 + hashes
            .iter()
            .position(|&hash| hash == game.0.state_hash())
            .unwrap();
        assert!(period > 5 && hashes[period..] == hashes[..60 - period]);
        assert_eq!(scene.take_errors(), []);
    }
}

#[test]
fn stepping_is_still_refused_after_a_callback_restores_the_scene() {
    let (mut scene, [object, _]) = touching::<()>();
    scene.on_collision_enter(object, |scene, game, _| {
        scene.clone_from(&Scene::new());
        scene.step(game);
    });
    run(&mut scene, &mut (), 2);
    assert_eq!(
        (scene.step_count(), scene.take_errors()),
        (1, vec![Error::NestedStep])
    );
}

#[test]
fn a_scene_that_a_callback_saves_or_sets_aside_tells_the_rest_of_its_events_later() {
    #[derive(Default)]
    struct Game {
        kept: Option<Scene<Game>>,
        log: Log,
    }
    type Keep = fn(&mut Scene<Game>) -> Scene<Game>;
    let keepers: [Keep; 2] = [|scene| scene.clone(), std::mem::take];
    for keep in keepers {
        let (mut scene, [door, _]) = touching();
        scene.spawn(ball([2.0, 0.0], 8.0)).unwrap();
        let everyone = ProfileId::DEFAULT;
        scene.on_collision_enter(door, move |scene, game: &mut Game, _| {
            game.kept.get_or_insert_with(|| keep(scene));
        });
        scene.on_collision_enter(everyone, |_, game, hit| game.log.push((Phase::Enter, hit)));
        scene.on_collision_exit(everyone, |_, game, hit| game.log.push((Phase::Exit, hit)));
        let mut game = Game::default();
        scene.step(&mut game);

        let mut kept = game.kept.replace(Scene::new()).unwrap();
        game.log.clear();
        kept.step(&mut game);
        kept.objects().for_each(|object| _ = kept.despawn(object));
        kept.step(&mut game);
        assert_eq!((tally(&game.log), kept.take_errors()), ([6, 0, 6], vec![]));
    }
}
