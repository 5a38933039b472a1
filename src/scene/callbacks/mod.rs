//! Handlers and components, and how a step calls them.

mod component;
mod dispatch;
mod handlers;
mod listeners;
mod stepping;

pub use component::Component;
pub(crate) use dispatch::Dispatch;
pub use handlers::{HandlerId, Target};
pub(crate) use listeners::Listeners;
pub(crate) use stepping::Stepping;
