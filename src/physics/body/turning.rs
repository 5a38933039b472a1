//! How bodies that turn, or are joined or attached, set off and are turned at the end.

use super::integrate_velocities::kept_by_drag;
use super::state::RigidbodyState;
use crate::math::{DVec2, Rotation};
use crate::physics::joint::is_joined;
use crate::physics::step::Step;
use crate::world::{BodyIndex, ObjectIndex, ProxyDetail, ProxyIndex, Turn, World};

/// How an object sets off turning. `None` if straight paths alone can follow it.
pub(crate) fn turn_of(
    world: &World,
    state: &RigidbodyState,
    object: ObjectIndex,
    seconds: f64,
) -> Option<Turn> {
    let (row, rigidbody) = (&world.objects[object], &state.rigidbody);
    let (spin, target) = (rigidbody.spin(), world.turn_target(object));
    let is_free = rigidbody.is_dynamic() && !row.is_attached();
    let is_pulled = || is_free && is_joined(world, object);
    if spin.is_none() && target.is_none() && !row.is_attached() && !is_pulled() {
        return None;
    }
    // What the game sends somewhere arrives there, so it turns about its position.
    let is_sent = row.is_sent() || target.is_some() && !is_free;
    let center = spin
        .filter(|_| !is_sent)
        .map_or(DVec2::ZERO, |spin| spin.center.wide());
    let coasting = spin
        .filter(|_| is_free || !rigidbody.is_dynamic())
        .map_or(0.0, |spin| {
            let drag = if is_free { spin.angular_drag } else { 0.0 };
            f64::from(spin.angular_velocity) * seconds * kept_by_drag(drag, seconds)
        });
    let angle = target.map_or(coasting, |target| target - world.angle(object));
    let reaches = world.colliders_of(object).map(|collider| {
        let offset = world.placement(collider).offset.wide() - center;
        offset.length() + world.colliders[collider].shape.core_radius()
    });
    Some(Turn {
        center: world.rotation(object).apply(center),
        spin: angle,
        angle,
        reach: reaches.fold(0.0, f64::max) as f32,
    })
}

impl Step<'_> {
    /// A sleeper has no row among the turns until it is pushed.
    #[inline]
    pub fn turn_of(&self, body: BodyIndex) -> Turn {
        let row = &self.context.bodies[body];
        if row.is_asleep() & row.is_articulated() {
            turn_of(
                self.world,
                &self.rigidbodies[row.object],
                row.object,
                self.seconds,
            )
            .unwrap_or_default()
        } else {
            self.context.turn(body)
        }
    }

    /// How a body's material at a point moves, beyond the motion of the body.
    pub fn whirl_at(&self, body: BodyIndex, point: DVec2) -> DVec2 {
        let (turn, object) = (self.context.turn(body), self.context.bodies[body].object);
        if turn.spin == 0.0 {
            return DVec2::ZERO;
        }
        turn.swing(turn.spin, point - self.world.objects[object].position)
    }

    /// How a conveyor's surface moves, in pixels a step.
    pub fn surface_motion(&self, proxy: ProxyIndex) -> DVec2 {
        let row = &self.context.proxies[proxy];
        let own = self.world.shared_properties[row.shared]
            .properties
            .surface_velocity;
        let (_, rotation) = self.world.turned_placement(self.context.colliders[proxy]);
        let tile = match self.context.detail(proxy) {
            Some(ProxyDetail::Tile {
                surface_velocity, ..
            }) => surface_velocity.wide(),
            _ => DVec2::ZERO,
        };
        (rotation.apply(own.wide()) + tile) * self.seconds
    }

    /// Gives the objects and their proxies the angles that they end the step with.
    pub fn turn_bodies(&mut self) {
        if self.context.articulated.is_empty() {
            return;
        }
        for &body in &self.context.articulated {
            let (turn, row) = (self.context.turn(body), &mut self.context.bodies[body]);
            if turn.angle != 0.0 {
                row.shift += turn.swing(turn.angle, DVec2::ZERO).narrow();
            }
        }
        self.follow_parents(true);
        let mut has_turned = false;
        for &body in &self.context.articulated {
            let (angle, row) = (
                self.context.turn(body).angle,
                &mut self.context.bodies[body],
            );
            if angle != 0.0 {
                let is_exact = !row.is_pushable() && !self.world.objects[row.object].is_attached();
                let target = self.world.turn_target(row.object).filter(|_| is_exact);
                self.world.turn(
                    row.object,
                    target.unwrap_or(self.world.angle(row.object) + angle),
                );
                row.set_jumped(true);
                has_turned = true;
            }
        }
        for proxy in self.context.proxies.indices().filter(|_| has_turned) {
            let angle = self.context.turn(self.context.proxies[proxy].body).angle;
            if angle != 0.0 {
                (self.context.proxies[proxy].hull)
                    .turn(Rotation::by(angle), &mut self.context.vertices);
            }
        }
    }
}
