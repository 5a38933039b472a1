//! Whole scenes from seeds, held in every step to seven rules:
//!
//! 1. Friction is the friction that was set, whatever the count of contacts.
//! 2. Contacts add no energy, and free bodies keep their momentum.
//! 3. Velocity tells the truth, and bodies never pass through each other.
//! 4. What should rest does, and then sleeps. What should move is never held.
//! 5. Overlap is within 0.25 px at rest, 2 px in motion, and 0.05 px against anything still.
//! 6. A symmetric scene with few bodies stays symmetric.
//! 7. However hard the scene, nothing leaves a closed room and no step breaks down.
//!
//! `exceptions` lists where a few scenes may miss a rule, and by how much.
//!
//! There are two series. In the first all bodies are upright. In the second they spin and are joined:
//! energy includes spin, free bodies keep their angular momentum, and a pair with a spinning body may
//! overlap by 0.5, 3 and 0.25 px. It adds a rule:
//!
//! 8. Joints open or pass their limits by no more than 0.1 px, or 0.5 px in a pile.
//!
//! ```sh
//! cargo test --test generated                                      # both quick forms
//! cargo test --release --test generated -- --ignored --nocapture   # both long forms
//! JOSTLE_SEED=17 cargo test --test generated quick                 # one seed, or several: 17,40..50
//! JOSTLE_FAMILY=wedge cargo test --test generated quick            # one family of the seeds
//! JOSTLE_SEED=17 cargo test --test generated spinning_scenes       # the same, in the second series
//! ```
//!
//! Pictures of failures go to `target/tmp`. Bodies at fault are red, those asleep are blue.

mod coverage;
mod exceptions;
mod families;
mod geometry;
mod joint;
mod layout;
mod mass;
mod picture;
mod plan;
mod play;
mod report;
mod rules;
mod runner;
#[cfg(feature = "serde")]
mod saves;
mod vector;

use exceptions::{MOST_EXCUSED_SPINNING, MOST_EXCUSED_UPRIGHT};
use families::{SPINNING, UPRIGHT};

const QUICK_SCENES: u64 = 160;
const LONG_SCENES: u64 = 10_000;

#[test]
fn quick_scenes_keep_the_rules() {
    runner::run(&UPRIGHT, 0..QUICK_SCENES, MOST_EXCUSED_UPRIGHT);
}

#[test]
fn upright_scenes_with_rare_events_need_no_exception() {
    let seeds = [
        1_866, // A character is set down between a crate and a corner that is flush with it.
        2_389, // A smooth pile with a slight bounce must learn its own weight.
        4_439, // A pushed row springs back.
        8_820, // Removing overlap moves a body of a vast pile into a new neighbour.
    ];
    runner::run(&UPRIGHT, seeds, 0.0);
}

#[test]
#[ignore = "takes minutes, even in release"]
fn ten_thousand_scenes_keep_the_rules() {
    runner::run(&UPRIGHT, 0..LONG_SCENES, MOST_EXCUSED_UPRIGHT);
}

#[test]
fn spinning_scenes_keep_the_rules() {
    runner::run(&SPINNING, 0..QUICK_SCENES, MOST_EXCUSED_SPINNING);
}

#[test]
fn scenes_with_rare_events_need_no_exception() {
    let slender_towers = [2_677, 3_513, 4_063, 4_503, 5_801, 7_605, 8_771];
    let stacks_on_seams = [7_450, 8_682];
    let gentle_slopes = [13_280, 13_808, 15_238];
    let fast_falls = [2_675, 7_163];
    let loaded_links = [4_903, 5_848, 7_785];
    let jams_in_drums = [1_028, 5_406];
    let balls_on_corners = [2_056, 6_429, 7_740];
    let others = [
        391,   // A pile springs back off a paddle.
        797,   // A fast ball that spins passes the end of a long body.
        1_281, // A segment slides down a wall to a seam.
        1_633, // A corner grazes such a ball, and then another strikes it.
        1_648, // Ragdolls with strained joints bounce off each other in mid-air.
        2_461, // A ricochet reaches a bridge.
        3_127, // A body hops down a slope.
        4_026, // Capsules lie end to end.
        4_398, // A limb is wedged against its own figure.
        4_627, // Bodies with rolling resistance bounce.
        5_811, // A pile jams in a wedge at speed, and its tip must turn out of a wall.
        6_694, // A falling ball joins an island in mid-step, and bounces.
        6_725, // A stack swings in time with the steps.
        6_891, // A box rests beside a seam, and the tile beyond it bears some weight.
        7_357, // A crowd of very uneven masses presses together, far from any wall.
        7_421, // A tip slips round a corner.
        8_407, // Heavy bodies press a light one into a wedge.
        8_654, // Bounces bring one latecomer after another into an island.
        9_170, // A ring of links snaps taut against a wall.
        9_383, // Upright bodies spring apart in mid-air.
    ];
    let seeds = [
        &slender_towers[..],
        &stacks_on_seams,
        &gentle_slopes,
        &fast_falls,
        &loaded_links,
        &jams_in_drums,
        &balls_on_corners,
        &others,
    ];
    runner::run(&SPINNING, seeds.concat(), 0.0);
}

#[test]
#[ignore = "takes minutes, even in release"]
fn ten_thousand_spinning_scenes_keep_the_rules() {
    runner::run(&SPINNING, 0..LONG_SCENES, MOST_EXCUSED_SPINNING);
}
