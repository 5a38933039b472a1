//! The format of saves, which `docs/saves.md` describes.
//!
//! The records here describe a scene, and know nothing of its rows. Each owner of rows has a
//! `saving.rs` that writes its records, and checks them as it reads them. Those files name every
//! field of what they save, so that a new field does not compile until it has been given a place.

pub(crate) mod caches;
mod checks;
mod container;
mod keys;
pub(crate) mod records;

pub(crate) use checks::{
    check_count, check_direction, check_finite, check_place, check_position, check_wide, ensure,
};
pub(crate) use container::{damaged, decode, decode_whole, encode};
pub(crate) use keys::{rebuild_keys, upcoming_keys};

/// Gives a record's enum `of` and `get`, which convert from and to a type with the same variants.
/// Only the record's order of variants is part of the format.
macro_rules! mirror {
    ($record:ty, $live:ty { $($variant:ident),+ }) => {
        impl $record {
            pub(crate) fn of(live: $live) -> Self {
                match live {
                    $(<$live>::$variant => Self::$variant,)+
                }
            }

            pub(crate) fn get(self) -> $live {
                match self {
                    $(Self::$variant => <$live>::$variant,)+
                }
            }
        }
    };
}
pub(crate) use mirror;
