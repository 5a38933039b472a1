//! Boxes that all move each frame. Timed: filling the index and listing every overlapping pair.

use jostle::{Rect, Vec2};

use super::{STEP, side_for};
use crate::indexes::{MakeFinder, PAIR_FINDERS};
use crate::race::{Laps, Options, Race};
use crate::random::Random;
use crate::report::{Check, Report, count};

/// Both counts of frames are multiples of parry's cycle of rebuilds.
const WARM_UP: usize = 12;

/// With more boxes than this, comparing every pair takes too long to serve as a check.
const BRUTE_FORCE_LIMIT: usize = 10_000;

/// How the boxes are spread.
#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    /// Evenly, and 4 to 12 px wide.
    Uniform,
    /// Nine in ten stay inside 16 discs, whose radius is a twentieth of the world's side.
    Clustered,
    /// Every 100th is 100 to 400 px wide.
    Mixed,
}

/// One box.
pub struct Mover {
    /// Its width and height.
    pub size: Vec2,
    /// Where it is.
    pub center: Vec2,
    /// In pixels a second.
    pub velocity: Vec2,
    /// The centre of the disc that it stays in.
    home: Option<Vec2>,
}

/// Boxes in a square.
pub struct Field {
    side: f32,
    /// In the order drawn.
    pub movers: Vec<Mover>,
}

impl Field {
    /// `size` boxes in a square of this side.
    pub fn new(spread: Spread, size: usize, side: f32, random: &mut Random) -> Self {
        let radius = side / 20.0;
        let discs: Vec<_> = (0..if spread == Spread::Clustered { 16 } else { 0 })
            .map(|_| random.vector(radius, side - radius))
            .collect();
        let mover = |i: usize| {
            let size = match (spread, i % 100) {
                (Spread::Mixed, 0) => random.vector(100.0, 400.0),
                _ => random.vector(4.0, 12.0),
            };
            let home = discs.get(i / 10 % 16).copied().filter(|_| i % 10 < 9);
            let center = match home {
                Some(home) => home + random.direction() * radius * random.between(0.0, 1.0).sqrt(),
                None => random.vector(0.0, side),
            };
            Mover {
                size,
                center,
                velocity: random.vector(-120.0, 120.0),
                home,
            }
        };
        let movers = (0..size).map(mover).collect();
        Self { side, movers }
    }

    /// The square.
    pub fn world(&self) -> Rect {
        Rect::new(0.0, 0.0, self.side, self.side)
    }

    /// Where the boxes are now.
    pub fn boxes(&self) -> impl Iterator<Item = Rect> {
        (self.movers.iter()).map(|mover| Rect::from_center(mover.center, mover.size))
    }

    fn advance(&mut self) {
        for Mover {
            center,
            velocity,
            home,
            ..
        } in &mut self.movers
        {
            *center += *velocity * STEP;
            let beyond = |at: f32| at - at.clamp(0.0, self.side);
            let outward = match *home {
                Some(home) if (*center - home).length() > self.side / 20.0 => *center - home,
                _ => Vec2::new(beyond(center.x), beyond(center.y)),
            };
            let normal = outward.normalize_or_zero();
            *velocity -= normal * (2.0 * velocity.dot(normal).max(0.0));
        }
    }
}

/// The number of truly overlapping pairs, and a sum that does not depend on their order.
#[derive(Clone, Copy, Default, PartialEq)]
struct Digest {
    pairs: usize,
    sum: u64,
}

impl Digest {
    fn of(boxes: &[Rect], pairs: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut digest = Self::default();
        for [a, b] in pairs.filter(|&[a, b]| boxes[a as usize].overlaps(boxes[b as usize])) {
            let hash = Random(u64::from(a.min(b)) << 32 | u64::from(a.max(b))).bits();
            digest.pairs += 1;
            digest.sum = digest.sum.wrapping_add(hash);
        }
        digest
    }
}

fn play(make: MakeFinder, mut field: Field, frames: usize) -> (Laps, Vec<Digest>) {
    let (mut finder, mut laps) = (make(), Laps::default());
    let (mut boxes, mut pairs, mut digests) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..WARM_UP + frames {
        boxes.clear();
        boxes.extend(field.boxes());
        pairs.clear();
        laps.time(|| finder.find(field.world(), &boxes, &mut pairs));
        digests.push(Digest::of(&boxes, pairs.iter().copied()));
        field.advance();
    }
    (laps.after(WARM_UP), digests)
}

fn brute_force(field: &Field) -> Digest {
    let boxes: Vec<_> = field.boxes().collect();
    let every = (0..boxes.len() as u32).flat_map(|a| (0..a).map(move |b| [a, b]));
    Digest::of(&boxes, every)
}

pub(super) fn run(options: &Options, report: &mut Report) {
    let spreads = [
        (Spread::Uniform, "uniform"),
        (Spread::Clustered, "clustered"),
        (Spread::Mixed, "mixed"),
    ];
    for size in options.sizes(&[10_000, 100_000], 1000) {
        let frames = if size > 20_000 { 24 } else { 120 };
        for (spread, name) in spreads {
            let title = format!("pairs, {}, {name}", count(size));
            let field = || Field::new(spread, size, side_for(size), &mut Random(options.seed));
            let race = Race::run(&title, options, PAIR_FINDERS, |make| {
                play(make, field(), frames)
            });
            let ours = &race.ours[0].outcomes[0];
            let agreed = race.outcomes().all(|digests| digests == ours)
                && (size > BRUTE_FORCE_LIMIT || ours[0] == brute_force(&field()));
            let mean = ours.iter().map(|digest| digest.pairs).sum::<usize>() / ours.len();
            let check = Check::new(
                agreed,
                format!("{mean} pairs a frame, {}", race.agreement()),
            );
            let row = race.row(title, &race.ours[0], check, |_| String::new());
            report.rows.push(row);
        }
    }
}
