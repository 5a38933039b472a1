//! An immediate move that stops at walls, for games that move things themselves.

use smallvec::SmallVec;

use crate::collision::{CastHit, Queries};
use crate::ids::ObjectId;
use crate::limits::{MAX_SIZE, check_point, check_vector};
use crate::math::{DVec2, Vec2};
use crate::scene::Scene;
use crate::tolerances::{LEAST_SLIDE_SQUARED, MAX_SLIDES};
use crate::world::ObjectIndex;

/// What [`Scene::move_and_slide`] did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slide {
    translation: Vec2,
    hits: SmallVec<[CastHit; 3]>,
}

impl Slide {
    /// How far the object really moved.
    pub fn translation(&self) -> Vec2 {
        self.translation
    }

    /// What it hit, in order. Each distance is along its path from the start.
    pub fn hits(&self) -> &[CastHit] {
        &self.hits
    }
}

impl<G> Scene<G> {
    /// Moves an object now, sliding along whatever its colliders are blocked by.
    ///
    /// It pushes nothing and changes no velocity. The next step sees the object at its new place,
    /// as after a teleport. Its children go with it, and nothing blocks them.
    ///
    /// ```
    /// # use jostle::{Collider, Object, Scene, Vec2};
    /// # let mut scene: Scene = Scene::new();
    /// scene.spawn(Object::at([30.0, 0.0]).with_collider(Collider::rect(20.0, 200.0)))?;
    /// let hero = scene.spawn(Object::at([0.0, 0.0]).with_collider(Collider::rect(10.0, 10.0)))?;
    /// let slide = scene.move_and_slide(hero, [40.0, 40.0]);
    /// assert_eq!(slide.translation(), Vec2::new(15.0, 40.0));
    /// assert_eq!(slide.hits()[0].normal, Vec2::new(-1.0, 0.0));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn move_and_slide(&mut self, object: ObjectId, translation: impl Into<Vec2>) -> Slide {
        let (translation, mut slide) = (translation.into(), Slide::default());
        self.edit(object, |scene, row| {
            check_vector("translation", translation, MAX_SIZE)?;
            let mut hits = SmallVec::new();
            let moved = slide_along(&scene.queries(), row, translation.wide(), &mut hits);
            let (end, angle) = (
                scene.world.objects[row].position + moved,
                scene.world.angle(row),
            );
            check_point("position", end.narrow())?;
            scene.editor().place(row, end, angle)?;
            scene.editor().wake(row);
            let is_in_step = scene.stepping.is_running();
            let is_before_motion = scene.stepping.is_before_motion();
            for member in scene.world.with_descendants(row) {
                // Inside a step the move is part of that step's travel, and is drawn smoothly.
                let owner = &mut scene.world.objects[member];
                let has_old_travel = is_before_motion && !owner.is_slid();
                owner.travel = match (is_in_step, has_old_travel) {
                    (true, true) => moved.narrow(),
                    (true, false) => owner.travel + moved.narrow(),
                    (false, _) => Vec2::ZERO,
                };
                owner.set_slid(is_before_motion);
            }
            slide = Slide {
                translation: moved.narrow(),
                hits,
            };
            Ok(())
        });
        slide
    }
}

fn slide_along(
    queries: &Queries<'_>,
    object: ObjectIndex,
    wanted: DVec2,
    hits: &mut SmallVec<[CastHit; 3]>,
) -> DVec2 {
    let (mut moved, mut left, mut distance) = (DVec2::ZERO, wanted, 0.0);
    while hits.len() < MAX_SLIDES && left.length_squared() > LEAST_SLIDE_SQUARED {
        let Some(strike) = queries.first_block(object, moved, left) else {
            return moved + left;
        };
        moved += left * strike.impact.time;
        distance += left.length() * strike.impact.time;
        hits.push(queries.cast_hit(&strike, distance));
        left = (left * (1.0 - strike.impact.time)).across(strike.impact.normal);
        // In a corner, sliding on would take it backwards.
        if left.dot(wanted) <= 0.0 {
            break;
        }
    }
    moved
}
