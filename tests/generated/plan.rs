//! A scene as plain data: what is in it, what the game does, and what physics says of it.

use std::fmt;

use crate::geometry::Hull;
use crate::joint::Joint;
use crate::vector::{Vector, xy};

#[derive(Clone, Debug)]
pub enum Form {
    Rect(Vector),
    Circle(f64),
    Capsule(Vector),
    /// Clockwise on screen.
    Polygon(Vec<Vector>),
    /// From this point to the one opposite.
    Segment(Vector),
    Tiles(Terrain),
    Compound(Vec<Piece>),
}

/// One collider of a compound item, in the item's frame.
#[derive(Clone, Debug)]
pub struct Piece {
    pub form: Form,
    pub offset: Vector,
    pub angle: f64,
}

/// A tile map, whose top-left corner is its origin.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub cell: f64,
    pub columns: u32,
    pub rows: u32,
    /// The column and row of each filled cell, and the share that is filled at its left and right.
    pub tiles: Vec<([u32; 2], [f64; 2])>,
}

impl Form {
    /// One for each collider.
    pub fn pieces(&self) -> Vec<Piece> {
        match self {
            Self::Compound(pieces) => pieces.clone(),
            form => vec![Piece {
                form: form.clone(),
                offset: Vector::ZERO,
                angle: 0.0,
            }],
        }
    }

    pub fn hulls(&self) -> Vec<Hull> {
        let hull = match *self {
            Self::Rect(size) => {
                let signs = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
                let corners = signs.map(|(x, y)| xy(x * size.x, y * size.y));
                Hull::new(corners.into(), 0.0)
            }
            Self::Circle(radius) => Hull::new(vec![Vector::ZERO], radius),
            Self::Capsule(size) => {
                let radius = size.x.min(size.y) / 2.0;
                let end = size * 0.5 - xy(radius, radius);
                Hull::new(vec![-end, end], radius)
            }
            Self::Polygon(ref corners) => Hull::new(corners.clone(), 0.0),
            Self::Segment(end) => Hull::new(vec![-end, end], 0.0),
            Self::Tiles(ref terrain) => return terrain.hulls(),
            Self::Compound(ref pieces) => {
                let place = |piece: &Piece| {
                    piece.form.hulls()[0]
                        .turned(piece.angle)
                        .moved(piece.offset)
                };
                return pieces.iter().map(place).collect();
            }
        };
        vec![hull]
    }
}

impl Terrain {
    fn hulls(&self) -> Vec<Hull> {
        let hull = |&([column, row], [left, right]): &([u32; 2], [f64; 2])| {
            let foot = xy(column.into(), f64::from(row + 1));
            let corners = [(0.0, 0.0), (0.0, left), (1.0, right), (1.0, 0.0)];
            let mut corners = Vec::from(corners.map(|(x, up)| (foot + xy(x, -up)) * self.cell));
            corners.dedup();
            Hull::new(corners, 0.0)
        };
        self.tiles.iter().map(hull).collect()
    }
}

/// What moves an item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Still,
    /// Its velocity and its spin swing at this many radians a second. All those of a scene move as one.
    Kinematic {
        frequency: f64,
    },
    Dynamic,
    /// The game aims it at a point before each step.
    Steered {
        target: Vector,
        speed: f64,
    },
    /// A character, which the game walks to and fro and makes jump.
    Character {
        speed: f64,
        jump: f64,
        period: f64,
    },
}

/// What an item has if it may turn. It turns about its position, which for a body is its centre of mass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spin {
    /// In radians a second.
    pub speed: f64,
    /// Where the library's object has its origin, in the item's frame.
    pub origin: Vector,
    pub rolling_resistance: f64,
    /// Whether the game turns a kinematic item by `turn_to`, and not by its angular velocity.
    pub is_sent: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub form: Form,
    pub role: Role,
    pub position: Vector,
    pub angle: f64,
    pub velocity: Vector,
    pub spin: Option<Spin>,
    pub mass: f64,
    /// Scenery that sets none takes that of the body that touches it.
    pub friction: Option<f64>,
    pub restitution: f64,
    /// When the game despawns it, in seconds.
    pub lifetime: Option<f64>,
}

impl Item {
    pub fn new(form: Form, role: Role, position: Vector) -> Self {
        Self {
            form,
            role,
            position,
            angle: 0.0,
            velocity: Vector::ZERO,
            spin: None,
            mass: 1.0,
            friction: None,
            restitution: 0.0,
            lifetime: None,
        }
    }

