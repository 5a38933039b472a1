//! How bodies respond to contact. Each case also runs mirrored, turned, reversed and far away.

mod bounce;
mod characters;
mod crowds;
mod crush;
mod heaps;
mod impacts;
mod invariants;
mod jams;
mod ledges;
mod measure;
mod piles;
mod push_out;
mod riders;
mod seams;
mod shapes;
mod shoves;
mod sleep;
mod stacks;
mod stage;
mod sweeps;
