//! A game's own behaviour on an object.

use std::rc::Rc;

use jostle::{Component, Hit, Object, ObjectId, Scene};

use crate::common::*;
use crate::handlers::touching;

/// Like a game that holds SDL's textures, it borrows and is neither `Send` nor `Clone`.
struct Game<'a> {
    calls: &'a mut Vec<String>,
    _textures: Rc<()>,
}

#[derive(Clone)]
struct Narrator(&'static str);

impl Narrator {
    fn say(&self, game: &mut Game<'_>, what: &str) {
        game.calls.push(format!("{} {what}", self.0));
    }
}

impl<'a> Component<Game<'a>> for Narrator {
    fn update(&mut self, _: &mut Scene<Game<'a>>, game: &mut Game<'a>, _: ObjectId, dt: f32) {
        assert_eq!(dt, 1.0 / 60.0);
        self.say(game, "update");
    }

    fn late_update(&mut self, _: &mut Scene<Game<'a>>, game: &mut Game<'a>, _: ObjectId, _: f32) {
        self.say(game, "late");
    }

    fn on_collision_enter(&mut self, _: &mut Scene<Game<'a>>, game: &mut Game<'a>, _: Hit) {
        self.say(game, "enter");
    }

    fn on_collision_stay(&mut self, _: &mut Scene<Game<'a>>, game: &mut Game<'a>, _: Hit) {
        self.say(game, "stay");
    }

    fn on_collision_exit(&mut self, _: &mut Scene<Game<'a>>, game: &mut Game<'a>, _: Hit) {
        self.say(game, "exit");
    }
}

/// Counts its updates, and runs a function in each.
#[derive(Clone)]
struct Counter(u32, fn(&mut Scene, ObjectId));

impl Component for Counter {
    fn update(&mut self, scene: &mut Scene, _: &mut (), object: ObjectId, _: f32) {
        self.0 += 1;
        (self.1)(scene, object);
    }
}

#[test]
fn a_step_calls_update_then_events_then_late_update_oldest_object_first() {
    let mut calls = Vec::new();
    let mut game = Game {
        calls: &mut calls,
        _textures: Rc::new(()),
    };
    let (mut scene, [older, newer]) = touching();
    scene.add_component(newer, Narrator("b")).unwrap();
    scene.add_component(older, Narrator("a")).unwrap();
    let mut step = |scene: &mut Scene<_>| {
        scene.step(&mut game);
        std::mem::take(game.calls).join(", ")
    };
    assert_eq!(
        step(&mut scene),
        "a update, b update, a enter, b enter, a late, b late"
    );
    assert_eq!(
        step(&mut scene),
        "a update, b update, a stay, b stay, a late, b late"
    );
    scene.despawn(older);
    assert_eq!(step(&mut scene), "b update, a exit, b exit, b late");
}

#[test]
fn a_scene_is_send_and_sync_whatever_the_games_state() {
    let mut scene: Scene<Game<'_>> = Scene::new();
    scene.spawn(Object::at([0.0, 0.0])).unwrap();
    let count = std::thread::scope(|threads| threads.spawn(|| scene.clone()).join().unwrap());
    assert_eq!(count.object_count(), 1);
}

#[test]
fn components_are_read_changed_and_removed_by_type() {
    let (mut scene, [object, other]) = touching();
    for start in [10, 20] {
        scene
            .add_component(object, Counter(start, |_, _| {}))
            .unwrap();
    }
    scene.component_mut::<Counter>(object).unwrap().0 += 5;
    scene.step(&mut ());
    let count = |scene: &Scene, object| scene.component::<Counter>(object).map(|counter| counter.0);
    assert_eq!(
        (count(&scene, object), count(&scene, other)),
        (Some(16), None)
    );
    assert!(scene.remove_component::<Counter>(object));
    assert_eq!(count(&scene, object), Some(21));
    assert!(
        scene.remove_component::<Counter>(object) && !scene.remove_component::<Counter>(object)
    );
}

#[test]
fn a_despawned_objects_components_cannot_be_read_once_it_has_had_its_exits() {
    let (mut scene, [object, _]) = touching();
    scene.add_component(object, Counter(0, |_, _| {})).unwrap();
    scene.step(&mut ());
    scene.despawn(object);
    assert!(scene.component::<Counter>(object).is_some());
    scene.step(&mut ());
    assert!(scene.component::<Counter>(object).is_none());
}

#[test]
fn a_component_may_replace_itself_and_the_new_one_starts_next_step() {
    let (mut scene, [object, _]) = touching();
    let replace = |scene: &mut Scene, object| {
        assert!(scene.remove_component::<Counter>(object));
        scene
            .add_component(object, Counter(100, |_, _| {}))
            .unwrap();
    };
    scene.add_component(object, Counter(0, replace)).unwrap();
    run(&mut scene, &mut (), 3);
    assert_eq!(scene.component::<Counter>(object).unwrap().0, 102);
}

#[test]
fn an_object_that_is_despawned_early_in_a_step_does_not_update() {
    let (mut scene, [older, newer]) = touching();
    let clear = |scene: &mut Scene, _| scene.objects().for_each(|object| _ = scene.despawn(object));
    scene.add_component(older, Counter(0, clear)).unwrap();
    scene
        .add_component(newer, Counter(0, |_, _| panic!("it is gone")))
        .unwrap();
    scene.step(&mut ());
    assert_eq!(scene.object_count(), 0);
}

#[test]
fn a_force_from_a_component_acts_in_that_step_alone() {
    let mut scene: Scene = weightless();
    let body = scene
        .spawn(Object::at([0.0, 0.0]).with_rigidbody(moving([0.0, 0.0])))
        .unwrap();
    let push_once = |scene: &mut Scene, object| {
        scene.rigidbody_mut(object).unwrap().add_force([600.0, 0.0]);
        scene.remove_component::<Counter>(object);
    };
    scene.add_component(body, Counter(0, push_once)).unwrap();
    scene.update(0.1, &mut ());
    assert_near(velocity(&scene, body), [10.0, 0.0]);
}
