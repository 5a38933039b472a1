//! Indices that say which table they belong to.

use std::marker::PhantomData;

/// Names a row of one table. It is 32 bits wide, which halves everything that points into one.
pub(crate) trait RowIndex: Copy + Eq {
    /// Names no row, and is beyond the end of every table.
    const NONE: Self;

    fn new(row: usize) -> Self;

    fn get(self) -> usize;
}

/// Declares a [`RowIndex`] for each name. The bare number is for the quadtrees, which hold `u32`s.
macro_rules! index_types {
    ($($(#[$doc:meta])* $name:ident),+ $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub(crate) struct $name(pub u32);

        impl $crate::storage::RowIndex for $name {
            const NONE: Self = Self(u32::MAX);

            #[inline(always)]
            fn new(row: usize) -> Self {
                Self(row as u32)
            }

            #[inline(always)]
            fn get(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}

pub(crate) use index_types;

/// One side of a row that joins two things. Each thing's list of such rows is a chain of edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edge<I>(u32, PhantomData<I>);

impl<I: RowIndex> Edge<I> {
    /// The end of a list.
    pub const NONE: Self = Self(u32::MAX, PhantomData);

    #[inline(always)]
    pub fn new(row: I, side: usize) -> Self {
        Self((row.get() * 2 + side) as u32, PhantomData)
    }

    /// The row and the side, unless the list has ended.
    #[inline(always)]
    pub fn get(self) -> Option<(I, usize)> {
        (self != Self::NONE).then_some((I::new(self.0 as usize / 2), self.0 as usize % 2))
    }
}