    pub fn block([x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> Self {
        let center = xy(x0 + x1, y0 + y1) * 0.5;
        Self::new(Form::Rect(xy(x1 - x0, y1 - y0)), Role::Still, center)
    }

    pub fn segment(from: Vector, to: Vector) -> Self {
        let form = Form::Segment((to - from) * 0.5);
        Self::new(form, Role::Still, (from + to) * 0.5)
    }

    /// Whether contacts can move it.
    pub fn is_body(&self) -> bool {
        !matches!(self.role, Role::Still | Role::Kinematic { .. })
    }

    /// Whether it has a curved side to roll on.
    pub fn is_round(&self) -> bool {
        self.form.hulls().iter().any(|hull| hull.radius > 0.0)
    }

    pub fn is_character(&self) -> bool {
        matches!(self.role, Role::Character { .. })
    }
}

/// What Coulomb's law says of every body that is listed.
#[derive(Clone, Debug)]
pub struct Slide {
    pub bodies: Vec<usize>,
    pub downhill: Vector,
    pub speed: f64,
    /// Gravity's share along the slope, in pixels a second squared.
    pub pull: f64,
    /// The most that friction can take from that.
    pub grip: f64,
}

/// Pairs of bodies that are each other's reflections in a line through the origin.
#[derive(Clone, Debug)]
pub struct Mirror {
    pub normal: Vector,
    pub twins: Vec<[usize; 2]>,
}

/// What is known of a scene beyond the rules that hold for all.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// The corners of a closed, convex room, which moves and turns with the item that is named.
    pub room: Option<(usize, Vec<Vector>)>,
    /// The bodies are in single file along this direction.
    pub file: Option<Vector>,
    pub slide: Option<Slide>,
    pub mirror: Option<Mirror>,
    /// The bodies are stacked so that they stand, within this many pixels of where they start.
    pub stands_within: Option<f64>,
    /// Everything has had ample time to stop and to fall asleep after this many seconds.
    pub asleep_by: Option<f64>,
}

/// The items list the bodies first.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub items: Vec<Item>,
    pub joints: Vec<Joint>,
    pub gravity: Vector,
    pub rate: f64,
    pub seconds: f64,
    /// Whether the items are spawned from last to first.
    pub is_reversed: bool,
    pub known: Known,
}

impl Plan {
    pub fn bodies(&self) -> &[Item] {
        &self.items[..self.items.partition_point(Item::is_body)]
    }

    /// The least and the greatest value among the bodies.
    pub fn range(&self, value: impl Fn(&Item) -> f64) -> [f64; 2] {
        let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
        let values = self.bodies().iter().map(value);
        values.fold([f64::MAX, f64::MIN], widen)
    }

    pub fn friction(&self) -> [f64; 2] {
        self.range(|body| body.friction.unwrap_or(0.0))
    }

    pub fn restitution(&self) -> [f64; 2] {
        self.range(|body| body.restitution)
    }

    /// Whether the game keeps anything moving.
    pub fn is_driven(&self) -> bool {
        let is_passive = |item: &Item| matches!(item.role, Role::Still | Role::Dynamic);
        !self.items.iter().all(is_passive) || self.joints.iter().any(|joint| joint.motor.is_some())
    }

    pub fn has_spin(&self) -> bool {
        self.items.iter().any(|item| item.spin.is_some())
    }

    /// Whether something may roll or swing for ever, however rough the bodies are.
    pub fn runs_freely(&self) -> bool {
        let rolls = |body: &Item| {
            body.spin.is_some_and(|spin| spin.rolling_resistance == 0.0) && body.is_round()
        };
        !self.joints.is_empty() || self.bodies().iter().any(rolls)
    }

    /// Turns the whole scene about the origin, gravity too.
    pub fn turn(&mut self, angle: f64) {
        let mut vectors = vec![&mut self.gravity];
        for item in &mut self.items {
            item.angle += angle;
            vectors.extend([&mut item.position, &mut item.velocity]);
            if let Role::Steered { target, .. } = &mut item.role {
                vectors.push(target);
            }
        }
        let known = &mut self.known;
        vectors.extend(known.room.iter_mut().flat_map(|(_, corners)| corners));
        vectors.extend(&mut known.file);
        vectors.extend(known.slide.as_mut().map(|slide| &mut slide.downhill));
        vectors.extend(known.mirror.as_mut().map(|mirror| &mut mirror.normal));
        for vector in vectors {
            *vector = vector.turned(angle);
        }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = |body: &Item| match body.form {
            Form::Rect(_) => "box",
            Form::Circle(_) => "circle",
            Form::Capsule(_) => "capsule",
            Form::Polygon(_) => "polygon",
            Form::Segment(_) => "segment",
            Form::Tiles(_) => "tiles",
            Form::Compound(_) => "compound",
        };
        let mut shapes: Vec<&str> = self.bodies().iter().map(shape).collect();
        shapes.sort_unstable();
        shapes.dedup();
        let [lightest, heaviest] = self.range(|body| body.mass);
        let [smallest, largest] = self.range(|body| {
            let size = body.form.hulls()[0].bounds.size();
            size.x.max(size.y)
        });
        write!(
            out,
            "{} bodies ({}) of {smallest:.0} to {largest:.0} px, masses 1:{:.0}, friction {:.2?}, \
             restitution {:.2?}, gravity ({:.0}, {:.0}), {} steps a second",
            self.bodies().len(),
            shapes.join(", "),
            heaviest / lightest,
            self.friction(),
            self.restitution(),
            self.gravity.x,
            self.gravity.y,
            self.rate,
        )?;
        if self.has_spin() {
            let spinning = self.bodies().iter().filter(|body| body.spin.is_some());
            write!(
                out,
                ", {} spinning, {} joints",
                spinning.count(),
                self.joints.len()
            )?;
        }
        Ok(())
    }
}
