//! What the tests of characters share.

use jostle::{Character, ObjectId, RigidbodyMut, Vec2};

use crate::stage::*;

/// A box, a capsule and a ball, 12 wide, with their feet here. The first two are `height` tall.
pub fn walkers([x, feet]: [f32; 2], height: f32, character: Character) -> [Thing; 3] {
    [
        block([x - 6.0, x + 6.0], [feet - height, feet]),
        capsule([x, feet - height / 2.0], 12.0, height),
        ball([x, feet - 6.0], 6.0),
    ]
    .map(|walker| walker.character(character))
}

/// Runs a case in every orientation with each of some heroes, who gets the first id.
pub fn with_each(
    heroes: impl IntoIterator<Item = Thing>,
    gravity: f32,
    level: &[Thing],
    case: impl Fn(&mut Stage, ObjectId, &[ObjectId]),
) {
    for hero in heroes {
        each_way(gravity, |stage| {
            let ids = stage.spawn_all([hero.clone()].into_iter().chain(level.to_vec()));
            case(stage, ids[0], &ids[1..]);
        });
    }
}

/// The same with the default walkers, under the default gravity.
pub fn with_walkers(
    feet: [f32; 2],
    height: f32,
    level: &[Thing],
    case: impl Fn(&mut Stage, ObjectId, &[ObjectId]),
) {
    with_each(
        walkers(feet, height, Character::default()),
        980.0,
        level,
        case,
    );
}

pub fn ground() -> Thing {
    block([-900.0, 900.0], [0.0, 20.0])
}

impl Stage {
    pub fn body(&mut self, object: ObjectId) -> RigidbodyMut<'_> {
        self.scene.rigidbody_mut(object).unwrap()
    }

    pub fn carried(&self, object: ObjectId) -> Vec2 {
        self.direction_out(self.scene.rigidbody(object).unwrap().carried_velocity())
    }

    /// Sets the whole velocity before each of some steps.
    pub fn drive(&mut self, object: ObjectId, velocity: [f32; 2], steps: u32) {
        for _ in 0..steps {
            self.set_velocity(object, velocity);
            self.step();
        }
    }
}
