//! Measures candidate pairs, and makes contacts of those that touch.

mod coincident;
mod crushes;
mod end_of_step;
mod jumbles;
mod one_way;
mod sample;
mod seams;
mod start_of_step;
mod turning;

pub(crate) use one_way::{blocks_along, blocks_from, one_way_of};
pub(crate) use start_of_step::measure_first;
pub(super) use start_of_step::new_contact;

use super::pairs::PairMap;
use crate::world::{ImpulseCache, StepContext, World};

/// The stages that write the step context's contacts.
pub(crate) struct NarrowPhase<'a> {
    pub(super) world: &'a World,
    pub(super) context: &'a mut StepContext,
    pub(super) pairs: &'a PairMap,
    /// An old contact takes its impulse from here.
    pub(super) impulses: &'a mut ImpulseCache,
}
