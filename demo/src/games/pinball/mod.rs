//! Pinball. It shows hinges with limits and motors, a sprung slider, and bounce above 1.

mod table;

use anyhow::Result;
use jostle::{Collider, Hit, Object, ObjectId, Rect, Rigidbody, Scene, Vec2};
use sdl2::keyboard::Keycode;
use sdl2::pixels::Color;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::input::Input;
use crate::paint::{Painter, Sparks, drawn_pose, palette};
use crate::saves::Resume;
use crate::stage::{Game, Keys, Play, Rows, STAGE_SIZE};
use table::{BUMPER, Controls, DRAIN, FLIPPER, KICKER, LAMP, LAMPS, LANE, MILL, PLUNGER, RAIL};

/// The table is tilted, not upright.
const GRAVITY: f32 = 700.0;
const BALL_RADIUS: f32 = 10.0;
const WINNING_SCORE: u32 = 3_000;

/// In radians a second.
const FLIPPER_SPEED: f32 = 18.0;
const FLIPPER_TORQUE: f32 = 3e7;
const DRAW_SPEED: f32 = 90.0;
const DRAW_FORCE: f32 = 1e6;
const FLASH_STEPS: u64 = 8;

/// The state of a game of pinball.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pinball {
    /// The points so far.
    pub score: u32,
    /// How many balls are left, with the one in play.
    pub balls: u32,
    /// The ball in play.
    pub ball: Option<ObjectId>,
    controls: Controls,
    lit: Vec<ObjectId>,
    /// What scored last, and in which step.
    flash: Option<(ObjectId, u64)>,
    sparks: Sparks,
}

impl Pinball {
    /// Builds the table.
    pub fn start() -> Result<Play<Self>> {
        let mut scene: Scene<Self> = Scene::new();
        scene.physics_mut().set_gravity([0.0, GRAVITY]);
        let game = Self {
            score: 0,
            balls: 3,
            ball: None,
            controls: table::build(&mut scene)?,
            lit: Vec::new(),
            flash: None,
            sparks: Sparks::default(),
        };
        Ok(Play::new(scene, game))
    }

    /// Whether the score has been reached, or the balls have run out.
    pub fn outcome(&self) -> Outcome {
        match (self.score, self.balls) {
            (WINNING_SCORE.., _) => Outcome::Won,
            (_, 0) => Outcome::Lost,
            _ => Outcome::Playing,
        }
    }

    fn serve(&mut self, scene: &mut Scene<Self>) -> Result<()> {
        let steel = Collider::circle(BALL_RADIUS).with_restitution(0.3);
        let ball = Object::at([LANE.center().x, table::PLUNGER_TOP - 2.0 * BALL_RADIUS])
            .with_collider(steel.with_friction(0.1))
            .with_rigidbody(Rigidbody::dynamic().spinning());
        let ball = scene.spawn(ball)?;
        scene.on_collision_enter(ball, Self::touch);
        self.ball = Some(ball);
        Ok(())
    }

    fn touch(scene: &mut Scene<Self>, game: &mut Self, hit: Hit) {
        let (points, color) = match hit.other_tag {
            BUMPER => (100, palette::RED),
            KICKER => (20, palette::GREEN),
            MILL => (10, palette::PURPLE),
            LAMP if !game.lit.contains(&hit.other_object) => {
                game.lit.push(hit.other_object);
                let is_last = game.lit.len() == LAMPS;
                game.lit.retain(|_| !is_last);
                (if is_last { 1_000 } else { 50 }, palette::YELLOW)
            }
            DRAIN => {
                scene.despawn(hit.object);
                (game.ball, game.balls) = (None, game.balls - 1);
                return;
            }
            _ => return,
        };
        game.score += points;
        game.flash = Some((hit.other_object, scene.step_count()));
        game.sparks.burst(scene, hit.point, color);
    }

    fn color_of(&self, scene: &Scene<Self>, object: ObjectId) -> Color {
        let is_fresh = |(last, step)| last == object && scene.step_count() < step + FLASH_STEPS;
        match scene.tag(object) {
            _ if self.flash.is_some_and(is_fresh) || Some(object) == self.ball => palette::WHITE,
            Some(LAMP) if self.lit.contains(&object) => palette::YELLOW,
            Some(LAMP) => palette::mix(palette::PANEL, palette::YELLOW, 0.2),
            Some(BUMPER) => palette::RED,
            Some(KICKER) => palette::GREEN,
            Some(MILL) => palette::PURPLE,
            Some(FLIPPER) => palette::TEAL,
            Some(PLUNGER) => palette::ORANGE,
            Some(RAIL) => palette::BLUE,
            _ => palette::PANEL,
        }
    }

