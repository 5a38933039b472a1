//! One step, phase by phase, and the clock that calls for them.

use super::Scene;
use super::api::Bounds;
use super::callbacks::Dispatch;
use super::timings::{Stopwatch, Timings};
use crate::collision::Event;
use crate::error::Error;
use crate::limits::{MAX_CATCH_UP, MAX_STEP_RATE, check_range};

impl<G> Scene<G> {
    /// Runs one fixed step.
    ///
    /// If a callback panics, the step is finished first and the panic then goes on. From inside a
    /// callback it is refused.
    pub fn step(&mut self, game: &mut G) {
        if self.begin_call() {
            self.clock.interpolates = false;
            self.physics.forces.begin_frame(0.0, 1.0);
            self.physics.paces.begin_frame(1.0);
            self.run_step(game);
        }
    }

    /// Runs the fixed steps that are due after a frame of this length, and returns how many.
    ///
    /// Time beyond [`set_max_catch_up`](Self::set_max_catch_up) is dropped, so a long stall slows
    /// the game instead of hanging it.
    pub fn update(&mut self, frame_seconds: f32, game: &mut G) -> u32 {
        if !self
            .errors
            .accept(check_range("frame time", frame_seconds, 0.0, f32::MAX))
            || !self.begin_call()
        {
            return 0;
        }
        let start = self.clock.backlog;
        self.clock.advance(frame_seconds);
        self.physics
            .forces
            .begin_frame(start.min(1.0), self.clock.backlog);
        self.physics
            .paces
            .begin_frame(f64::from(frame_seconds) * self.clock.steps_a_second);
        let mut steps = 0;
        while self.clock.take_step() {
            steps += 1;
            if !self.run_step(game) {
                break;
            }
        }
        steps
    }

    fn begin_call(&mut self) -> bool {
        if self.stepping.is_idle() {
            self.events.clear();
            self.broken_joints.clear();
        } else {
            self.errors.report(Error::NestedStep);
        }
        self.stepping.is_idle()
    }

    /// Returns `false` if a callback replaced the scene, which ends the step there.
    fn run_step(&mut self, game: &mut G) -> bool {
        let mut watch = Stopwatch::start();
        let mut dispatch = Dispatch::begin(self, game);
        dispatch.scene.apply_view();
        dispatch.update_components();
        if dispatch.goes_on() {
            dispatch.scene.timings.update = watch.lap();
            dispatch.scene.simulate(&mut watch);
            dispatch.scene.stepping.end_motion();
        }
        dispatch.tell_events();
        dispatch.late_update_components();
        if dispatch.goes_on() {
            dispatch.scene.follow();
            dispatch.scene.timings.callbacks = watch.lap();
        }
        dispatch.end()
    }

    fn apply_view(&mut self) {
        self.follow();
        let camera = self.camera.filter(|_| self.bounds == Bounds::Camera);
        self.editor().set_view(
            camera.map(|camera| camera.view_with_margin()),
            camera.and_then(|camera| camera.followed()),
        );
        self.world.sort_expired();
        while let Some(object) = self.world.activity.expired.pop() {
            self.despawn(object);
        }
        self.world
            .activity
            .thawed
            .drain(..)
            .for_each(|object| self.listeners.resume(object));
    }

    /// Everything between the components' `update` and the callbacks.
    fn simulate(&mut self, watch: &mut Stopwatch) {
        let Self {
            world,
            manager,
            collision,
            physics,
            context,
            queue,
            clock,
            listeners,
            errors,
            timings,
            workers,
            ..
        } = self;
        let seconds = clock.step_seconds();
        clock.step_count += 1;
        world.begin_turns();
        queue.return_buffer(context);

        collision.editor(world).refresh_filters(manager);
        physics.apply_forces(world, collision, seconds);
        physics.gather(world, context, collision, workers, seconds);
        timings.broad_phase = watch.lap();

        collision
            .narrow_phase(world, context, &mut physics.impulses)
            .find_contacts();
        timings.contacts = watch.lap();

        physics.solve(world, context, collision, workers, seconds);
        timings.solve = watch.lap();

        let hears_stay = |profile| listeners.profile_hears_stay(profile);
        collision.update_pairs(
            world,
            context,
            &mut physics.impulses,
            queue,
            clock.steps_a_second as f32,
            listeners.any_hears_stay().then_some(&hears_stay),
        );
        physics.finish(world, context, collision, seconds, &mut |error| {
            errors.report(error)
        });
        physics.break_joints(world, collision);
        errors.accept(collision.check_crowding());
        timings.pairs = watch.lap();
    }

    /// The Enters and Exits of the last [`step`](Self::step) or [`update`](Self::update), in the
    /// order that callbacks heard them. Each pair is told once, from its older collider's side.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.clock.step_count
    }

    /// How many steps make a second. It starts at 60.
    pub fn step_rate(&self) -> f32 {
        self.clock.steps_a_second as f32
    }

    /// Sets how many steps make a second, from 1 to [`MAX_STEP_RATE`].
    pub fn set_step_rate(&mut self, steps_a_second: f32) {
        if self
            .errors
            .accept(check_range("step rate", steps_a_second, 1.0, MAX_STEP_RATE))
        {
            self.clock.steps_a_second = steps_a_second.into();
        }
    }

    /// The most steps that one [`update`](Self::update) runs. It starts at 8.
    pub fn max_catch_up(&self) -> u32 {
        self.clock.max_catch_up
    }

    /// Sets the most steps that one [`update`](Self::update) runs, from 1 to 10,000.
    pub fn set_max_catch_up(&mut self, steps: u32) {
        let checked = check_range("catch-up steps", steps as f32, 1.0, MAX_CATCH_UP);
        if self.errors.accept(checked) {
            self.clock.max_catch_up = steps;
        }
    }

    /// How long each phase of the last step took.
    pub fn timings(&self) -> Timings {
        self.timings
    }
}
