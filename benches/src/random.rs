//! The generator that scenes are drawn from.

use jostle::Vec2;

/// SplitMix64.
#[derive(Clone, Debug)]
pub struct Random(pub u64);

impl Random {
    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From `low` up to `high`, by the top 24 bits.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// Each axis from `low` up to `high`, x first.
    pub fn vector(&mut self, low: f32, high: f32) -> Vec2 {
        Vec2::new(self.between(low, high), self.between(low, high))
    }

    /// Of length 1.
    pub fn direction(&mut self) -> Vec2 {
        let (sin, cos) = self.between(0.0, std::f32::consts::TAU).sin_cos();
        Vec2::new(cos, sin)
    }

    /// The toss of a coin.
    pub fn toss(&mut self) -> bool {
        self.between(0.0, 1.0) < 0.5
    }

    /// From 0 up to `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }
}
