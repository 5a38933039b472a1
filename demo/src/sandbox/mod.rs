//! A world to spawn, throw and delete bodies in. Each layout furnishes it differently.

mod behaviours;
mod brush;
pub mod exhibits;
mod hand;
mod layout;
mod playground;
mod touches;
mod toys;
mod view;

pub use layout::{Gauge, Layout};
pub use playground::playground;

use anyhow::Result;
use jostle::{Bounds, ObjectId, Registry, Rigidbody, RigidbodyType, Scene, ShapeKind, Vec2};
use sdl2::keyboard::Keycode;
use sdl2::pixels::Color;
use serde::{Deserialize, Serialize};

use crate::input::Input;
use crate::paint::{Painter, drawn_pose, palette, width_of};
use crate::saves::Resume;
use crate::stage::{Game, Keys, Play, Rows, STAGE_SIZE};
use brush::Brush;
use hand::Hand;
use touches::Touches;

/// The tag of what the player may grab and delete. The level's is 0.
pub const BODY: u64 = 1;

const GRAVITY: Vec2 = Vec2::new(0.0, 980.0);

/// The sandbox's state.
#[derive(Clone)]
pub struct Sandbox {
    /// What the layout measures.
    pub gauges: Vec<Gauge>,
    signs: Vec<(Vec2, &'static str)>,
    /// Where the mouse is in the world.
    pointer: Vec2,
    crushes: u32,
    brush: Brush,
    hand: Hand,
    touches: Touches,
}

impl Sandbox {
    /// Starts a sandbox that `furnish` has filled.
    pub fn start(furnish: fn(&mut Layout) -> Result<()>) -> Result<Play<Self>> {
        let mut layout = Layout::new();
        let brush = Brush::new(layout.scene.manager_mut())?;
        for profile in brush.profiles() {
            Touches::listen(&mut layout.scene, profile);
        }
        furnish(&mut layout)?;
        let sandbox = Self {
            gauges: layout.gauges,
            signs: layout.signs,
            pointer: Vec2::ZERO,
            crushes: 0,
            brush,
            hand: Hand::default(),
            touches: Touches::default(),
        };
        Ok(Play::new(layout.scene, sandbox))
    }

    fn color_of(&self, scene: &Scene<Self>, object: ObjectId) -> Color {
        if scene.tag(object) == Some(BODY) {
            return self.touches.color_of(scene, object);
        }
        let mut colliders = scene
            .colliders_of(object)
            .filter_map(|id| scene.collider(id));
        if colliders.any(|collider| collider.is_trigger()) {
            let is_busy = scene.contacts(object).next().is_some();
            return palette::translucent(palette::YELLOW, if is_busy { 0.2 } else { 0.08 });
        }
        match scene.rigidbody(object).map(Rigidbody::body_type) {
            None | Some(RigidbodyType::Static) => palette::STONE,
            Some(_) => palette::PURPLE,
        }
    }
}

impl Game for Sandbox {
    const KEYS: Keys = &[
        ("left click", "box, or grab"),
        ("right click", "circle"),
        ("hold a button", "pour"),
        ("Space", "add 1,000"),
        ("3, 4", "rope, ragdoll"),
        ("hold X", "delete"),
        ("U", "upright, or spinning"),
        ("1, 2", "profile, body type"),
        ("arrows, middle drag", "pan"),
        ("wheel", "zoom"),
        ("G", "gravity"),
        ("B", "camera bounds"),
    ];

    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, seconds: f32) -> Result<()> {
        self.pointer = view::steer(scene, input, seconds);
        if input.was_pressed(Keycode::G) {
            let toggled = GRAVITY - scene.physics().gravity();
            scene.physics_mut().set_gravity(toggled);
        }
        if input.was_pressed(Keycode::B) {
            let is_bounded = scene.bounds() == Bounds::Camera;
            scene.set_bounds(if is_bounded {
                Bounds::World
            } else {
                Bounds::Camera
            });
        }
        if input.was_pressed(Keycode::U) {
            self.brush.spins ^= true;
            set_spinning(scene, self.brush.spins);
        }
        self.hand.control(scene, input, self.pointer)?;
        let is_free = !self.hand.is_holding() && input.mouse.x < STAGE_SIZE.x;
        self.brush
            .control(scene, input, is_free.then_some(self.pointer), seconds)?;
        self.touches.forget_faded(scene.step_count());
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        painter.grid(100.0);
        for object in scene.objects_in_view() {
            painter.object(scene, object, self.color_of(scene, object));
            mark_if_rolling(scene, object, painter);
        }
        self.hand.draw(scene, painter);
        for &(place, text) in &self.signs {
            let middle = painter.camera().world_to_screen(place);
            painter.text(
                middle - Vec2::X * (width_of(text) * 0.5),
                text,
                palette::GREY,
            );
        }
        touches::draw_legend(painter);
    }

