//! A sandbox and six small games, written on jostle's public API alone.
//!
//! [`games`] and [`sandbox`] are the examples, and [`viewer`] shows a level of your own. The rest
//! is the window that they run in.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod catalog;
mod chain;
pub mod games;
mod history;
pub mod input;
pub mod paint;
pub mod sandbox;
pub mod saves;
pub mod script;
pub mod shell;
mod shuttle;
pub mod stage;
pub mod viewer;
