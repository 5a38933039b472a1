//! What a second thread gains each engine, by the wall clock.

use super::costs::medians;
use super::swarm::Swarm;
use super::{WARM_UP, everyday, spin};
use crate::engines::{MakeEngine, Setup, at_defaults};
use crate::layout::Layout;
use crate::race::{Laps, Options};
use crate::report::{Check, Figure, Report, count, time};

/// The seconds of a step, and where each body ends.
type Run = (f64, Vec<[f32; 2]>);

pub(super) fn run(options: &Options, report: &mut Report) {
    let layouts = [
        spin::bins,
        spin::pyramids,
        spin::pyramid,
        everyday::bins,
        everyday::pyramids,
    ];
    for mut layout in layouts.map(|layout| layout(options)) {
        let title = layout.title.clone();
        let run = |make, helpers| play(&mut layout, make, helpers);
        report.threaded.push(compare(title, options, run));
    }
    let size = options.size(100_000, 9000);
    let (title, swarm) = (
        format!("swarm, {}", count(size)),
        Swarm::new(size, options.seed),
    );
    let run = |make: MakeEngine, helpers| {
        let mut engine = make(Setup {
            helpers,
            ..swarm.setup()
        });
        swarm.populate(&mut *engine);
        let mut laps = Laps::default();
        for _ in 0..2 * WARM_UP {
            laps.time(|| engine.step());
        }
        let ends = (0..size).map(|number| engine.position(number).into());
        (laps.after(WARM_UP).mean(), ends.collect())
    };
    report.threaded.push(compare(title, options, run));
}

fn play(layout: &mut Layout, make: MakeEngine, helpers: usize) -> Run {
    layout.setup.helpers = helpers;
    let (laps, frames) = layout.play_timed(make, |laps, step| _ = laps.time(step));
    let ends = frames[layout.steps].iter();
    (
        laps.mean(),
        ends.map(|state| state.pose.position.into()).collect(),
    )
}

fn compare(
    title: String,
    options: &Options,
    mut run: impl FnMut(MakeEngine, usize) -> Run,
) -> Figure {
    let mut entrants = at_defaults();
    entrants.retain(|entrant| match entrant.name {
        "jostle" => true,
        "Rapier" => options.with_peers && cfg!(feature = "threaded-rapier"),
        _ => options.with_peers,
    });
    let (mut findings, mut passed) = (Vec::new(), true);
    for entrant in entrants {
        let turn = format!("{title} on two threads, in {}", entrant.name);
        let ([two, gain], is_same) = medians(&turn, options, || {
            let [one, two] = [0, 1].map(|helpers| run(entrant.make, helpers));
            ([two.0, one.0 / two.0], one.1 == two.1)
        });
        passed &= is_same || entrant.name != "jostle";
        findings.push(format!("{} {}, **{gain:.2}**", entrant.name, time(two)));
    }
    Figure {
        title,
        value: findings.join("; "),
        check: Check::new(passed, "jostle's bodies end where they do on one"),
    }
}
