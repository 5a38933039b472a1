//! Components, and the registry that names them.

use jostle::*;
use serde::{Deserialize, Serialize};

use crate::saves::reloaded;

type Calls = Vec<u32>;

#[derive(Clone, Serialize, Deserialize)]
struct Counter(u32);

impl Component<Calls> for Counter {
    fn update(&mut self, _: &mut Scene<Calls>, calls: &mut Calls, _: ObjectId, _: f32) {
        self.0 += 1;
        calls.push(self.0);
    }
}

fn scene_with(component: impl Component<Calls> + Clone + 'static) -> (Scene<Calls>, ObjectId) {
    let mut scene = Scene::new();
    let object = scene.spawn(Object::at([0.0, 0.0])).unwrap();
    scene.add_component(object, component).unwrap();
    (scene, object)
}

#[track_caller]
fn assert_unsavable(scene: &Scene<Calls>, registry: &Registry<Calls>, words: &str) {
    let error = scene.save(registry).unwrap_err();
    assert!(
        matches!(error, Error::Unsavable { .. }) && error.to_string().contains(words),
        "{error}"
    );
}

#[test]
fn components_keep_their_data_and_their_order() {
    let (mut scene, older) = scene_with(Counter(10));
    let newer = scene.spawn(Object::at([0.0, 0.0])).unwrap();
    scene.add_component(newer, Counter(30)).unwrap();
    scene.add_component(older, Counter(20)).unwrap();
    scene.step(&mut Calls::new());
    let mut calls = Calls::new();
    reloaded(&scene, &Registry::new().with::<Counter>("counter")).step(&mut calls);
    assert_eq!(calls, [12, 22, 32]);
}

#[test]
fn the_name_finds_the_type() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Renamed {
        count: u32,
    }
    impl Component<Calls> for Renamed {}

    let (mut scene, object) = scene_with(Counter(7));
    let bytes = scene
        .save(&Registry::new().with::<Counter>("counter"))
        .unwrap();
    scene
        .load(&bytes, &Registry::new().with::<Renamed>("counter"))
        .unwrap();
    assert_eq!(scene.component::<Renamed>(object).unwrap().count, 7);
}

#[test]
fn one_that_is_not_registered_is_named() {
    assert_unsavable(
        &scene_with(Counter(0)).0,
        &Registry::new(),
        "`saves::components::Counter` of",
    );
}

#[test]
fn one_that_could_not_be_read_back_is_refused_when_saving() {
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u32),
    }
    impl Component<Calls> for Untagged {}

    let registry = Registry::new().with::<Untagged>("untagged");
    assert_unsavable(
        &scene_with(Untagged::Number(1)).0,
        &registry,
        "self-describing",
    );
}

#[test]
fn one_that_is_running_cannot_save() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Saver;
    impl Component<Calls> for Saver {
        fn update(&mut self, scene: &mut Scene<Calls>, calls: &mut Calls, _: ObjectId, _: f32) {
            assert_unsavable(scene, &Registry::new().with::<Self>("saver"), "is running");
            calls.push(1);
        }
    }

    let mut calls = Calls::new();
    scene_with(Saver).0.step(&mut calls);
    assert_eq!(calls, [1]);
}

#[test]
fn a_name_or_a_type_may_be_registered_once() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Other;
    impl Component<Calls> for Other {}

    let counter = || Registry::new().with::<Counter>("counter");
    let (mut scene, _) = scene_with(Counter(0));
    let bytes = scene.save(&counter()).unwrap();
    for (registry, words) in [
        (counter().with::<Other>("counter"), "\"counter\" twice"),
        (counter().with::<Counter>("again"), "Counter` twice"),
    ] {
        assert_unsavable(&scene, &registry, words);
        assert!(
            scene
                .load(&bytes, &registry)
                .unwrap_err()
                .to_string()
                .contains(words)
        );
    }
}