    fn status(&self, scene: &Scene<Self>) -> Rows {
        let bodies: Vec<ObjectId> = bodies(scene).collect();
        let count = |test: fn(&Scene<Self>, ObjectId) -> bool| {
            bodies
                .iter()
                .filter(|&&body| test(scene, body))
                .count()
                .to_string()
        };
        let has_gravity = scene.physics().gravity() != Vec2::ZERO;
        let mut rows = vec![
            ("bodies", bodies.len().to_string()),
            ("asleep", count(Scene::is_sleeping)),
            ("frozen", count(Scene::is_frozen)),
            ("spawns", self.brush.describe(scene.manager())),
            (
                "spin",
                if self.brush.spins { "on" } else { "off" }.to_owned(),
            ),
            ("gravity", if has_gravity { "on" } else { "off" }.to_owned()),
            ("bounds", format!("{:?}", scene.bounds())),
        ];
        let gauges = self.gauges.iter();
        rows.extend(gauges.map(|gauge| (gauge.name, gauge.show(scene, self))));
        rows
    }
}

/// What playing changes in a [`Sandbox`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Progress(u32, Brush, Hand, Touches);

impl Resume for Sandbox {
    type Progress = Progress;

    fn components() -> Registry<Self> {
        behaviours::registry()
    }

    fn progress(&self) -> Progress {
        let Self {
            crushes,
            brush,
            hand,
            touches,
            ..
        } = self.clone();
        Progress(crushes, brush, hand, touches)
    }

    /// All its handlers are on profiles, and so are still there.
    fn resume(&mut self, _: &mut Scene<Self>, progress: Progress) {
        Progress(self.crushes, self.brush, self.hand, self.touches) = progress;
    }
}

/// Lets every loose dynamic body spin, or stands it upright. Ropes and ragdolls must still bend.
fn set_spinning(scene: &mut Scene<Sandbox>, spins: bool) {
    for object in bodies(scene).collect::<Vec<_>>() {
        if scene.joints_of(object).next().is_none()
            && let Some(mut body) = scene.rigidbody_mut(object)
            && body.body_type() == RigidbodyType::Dynamic
        {
            body.set_spinning(spins);
            if !spins {
                scene.set_angle(object, 0.0);
            }
        }
    }
}

/// A dot off its centre lets a circle be seen to turn.
fn mark_if_rolling(scene: &Scene<Sandbox>, object: ObjectId, painter: &mut Painter) {
    if scene.rigidbody(object).is_some_and(Rigidbody::is_spinning)
        && let Some(collider) = scene.colliders_of(object).find_map(|id| scene.collider(id))
        && let ShapeKind::Circle(radius) = collider.shape().kind()
    {
        let place = drawn_pose(scene, object).transform_point([radius * 0.5, 0.0]);
        painter.disc(place, radius * 0.25, palette::BACKGROUND);
    }
}

/// Everything tagged [`BODY`], oldest first.
pub fn bodies(scene: &Scene<Sandbox>) -> impl Iterator<Item = ObjectId> {
    scene
        .objects()
        .filter(|&object| scene.tag(object) == Some(BODY))
}
