//! Scenes as plain data: what is in them, what happens in each step, and what must hold.
//!
//! Any engine can [play](Layout::play) one. That records each step's poses and velocities, and the
//! measures and pictures are made from the record afterwards, so they disturb no timing.

pub mod measure;
pub mod parts;
pub mod picture;

use jostle::{Pose, Vec2};

use self::measure::Limit;
use crate::engines::{Body, Hinge, MakeEngine, Setup};
use crate::race::Laps;
use crate::scenes::STEP;

/// A whole scene.
#[derive(Default)]
pub struct Layout {
    /// Its name and size.
    pub title: String,
    /// What holds for the whole world.
    pub setup: Setup,
    /// What no body can move.
    pub scenery: Vec<Body>,
    /// How that is put together.
    pub mounting: Mounting,
    /// A solid tile map.
    pub rock: Option<Rock>,
    /// By number.
    pub bodies: Vec<Body>,
    /// Between bodies that are there from the start.
    pub hinges: Vec<Hinge>,
    /// The steps from one body's spawn to the next's. At 0, all are there from the start.
    pub spawn_interval: usize,
    /// What steers the bodies.
    pub lure: Option<Lure>,
    /// How long it runs.
    pub steps: usize,
    /// What is measured, and what jostle's result must be.
    pub limits: Vec<Limit>,
    /// What one step may cost, in the units of [`cliffs`](crate::scenes::cliffs).
    pub max_step_cost: Option<f64>,
}

/// How the pieces of a scene's scenery are put together.
#[derive(Clone, Copy, Default)]
pub enum Mounting {
    /// Each is static.
    #[default]
    Apart,
    /// As one kinematic body, which turns about the origin at this many rad/s.
    Drum(f32),
    /// As one static object, with handlers on each of its colliders.
    Listener,
}

/// A tile map with every cell filled, from the origin down and to the right.
#[derive(Clone, Copy)]
pub struct Rock {
    /// The side of a tile, in pixels.
    pub tile: f32,
    /// In pixels: a whole number of tiles each way.
    pub size: Vec2,
}

/// A point that circles the origin. Before each step, every body is sent towards it.
#[derive(Clone, Copy)]
pub struct Lure {
    /// Of its circle, in pixels.
    pub radius: f32,
    /// In rad/s.
    pub angular_speed: f32,
    /// The bodies', in px/s.
    pub chase_speed: f32,
}

/// One body, between steps.
#[derive(Clone, Copy)]
pub struct State {
    /// Where it is.
    pub pose: Pose,
    /// In px/s.
    pub velocity: Vec2,
    /// In rad/s.
    pub angular_velocity: f32,
}

/// The bodies that have been spawned, by number.
pub type Frame = Vec<State>;

impl Layout {
    /// The time of each step, and the frames: the start, then one after each step.
    pub fn play(&self, make: MakeEngine) -> (Laps, Vec<Frame>) {
        self.play_timed(make, |laps, step| laps.time_on_cpu(step))
    }

    /// The same, with a choice of clock.
    pub fn play_timed(
        &self,
        make: MakeEngine,
        time: fn(&mut Laps, &mut dyn FnMut() -> usize),
    ) -> (Laps, Vec<Frame>) {
        let mut engine = make(Setup {
            bodies: self.bodies.len(),
            ..self.setup
        });
        match self.mounting {
            Mounting::Apart => (self.scenery.iter()).for_each(|body| engine.add_scenery(body)),
            Mounting::Drum(angular_speed) => engine.add_drum(&self.scenery, angular_speed),
            Mounting::Listener => engine.add_listener(&self.scenery),
        }
        if let Some(rock) = self.rock {
            engine.add_tile_map(rock.tile, &rock.cells());
        }

        let start = self.bodies[..self.present_in(0)].iter().map(|body| State {
            pose: body.pose(),
            velocity: body.velocity,
            angular_velocity: 0.0,
        });
        let mut frames: Vec<Frame> = vec![start.collect()];
        let (mut laps, mut spawned) = (Laps::default(), 0);
        for step in 0..self.steps {
            for number in spawned..self.present_in(step) {
                engine.spawn(number, &self.bodies[number]);
            }
            spawned = self.present_in(step);
            if step == 0 {
                (self.hinges.iter()).for_each(|hinge| engine.add_hinge(hinge, &self.bodies));
            }
            let steering = self.lure.map(|lure| lure.velocities(step, &frames[step]));
            time(&mut laps, &mut || {
                for (number, &velocity) in steering.iter().flatten().enumerate() {
                    engine.set_velocity(number, velocity);
                }
                engine.step()
            });
            let state = |number| State {
                pose: Pose::new(engine.position(number), engine.angle(number)),
                velocity: engine.velocity(number),
                angular_velocity: engine.angular_velocity(number),
            };
            frames.push((0..spawned).map(state).collect());
        }
        (laps, frames)
    }

    /// How far the scenery has turned after this many steps, in radians.
    pub fn turn_after(&self, steps: usize) -> f32 {
        match self.mounting {
            Mounting::Drum(angular_speed) => angular_speed * STEP * steps as f32,
            Mounting::Apart | Mounting::Listener => 0.0,
        }
    }

    /// The scenery after this many steps, with the rock as one box.
    pub fn scenery_after(&self, steps: usize) -> Vec<Body> {
        let turn = self.turn_after(steps);
        let turned = |body: &Body| Body {
            position: body.position.rotate(turn),
            angle: body.angle + turn,
            ..*body
        };
        let rock = self.rock.map(|rock| Body::wall(Vec2::ZERO, rock.size));
        self.scenery.iter().map(turned).chain(rock).collect()
    }

    /// How many bodies take part in a step, counted from 0.
    fn present_in(&self, step: usize) -> usize {
        match step.checked_div(self.spawn_interval) {
            Some(earlier) => self.bodies.len().min(earlier + 1),
            None => self.bodies.len(),
        }
    }
}

impl Rock {
    fn cells(self) -> Vec<[u32; 2]> {
        let [columns, rows] = [self.size.x, self.size.y].map(|side| (side / self.tile) as u32);
        let row = |row| (0..columns).map(move |column| [column, row]);
        (0..rows).flat_map(row).collect()
    }
}

impl Lure {
    fn velocities(self, step: usize, frame: &Frame) -> Vec<Vec2> {
        let (sin, cos) = (self.angular_speed * STEP * step as f32).sin_cos();
        let point = Vec2::new(cos, sin) * self.radius;
        let towards = |state: &State| (point - state.pose.position).normalize_or_zero();
        frame
            .iter()
            .map(|state| towards(state) * self.chase_speed)
            .collect()
    }
}
