//! Has attached objects go where their parents go, in the same step.

use crate::math::{DVec2, Rotation};
use crate::physics::joint::joined_to;
use crate::physics::step::Step;
use crate::tolerances::KEEP_TOUCH;
use crate::world::{BodyIndex, ObjectIndex, Turn};

/// A child whose parent takes part in the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Follower {
    body: BodyIndex,
    parent: BodyIndex,
    /// What it would do if its parent stood still.
    motion: DVec2,
    turn: Turn,
}

impl Step<'_> {
    /// Lists the children, each after its parent, and sends them where their parents are heading.
    pub fn lead_children(&mut self) {
        let (world, context, followers) =
            (&*self.world, &*self.context, &mut self.scratch.followers);
        followers.clear();
        let follower = |body: BodyIndex| {
            Some(Follower {
                body,
                parent: context.body_of(world, world.parent(context.bodies[body].object)?)?,
                motion: context.bodies[body].motion,
                turn: context.turn(body),
            })
        };
        let eldest = context
            .articulated
            .iter()
            .filter_map(|&body| follower(body));
        followers.extend(eldest.filter(|it| {
            !context.bodies[it.parent].is_articulated() || follower(it.parent).is_none()
        }));
        let mut next = 0;
        while let Some(parent) = followers.get(next) {
            next += 1;
            let children = world.children(context.bodies[parent.body].object);
            let bodies = children.filter_map(|child| context.body_of(world, child));
            followers.extend(
                bodies
                    .filter(|&body| context.bodies[body].is_articulated())
                    .filter_map(follower),
            );
        }
        self.follow_parents(false);
    }

    #[inline(always)]
    pub fn has_child(&self, bodies: [BodyIndex; 2]) -> bool {
        let is_child = |&body: &BodyIndex| {
            self.world
                .parent(self.context.bodies[body].object)
                .is_some()
        };
        !self.scratch.followers.is_empty() && bodies.iter().any(is_child)
    }

    /// Whether one of two bodies is a child, and the other is joined to its root, however far round. Its
    /// push would come back to move it, and grow without end.
    pub fn would_push_itself(&mut self, bodies: [BodyIndex; 2]) -> bool {
        let [first, second] = bodies.map(|body| self.context.bodies[body].object);
        self.pulls_on_root(first, second) || self.pulls_on_root(second, first)
    }

    fn pulls_on_root(&mut self, object: ObjectIndex, child: ObjectIndex) -> bool {
        let world = &mut *self.world;
        let Some(root) = std::iter::successors(world.parent(child), |&it| world.parent(it)).last()
        else {
            return false;
        };
        let waiting = &mut self.scratch.objects;
        waiting.clear();
        waiting.push(root);
        world.begin_walk();
        while let Some(next) = waiting.pop() {
            if next == object {
                return true;
            }
            if self.rigidbodies[next].rigidbody.is_dynamic() && world.reach(next) {
                waiting.extend(joined_to(world, next));
            }
        }
        false
    }

    /// Until the parents' paths `are_solved`, their weight is taken to be borne as it was.
    pub fn follow_parents(&mut self, are_solved: bool) {
        for place in 0..self.scratch.followers.len() {
            let own = self.scratch.followers[place];
            let (parent, turning) = (
                &self.context.bodies[own.parent],
                self.context.turn(own.parent),
            );
            let (from, mut to) = (self.world.objects[parent.object].position, parent.end());
            if !are_solved {
                to += turning.swing(turning.angle, DVec2::ZERO);
                if self.rigidbodies[parent.object].is_borne && !parent.is_character() {
                    to -= self.fall(own.parent);
                }
            }
            let start = self.context.bodies[own.body].origin;
            let alone = start + own.motion + own.turn.swing(own.turn.angle, DVec2::ZERO);
            let end = to + Rotation::by(turning.angle).apply(alone - from);
            // It swings in an arc round its parent, unless it has a turn of its own.
            let center = if own.turn.angle == 0.0 && turning.angle != 0.0 {
                from + turning.center - start
            } else {
                own.turn.center
            };
            let turn = Turn {
                center,
                spin: own.turn.angle + turning.angle,
                angle: own.turn.angle + turning.angle,
                reach: own.turn.reach + (center - own.turn.center).length() as f32,
            };
            let swing = turn.swing(turn.angle, DVec2::ZERO).narrow();
            *self.context.turn_mut(own.body) = turn;
            let row = &mut self.context.bodies[own.body];
            row.motion = end - start - swing.wide();
            if are_solved {
                row.shift = swing;
            }
            let (end, room) = (start + row.motion, DVec2::splat(turn.slack() + KEEP_TOUCH));
            self.context.invalidate_candidates(own.body);
            self.requery(own.body, start.min(end) - room, start.max(end) + room);
        }
    }
}
