//! Copying a scene, and telling whether two are the same.

mod cloning;
mod state_hash;
