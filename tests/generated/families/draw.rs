//! The random choices that every family makes in the same way.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;

use crate::geometry::Bounds;
use crate::plan::{Form, Item, Piece, Plan, Role};
use crate::vector::{Vector, xy};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Box,
    Circle,
    Capsule,
    Polygon,
    Segment,
    Compound,
}

/// A source of numbers, and the settings of one scene. A family may narrow them before it builds.
pub struct Draw {
    pub rng: Rng,
    pub count: usize,
    pub kinds: Vec<Kind>,
    /// Half the length of the smallest body.
    pub size: f64,
    pub size_ratio: f64,
    pub mass_ratio: f64,
    pub friction: f64,
    pub restitution: f64,
    /// Whether friction and restitution differ from body to body, down to half of the above.
    pub is_mixed: bool,
    pub gravity: f64,
    pub rate: f64,
}

impl Draw {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed).fork();
        let mut spread = |choices: &[(u32, f64, f64)]| spread(&mut rng, choices);
        let count = spread(&[
            (790, 2.0, 40.0),
            (175, 40.0, 250.0),
            (28, 250.0, 1_000.0),
            (4, 1_000.0, 2_000.0),
            (3, 2_000.0, 2_000.0),
        ]);
        let size_ratio = spread(&[
            (4, 1.0, 1.0),
            (3, 1.0, 3.0),
            (2, 3.0, 30.0),
            (1, 30.0, 30.0),
        ]);
        let size = spread(&[(1, 3.0, 16.0_f64.min(120.0 / size_ratio))]);
        let mass_ratio = spread(&[(4, 1.0, 1.0), (5, 1.0, 1_000.0), (1, 1_000.0, 1_000.0)]);
        let friction = spread(&[(2, 0.0, 0.0), (1, 0.01, 0.2), (6, 0.2, 1.0), (1, 1.0, 1.0)]);
        let restitution = spread(&[(4, 0.0, 0.0), (3, 0.05, 0.5), (2, 0.5, 1.0), (1, 1.0, 1.0)]);
        let gravity = spread(&[(4, 980.0, 980.0), (5, 100.0, 4_000.0), (1, 5.0, 100.0)]);
        let rate = spread(&[
            (4, 60.0, 60.0),
            (1, 30.0, 30.0),
            (4, 30.0, 240.0),
            (1, 240.0, 240.0),
        ]);
        let all = [
            Kind::Box,
            Kind::Circle,
            Kind::Capsule,
            Kind::Polygon,
            Kind::Segment,
        ];
        let kinds = match rng.usize(..12) {
            choice @ ..6 => &all[choice % 4..][..1],
            6..8 => &all[..2],
            8..11 => &all[..4],
            _ => &all,
        };
        Self {
            count: count.round() as usize,
            kinds: kinds.into(),
            size,
            size_ratio,
            mass_ratio,
            friction,
            restitution,
            is_mixed: rng.u8(..4) == 0,
            gravity,
            rate: rate.round(),
            rng,
        }
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.rng.f64()
    }

    /// Each doubling is as likely as any other.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        spread(&mut self.rng, &[(1, low, high)])
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    pub fn direction(&mut self) -> Vector {
        xy(1.0, 0.0).turned(self.between(0.0, TAU))
    }

    /// How far to turn a whole scene. The library is given just this angle, so it fits an `f32`.
    pub fn orientation(&mut self, may_be_oblique: bool) -> f64 {
        match self.rng.u8(..10) {
            ..4 => 0.0,
            7.. if may_be_oblique => f64::from(self.between(-PI, PI) as f32),
            _ => FRAC_PI_2 * f64::from(self.rng.i8(-1..=2)),
        }
    }

    /// A dynamic body at the origin. The first two of a scene have the extremes of size and mass.
    pub fn body(&mut self, index: usize) -> Item {
        let (largeness, heaviness) = match index {
            0 => (0.0, 0.0),
            1 => (1.0, 1.0),
            _ => (self.rng.f64().powi(5), self.rng.f64()),
        };
        let kind = self.kinds[self.rng.usize(..self.kinds.len())];
        let form = self.form(kind, self.size * self.size_ratio.powf(largeness));
        let mut body = Item::new(form, Role::Dynamic, Vector::ZERO);
        // In a mixture, a body may lie at any angle.
        if kind == Kind::Segment || self.kinds.len() > 2 && self.chance(0.3) {
            body.angle = self.between(-PI, PI);
        }
        let least = if self.is_mixed { 0.5 } else { 1.0 };
        body.mass = self.mass_ratio.powf(heaviness);
        body.friction = Some(self.friction * self.between(least, 1.0));
        body.restitution = self.restitution * self.between(least, 1.0);
        body
    }

    /// In any order, and the largest is as likely to be the lightest as the heaviest.
    pub fn bodies(&mut self) -> Vec<Item> {
        let mut bodies: Vec<Item> = (0..self.count).map(|index| self.body(index)).collect();
        if self.count > 1 && self.chance(0.5) {
            (bodies[0].mass, bodies[1].mass) = (bodies[1].mass, bodies[0].mass);
        }
        self.rng.shuffle(&mut bodies);
        bodies
    }

    fn form(&mut self, kind: Kind, half: f64) -> Form {
        let short = (half * self.between(0.4, 0.9)).max(2.5);
        let oblong = [xy(half, short), xy(short, half)][self.rng.usize(..2)] * 2.0;
        match kind {
            Kind::Box if self.chance(0.6) => Form::Rect(xy(half, half) * 2.0),
            Kind::Box => Form::Rect(oblong),
            Kind::Circle => Form::Circle(half),
            Kind::Capsule => Form::Capsule(oblong),
            Kind::Segment => Form::Segment(xy(half, 0.0)),
            Kind::Polygon => {
                let (sides, start) = (self.rng.u8(3..=8), self.between(0.0, TAU));
                let corners = (0..sides).map(|corner| {
                    let turns = (f64::from(corner) + self.between(0.0, 0.4)) / f64::from(sides);
                    xy(half, 0.0).turned(start + TAU * turns)
                });
                Form::Polygon(corners.collect())
            }
            // A bar with something on one end or on both: a hammer, a dumbbell or a hook.
            Kind::Compound => {
                let mut pieces = Form::Rect(xy(2.0 * half, short)).pieces();
                for side in &[0.8, -0.8][..self.rng.usize(1..=2)] {
                    let kind = [Kind::Box, Kind::Circle, Kind::Capsule, Kind::Polygon]
                        [self.rng.usize(..4)];
                    pieces.push(Piece {
                        form: self.form(kind, (0.6 * half).max(3.0)),
                        offset: xy(side * half, short * self.between(-0.5, 0.5)),
                        angle: self.between(-PI, PI),
                    });
                }
                Form::Compound(pieces)
            }
        }
    }

    /// Bodies in loose rows that start at the origin and go right and up, and the size of the lot.
    pub fn packed(&mut self) -> (Vec<Item>, Vector) {
        let with_bounds = |body: Item| (bounds_of(&body), body);
        let mut bodies: Vec<_> = self.bodies().into_iter().map(with_bounds).collect();
        if self.count > 60 && self.size_ratio > 3.0 {
            // Or each row would be as tall as a large body, and nearly empty.
            let sign = if self.chance(0.5) { 1.0 } else { -1.0 };
            bodies.sort_by(|a, b| (sign * a.0.size().y).total_cmp(&(sign * b.0.size().y)));
        }
        let slack = self.size * self.scale(0.02, 1.0);
        let sizes = bodies.iter().map(|(bounds, _)| bounds.grown(slack).size());
        let (area, widest) = sizes.fold((0.0, 0.0), |(area, widest), size| {
            (area + size.x * size.y, size.x.max(widest))
        });
        let width = (area.sqrt() * self.scale(0.5, 2.5)).max(1.2 * widest);
        let (mut corner, mut top) = (Vector::ZERO, 0.0_f64);
        for (bounds, body) in &mut bodies {
            let gap = xy(self.between(0.1, 2.0), self.between(0.1, 1.0)) * slack;
            if corner.x + gap.x + bounds.size().x > width {
                corner = xy(0.0, top);
            }
            body.position = corner + xy(gap.x - bounds.min.x, -gap.y - bounds.max.y);
            corner.x = body.position.x + bounds.max.x;
            top = top.min(body.position.y + bounds.min.y);
        }
        let bodies = bodies.into_iter().map(|(_, body)| body);
        (bodies.collect(), xy(width, -top))
    }

    /// A plan of these items, with gravity straight down.
    pub fn plan(&mut self, items: Vec<Item>, seconds: f64) -> Plan {
        Plan {
            items,
            gravity: xy(0.0, self.gravity),
            rate: self.rate,
            seconds,
            is_reversed: self.chance(0.5),
            ..Plan::default()
        }
    }

    /// The seconds that a fall from rest takes.
    pub fn fall_time(&self, height: f64) -> f64 {
        (2.0 * height / self.gravity).sqrt()
    }
}

/// About the item's own position.
pub fn bounds_of(item: &Item) -> Bounds {
    let hulls = item.form.hulls().into_iter();
    hulls
        .map(|hull| hull.turned(item.angle).bounds)
        .reduce(Bounds::union)
        .unwrap()
}

pub fn shift(items: &mut [Item], by: Vector) {
    items.iter_mut().for_each(|item| item.position += by);
}

/// Picks a range by its weight, and then a value in it, evenly on a logarithmic scale.
fn spread(rng: &mut Rng, choices: &[(u32, f64, f64)]) -> f64 {
    let mut pick = rng.u32(..choices.iter().map(|choice| choice.0).sum::<u32>());
    for &(weight, low, high) in choices {
        match pick.checked_sub(weight) {
            Some(rest) => pick = rest,
            None if low == high => return low,
            None => return low * (high / low).powf(rng.f64()),
        }
    }
    unreachable!("the pick is less than the sum of the weights")
}
