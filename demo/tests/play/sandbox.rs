use jostle::{Bounds, ObjectId, RigidbodyType, ShapeKind, Vec2};
use jostle_demo::sandbox::{Sandbox, bodies, playground};

use crate::{Player, widest_gap};

/// A place on the screen with nothing between it and the floor.
const OPEN_AIR: &str = "mouse 250 560";

fn player() -> Player<Sandbox> {
    let mut player = Player::of(Sandbox::start(playground));
    player.act(OPEN_AIR);
    player
}

impl Player<Sandbox> {
    fn count(&self) -> usize {
        bodies(&self.play.scene).count()
    }

    fn click(&mut self, button: &str) -> ObjectId {
        self.act(&format!("tap {button}")).wait(1);
        bodies(&self.play.scene).last().unwrap()
    }

    fn on_screen(&self, object: ObjectId) -> Vec2 {
        let scene = &self.play.scene;
        scene
            .camera()
            .unwrap()
            .world_to_screen(scene.position(object).unwrap())
    }
}

#[test]
fn clicks_spawn_a_box_and_a_circle_that_come_to_rest() {
    let mut player = player();
    let spawned = [
        player.click("MouseLeft"),
        player.act("mouse 200 560").click("MouseRight"),
    ];
    player.wait_until(|play| spawned.iter().all(|&body| play.scene.is_sleeping(body)));
    let scene = &player.play.scene;
    let colliders = spawned.map(|body| {
        scene
            .collider(scene.colliders_of(body).next().unwrap())
            .unwrap()
    });
    assert!(matches!(
        colliders.map(|c| c.shape().kind()),
        [ShapeKind::Rect(_), ShapeKind::Circle(_)]
    ));
    assert!(
        colliders
            .iter()
            .all(|collider| collider.bounds().max().y.abs() < 0.1)
    );
    assert_eq!(player.count(), 2);
}

#[test]
fn holding_pours_and_space_adds_a_thousand() {
    let mut player = player();
    let poured = player
        .act("press MouseLeft")
        .wait(40)
        .act("release MouseLeft")
        .count();
    assert!(poured > 30, "{poured}");
    assert_eq!(player.act("tap Space").wait(2).count(), poured + 1_000);
}

#[test]
fn a_click_on_the_panel_spawns_nothing() {
    assert_eq!(
        player()
            .act("mouse 1100 300")
            .act("tap MouseLeft")
            .wait(1)
            .count(),
        0
    );
}

#[test]
fn a_body_can_be_grabbed_thrown_and_deleted() {
    let mut player = player();
    let body = player.click("MouseLeft");
    player
        .act("press MouseLeft")
        .wait(1)
        .act("mouse 200 520")
        .wait(40);
    assert!((player.on_screen(body) - Vec2::new(200.0, 520.0)).length() < 2.0);
    player
        .act("mouse 230 520")
        .wait(1)
        .act("release MouseLeft")
        .wait(3);
    assert!(player.play.scene.rigidbody(body).unwrap().velocity().x > 500.0);
    assert_eq!(player.count(), 1);
    assert_eq!(
        player
            .point_at(player.on_screen(body))
            .act("tap X")
            .wait(1)
            .count(),
        0
    );
}

#[test]
fn keys_choose_the_profile_and_the_body_type() {
    let mut player = player();
    let body = player.act("tap 1").act("tap 2").click("MouseRight");
    let scene = &player.play.scene;
    let collider = scene
        .collider(scene.colliders_of(body).next().unwrap())
        .unwrap();
    assert_eq!(collider.profile(), scene.manager().find_profile("Ghost"));
    assert_eq!(
        scene.rigidbody(body).unwrap().body_type(),
        RigidbodyType::Kinematic
    );
}

#[test]
fn the_camera_zooms_about_the_mouse_and_pans() {
    let mut player = player();
    let body = player.act("tap G").click("MouseLeft");
    player.act("wheel 5").wait(1);
    assert!(player.play.scene.camera().unwrap().zoom() > 1.2);
    assert!((player.on_screen(body) - Vec2::new(250.0, 560.0)).length() < 0.1);
    player.act("press MouseMiddle").act("mouse 300 600").wait(1);
    assert!((player.on_screen(body) - Vec2::new(300.0, 600.0)).length() < 0.1);
}

#[test]
fn a_body_out_of_view_freezes_until_the_bounds_are_lifted() {
    let mut player = player();
    let body = player.click("MouseLeft");
    player.act("mouse 1000 20").act("wheel 12").wait(2);
    assert!(player.play.scene.is_frozen(body));
    let scene = &player.act("tap B").wait(1).play.scene;
    assert_eq!(
        (scene.bounds(), scene.is_frozen(body)),
        (Bounds::World, false)
    );
}

