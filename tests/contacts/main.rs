//! How bodies respond to contact. Each case also runs mirrored, turned, reversed and far away.

mod bounce;
mod carried;
mod characters;
mod corners;
mod crowds;
mod crush;
mod heaps;
mod impacts;
mod invariants;
mod jams;
mod ledges;
mod measure;
mod one_way_surfaces;
mod piles;
mod push_out;
mod riders;
mod seams;
mod shapes;
mod shoves;
mod sleep;
mod stacks;
mod stage;
mod steep;
mod surfaces;
mod sweeps;
mod walkers;
