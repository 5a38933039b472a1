//! Files of version 1 open whole, for ever.
//!
//! They were saved once from `showcase`, and are never made again: if a test here fails, mend the
//! reader. Nothing here depends on the solver's exact results.

use jostle::*;

use crate::common::{assert_near, position, run, velocity};
use crate::saves::{sections, without_caches};
use crate::showcase::{self, *};

pub const BUILT: &[u8] = include_bytes!("version_1/built.jostle");
pub const PLAYING: &[u8] = include_bytes!("version_1/playing.jostle");
pub const TELLING: &[u8] = include_bytes!("version_1/telling.jostle");

/// With its caches, and as a release that has dropped them sees it.
fn open(file: &[u8]) -> [Scene<Heard>; 2] {
    [file, &without_caches(file)].map(|bytes| {
        let mut scene = Scene::new();
        scene.load(bytes, &components()).unwrap();
        scene
    })
}

fn joint_settings(scene: &Scene<Heard>) -> Vec<impl PartialEq + std::fmt::Debug> {
    let settings = |key| {
        let it = scene.joint(key).unwrap();
        let most = (it.max_force(), it.break_force());
        (
            key,
            it.kind(),
            it.objects(),
            it.limits(),
            it.motor(),
            it.spring(),
            most,
            it.has_collisions(),
        )
    };
    scene.joints().map(settings).collect()
}

#[test]
fn the_files_are_the_ones_that_were_first_saved() {
    assert_eq!(
        [BUILT, PLAYING, TELLING].map(crc32fast::hash),
        [575_949_221, 2_856_556_593, 1_859_057_274]
    );
}

/// When a version 2 is written, compare what the getters give in place of the bytes.
#[test]
fn nothing_in_a_file_is_lost() {
    for file in [BUILT, PLAYING, TELLING] {
        for scene in open(file) {
            let again = scene.save(&components()).unwrap();
            assert!(sections(&again).0 == sections(file).0);
        }
    }
}

#[test]
fn a_built_scene_is_what_the_same_calls_build_today() {
    for mut scene in open(BUILT) {
        let mut built = showcase::built();
        assert!(scene.objects().eq(built.objects()));
        for object in built.objects() {
            assert_eq!(scene.describe(object), built.describe(object));
            assert!(scene.colliders_of(object).eq(built.colliders_of(object)));
            assert_eq!(scene.parent(object), built.parent(object));
        }
        assert_eq!(joint_settings(&scene), joint_settings(&built));
        assert_eq!(
            (scene.manager(), scene.camera()),
            (built.manager(), built.camera())
        );
        assert_eq!(
            (scene.step_rate(), scene.max_catch_up(), scene.bounds()),
            (50.0, 5, Bounds::Camera)
        );
        let physics = scene.physics();
        assert_eq!(
            (
                physics.min_mtv_len_sq(),
                physics.max_push_out_speed(),
                physics.sleeping()
            ),
            (0.0004, 700.0, true)
        );

        let hero = tagged(&scene, HERO);
        assert_eq!(scene.component(hero), Some(&Name("Ada".into())));
        let keepsakes: &Keepsakes = scene.component(hero).unwrap();
        assert_eq!(Some(keepsakes), built.component(hero));
        assert!(!scene.contains(keepsakes.dead) && scene.rigidbody(keepsakes.keys.2).is_some());

        assert_eq!(scene.state_hash(), built.state_hash());
        for scene in [&mut scene, &mut built] {
            run(scene, &mut Heard::new(), 100);
        }
        for object in built.objects() {
            assert_near(position(&scene, object), position(&built, object));
        }
    }
}

#[test]
fn a_scene_in_play_has_its_contacts_sleepers_and_waiting_calls() {
    for mut scene in open(PLAYING) {
        let [sleeper, wheel, hero, lift, far] =
            [SLEEPER, WHEEL, HERO, LIFT, FAR_AWAY].map(|tag| tagged(&scene, tag));
        assert_eq!(scene.step_count(), 100);
        assert!(scene.is_sleeping(sleeper) && scene.is_frozen(far) && scene.is_grounded(hero));
        let floor = scene.contacts(sleeper).next().unwrap();
        assert_eq!(
            (floor.other_tag, floor.normal, floor.point.y),
            (LEVEL, -Vec2::Y, 320.0)
        );
        // It rolls, and is drawn half a step back.
        let (speed, spin) = (
            velocity(&scene, wheel).x,
            scene.rigidbody(wheel).unwrap().angular_velocity(),
        );
        assert!(speed > 10.0 && (speed - 9.0 * spin).abs() < 0.1);
        assert_near(
            scene.draw_position(wheel).unwrap(),
            position(&scene, wheel) - Vec2::X * speed * 0.01,
        );
        let rod = scene.joint(scene.joints().nth(2).unwrap()).unwrap();
        assert!(rod.force().distance(Vec2::new(0.0, -900.0)) < 1.0);

        // The coin was despawned, and both sides are owed an Exit. No pair enters again.
        let mut heard = Heard::new();
        run(&mut scene, &mut heard, 1);
        assert_eq!(heard, [("exit", HERO), ("exit", COIN)]);
        assert_near(position(&scene, lift), [305.0, 220.0]);
        assert_eq!(scene.angle(lift), Some(0.125));

        run(&mut scene, &mut heard, 100);
        assert_near(position(&scene, sleeper), [112.0, 310.0]);
        assert_near(position(&scene, tagged(&scene, SWORD)), [412.0, 300.0]);
        assert_eq!((scene.joints().count(), heard.len()), (7, 2));
    }
}

#[test]
fn a_scene_from_a_handler_tells_the_rest_of_its_step() {
    for mut scene in open(TELLING) {
        assert_eq!(
            (scene.bounds(), scene.physics().sleeping()),
            (Bounds::World, false)
        );
        let mut heard = Heard::new();
        run(&mut scene, &mut heard, 1);
        // The hero had heard of the bell already.
        assert_eq!(
            heard[..3],
            [("enter", COIN), ("enter", VICTIM), ("crush", VICTIM)]
        );
        let [broken] = scene.broken_joints() else {
            panic!("one joint broke")
        };
        assert_eq!(broken.objects[0], tagged(&scene, HOOK));
        assert!(scene.joint(broken.joint).is_none());
    }
}
