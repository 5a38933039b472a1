//! The last section of a save: what the solver and its bookkeeping remember between steps.
//!
//! A scene is whole without it, and needs it only to go on bit for bit. So these types may change
//! with the solver. Whoever changes them, or what their numbers mean, must raise [`LAYOUT`].

use serde::{Deserialize, Serialize};

use crate::math::DVec2;

/// A reader skips a section of any other layout.
pub const LAYOUT: u32 = 1;

/// An impulse beyond this is not worth starting from, and would overflow the solver's sums.
const MAX_IMPULSE: f32 = 1e30;

/// A list that is too short leaves the rest as new.
#[derive(Default, Serialize, Deserialize)]
pub struct Caches {
    /// One for each object.
    pub objects: Vec<Object>,
    /// For each pair, whether the next step looks at it.
    pub listed: Vec<bool>,
    /// One for each body.
    pub bodies: Vec<Body>,
    /// One for each joint.
    pub joints: Vec<[f32; 6]>,
    /// One for each contact of each pair that is touching.
    pub impulses: Vec<[f32; 2]>,
    pub manifolds: Vec<Manifold>,
    pub strides: Vec<Stride>,
    pub frame_steps: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Object {
    pub linger: u8,
    pub is_woken: bool,
    pub is_sighted: bool,
    pub is_up_for_review: bool,
}

impl Object {
    /// Has the next step decide everything anew.
    pub const UNKNOWN: Self = Self {
        linger: 0,
        is_woken: true,
        is_sighted: false,
        is_up_for_review: true,
    };
}

#[derive(Serialize, Deserialize)]
pub struct Body {
    pub rest: u16,
    pub is_agitated: bool,
    pub has_sunk: bool,
    pub is_borne: bool,
    pub was_substepped: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Manifold {
    pub pair: u32,
    pub feature: [u32; 3],
    pub normal: [f32; 2],
    pub friction: f32,
    pub rolling: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Stride {
    pub object: u32,
    pub translation: DVec2,
    pub is_for_next_frame: bool,
    pub is_steady: bool,
}

/// Any first guess is a valid one, so an absurd impulse is dropped and not refused.
pub fn usable(impulse: f32) -> f32 {
    if impulse.abs() <= MAX_IMPULSE {
        impulse
    } else {
        0.0
    }
}
