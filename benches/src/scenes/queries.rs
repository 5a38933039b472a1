//! Closest-hit rays, 64 px rectangles and nearest-to-point, on boxes that stay put.
//!
//! The dense scene is the uniform one of [`pairs`](super::pairs), with rays of 300 px. The sparse one
//! spreads as many boxes over ten times the side, with rays ten times as long.

use jostle::{Rect, Vec2};

use super::pairs::{Field, Spread};
use super::side_for;
use crate::indexes::{LendSearcher, SEARCHERS, Searcher};
use crate::race::{Laps, Options, Race};
use crate::random::Random;
use crate::report::{Check, Report, Row, count};

/// Times that a run asks all its queries. The first only warms up.
const PASSES: usize = 4;

/// In pixels. The libraries round differently.
const TOLERANCE: f32 = 0.01;

#[derive(Clone, Copy)]
enum Kind {
    Ray,
    Rect,
    Nearest,
}

#[derive(Clone, PartialEq)]
enum Answer {
    Distance(Option<f32>),
    Boxes(Vec<u32>),
}

impl Answer {
    fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Distance(Some(a)), Self::Distance(Some(b))) => (a - b).abs() <= TOLERANCE,
            _ => self == other,
        }
    }
}

struct Quiz {
    world: Rect,
    boxes: Vec<Rect>,
    /// A point and a direction.
    questions: Vec<(Vec2, Vec2)>,
    ray_length: f32,
}

impl Quiz {
    fn new(options: &Options, size: usize, stretch: f32) -> Self {
        let (mut random, side) = (Random(options.seed), side_for(size) * stretch);
        let field = Field::new(Spread::Uniform, size, side, &mut random);
        let questions = (0..if options.tiny { 500 } else { 10_000 })
            .map(|_| (random.vector(0.0, side), random.direction()));
        Self {
            world: field.world(),
            boxes: field.boxes().collect(),
            questions: questions.collect(),
            ray_length: 300.0 * stretch,
        }
    }

    /// Asks every question once. The lap is the time for one.
    fn ask(&self, kind: Kind, index: &mut dyn Searcher, laps: &mut Laps) -> Vec<Answer> {
        let square = |point| Rect::from_center(point, [64.0, 64.0]);
        let total = self.questions.len();
        let (mut distances, mut ends) = (Vec::with_capacity(total), Vec::with_capacity(total));
        let mut found = Vec::with_capacity(total * 32);
        laps.time(|| {
            for &(point, direction) in &self.questions {
                match kind {
                    Kind::Ray => distances.push(index.ray(point, direction, self.ray_length)),
                    Kind::Nearest => distances.push(index.nearest(point)),
                    Kind::Rect => {
                        let start = found.len();
                        index.rect(square(point), &mut found);
                        ends.push(start..found.len());
                    }
                }
            }
        });
        *laps.0.last_mut().expect("just timed") /= total as f64;

        let lists = ends
            .into_iter()
            .zip(&self.questions)
            .map(|(span, question)| {
                let mut list = found[span].to_vec();
                list.retain(|&value| self.boxes[value as usize].overlaps(square(question.0)));
                list.sort_unstable();
                Answer::Boxes(list)
            });
        (distances.into_iter().map(Answer::Distance).chain(lists)).collect()
    }

    fn sit(&self, kind: Kind, lend: LendSearcher) -> (Laps, Vec<Answer>) {
        let (mut laps, mut answers) = (Laps::default(), Vec::new());
        lend(self.world, &self.boxes, &mut |index| {
            for _ in 0..PASSES {
                answers = self.ask(kind, index, &mut laps);
            }
        });
        (laps.after(1), answers)
    }
}

fn found_something(answer: &&Answer) -> bool {
    match answer {
        Answer::Distance(distance) => distance.is_some(),
        Answer::Boxes(boxes) => !boxes.is_empty(),
    }
}

pub(super) fn run(options: &Options, report: &mut Report) {
    let size = options.size(100_000, 2000);
    let kinds = [
        (Kind::Ray, "ray"),
        (Kind::Rect, "rect"),
        (Kind::Nearest, "nearest"),
    ];
    for (stretch, suffix) in [(1.0, ""), (10.0, ", sparse")] {
        let quiz = Quiz::new(options, size, stretch);
        for (kind, name) in kinds {
            let title = format!("{name} query, {}{suffix}", count(size));
            let race = Race::run(&title, options, SEARCHERS, |lend| quiz.sit(kind, lend));
            let ours = &race.ours[0].outcomes[0];
            let agreed = (race.outcomes())
                .all(|theirs| theirs.iter().zip(ours).all(|(a, b)| a.agrees_with(b)));
            let hits = ours.iter().filter(found_something).count();
            let finding = format!("{}% hits, {}", 100 * hits / ours.len(), race.agreement());
            let check = Check::new(agreed && hits > 0, finding);
            let row = race.row(title, &race.ours[0], check, |_| String::new());
            report.rows.push(Row { spike: None, ..row });
        }
    }
}
