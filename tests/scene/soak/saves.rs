//! The same random calls, with saves between them and from inside handlers.

#[path = "../../common/saves.rs"]
mod common;

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use jostle::{Registry, Scene};

use super::{Game, Meddler};
use common::{are_alike, reloaded, without_caches};

fn components() -> Registry<Game> {
    Registry::new().with::<Meddler>("meddler")
}

fn start(seed: u64) -> (Scene<Game>, Game) {
    let (scene, game) = super::start(seed, !seed.is_multiple_of(4));
    (
        scene,
        Game {
            is_deaf_to_breaks: true,
            ..game
        },
    )
}

fn call_a_few(scene: &mut Scene<Game>, game: &mut Game) {
    for _ in 0..game.rng.u8(..8) {
        let object = game.rng.choice(game.objects).unwrap();
        game.call(scene, object);
    }
}

/// Plays both on. They must give the same keys, and so be called alike.
#[track_caller]
fn assert_go_on_alike(scenes: [&mut Scene<Game>; 2], game: &mut Game, seed: u64) {
    let ([first, second], mut twin) = (scenes, game.clone());
    let saved_at = first.step_count();
    for _ in 0..10 {
        game.frame(first);
        twin.frame(second);
        let drawn = |scene: &Scene<Game>| {
            let poses = game.objects.map(|it| {
                (
                    scene.draw_position(it),
                    scene.draw_angle(it),
                    scene.is_frozen(it),
                )
            });
            (poses, scene.draw_camera())
        };
        // Until a step has run, `events` is still that of the step before the save, and a load gives none.
        let is_alike = if first.step_count() == saved_at {
            first.state_hash() == second.state_hash() && second.events().is_empty()
        } else {
            are_alike(first, second)
        };
        assert!(
            is_alike
                && (game.calls, &game.open, game.objects, drawn(first))
                    == (twin.calls, &twin.open, twin.objects, drawn(second)),
            "seed {seed} differs after step {}",
            first.step_count()
        );
    }
}

fn save_between_calls(seed: u64) {
    let (mut scene, mut game) = start(seed);
    for _ in 0..60 {
        call_a_few(&mut scene, &mut game);
        let mut loaded = reloaded(&scene, &components());
        assert_go_on_alike([&mut scene, &mut loaded], &mut game, seed);
    }
}

/// A save that a handler makes must go on as a clone that it makes does.
fn save_in_handlers(seed: u64) {
    let (mut scene, mut game) = start(seed);
    let taken = Arc::new(Mutex::new((Rng::with_seed(seed), Vec::new())));
    for &(_, profile) in &game.kinds {
        let taken = taken.clone();
        let take = move |scene: &mut Scene<Game>, game: &mut Game, one_in: u32| {
            let (random, taken) = &mut *taken.lock().unwrap();
            // The first event always saves, since a quiet game may never draw one.
            if random.u32(..one_in) == 0 || taken.is_empty() {
                taken.push((
                    scene.clone(),
                    scene.save(&components()).unwrap(),
                    game.clone(),
                ));
            }
        };
        let [enter, stay, exit, crush] = [(); 4].map(|()| take.clone());
        scene.on_collision_enter(profile, move |scene, game, _| enter(scene, game, 100));
        scene.on_collision_stay(profile, move |scene, game, _| stay(scene, game, 2_000));
        scene.on_collision_exit(profile, move |scene, game, _| exit(scene, game, 100));
        scene.on_crush(profile, move |scene, game, _| crush(scene, game, 10));
    }
    let mut loaded = scene.clone();
    (0..400).for_each(|_| game.frame(&mut scene));
    let snapshots = std::mem::take(&mut taken.lock().unwrap().1);
    assert!(!snapshots.is_empty());
    for (mut clone, bytes, mut game) in snapshots {
        loaded.load(&bytes, &components()).unwrap();
        assert_go_on_alike([&mut clone, &mut loaded], &mut game, seed);
    }
}

/// Each frame checks the invariants, and that Enter, Stay and Exit come in turn.
fn drop_the_caches(seed: u64) {
    let (mut scene, mut game) = start(seed);
    for _ in 0..150 {
        call_a_few(&mut scene, &mut game);
        let (bytes, hash) = (scene.save(&components()).unwrap(), scene.state_hash());
        scene.load(&without_caches(&bytes), &components()).unwrap();
        assert_eq!(scene.state_hash(), hash);
        (0..4).for_each(|_| game.frame(&mut scene));
    }
}

#[test]
fn a_save_between_any_two_calls_goes_on_bit_for_bit() {
    (0..20).for_each(save_between_calls);
}

#[test]
fn a_save_from_a_handler_goes_on_as_a_clone_does() {
    (0..20).for_each(save_in_handlers);
}

#[test]
fn a_save_without_its_caches_keeps_its_state_and_the_order_of_events() {
    (0..20).for_each(drop_the_caches);
}

#[test]
#[ignore = "slow: run it with --ignored"]
fn saves_in_many_more_games() {
    for seed in 20..500 {
        save_between_calls(seed);
        save_in_handlers(seed);
        drop_the_caches(seed);
    }
}
