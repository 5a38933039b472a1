//! What a callback does late in a step, or to a whole scene, leaves nothing stale behind.

use std::sync::Arc;

use jostle::{Collider, Component, Object, ObjectId, Scene};

/// A large trigger, with nothing in it.
fn zone<G>() -> (Scene<G>, ObjectId) {
    let mut scene = Scene::new();
    let zone = Object::at([0.0, 0.0]).with_collider(Collider::rect(900.0, 900.0).trigger());
    let zone = scene.spawn(zone).unwrap();
    (scene, zone)
}

fn spawn_ball<G>(scene: &mut Scene<G>) -> ObjectId {
    let ball = Object::at([0.0, 0.0]).with_collider(Collider::circle(2.0));
    scene.spawn(ball).unwrap()
}

#[test]
fn components_are_dropped_though_every_step_ends_with_an_exit_owed() {
    #[derive(Clone)]
    struct Spark {
        _share: Arc<()>,
    }
    impl Component<u32> for Spark {
        fn late_update(&mut self, scene: &mut Scene<u32>, _: &mut u32, object: ObjectId, _: f32) {
            scene.despawn(object);
        }
        fn on_collision_exit(&mut self, _: &mut Scene<u32>, exits: &mut u32, _: jostle::Hit) {
            *exits += 1;
        }
    }

    let ((mut scene, _), share, mut exits) = (zone(), Arc::new(()), 0);
    for _ in 0..50 {
        let (spark, _share) = (spawn_ball(&mut scene), share.clone());
        scene.add_component(spark, Spark { _share }).unwrap();
        scene.step(&mut exits);
    }
    assert_eq!((exits, Arc::strong_count(&share) - 1), (49, 1));
}

#[test]
fn a_slide_after_the_motion_is_drawn_once() {
    let (mut scene, _) = zone::<()>();
    let ball = spawn_ball(&mut scene);
    scene.move_to(ball, [4.0, 0.0]);
    scene.on_collision_enter(ball, |scene, _, hit| {
        scene.move_and_slide(hit.object, [8.0, 0.0]);
    });
    scene.update(0.75 / 60.0, &mut ());
    let drawn = [(); 5].map(|()| {
        scene.update(0.5 / 60.0, &mut ());
        scene.draw_position(ball).unwrap().x.round()
    });
    assert_eq!(drawn, [3.0, 9.0, 12.0, 12.0, 12.0]);
}

#[derive(Default)]
struct Game {
    snapshot: Option<Box<Scene<Game>>>,
    #[cfg(feature = "serde")]
    save: Option<Result<Vec<u8>, jostle::Error>>,
}

#[derive(Clone)]
struct Checkpoint;

impl Component<Game> for Checkpoint {
    fn update(&mut self, scene: &mut Scene<Game>, game: &mut Game, _: ObjectId, _: f32) {
        game.snapshot = Some(Box::new(scene.clone()));
    }
}

/// A snapshot that a component of the zone took, and that has gone on for a step without it.
fn past_checkpoint() -> (Scene<Game>, ObjectId) {
    let ((mut scene, zone), mut game) = (zone(), Game::default());
    scene.add_component(zone, Checkpoint).unwrap();
    scene.step(&mut game);
    scene.clone_from(&game.snapshot.take().unwrap());
    scene.step(&mut game);
    (scene, zone)
}

#[test]
fn a_component_that_a_snapshot_lacks_is_not_removed_in_place_of_a_new_one() {
    let (mut scene, zone) = past_checkpoint();
    scene.add_component(zone, Checkpoint).unwrap();
    assert!(scene.remove_component::<Checkpoint>(zone));
    assert!(scene.component::<Checkpoint>(zone).is_none());
}

#[cfg(feature = "serde")]
mod saves {
    use jostle::{Error, Registry};

    use super::*;

    fn save_in_handler(scene: &mut Scene<Game>) -> Result<Vec<u8>, Error> {
        let (ball, mut game) = (spawn_ball(scene), Game::default());
        scene.on_collision_enter(ball, |scene, game, _| {
            game.save = Some(scene.save(&Registry::new()));
        });
        scene.step(&mut game);
        game.save.unwrap()
    }

    #[test]
    fn a_component_that_a_snapshot_lacks_does_not_count_as_running() {
        save_in_handler(&mut past_checkpoint().0).unwrap();
    }

    #[test]
    fn a_handler_s_save_frees_what_is_despawned_though_nobody_listens() {
        let bytes = save_in_handler(&mut zone().0).unwrap();
        let mut scene: Scene = Scene::new();
        scene.load(&bytes, &Registry::new()).unwrap();
        for _ in 0..200 {
            let ball = spawn_ball(&mut scene);
            scene.despawn(ball);
            scene.step(&mut ());
        }
        let size = scene.save(&Registry::new()).unwrap().len();
        assert!(size < 2 * bytes.len(), "{size} from {}", bytes.len());
    }
}
