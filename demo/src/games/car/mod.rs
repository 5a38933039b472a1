//! A car on hills. It shows wheel joints, a body of several colliders, and a bridge of hinges.

mod course;

use std::f32::consts::TAU;

use anyhow::Result;
use jostle::{Camera, Collider, Hit, Joint, JointId, Object, ObjectId, Rigidbody, Scene, Vec2};
use sdl2::keyboard::Keycode;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::input::Input;
use crate::paint::{Painter, drawn_pose, palette};
use crate::saves::Resume;
use crate::stage::{Game, Keys, Play, Rows, STAGE_SIZE};

#[rustfmt::skip]
const HULL: [[f32; 2]; 6] =
    [[-58.0, -12.0], [24.0, -12.0], [58.0, -3.0], [58.0, 6.0], [48.0, 10.0], [-54.0, 10.0]];
const HEAD: Vec2 = Vec2::new(-8.0, -27.0);
const HEAD_RADIUS: f32 = 11.0;
/// The tag of the head's collider.
const DRIVER: u64 = 1;
/// Where the wheels are on the chassis, with no weight on the springs.
const AXLES: [Vec2; 2] = [Vec2::new(-40.0, 32.0), Vec2::new(40.0, 32.0)];
const WHEEL_RADIUS: f32 = 17.0;

/// In radians a second.
const WHEEL_SPEED: f32 = 28.0;
const ENGINE_TORQUE: f32 = 66_000.0;
const BRAKE_TORQUE: f32 = 120_000.0;
/// What slows a car that coasts.
const IDLE_TORQUE: f32 = 5_000.0;
/// Too little to lift a wheel off the ground.
const LEAN_TORQUE: f32 = 250_000.0;

/// The state of a drive.
#[derive(Clone, Serialize, Deserialize)]
pub struct Car {
    /// The car's body.
    pub chassis: ObjectId,
    /// The joint of the back wheel, and that of the front.
    pub axles: Vec<JointId>,
    /// The planks of the bridge, from the near bank to the far.
    pub bridge: Vec<ObjectId>,
    outcome: Outcome,
    /// How many steps the drive has taken.
    steps: u64,
}

impl Car {
    /// Builds the course and the car.
    pub fn start() -> Result<Play<Self>> {
        let mut scene: Scene<Self> = Scene::new();
        let bridge = course::build(&mut scene)?;

        let place = course::START - Vec2::Y * (AXLES[0].y + WHEEL_RADIUS);
        let head = Collider::circle(HEAD_RADIUS).with_offset(HEAD);
        let chassis = Object::at(place)
            .with_collider(Collider::polygon(HULL))
            .with_collider(head.with_tag(DRIVER))
            .with_rigidbody(
                Rigidbody::dynamic()
                    .spinning()
                    .with_mass(8.0)
                    .with_angular_drag(1.0),
            );
        let chassis = scene.spawn(chassis)?;
        scene.on_collision_enter(chassis, Self::touch);

        let mut axles = Vec::new();
        for hub in AXLES.map(|axle| place + axle) {
            let wheel = Object::at(hub)
                .with_collider(Collider::circle(WHEEL_RADIUS).with_friction(1.0))
                .with_rigidbody(Rigidbody::dynamic().spinning().with_mass(1.5));
            let wheel = scene.spawn(wheel)?;
            let suspension = Joint::wheel(hub, Vec2::Y, 3.5, 0.7).with_limits(-18.0, 4.0);
            axles.push(scene.add_joint(chassis, wheel, suspension)?);
        }

        let camera = Camera::new(place, STAGE_SIZE)
            .with_zoom(1.1)
            .with_limits(course::BOUNDS);
        scene.set_camera(camera.following(chassis));
        let game = Self {
            chassis,
            axles,
            bridge,
            outcome: Outcome::Playing,
            steps: 0,
        };
        Ok(Play::new(scene, game))
    }

