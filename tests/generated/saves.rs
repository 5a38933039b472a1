//! Each scene is played twice side by side, and one of the two is saved and loaded at random moments.

#[path = "../common/saves.rs"]
mod common;

use jostle::Registry;

use crate::QUICK_SCENES;
use crate::families::{SPINNING, Series, UPRIGHT};
use crate::plan::Plan;
use crate::play::{Play, State};
use crate::runner::chosen;
use common::{are_alike, reloaded};

const STEPS: u32 = 240;

/// The first step after which the two differ.
fn first_difference(plan: &Plan, seed: u64) -> Option<u32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut plays = [(); 2].map(|()| {
        let states: Vec<State> = plan.items.iter().map(State::at_start).collect();
        (Play::new(plan), states)
    });
    // Some are loaded in nearly every step, and some run on for long.
    let one_in = random.choice([2, 10, 60]).unwrap();
    (0..STEPS).find(|_| {
        for ((play, states), reloads) in plays.iter_mut().zip([false, true]) {
            let mut maybe_reload = |play: &mut Play| {
                if reloads && random.u8(..2 * one_in) == 0 {
                    play.scene = reloaded(&play.scene, &Registry::new());
                }
            };
            maybe_reload(play);
            play.read(states);
            play.drive(states);
            maybe_reload(play);
            play.step();
        }
        !are_alike(&plays[0].0.scene, &plays[1].0.scene)
    })
}

fn check(series: &Series) {
    let differs = |seed| Some((seed, first_difference(&series.generate(seed), seed)?));
    let seeds = chosen(series, 0..QUICK_SCENES);
    let failed: Vec<_> = seeds.into_iter().filter_map(differs).collect();
    assert!(
        failed.is_empty(),
        "these seeds differ after these steps: {failed:?}"
    );
}

#[test]
fn loaded_upright_scenes_go_on_bit_for_bit() {
    check(&UPRIGHT);
}

#[test]
fn loaded_scenes_with_spin_go_on_bit_for_bit() {
    check(&SPINNING);
}
