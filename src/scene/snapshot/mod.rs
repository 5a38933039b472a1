//! Copying a scene, saving it, and telling whether two are the same.

mod cloning;
#[cfg(feature = "serde")]
mod saving;
mod state_hash;
