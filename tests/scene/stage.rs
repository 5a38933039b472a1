//! The scene on which bad input is tried.

use jostle::{Character, Collider, ColliderId, ObjectId, Scene};

use crate::common::*;

/// A subject for the calls, and a heap of bystanders that it can never meet.
#[derive(Clone)]
pub struct Stage {
    pub scene: Scene,
    pub subject: ObjectId,
    pub collider: ColliderId,
    pub bystanders: Vec<ObjectId>,
}

impl Stage {
    pub fn new() -> Self {
        let mut scene = Scene::new();
        let apart = |own: Collider| own.with_layers(2, 2);
        scene
            .spawn(block_with([-99.0, 99.0], [40.0, 60.0], apart))
            .unwrap();
        let bystander = |index: u8| {
            let left = f32::from(index) * 3.0;
            let object = block_with([left, left + 9.0], [-4.0 * left, 9.0 - 4.0 * left], apart);
            scene
                .spawn(object.with_rigidbody(moving([0.0, 200.0])))
                .unwrap()
        };
        let bystanders = (0..6).map(bystander).collect();
        scene.spawn(block([-99.0, 99.0], [4.0, 20.0])).unwrap();
        scene
            .spawn(ball([8.0, 0.0], 4.0).with_rigidbody(moving([0.0, 0.0])))
            .unwrap();
        let subject = scene
            .spawn(ball([0.0, 0.0], 4.0).with_rigidbody(moving([5.0, 0.0])))
            .unwrap();
        run(&mut scene, &mut (), 5);
        let collider = collider_of(&scene, subject);
        Self {
            scene,
            subject,
            collider,
            bystanders,
        }
    }

    pub fn body(&mut self) -> jostle::RigidbodyMut<'_> {
        self.scene.rigidbody_mut(self.subject).unwrap()
    }

    pub fn shape(&mut self) -> jostle::ColliderMut<'_> {
        self.scene.collider_mut(self.collider).unwrap()
    }

    pub fn walk(&mut self, change: impl FnOnce(Character) -> Character) {
        self.body()
            .set_character(Some(change(Character::default())));
    }

    /// Runs on, and gives the hash of all and the bits of the bystanders.
    pub fn outcome(mut self) -> (u64, Vec<[u32; 4]>) {
        run(&mut self.scene, &mut (), 20);
        let scene = &self.scene;
        let motion = |object| {
            let velocity = scene
                .rigidbody(object)
                .map(|body| body.velocity())
                .unwrap_or_default();
            let at = scene.draw_position(object).unwrap();
            [at.x, at.y, velocity.x, velocity.y]
        };
        assert!(scene.objects().flat_map(motion).all(f32::is_finite));
        let bits = self
            .bystanders
            .iter()
            .map(|&object| motion(object).map(f32::to_bits));
        (scene.state_hash(), bits.collect())
    }
}