    /// Whether the car has reached the flag, or come down on its driver.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    fn touch(_: &mut Scene<Self>, game: &mut Self, hit: Hit) {
        game.outcome = match (game.outcome, hit.collider_tag, hit.other_tag) {
            (Outcome::Playing, _, course::FINISH) => Outcome::Won,
            (Outcome::Playing, _, course::RIVER) => Outcome::Lost,
            (Outcome::Playing, DRIVER, course::GROUND) => Outcome::Lost,
            (Outcome::Playing, DRIVER, _) if game.bridge.contains(&hit.other_object) => {
                Outcome::Lost
            }
            (outcome, ..) => outcome,
        };
    }

    fn draw_car(&self, scene: &Scene<Self>, painter: &mut Painter) {
        let chassis = drawn_pose(scene, self.chassis);
        let on_chassis = |x, y| chassis.transform_point([x, y]);
        painter.bar(
            [on_chassis(26.0, -10.0), on_chassis(14.0, -32.0)],
            3.0,
            palette::WHITE,
        );
        painter.bar(
            [on_chassis(-8.0, -20.0), on_chassis(-8.0, -8.0)],
            14.0,
            palette::TEAL,
        );
        painter.object(scene, self.chassis, palette::RED);
        painter.disc(chassis.transform_point(HEAD), HEAD_RADIUS, palette::TEAL);
        painter.eyes(chassis, [HEAD.x + 3.0, HEAD.y - 2.0]);
        painter.disc(on_chassis(52.0, 1.0), 3.5, palette::YELLOW);

        let joints = self.axles.iter().filter_map(|&axle| scene.joint(axle));
        for (joint, axle) in joints.zip(AXLES) {
            let wheel = drawn_pose(scene, joint.objects()[1]);
            painter.disc(wheel.position, WHEEL_RADIUS, palette::GREY);
            painter.disc(wheel.position, WHEEL_RADIUS - 5.0, palette::BACKGROUND);
            for way in [0.0, 1.0, 2.0].map(|third| Vec2::from_angle(third * TAU / 3.0)) {
                let rim = wheel.transform_point(way * (WHEEL_RADIUS - 4.0));
                painter.bar([wheel.position, rim], 3.0, palette::GREY);
            }
            painter.bar(
                [on_chassis(axle.x, 0.0), wheel.position],
                4.0,
                palette::YELLOW,
            );
            painter.disc(wheel.position, 4.0, palette::YELLOW);
        }
    }
}

impl Game for Car {
    const KEYS: Keys = &[
        ("right, left", "drive, reverse"),
        ("Space", "brake"),
        ("up, down", "lean in the air"),
    ];

    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, _: f32) -> Result<()> {
        let (direction, is_playing) = (input.direction(), self.outcome == Outcome::Playing);
        let (speed, torque) = if !is_playing || input.is_held(Keycode::Space) {
            (0.0, BRAKE_TORQUE)
        } else if direction.x == 0.0 {
            (0.0, IDLE_TORQUE)
        } else {
            (direction.x * WHEEL_SPEED, ENGINE_TORQUE)
        };
        for &axle in &self.axles {
            if let Some(mut axle) = scene.joint_mut(axle) {
                axle.set_motor(speed, torque);
            }
        }
        if is_playing {
            self.steps = scene.step_count();
            if let Some(mut chassis) = scene.rigidbody_mut(self.chassis) {
                chassis.add_torque(direction.y * LEAN_TORQUE);
            }
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        course::draw(scene, &self.bridge, painter);
        self.draw_car(scene, painter);
        self.outcome.announce(painter);
    }

    fn status(&self, scene: &Scene<Self>) -> Rows {
        let to_go = course::FLAG.x - scene.position(self.chassis).unwrap_or_default().x;
        let seconds = self.steps as f32 / scene.step_rate();
        vec![
            ("to go", format!("{:.0} px", to_go.max(0.0))),
            ("time", format!("{seconds:.1} s")),
            ("outcome", format!("{:?}", self.outcome)),
        ]
    }
}

impl Resume for Car {
    type Progress = Self;

    fn progress(&self) -> Self {
        self.clone()
    }

    fn resume(&mut self, scene: &mut Scene<Self>, progress: Self) {
        *self = progress;
        scene.on_collision_enter(self.chassis, Self::touch);
    }
}
