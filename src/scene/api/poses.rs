//! Where objects are and how they are turned: reading that, and changing it.

use crate::ids::ObjectId;
use crate::limits::{check_angle, check_point};
use crate::math::{DVec2, Rotation, Vec2};
use crate::scene::Scene;
use crate::world::ObjectIndex;

impl<G> Scene<G> {
    /// Where an object's origin is after the last step.
    pub fn position(&self, object: ObjectId) -> Option<Vec2> {
        Some(self.read(object)?.position.narrow())
    }

    /// Where to draw an object: between its last two steps, as far as the clock has got.
    ///
    /// A spawn or a teleport is never smeared. After [`step`](Self::step) it is the position.
    pub fn draw_position(&self, object: ObjectId) -> Option<Vec2> {
        let (object, lag) = (self.find_object(object)?, self.clock.lag());
        let row = &self.world.objects[object];
        Some((row.position - row.travel.wide() * lag + self.arc_of(object, lag)).narrow())
    }

    /// Puts an object somewhere at once. It meets nothing on the way, and keeps its velocity.
    ///
    /// Its children go with it. A character loses its
    /// [carried velocity](crate::Rigidbody::carried_velocity).
    pub fn teleport(&mut self, object: ObjectId, position: impl Into<Vec2>) {
        let position = position.into();
        self.edit(object, |scene, row| {
            check_point("position", position)?;
            let angle = scene.world.angle(row);
            scene.editor().place(row, position.wide(), angle)?;
            for member in scene.world.with_descendants(row) {
                scene.world.forget_last_turn(member);
                scene.world.objects[member].forget_moves();
            }
            scene.physics.rigidbodies[row]
                .rigidbody
                .set_carried(Vec2::ZERO);
            Ok(())
        });
    }

    /// Sends an object to a position, where it arrives at the end of the next step and stops.
    ///
    /// The move is swept, so it pushes and triggers what is on the way. Only a dynamic body can
    /// be stopped short.
    pub fn move_to(&mut self, object: ObjectId, position: impl Into<Vec2>) {
        let position = position.into();
        self.edit(object, |scene, row| {
            check_point("position", position)?;
            scene.editor().wake(row);
            if !scene.stepping.is_running() {
                let translation = position.wide() - scene.physics.destination(&scene.world, row);
                scene.physics.paces.add(row, object, translation);
            }
            scene.physics.send(&mut scene.world, row, position);
            Ok(())
        });
    }

    /// An object's angle in radians, clockwise on screen. It is not wrapped.
    pub fn angle(&self, object: ObjectId) -> Option<f32> {
        Some(self.world.angle(self.find_object(object)?) as f32)
    }

    /// The angle to draw an object at, to go with its [`draw_position`](Self::draw_position).
    pub fn draw_angle(&self, object: ObjectId) -> Option<f32> {
        let row = self.find_object(object)?;
        Some((self.world.angle(row) - self.world.last_turn(row) * self.clock.lag()) as f32)
    }

    /// Turns an object about its position at once, with its colliders and its children. Like a
    /// teleport, it is not swept, and it calls off any [`turn_to`](Self::turn_to).
    pub fn set_angle(&mut self, object: ObjectId, angle: f32) {
        self.edit(object, |scene, row| {
            check_angle(angle)?;
            let position = scene.world.objects[row].position;
            scene.editor().place(row, position, angle.into())?;
            scene.world.set_angle(row, angle.into());
            Ok(())
        });
    }

    /// Sends an object to an angle, which it reaches at the end of the next step. It is to
    /// [`set_angle`](Self::set_angle) as [`move_to`](Self::move_to) is to `teleport`.
    ///
    /// The turn is swept. Angles are not wrapped, so from 3 to −3 it goes the long way round.
    pub fn turn_to(&mut self, object: ObjectId, angle: f32) {
        self.edit(object, |scene, row| {
            check_angle(angle)?;
            scene.editor().wake(row);
            scene.world.send_turn(row, angle);
            Ok(())
        });
    }

    /// From the straight line between an object's last two positions to the arc that it took, about
    /// its centre of mass or its parents.
    fn arc_of(&self, mut object: ObjectIndex, lag: f64) -> DVec2 {
        let world = &self.world;
        let bow = |turned: ObjectIndex, arm: DVec2| {
            let turn = world.last_turn(turned);
            if turn == 0.0 || lag == 0.0 {
                return DVec2::ZERO;
            }
            let on_chord = arm + (Rotation::new(-turn).apply(arm) - arm) * lag;
            Rotation::new(-turn * lag).apply(arm) - on_chord
        };
        let mut arc = DVec2::ZERO;
        while let Some(parent) = world.parent(object) {
            arc += bow(
                parent,
                world.objects[object].position - world.objects[parent].position,
            );
            object = parent;
        }
        let row = &world.objects[object];
        if row.is_turned() && self.physics.rigidbodies[object].rigidbody.is_spinning() {
            arc += bow(
                object,
                row.position - self.physics.center_of_mass(world, object),
            );
        }
        arc
    }
}

#[cfg(test)]
mod tests {
    use crate::math::Rotation;
    use crate::{Collider, Object, Rigidbody, Scene, Vec2};

    #[test]
    fn a_body_and_its_child_are_drawn_turning_about_the_centre_of_mass() {
        let (mut scene, center): (Scene, _) = (Scene::new(), Vec2::new(50.0, 0.0));
        scene.physics_mut().set_gravity(Vec2::ZERO);
        let top = Object::at([0.0, 0.0]).with_collider(Collider::circle(4.0).with_offset(center));
        let objects @ [top, lamp] = [
            top.with_rigidbody(Rigidbody::dynamic().spinning()),
            Object::at([0.0, 30.0]),
        ]
        .map(|object| scene.spawn(object).unwrap());
        scene.attach(lamp, top).unwrap();
        scene.update(1.25 / 60.0, &mut ());
        // As a step that turned them by 2 radians would leave them.
        for object in objects {
            let object = scene.find_object(object).unwrap();
            let row = &mut scene.world.objects[object];
            let end = center.wide() + Rotation::new(2.0).apply(row.position - center.wide());
            (row.travel, row.position) = ((end - row.position).narrow(), end);
            scene.world.turn(object, 2.0);
        }
        for (object, start) in [(top, Vec2::ZERO), (lamp, Vec2::new(0.0, 30.0))] {
            let expected = center + (start - center).rotate(0.5);
            assert!((scene.draw_angle(object).unwrap() - 0.5).abs() < 1e-5);
            assert!(scene.draw_position(object).unwrap().distance(expected) < 1e-3);
        }
        scene.update(1.0 / 60.0, &mut ());
        assert_eq!(scene.draw_angle(top), Some(2.0));
    }
}
