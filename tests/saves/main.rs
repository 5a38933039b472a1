//! Saving and loading. The generators in `generated`, `walks` and `scene::soak` do so too.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/saves.rs"]
mod saves;

mod components;
mod fuzz;
mod loading;
mod refusals;
mod showcase;
mod types;
mod version_1;
