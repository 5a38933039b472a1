//! For `#[serde(with)]`, on fields of other crates' types.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(remote = "sdl2::pixels::Color")]
pub struct Color {
    r: u8,
    g: u8,
    b: u8,
    a: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "fastrand::Rng")]
pub struct Rng(#[serde(getter = "fastrand::Rng::get_seed")] u64);

impl From<Rng> for fastrand::Rng {
    fn from(Rng(state): Rng) -> Self {
        Self::with_seed(state)
    }
}
