//! How an island reaches the step: alone, or beside islands on other threads.

use crate::physics::step::Step;

pub(super) enum Access<'s, 'a> {
    Sole(&'s mut Step<'a>),
    /// The island is a draft, which is given up if it needs to change the step.
    Shared {
        step: &'s Step<'a>,
        is_given_up: bool,
    },
}

impl<'a> std::ops::Deref for Access<'_, 'a> {
    type Target = Step<'a>;

    #[inline(always)]
    fn deref(&self) -> &Step<'a> {
        match self {
            Self::Sole(step) => step,
            Self::Shared { step, .. } => step,
        }
    }
}

impl<'a> Access<'_, 'a> {
    /// The step, to be changed. A draft gets none, and is given up.
    #[inline]
    pub fn claim(&mut self) -> Option<&mut Step<'a>> {
        match self {
            Self::Sole(step) => Some(step),
            Self::Shared { is_given_up, .. } => {
                *is_given_up = true;
                None
            }
        }
    }

    #[inline]
    pub fn is_given_up(&self) -> bool {
        matches!(self, Self::Shared { is_given_up, .. } if *is_given_up)
    }
}
