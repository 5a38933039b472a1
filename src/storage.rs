//! Helpers that keep warm steps and snapshots free of allocation.

/// Implements `Clone` field by field. The derived `clone_from` would throw every buffer away.
///
/// Fields after `; scratch` hold nothing between calls: a clone starts with empty ones, and
/// `clone_from` leaves them alone.
macro_rules! clone_in_place {
    ($name:ident $(<$param:ident $(: $bound:path)?>)? { $($field:ident),* $(,)? $(; scratch $($scratch:ident),*)? }) => {
        impl $(<$param $(: $bound)?>)? Clone for $name $(<$param>)? {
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

/// Makes room for `total` items with an eighth to spare, where `Vec` would double.
#[inline]
pub(crate) fn reserve_snugly<T>(items: &mut Vec<T>, total: usize) {
    if total > items.capacity() {
        items.reserve_exact(total + total / 8 + 8 - items.len());
    }
}
