//! `--level`: a character in a level of the user's own, to see what collides there.

mod picture;
mod source;

use std::rc::Rc;

use anyhow::{Context, Result};
use jostle::level::{Level, MapObject};
use jostle::{
    Camera, Character, Collider, Object, ObjectId, QueryFilter, Rect, Rigidbody, Scene, Vec2,
};
use sdl2::keyboard::Keycode;
use sdl2::mouse::MouseButton;
pub use source::Source;

use crate::input::Input;
use crate::paint::{Painter, palette};
use crate::saves::Resume;
use crate::stage::{Game, Keys, Play, Rows, STAGE_SIZE};

// Lengths are in cells, so that it plays alike at any size of tile.
const BODY: Vec2 = Vec2::new(0.6, 0.9);
const GRAVITY: f32 = 45.0;
const RUN_SPEED: f32 = 8.0;
/// Clears three cells, but not four.
const JUMP_SPEED: f32 = 17.5;

/// A level is first shown whole, unless a cell would be fewer pixels of the screen than this.
const SMALLEST_CELL: f32 = 6.0;

/// What authors call the object that marks where the player starts.
const START_NAMES: [&str; 4] = ["player", "start", "spawn", "hero"];

/// The state of a visit to a level.
#[derive(Clone)]
pub struct Viewer {
    /// What the file became.
    pub level: Rc<Level>,
    /// The character's object.
    pub player: ObjectId,
    warning_lines: Rc<[String]>,
    cell: f32,
    start: Vec2,
    has_gravity: bool,
}

impl Viewer {
    /// Loads the level, and finds the character a place in it.
    pub fn start(source: &Source) -> Result<Play<Self>> {
        let mut scene: Scene<Self> = Scene::new();
        let file = source.level.as_ref().context("no level was named")?;
        let level = source.loader().load(&mut scene, file)?;
        // A map of objects alone may have any size of tile.
        let cell = level.tile_size.x.min(level.tile_size.y).clamp(4.0, 512.0);
        let marked = level.objects().find(|object| is_start(object));
        let wanted = marked.map_or(level.bounds.center(), |marker| marker.position);
        let footing = find_footing(&scene, wanted, level.bounds, cell);
        let start = footing.unwrap_or(wanted);

        let character = Character::default().with_step_up(cell * 0.25);
        let player = Object::at(start)
            .with_collider(Collider::capsule(BODY.x * cell, BODY.y * cell))
            .with_rigidbody(Rigidbody::character(character));
        let player = scene.spawn(player)?;
        let size = level.bounds.grown(cell).size();
        let whole = (STAGE_SIZE.x / size.x).min(STAGE_SIZE.y / size.y);
        let camera = Camera::new(start, STAGE_SIZE)
            .with_zoom(whole.clamp(SMALLEST_CELL / cell, 64.0 / cell))
            .with_limits(level.bounds.grown(cell));
        scene.set_camera(camera.following(player));

        let viewer = Self {
            warning_lines: picture::wrap_warnings(&level).into(),
            level: Rc::new(level),
            player,
            cell,
            start,
            // With nothing to stand on, it would only fall out of the level.
            has_gravity: footing.is_some(),
        };
        Ok(Play::new(scene, viewer))
    }

    fn put_player(&self, scene: &mut Scene<Self>, position: Vec2) {
        scene.teleport(self.player, position);
        if let Some(mut body) = scene.rigidbody_mut(self.player) {
            body.set_velocity(Vec2::ZERO);
        }
    }
}

fn is_start(object: &MapObject) -> bool {
    let labels = format!("{} {}", object.name, object.class).to_lowercase();
    START_NAMES.iter().any(|name| labels.contains(name))
}

