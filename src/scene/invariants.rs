//! Checks that the parts of a scene agree with each other.

use super::Scene;
use crate::collision::SceneCollision;
use crate::physics::PhysicsManager;
use crate::world::{Violation, World};

impl<G> Scene<G> {
    /// For jostle's own tests, and no part of its API. It reads the whole scene, and names the
    /// first invariant that is broken.
    #[doc(hidden)]
    pub fn check_invariants(&self) -> Result<(), String> {
        check(&self.world, &self.collision, &self.physics)
    }
}

pub(super) fn check(
    world: &World,
    collision: &SceneCollision,
    physics: &PhysicsManager,
) -> Result<(), Violation> {
    world.check_invariants()?;
    collision.check_invariants(world)?;
    physics.check_invariants(world)
}

#[cfg(test)]
mod tests {
    use crate::world::ObjectIndex;
    use crate::{Collider, Object, Rigidbody, Scene, Vec2};

    /// A ball that rests on a floor, and the ball's row.
    fn resting_ball() -> (Scene, ObjectIndex) {
        let mut scene = Scene::new();
        scene
            .spawn(Object::at([0.0, 10.0]).with_collider(Collider::rect(100.0, 10.0)))
            .unwrap();
        let ball = Object::at([0.0, 0.0]).with_collider(Collider::circle(5.0));
        let ball = scene
            .spawn(ball.with_rigidbody(Rigidbody::dynamic()))
            .unwrap();
        (0..5).for_each(|_| scene.step(&mut ()));
        assert_eq!(
            (scene.collision.pair_count(), scene.check_invariants()),
            (1, Ok(()))
        );
        let row = scene.find_object(ball).unwrap();
        (scene, row)
    }

    #[track_caller]
    fn assert_caught(invariant: &str, damage: impl FnOnce(&mut Scene, ObjectIndex)) {
        let (mut scene, ball) = resting_ball();
        damage(&mut scene, ball);
        let violation = scene.check_invariants().unwrap_err();
        assert!(violation.contains(invariant), "{violation}");
    }

    #[test]
    fn damage_to_the_world_is_caught() {
        assert_caught("pose is finite", |scene, ball| {
            scene.world.objects[ball].position.x = f64::NAN
        });
        assert_caught("a sleeper is not moving", |scene, ball| {
            scene.world.objects[ball].set_asleep(true)
        });
        assert_caught("listed once each", |scene, ball| {
            scene.world.activity.moving.push(ball)
        });
    }

    #[test]
    fn a_change_that_collision_was_not_told_of_is_caught() {
        assert_caught("in the still quadtrees", |scene, ball| {
            scene.world.stop(ball)
        });
        assert_caught("the older collider first", |scene, _| {
            let floor = scene.world.objects_in_order()[0];
            let collider = scene.world.objects[floor].first_collider;
            scene.world.colliders[collider].serial = u64::MAX;
        });
    }

    #[test]
    fn damage_to_a_rigidbody_is_caught() {
        assert_caught("velocity is finite", |scene, ball| {
            scene.physics.rigidbodies[ball].rigidbody.velocity = Vec2::splat(f32::NAN)
        });
        assert_caught("belongs to a live object", |scene, ball| {
            _ = scene
                .physics
                .add_rigidbody(&mut scene.world, ball, Rigidbody::dynamic())
        });
    }
}
