//! Bodies as plain data, which any engine can be given.

use std::f32::consts::{PI, TAU};

use jostle::{Pose, Rect, Vec2};
use parry2d::math::Vector;
use parry2d::shape::SharedShape;

/// A collider's shape, in pixels.
#[derive(Clone, Copy)]
pub enum Form {
    /// By its radius.
    Circle(f32),
    /// By its width and height.
    Box(Vec2),
    /// Along x.
    Capsule {
        /// From tip to tip.
        length: f32,
        /// Of each end.
        radius: f32,
    },
    /// A regular polygon.
    Regular {
        /// From 3. Box2D takes up to 8.
        corners: u32,
        /// From its centre to a corner.
        radius: f32,
    },
    /// By its corners, clockwise on screen.
    Triangle([Vec2; 3]),
    /// From this point to the one opposite.
    Segment(Vec2),
}

impl Form {
    /// By its side.
    pub fn square(side: f32) -> Self {
        Self::Box(Vec2::new(side, side))
    }

    /// In px².
    pub fn area(self) -> f32 {
        match self {
            Self::Circle(radius) => PI * radius * radius,
            Self::Box(size) => size.x * size.y,
            Self::Capsule { length, radius } => (2.0 * length + (PI - 4.0) * radius) * radius,
            Self::Regular { corners, radius } => {
                corners as f32 / 2.0 * radius * radius * (TAU / corners as f32).sin()
            }
            Self::Triangle([a, b, c]) => (b - a).perp().dot(c - a).abs() / 2.0,
            Self::Segment(_) => 0.0,
        }
    }

    /// The point, segment or polygon that gives the form when it is grown by [`Self::rounding`].
    pub fn core(self) -> Vec<Vec2> {
        match self {
            Self::Circle(_) => vec![Vec2::ZERO],
            Self::Box(size) => [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
                .map(|(x, y)| Vec2::new(x * size.x, y * size.y))
                .to_vec(),
            Self::Capsule { length, radius } => {
                let end = Vec2::X * (length / 2.0 - radius);
                vec![-end, end]
            }
            Self::Regular { corners, radius } => (0..corners)
                .map(|corner| (TAU * corner as f32 / corners as f32).sin_cos())
                .map(|(sin, cos)| Vec2::new(cos, sin) * radius)
                .collect(),
            Self::Triangle(corners) => corners.to_vec(),
            Self::Segment(end) => vec![-end, end],
        }
    }

    /// How far it reaches beyond its core.
    pub fn rounding(self) -> f32 {
        match self {
            Self::Circle(radius) | Self::Capsule { radius, .. } => radius,
            Self::Box(_) | Self::Regular { .. } | Self::Triangle(_) | Self::Segment(_) => 0.0,
        }
    }

    /// From its origin to its furthest point.
    pub fn reach(self) -> f32 {
        let corners = self.core().into_iter();
        corners.map(Vec2::length).fold(0.0, f32::max) + self.rounding()
    }

    /// The same shape, in a unit of this many pixels.
    pub fn to_parry(self, unit: f32) -> SharedShape {
        match self {
            Self::Circle(radius) => SharedShape::ball(radius / unit),
            Self::Box(size) => SharedShape::cuboid(size.x / unit / 2.0, size.y / unit / 2.0),
            Self::Capsule { length, radius } => {
                SharedShape::capsule_x((length / 2.0 - radius) / unit, radius / unit)
            }
            Self::Regular { .. } | Self::Triangle(_) => {
                let scaled = |corner: Vec2| Vector::new(corner.x, corner.y) / unit;
                let ring = self.core().into_iter().map(scaled).collect();
                SharedShape::convex_polyline(ring).expect("the polygon is convex")
            }
            Self::Segment(end) => {
                let end = Vector::new(end.x, end.y) / unit;
                SharedShape::segment(-end, end)
            }
        }
    }
}

/// How a body moves, and what it meets.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Static and solid.
    Wall,
    /// Dynamic and solid.
    Free,
    /// Dynamic, and meets nothing.
    Ghost,
    /// A static trigger that notices what is solid.
    Zone,
    /// A kinematic trigger that notices only bullets.
    Target,
    /// Kinematic, and noticed only by targets.
    Bullet,
}

impl Role {
    /// The bits of its layer, and of the layers that it meets.
    pub(super) fn layers(self) -> (u32, u32) {
        match self {
            Self::Wall | Self::Free | Self::Zone => (0b001, 0b001),
            Self::Ghost => (0b1000, 0),
            Self::Target => (0b010, 0b100),
            Self::Bullet => (0b100, 0b010),
        }
    }
}

/// A pin through two bodies, which then do not collide with each other.
#[derive(Clone, Copy)]
pub struct Hinge {
    /// By number.
    pub bodies: [usize; 2],
    /// In the world, as the bodies start.
    pub point: Vec2,
    /// How far the second may turn on the first, in radians.
    pub limits: Option<[f32; 2]>,
}

impl Hinge {
    /// The pin's place on each of its bodies, which are among these.
    pub fn anchors(&self, bodies: &[Body]) -> [Vec2; 2] {
        let local = |body: Body| (self.point - body.position).rotate(-body.angle);
        self.bodies.map(|number| local(bodies[number]))
    }
}

/// A body with one collider.
#[derive(Clone, Copy)]
pub struct Body {
    /// How it moves.
    pub role: Role,
    /// Its shape.
    pub form: Form,
    /// Of its centre, in pixels.
    pub position: Vec2,
    /// In radians.
    pub angle: f32,
    /// In px/s.
    pub velocity: Vec2,
    /// As a multiple of the usual.
    pub density: f32,
}

impl Body {
    /// Dynamic, and at rest.
    pub fn free(form: Form, position: impl Into<Vec2>) -> Self {
        Self {
            role: Role::Free,
            form,
            position: position.into(),
            angle: 0.0,
            velocity: Vec2::ZERO,
            density: 1.0,
        }
    }

    /// Static.
    pub fn fixed(form: Form, position: impl Into<Vec2>) -> Self {
        Self {
            role: Role::Wall,
            ..Self::free(form, position)
        }
    }

    /// A static box between two corners.
    pub fn wall(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        let rect = Rect::from_corners(min, max);
        Self::fixed(Form::Box(rect.size()), rect.center())
    }

    /// The square tile in this column and row.
    pub fn tile(side: f32, cell: [u32; 2]) -> Self {
        let [x, y] = cell.map(|index| index as f32 * side);
        Self::wall([x, y], [x + side, y + side])
    }

    /// Its position and angle.
    pub fn pose(&self) -> Pose {
        Pose::new(self.position, self.angle)
    }

    /// In px² of the usual density.
    pub fn mass(&self) -> f32 {
        self.density * self.form.area()
    }
}