#[test]
fn it_pauses_and_single_steps() {
    let mut player = player();
    assert_eq!(
        player.wait(3).act("tap P").wait(5).play.scene.step_count(),
        3
    );
    assert_eq!(player.act("tap N").wait(5).play.scene.step_count(), 4);
    assert_eq!(player.act("tap P").wait(5).play.scene.step_count(), 9);
}

#[test]
fn rewinding_and_playing_again_gives_the_same_world() {
    let mut player = player();
    player
        .wait(5)
        .act("press MouseRight")
        .wait(30)
        .act("release MouseRight")
        .wait(45);
    let (step, hash) = (
        player.play.scene.step_count(),
        player.play.scene.state_hash(),
    );
    player.act("press R").wait(20).act("release R");
    assert!(player.play.scene.step_count() < step - 15);
    player.wait_until(|play| play.scene.step_count() == step);
    assert_eq!(player.play.scene.state_hash(), hash);
    assert_eq!(player.act("press R").wait(100).count(), 0);
}

#[test]
fn a_box_topples_off_the_hill_unless_it_is_upright() {
    let mut player = player();
    let tumbler = player.act("mouse 470 540").click("MouseLeft");
    player.wait_until(|play| play.scene.angle(tumbler).unwrap() < -0.7);

    let slider = player.act("tap U").click("MouseLeft");
    let scene = &player.wait(90).play.scene;
    assert_eq!(
        [tumbler, slider].map(|body| scene.angle(body)),
        [Some(0.0); 2]
    );
    let scene = &player.act("tap U").wait(1).play.scene;
    assert!(bodies(scene).all(|body| scene.rigidbody(body).unwrap().is_spinning()));
}

#[test]
fn the_grab_cannot_pull_a_body_through_the_floor_and_leaves_nothing_behind() {
    let mut player = player();
    let body = player.click("MouseLeft");
    let objects = player.play.scene.object_count();
    player
        .act("press MouseLeft")
        .wait(1)
        .act("mouse 250 2000")
        .wait(60);
    let scene = &player.play.scene;
    let spring = scene.joint(scene.joints_of(body).next().unwrap()).unwrap();
    let strain = spring.force().length() / spring.max_force().unwrap();
    assert!((strain - 1.0).abs() < 0.01, "{strain}");
    assert!(scene.position(body).unwrap().y < -3.0);

    let scene = &player.act("release MouseLeft").wait(1).play.scene;
    assert_eq!((scene.object_count(), scene.joints().count()), (objects, 0));
}

#[test]
fn a_rope_swings_without_stretching_and_falls_when_it_is_cut() {
    let mut player = player();
    let ball = player.act("mouse 420 20").click("3");
    assert_eq!(
        (player.count(), player.play.scene.joints().count()),
        (16, 15)
    );
    player.wait_until(|play| {
        assert!(widest_gap(&play.scene) < 0.5, "{}", widest_gap(&play.scene));
        let pin = bodies(&play.scene).next().unwrap();
        play.scene.position(ball).unwrap().x < play.scene.position(pin).unwrap().x - 100.0
    });
    assert!(player.on_screen(ball).y < 20.0 + 0.75 * 245.0);
    player
        .act("tap X")
        .wait_until(|play| play.scene.position(ball).unwrap().y > -500.0);
}

#[test]
fn a_ragdoll_falls_in_a_heap_and_can_be_lifted_by_a_foot() {
    let mut player = player();
    let foot = player.click("4");
    let parts: Vec<_> = bodies(&player.play.scene).collect();
    assert_eq!(parts.len(), 10);
    player.wait_until(|play| {
        assert!(widest_gap(&play.scene) < 0.5, "{}", widest_gap(&play.scene));
        parts.iter().all(|&part| play.scene.is_sleeping(part))
    });
    let scene = &player.play.scene;
    for joint in scene.joints().filter_map(|joint| scene.joint(joint)) {
        let (low, high) = joint.limits().unwrap();
        assert!((low - 0.02..high + 0.02).contains(&joint.angle()));
    }
    assert!(
        parts
            .iter()
            .all(|&part| scene.position(part).unwrap().y > -70.0)
    );

    player
        .point_at(player.on_screen(foot))
        .act("press MouseLeft")
        .wait(1);
    player.act("mouse 250 440").wait(180);
    let [foot, head] = [foot, parts[1]].map(|part| player.on_screen(part));
    assert!(foot.distance([250.0, 440.0].into()) < 15.0, "{foot}");
    assert!((foot.y + 50.0..600.0).contains(&head.y), "{head}");
}
