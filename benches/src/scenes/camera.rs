//! A vast swarm under a panning camera, against a swarm of only as many bodies as are in view.

use jostle::{Camera, Rect, Vec2};

use super::swarm::Swarm;
use super::{STEP, WARM_UP};
use crate::engines::Engine;
use crate::engines::scene::Jostle;
use crate::race::{Laps, Options, median};
use crate::report::{Check, Report, count, time};

/// In pixels.
const VIEW: Vec2 = Vec2::new(1280.0, 720.0);

/// In px/s.
const PAN_SPEED: f32 = 300.0;

const STEPS: usize = 300;

/// In pixels. No body that starts this far from all that the camera sees can be reached.
const FAR: f32 = 200.0;

fn start(swarm: &Swarm) -> Jostle {
    let mut engine = Jostle::new(swarm.setup());
    swarm.populate(&mut engine);
    engine
}

/// Returns the steps, and whether the bodies in view moved while those far from it did not.
fn pan(world: &Swarm, first_view: Rect) -> (Laps, bool) {
    let (mut engine, mut laps) = (start(world), Laps::default());
    let mut center = first_view.center();
    for _ in 0..WARM_UP + STEPS {
        center.x += PAN_SPEED * STEP;
        laps.time(|| {
            engine.scene.set_camera(Camera::new(center, VIEW));
            engine.step()
        });
    }
    let seen = Rect::from_corners(first_view.min(), center + VIEW * 0.5);
    let behaved = world.bodies.iter().enumerate().all(|(number, body)| {
        let has_moved = engine.position(number) != body.position;
        if seen.contains_point(body.position) {
            has_moved
        } else {
            !has_moved || seen.grown(FAR).contains_point(body.position)
        }
    });
    (laps.after(WARM_UP), behaved)
}

pub(super) fn run(options: &Options, report: &mut Report) {
    let size = options.size(1_000_000, 20_000);
    let title = format!("camera on a swarm of {}", count(size));
    eprintln!("running {title}");
    let world = Swarm::new(size, options.seed);
    let view = Rect::from_center([world.side / 4.0, world.side / 2.0], VIEW);
    let in_view = (world.bodies.iter()).filter(|body| view.contains_point(body.position));
    let small = Swarm::new(in_view.count(), options.seed);

    let (mut panned, mut ratios, mut passed) = (Vec::new(), Vec::new(), true);
    for _ in 0..options.rounds {
        let (laps, behaved) = pan(&world, view);
        let (mut engine, mut alone) = (start(&small), Laps::default());
        for _ in 0..WARM_UP + STEPS {
            alone.time(|| engine.step());
        }
        ratios.push(laps.mean() / alone.after(WARM_UP).mean());
        panned.push(laps);
        passed &= behaved;
    }
    let value = format!(
        "{}, {:.2} times a swarm of {}; p99 / median {:.1}",
        time(median(panned.iter().map(Laps::mean))),
        median(ratios),
        small.bodies.len(),
        median(panned.iter().map(Laps::spike)),
    );
    let check = Check::new(passed, "what was in view moved, and nothing far from it");
    report.add_figure(title, value, check);
}
