//! Bursts that mark where something happened. They are only drawn, and touch nothing.

use std::f32::consts::TAU;

use jostle::{Scene, Vec2};
use sdl2::pixels::Color;
use serde::{Deserialize, Serialize};

use super::Painter;
use crate::saves::fields;

const LIFE_STEPS: u64 = 24;
const SPARKS_PER_BURST: u8 = 9;
const REACH: f32 = 44.0;

/// The bursts that have not yet faded.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sparks(Vec<Burst>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Burst {
    place: Vec2,
    #[serde(with = "fields::Color")]
    color: Color,
    /// Its first step.
    start: u64,
}

impl Sparks {
    /// Starts one.
    pub fn burst<G>(&mut self, scene: &Scene<G>, place: Vec2, color: Color) {
        let now = scene.step_count();
        self.0.retain(|burst| now < burst.start + LIFE_STEPS);
        self.0.push(Burst {
            place,
            color,
            start: now,
        });
    }

    /// Draws them all.
    pub fn draw<G>(&self, scene: &Scene<G>, painter: &mut Painter) {
        for &Burst {
            place,
            color,
            start,
        } in &self.0
        {
            let left = 1.0 - (scene.step_count() - start) as f32 / LIFE_STEPS as f32;
            for spark in (0..SPARKS_PER_BURST).filter(|_| left > 0.0) {
                let turn = f32::from(spark) / f32::from(SPARKS_PER_BURST);
                let reach = REACH * (1.0 - left * left) * (1.0 - 0.2 * f32::from(spark % 3));
                let way = Vec2::from_angle(place.x + turn * TAU);
                painter.disc(place + way * reach, 4.0 * left, color);
            }
        }
    }
}
