//! Saving to bytes and loading, beside a step of the same scene. Each is the median of the rounds.

use jostle::{Registry, Scene};

use super::WARM_UP;
use super::costs::{mean_step, medians, warm_swarm};
use super::pile::{self, Pile};
use super::swarm::Swarm;
use crate::engines::Setup;
use crate::engines::scene::Jostle;
use crate::race::{Options, timed};
use crate::report::{Check, Report, count, time};

/// How many steps a save and a load are set against.
const STEPS: usize = 10;

pub(super) fn run(options: &Options, report: &mut Report) {
    let size = options.size(10_000, 200);
    for size in [size.div_ceil(10), size, 10 * size] {
        let swarm = warm_swarm(&Swarm::new(size, options.seed), WARM_UP);
        measure("a swarm", size, swarm, options, report);
    }
    let pile = Pile::new(size, options.seed);
    for (name, spin) in [("a pile", false), ("a spinning pile", true)] {
        let mut engine = Jostle::new(Setup {
            spin,
            ..pile.setup()
        });
        pile.populate(&mut engine);
        mean_step(&mut engine, pile::STEPS / 3);
        measure(name, size, engine, options, report);
    }
}

/// The load is into a new scene, so it has no memory to reuse.
fn measure(name: &str, size: usize, mut engine: Jostle, options: &Options, report: &mut Report) {
    let title = format!("saving and loading {name} of {}", count(size));
    let registry = Registry::new();
    let ([save, load, step, bytes], passed) = medians(&title, options, || {
        let (save, bytes) = timed(|| engine.scene.save(&registry).expect("it has no components"));
        let mut loaded = Scene::new();
        let (load, outcome) = timed(|| loaded.load(&bytes, &registry));
        let step = mean_step(&mut engine, STEPS);
        (0..STEPS).for_each(|_| loaded.step(&mut ()));
        let is_same = outcome.is_ok() && loaded.state_hash() == engine.scene.state_hash();
        ([save, load, step, bytes.len() as f64], is_same)
    });
    let [save, load] = [save, load].map(|it| format!("{} ({:.1} steps)", time(it), it / step));
    let each = bytes / size as f64;
    let value = format!("save {save}, load {load}, {each:.0} bytes a body");
    let check = Check::new(passed, format!("the same after {STEPS} steps"));
    report.add_figure(title, value, check);
}