/// The free place nearest to `wanted` that has ground somewhere below it.
fn find_footing<G>(scene: &Scene<G>, wanted: Vec2, bounds: Rect, cell: f32) -> Option<Vec2> {
    const TRIES_PER_AXIS: f32 = 128.0;
    let solid = QueryFilter::default().without_triggers();
    let suits = |&place: &Vec2| {
        let below = Vec2::Y * (bounds.max().y + cell - place.y).max(cell);
        scene
            .query_rect(Rect::from_center(place, BODY * cell), solid)
            .count()
            == 0
            && scene.cast_ray(place, below, solid).is_some()
    };
    // Whole cells, so that each try is in the middle of one.
    let along = |start: f32, length: f32| {
        let stride = (length / cell / TRIES_PER_AXIS).ceil().max(1.0) * cell;
        (0..(length / stride).ceil() as u32).map(move |i| start + cell * 0.5 + i as f32 * stride)
    };
    let (corner, size) = (bounds.min(), bounds.size());
    let row = |y| along(corner.x, size.x).map(move |x| Vec2::new(x, y));
    let mut places = Vec::from_iter(along(corner.y, size.y).flat_map(row).chain([wanted]));
    places.sort_by(|a, b| (*a - wanted).length().total_cmp(&(*b - wanted).length()));
    places.into_iter().find(suits)
}

impl Game for Viewer {
    const KEYS: Keys = &[
        ("left, right", "run"),
        ("Space", "jump"),
        ("down", "drop off a ledge"),
        ("click", "go there"),
        ("G", "gravity"),
        ("wheel", "zoom"),
    ];

    fn control(&mut self, scene: &mut Scene<Self>, input: &Input, _: f32) -> Result<()> {
        let camera = scene.camera().context("the scene has no camera")?;
        let zoom = camera.zoom() * 1.15f32.powi(input.wheel);
        scene.set_camera(camera.with_zoom(zoom.clamp(1.0 / self.cell, 256.0 / self.cell)));
        if input.was_pressed(MouseButton::Left) && input.mouse.x < STAGE_SIZE.x {
            self.put_player(scene, camera.screen_to_world(input.mouse));
        }
        let reach = self.level.bounds.grown(8.0 * self.cell);
        if (scene.position(self.player)).is_some_and(|position| !reach.contains_point(position)) {
            self.put_player(scene, self.start);
        }

        self.has_gravity ^= input.was_pressed(Keycode::G);
        let gravity = f32::from(self.has_gravity) * GRAVITY * self.cell;
        if scene.physics().gravity().y != gravity {
            scene.physics_mut().set_gravity([0.0, gravity]);
        }
        let mut velocity = input.direction() * (RUN_SPEED * self.cell);
        if velocity.y > 0.0 {
            scene.drop_through(self.player);
        }
        let jumps = input.was_pressed(Keycode::Space) && scene.is_grounded(self.player);
        if let Some(mut body) = scene.rigidbody_mut(self.player) {
            if self.has_gravity {
                velocity.y = if jumps {
                    -JUMP_SPEED * self.cell
                } else {
                    body.velocity().y
                };
            }
            body.set_velocity(velocity);
        }
        Ok(())
    }

    fn draw(&self, scene: &Scene<Self>, painter: &mut Painter) {
        picture::draw_level(&self.level, scene, painter);
        painter.object(scene, self.player, palette::TEAL);
        picture::draw_warnings(&self.warning_lines, painter);
    }

    fn status(&self, scene: &Scene<Self>) -> Rows {
        let grids = self.level.layers.iter().map(|layer| layer.grids.len());
        let loose = self.level.objects().map(|object| object.colliders.len());
        let markers = self
            .level
            .objects()
            .filter(|object| object.colliders.is_empty());
        let position = scene.position(self.player).unwrap_or_default();
        vec![
            ("colliders", grids.chain(loose).sum::<usize>().to_string()),
            ("warnings", self.level.warnings().count().to_string()),
            ("markers", markers.count().to_string()),
            ("position", format!("{:.0}, {:.0}", position.x, position.y)),
            ("grounded", scene.is_grounded(self.player).to_string()),
        ]
    }
}

impl Resume for Viewer {
    type Progress = bool;

    fn progress(&self) -> bool {
        self.has_gravity
    }

    fn resume(&mut self, _: &mut Scene<Self>, has_gravity: bool) {
        self.has_gravity = has_gravity;
    }
}
