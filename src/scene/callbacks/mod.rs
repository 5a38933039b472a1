//! Handlers and components, and how a step calls them.

mod component;
mod dispatch;
mod handlers;
mod listeners;
#[cfg(feature = "serde")]
mod registry;
#[cfg(feature = "serde")]
mod saving;
mod stepping;

pub use component::Component;
pub(crate) use dispatch::Dispatch;
pub use handlers::{HandlerId, Target};
pub(crate) use listeners::Listeners;
#[cfg(feature = "serde")]
pub use registry::Registry;
pub(crate) use stepping::Stepping;
