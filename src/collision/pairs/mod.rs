//! The pair-status map, and the events that come of its changes.

mod cached_contacts;
mod events;
mod map;
mod queue;
#[cfg(feature = "serde")]
mod saving;
mod status;

pub use events::{Event, ExitReason, Hit, Phase};
pub(crate) use map::PairMap;
pub(crate) use queue::{Announcement, EventQueue};
pub(crate) use status::{PairUpdate, StayProfiles};
