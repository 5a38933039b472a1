//! Copying that keeps its buffers, so that a snapshot allocates nothing.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

/// Implements `Clone` field by field. The derived `clone_from` would throw every buffer away.
///
/// Fields after `; scratch` hold nothing between calls: a clone starts with empty ones, and
/// `clone_from` leaves them alone.
macro_rules! clone_in_place {
    ($name:ident $(<$($param:ident $(: $bound:path)?),+>)? { $($field:ident),* $(,)? $(; scratch $($scratch:ident),*)? }) => {
        impl $(<$($param $(: $bound)?),+>)? Clone for $name $(<$($param),+>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* $($($scratch: Default::default(),)*)? }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_in_place;

/// Like `clone_in_place`, as a `restore` method, for public types that must not be `Clone`.
macro_rules! restore_in_place {
    ($name:ident { $($field:ident),* $(,)?; scratch $($scratch:ident),* }) => {
        impl $name {
            pub(crate) fn restore(&mut self, source: &Self) {
                let Self { $($field,)* $($scratch: _,)* } = source;
                $(self.$field.clone_from($field);)*
            }
        }
    };
}
pub(crate) use restore_in_place;

/// A hash map whose `clone_from` keeps its memory when the other's capacity differs.
#[derive(Debug)]
pub(crate) struct Map<K, V>(FxHashMap<K, V>);

impl<K: Copy + Eq + Hash, V: Copy> Clone for Map<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clear();
        self.0.reserve(source.0.len());
        source
            .0
            .iter()
            .for_each(|(&key, &value)| _ = self.0.insert(key, value));
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K, V> Deref for Map<K, V> {
    type Target = FxHashMap<K, V>;
    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<K, V> DerefMut for Map<K, V> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