    fn draw_score(&self, painter: &mut Painter) {
        let tube = Rect::new(200.0, 236.0, 24.0, 420.0);
        let empty = 1.0 - (self.score as f32 / WINNING_SCORE as f32).min(1.0);
        let level = tube.min() + Vec2::Y * (tube.size().y * empty);
        painter.fill(tube.grown(4.0), palette::PANEL);
        painter.fill(Rect::from_corners(level, tube.max()), palette::YELLOW);
        let score = format!("{:>4} of {WINNING_SCORE}", self.score);
        painter.heading([170.0, 204.0], &score, palette::WHITE);
        for spare in 1..self.balls {
            let place = Vec2::new(770.0, 676.0 - 30.0 * spare as f32);
            painter.disc(place, BALL_RADIUS, palette::GREY);
        }
    }
}

/// A zigzag from a point down to the foot of the screen.
fn draw_coil(painter: &mut Painter, top: Vec2) {
    let bend = |index: u8| {
        let across = if index.is_multiple_of(2) { -8.0 } else { 8.0 };
        top + Vec2::new(across, (STAGE_SIZE.y - top.y) * f32::from(index) / 12.0)
    };
    for index in 0..12 {
        painter.bar([bend(index), bend(index + 1)], 2.0, palette::GREY);
    }
}

impl Game for Pinball {
    const KEYS: Keys = &[("left, right", "flippers"), ("hold Space", "plunger")];

    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, _: f32) -> Result<()> {
        if self.outcome() != Outcome::Playing {
            self.ball.take().map(|ball| scene.despawn(ball));
        } else if self.ball.is_none() {
            self.serve(scene)?;
        }
        let buttons = [
            (Keycode::Left, Keycode::A, -1.0),
            (Keycode::Right, Keycode::D, 1.0),
        ];
        for (hinge, (arrow, letter, up)) in self.controls.flippers.into_iter().zip(buttons) {
            let is_raised = input.is_held(arrow) || input.is_held(letter);
            let way = if is_raised { up } else { -up };
            if let Some(mut hinge) = scene.joint_mut(hinge) {
                hinge.set_motor(way * FLIPPER_SPEED, FLIPPER_TORQUE);
            }
        }
        if let Some(mut plunger) = scene.joint_mut(self.controls.plunger) {
            if input.is_held(Keycode::Space) {
                plunger.set_motor(DRAW_SPEED, DRAW_FORCE);
            } else {
                plunger.remove_motor();
            }
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        painter.polygon(table::outline(), palette::PANEL);
        for object in scene.objects_in_view() {
            let (pose, tag) = (drawn_pose(scene, object), scene.tag(object));
            if tag == Some(PLUNGER) {
                draw_coil(painter, pose.position);
            }
            painter.object(scene, object, self.color_of(scene, object));
            match tag {
                Some(BUMPER) => {
                    painter.disc(pose.position, 18.0, palette::PANEL);
                    painter.disc(pose.position, 12.0, palette::YELLOW);
                }
                Some(FLIPPER | MILL) => painter.disc(pose.position, 3.0, palette::PANEL),
                _ if Some(object) == self.ball => {
                    painter.disc(pose.transform_point([5.0, 0.0]), 2.5, palette::GREY);
                }
                _ => {}
            }
        }
        self.sparks.draw(scene, painter);
        self.draw_score(painter);
        self.outcome().announce(painter);
    }

    fn status(&self, _: &Scene<Self>) -> Rows {
        vec![
            ("score", self.score.to_string()),
            ("balls", self.balls.to_string()),
            ("outcome", format!("{:?}", self.outcome())),
        ]
    }
}

impl Resume for Pinball {
    type Progress = Self;

    fn progress(&self) -> Self {
        self.clone()
    }

    fn resume(&mut self, scene: &mut Scene<Self>, progress: Self) {
        *self = progress;
        if let Some(ball) = self.ball {
            scene.on_collision_enter(ball, Self::touch);
        }
    }
}
