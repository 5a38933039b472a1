use crate::error::Error;
use crate::ids::ObjectId;
use crate::limits::{MAX_SIZE, MAX_ZOOM, check_point, check_range, check_size};
use crate::math::{Rect, Vec2};
use crate::scene::Scene;

/// Which part of the world a step simulates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bounds {
    /// The camera's view and its margin. The rest is [`Offscreen`](crate::Offscreen). With no
    /// camera, it is the whole world.
    #[default]
    Camera,
    /// The whole world. The camera only draws, as a networked game needs.
    World,
}

/// A window onto the world. It is checked by [`Scene::set_camera`].
///
/// ```
/// # use jostle::{Camera, Vec2};
/// let camera = Camera::new([1000.0, 0.0], [640.0, 360.0]).with_zoom(2.0);
/// assert_eq!(camera.world_to_screen([1010.0, 0.0]), Vec2::new(340.0, 180.0));
/// assert_eq!(camera.view().size(), Vec2::new(320.0, 180.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Camera {
    pub(in crate::scene) center: Vec2,
    pub(in crate::scene) size: Vec2,
    pub(in crate::scene) zoom: f32,
    pub(in crate::scene) margin: f32,
    pub(in crate::scene) followed: Option<ObjectId>,
    pub(in crate::scene) limits: Option<Rect>,
}

impl Camera {
    /// Looks at `center` through a screen of `size` pixels, at zoom 1 and with a 64 px margin.
    pub fn new(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        Self {
            center: center.into(),
            size: size.into(),
            zoom: 1.0,
            margin: 64.0,
            followed: None,
            limits: None,
        }
    }

    /// Looks at another point.
    pub fn with_center(self, center: impl Into<Vec2>) -> Self {
        Self {
            center: center.into(),
            ..self
        }
    }

    /// Sets the size of the screen, in its own pixels.
    pub fn with_size(self, size: impl Into<Vec2>) -> Self {
        Self {
            size: size.into(),
            ..self
        }
    }

    /// Sets how many pixels of the screen one pixel of the world takes.
    pub fn with_zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Sets how far outside the view objects keep running, in pixels of the world.
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Keeps the view inside a rectangle, such as the level. A smaller one is centred.
    pub fn with_limits(self, limits: impl Into<Option<Rect>>) -> Self {
        Self {
            limits: limits.into(),
            ..self
        }
    }

    /// Centres on an object after each step, or with `None` stops. That object never freezes.
    pub fn following(self, object: impl Into<Option<ObjectId>>) -> Self {
        Self {
            followed: object.into(),
            ..self
        }
    }

    /// The point of the world in the middle of the screen.
    pub fn center(&self) -> Vec2 {
        let Some(limits) = self.limits else {
            return self.center;
        };
        let play = ((limits.size() - self.size / self.zoom) * 0.5).max(Vec2::ZERO);
        self.center
            .max(limits.center() - play)
            .min(limits.center() + play)
    }

    /// The size of the screen.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// How many pixels of the screen one pixel of the world takes.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// How far outside the view objects keep running.
    pub fn margin(&self) -> f32 {
        self.margin
    }

    /// The rectangle that the view is kept inside.
    pub fn limits(&self) -> Option<Rect> {
        self.limits
    }

    /// The object that it follows.
    pub fn followed(&self) -> Option<ObjectId> {
        self.followed
    }

    /// The part of the world that is on the screen.
    pub fn view(&self) -> Rect {
        Rect::from_center(self.center(), self.size / self.zoom)
    }

    /// Where a point of the world is on the screen, whose top left is (0, 0).
    pub fn world_to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        (point.into() - self.center()) * self.zoom + self.size * 0.5
    }

    /// Which point of the world is under a point of the screen, such as the mouse.
    pub fn screen_to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        (point.into() - self.size * 0.5) / self.zoom + self.center()
    }

    pub(in crate::scene) fn view_with_margin(&self) -> Rect {
        self.view().grown(self.margin)
    }

    pub(in crate::scene) fn validate(&self) -> Result<(), Error> {
        check_point("camera center", self.center)?;
        check_size("camera width", self.size.x)?;
        check_size("camera height", self.size.y)?;
        check_range("zoom", self.zoom, 1.0 / MAX_ZOOM, MAX_ZOOM)?;
        check_range("camera margin", self.margin, 0.0, MAX_SIZE)?;
        let Some(limits) = self.limits else {
            return Ok(());
        };
        [limits.min, limits.max]
            .into_iter()
            .try_for_each(|corner| check_point("camera limit", corner))?;
        if limits.is_valid() {
            Ok(())
        } else {
            Err(Error::invalid(
                "camera limits",
                limits,
                "of a size that is not negative",
            ))
        }
    }
}

impl<G> Scene<G> {
    /// Sets the camera, or with `None` removes it. See [`Bounds`] for what it does to a step.
    pub fn set_camera(&mut self, camera: impl Into<Option<Camera>>) {
        let camera: Option<Camera> = camera.into();
        // A camera whose object has gone can still be zoomed or resized.
        let followed = [camera, self.camera].map(|camera| camera?.followed);
        let checked = match followed {
            [Some(object), before] if before != Some(object) => self.object_row(object).map(drop),
            _ => Ok(()),
        };
        let checked = checked.and(camera.as_ref().map_or(Ok(()), Camera::validate));
        if self.errors.accept(checked) {
            self.camera = camera;
            self.follow();
        }
    }

    /// The camera as the steps see it. To change it, give a copy to [`set_camera`](Self::set_camera).
    pub fn camera(&self) -> Option<Camera> {
        self.camera
    }

    /// The camera to draw with. One that follows is centred on its object's
    /// [`draw_position`](Self::draw_position).
    pub fn draw_camera(&self) -> Option<Camera> {
        let camera = self.camera?;
        let center = camera
            .followed
            .and_then(|object| self.draw_position(object));
        Some(camera.with_center(center.unwrap_or(camera.center)))
    }

    /// Which part of the world a step simulates.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Sets which part of the world a step simulates.
    pub fn set_bounds(&mut self, bounds: Bounds) {
        self.bounds = bounds;
    }

    /// The objects to draw, oldest first: those in the camera's view and its margin, or all of
    /// them if there is no camera. One with no enabled collider goes by its position.
    pub fn objects_in_view(&self) -> impl Iterator<Item = ObjectId> + use<G> {
        let rows = match self.draw_camera() {
            Some(camera) => self.queries().objects_in(camera.view_with_margin()),
            None => self.world.objects_in_order(),
        };
        self.world.object_ids(rows).into_iter()
    }

    /// A camera whose object is gone stays where it was.
    pub(in crate::scene) fn follow(&mut self) {
        let center = self
            .camera
            .and_then(|camera| self.position(camera.followed?));
        if let (Some(camera), Some(center)) = (&mut self.camera, center) {
            camera.center = center;
        }
    }
}
