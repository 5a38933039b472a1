//! Turns Enter and Exit into colours, and logs them.

use jostle::{Hit, ObjectId, Phase, ProfileId, Rect, Scene};
use rustc_hash::FxHashMap;
use sdl2::pixels::Color;
use serde::{Deserialize, Serialize};

use super::Sandbox;
use crate::paint::{Painter, palette, width_of};
use crate::saves::fields;
use crate::stage::STAGE_SIZE;

/// How many steps an event's colour takes to fade.
const FADE_STEPS: u64 = 20;

const FREE: Color = palette::WHITE;
const ENTER: Color = palette::YELLOW;
const STAY: Color = palette::TEAL;
const EXIT: Color = palette::RED;
const ASLEEP: Color = palette::BLUE;

/// A slower Enter is only a pile settling, and flashes less brightly.
const HARD_HIT: f32 = 120.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Touch {
    /// Enters less Exits.
    contacts: u32,
    #[serde(with = "fields::Color")]
    flash: Color,
    /// The step in which the flash will have faded.
    fades_at: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Touches(FxHashMap<ObjectId, Touch>);

impl Touches {
    pub fn listen(scene: &mut Scene<Sandbox>, profile: ProfileId) {
        scene.on_collision_enter(profile, |scene, sandbox, hit| {
            sandbox.touches.hear(Phase::Enter, hit, scene.step_count());
        });
        scene.on_collision_exit(profile, |scene, sandbox, hit| {
            sandbox.touches.hear(Phase::Exit, hit, scene.step_count());
        });
    }

    fn hear(&mut self, phase: Phase, hit: Hit, step: u64) {
        let (object, other) = (hit.object, hit.other_object);
        log::debug!(
            "step {step}: {phase:?} {object:?} with {other:?} at {}",
            hit.point
        );
        let touch = self.0.entry(object).or_insert(Touch {
            contacts: 0,
            flash: ENTER,
            fades_at: 0,
        });
        if phase == Phase::Enter {
            let is_first = touch.contacts == 0;
            let force = if is_first {
                1.0
            } else {
                (hit.impact_speed / HARD_HIT).min(1.0)
            };
            let fades_at = step + (force * FADE_STEPS as f32) as u64;
            touch.contacts += 1;
            if fades_at >= touch.fades_at {
                (touch.flash, touch.fades_at) = (ENTER, fades_at);
            }
        } else {
            touch.contacts -= 1;
            if touch.contacts == 0 {
                (touch.flash, touch.fades_at) = (EXIT, step + FADE_STEPS);
            }
        }
    }

    pub fn forget_faded(&mut self, step: u64) {
        self.0
            .retain(|_, touch| touch.contacts > 0 || touch.fades_at > step);
    }

    pub fn color_of(&self, scene: &Scene<Sandbox>, object: ObjectId) -> Color {
        let touch = self.0.get(&object);
        let steady = match touch {
            // What hangs on a joint may sleep without touching anything.
            _ if scene.is_sleeping(object) => ASLEEP,
            Some(touch) if touch.contacts > 0 => STAY,
            _ => FREE,
        };
        let Some(touch) = touch else {
            return steady;
        };
        let steps_left = touch.fades_at.saturating_sub(scene.step_count());
        palette::mix(
            steady,
            touch.flash,
            1.5 * steps_left as f32 / FADE_STEPS as f32,
        )
    }
}

pub fn draw_legend(painter: &mut Painter) {
    let (mut left, top) = (STAGE_SIZE.x - 340.0, 12.0);
    painter.fill(
        Rect::new(left - 10.0, top - 5.0, 342.0, 26.0),
        palette::PANEL,
    );
    let legend = [
        ("free", FREE),
        ("Enter", ENTER),
        ("Stay", STAY),
        ("Exit", EXIT),
        ("asleep", ASLEEP),
    ];
    for (name, color) in legend {
        painter.fill(Rect::new(left, top + 3.0, 10.0, 10.0), color);
        painter.text([left + 16.0, top], name, palette::WHITE);
        left += width_of(name) + 34.0;
    }
}
