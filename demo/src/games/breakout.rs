//! Breakout. It shows `move_to`, perfect bounce, and despawning from a callback.

use anyhow::Result;
use jostle::{Collider, Hit, Object, ObjectId, Rect, Rigidbody, Scene, Vec2};
use sdl2::mouse::MouseButton;
use sdl2::pixels::Color;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::input::Input;
use crate::paint::{Painter, palette};
use crate::saves::Resume;
use crate::stage::{Game, Keys, Play, Rows};

const COURT: Rect = Rect::new(32.0, 32.0, 960.0, 760.0);
const PADDLE_SIZE: Vec2 = Vec2::new(130.0, 16.0);
const PADDLE_HEIGHT: f32 = 670.0;
const BRICK_SIZE: Vec2 = Vec2::new(72.0, 26.0);
const COLUMNS: u32 = 12;
const BALL_RADIUS: f32 = 8.0;

/// A brick's tag is its row, from 1. Everything else has tag 0.
const ROWS: [Color; 6] = [
    palette::RED,
    palette::ORANGE,
    palette::YELLOW,
    palette::GREEN,
    palette::TEAL,
    palette::BLUE,
];

/// The state of a game of breakout.
#[derive(Clone, Serialize, Deserialize)]
pub struct Breakout {
    /// How many bricks are left.
    pub bricks: u32,
    /// How many balls are left, with the one in play.
    pub lives: u32,
    /// The ball, unless it waits to be served.
    pub ball: Option<ObjectId>,
    paddle: ObjectId,
    pit: ObjectId,
}

impl Breakout {
    /// Builds the court.
    pub fn start() -> Result<Play<Self>> {
        let mut scene: Scene<Self> = Scene::new();
        scene.physics_mut().set_gravity(Vec2::ZERO);
        let block = |center: Vec2, size: Vec2| {
            Object::at(center).with_collider(Collider::rect(size.x, size.y))
        };

        let beside = Vec2::X * COURT.size().x;
        let above = -Vec2::Y * COURT.size().y;
        for offset in [-beside, beside] {
            scene.spawn(block(COURT.center() + offset, COURT.size()))?;
        }
        scene.spawn(block(COURT.center() + above, COURT.size() + beside))?;
        let pit = scene.spawn(block(COURT.center() - above, COURT.size()))?;

        for row in 1..=ROWS.len() {
            for column in 0..COLUMNS {
                let place = Vec2::new(
                    116.0 + BRICK_SIZE.x * column as f32,
                    110.0 + BRICK_SIZE.y * row as f32,
                );
                scene.spawn(block(place, BRICK_SIZE).with_tag(row as u64))?;
            }
        }

        let paddle = scene.spawn(block(
            Vec2::new(COURT.center().x, PADDLE_HEIGHT),
            PADDLE_SIZE,
        ))?;
        let bricks = COLUMNS * ROWS.len() as u32;
        let game = Self {
            bricks,
            lives: 3,
            ball: None,
            paddle,
            pit,
        };
        game.listen(&mut scene);
        Ok(Play::new(scene, game))
    }

    fn listen(&self, scene: &mut Scene<Self>) {
        scene.on_collision_enter(self.pit, |scene, game, hit| {
            scene.despawn(hit.other_object);
            (game.ball, game.lives) = (None, game.lives - 1);
        });
        scene.on_collision_enter(self.paddle, Self::return_ball);
        for brick in scene.objects() {
            if scene.tag(brick) != Some(0) {
                scene.on_collision_enter(brick, |scene, game, hit| {
                    scene.despawn(hit.object);
                    game.bricks -= 1;
                });
            }
        }
    }

    /// Whether the wall or the balls have run out.
    pub fn outcome(&self) -> Outcome {
        match (self.bricks, self.lives) {
            (0, _) => Outcome::Won,
            (_, 0) => Outcome::Lost,
            _ => Outcome::Playing,
        }
    }

    /// The further from the paddle's middle the ball lands, the flatter it leaves.
    fn return_ball(scene: &mut Scene<Self>, game: &mut Self, hit: Hit) {
        let middle = scene.position(hit.object).unwrap_or_default();
        let lean = (hit.point.x - middle.x) / (PADDLE_SIZE.x * 0.5);
        if let Some(mut ball) = scene.rigidbody_mut(hit.other_object) {
            ball.set_velocity(game.launch(lean));
        }
    }

    /// The ball speeds up as the wall thins.
    fn launch(&self, lean: f32) -> Vec2 {
        Vec2::new(1.4 * lean, -1.0).normalize_or_zero() * (760.0 - 4.0 * self.bricks as f32)
    }

    fn serving_place(&self, scene: &Scene<Self>) -> Vec2 {
        scene.draw_position(self.paddle).unwrap_or_default()
            - Vec2::Y * (PADDLE_SIZE.y + BALL_RADIUS)
    }
}

impl Game for Breakout {
    const KEYS: Keys = &[("mouse", "paddle"), ("left click", "serve")];

    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, _: f32) -> Result<()> {
        // The paddle stops short of the walls, so that it can never squeeze the ball.
        let reach = COURT.grown(-PADDLE_SIZE.x * 0.5 - 2.0 * BALL_RADIUS);
        let x = input.mouse.x.clamp(reach.min().x, reach.max().x);
        scene.move_to(self.paddle, [x, PADDLE_HEIGHT]);

        if self.outcome() != Outcome::Playing {
            self.ball.take().map(|ball| scene.despawn(ball));
        } else if self.ball.is_none() && input.was_pressed(MouseButton::Left) {
            let ball = Object::at(self.serving_place(scene))
                .with_collider(Collider::circle(BALL_RADIUS).with_restitution(1.0))
                .with_rigidbody(Rigidbody::dynamic().with_velocity(self.launch(0.3)));
            self.ball = Some(scene.spawn(ball)?);
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        for object in scene.objects_in_view() {
            let color = match scene.tag(object) {
                Some(row @ 1..) => ROWS[row as usize - 1],
                _ if object == self.paddle || Some(object) == self.ball => palette::WHITE,
                _ => palette::STONE,
            };
            painter.object(scene, object, color);
        }
        if self.ball.is_none() && self.outcome() == Outcome::Playing {
            painter.disc(self.serving_place(scene), BALL_RADIUS, palette::WHITE);
            painter.banner("Click to serve.");
        }
        self.outcome().announce(painter);
    }

    fn status(&self, _: &Scene<Self>) -> Rows {
        vec![
            ("bricks", self.bricks.to_string()),
            ("lives", self.lives.to_string()),
            ("outcome", format!("{:?}", self.outcome())),
        ]
    }
}

impl Resume for Breakout {
    type Progress = Self;

    fn progress(&self) -> Self {
        self.clone()
    }

    fn resume(&mut self, scene: &mut Scene<Self>, progress: Self) {
        *self = progress;
        self.listen(scene);
    }
}
