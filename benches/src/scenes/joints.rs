//! Scenes of hinged bodies, which are run as those of [`spin`](super::spin) are.

use std::f32::consts::FRAC_PI_2;

use jostle::Vec2;

use super::spin::{settling, spinning};
use crate::engines::{Body, Form, Hinge, Role};
use crate::layout::Layout;
use crate::layout::measure::Measure::*;
use crate::layout::parts::bin;
use crate::race::Options;
use crate::random::Random;

/// An upright capsule of a figure that stands at the origin, and its hinge to an earlier part.
struct Limb {
    center: [f32; 2],
    length: f32,
    radius: f32,
    parent: usize,
    pin: [f32; 2],
    limits: [f32; 2],
}

/// The head is part 0. Then come the chest, the hips, the arms and the legs.
#[rustfmt::skip]
const LIMBS: [Limb; 6] = [
    Limb { center: [0.0, -43.0], length: 16.0, radius: 4.0, parent: 0, pin: [0.0, -50.0], limits: [-0.6, 0.6] },
    Limb { center: [0.0, -31.0], length: 14.0, radius: 4.0, parent: 1, pin: [0.0, -36.0], limits: [-0.5, 0.5] },
    Limb { center: [-7.0, -37.0], length: 22.0, radius: 2.0, parent: 1, pin: [-7.0, -46.0], limits: [-0.2, 2.5] },
    Limb { center: [7.0, -37.0], length: 22.0, radius: 2.0, parent: 1, pin: [7.0, -46.0], limits: [-2.5, 0.2] },
    Limb { center: [-3.0, -13.0], length: 26.0, radius: 2.5, parent: 2, pin: [-3.0, -24.0], limits: [-0.3, 1.2] },
    Limb { center: [3.0, -13.0], length: 26.0, radius: 2.5, parent: 2, pin: [3.0, -24.0], limits: [-1.2, 0.3] },
];

/// Figures of six capsules and a head, each tilted at random, drop into a bin.
pub fn ragdolls(options: &Options) -> Layout {
    let (size, columns) = options.pick((300, 30), (18, 6));
    let mut random = Random(options.seed);
    let (mut bodies, mut hinges) = (Vec::new(), Vec::new());
    for figure in 0..size {
        let (column, row) = ((figure % columns) as f32, (figure / columns) as f32);
        let middle = Vec2::new(21.0 + 42.0 * column, -50.0 - 70.0 * row);
        let (tilt, head) = (random.between(-0.3, 0.3), bodies.len());
        let place = |[x, y]: [f32; 2]| middle + Vec2::new(x, y + 30.0).rotate(tilt);
        bodies.push(Body::free(Form::Circle(5.0), place([0.0, -55.0])));
        for limb @ &Limb { length, radius, .. } in &LIMBS {
            hinges.push(Hinge {
                bodies: [head + limb.parent, bodies.len()],
                point: place(limb.pin),
                limits: Some(limb.limits),
            });
            bodies.push(Body {
                angle: tilt + FRAC_PI_2,
                ..Body::free(Form::Capsule { length, radius }, place(limb.center))
            });
        }
    }
    let mut limits = settling();
    limits.insert(0, WorstOpening.at_most(0.5));
    Layout {
        title: format!("ragdolls, {size}"),
        setup: spinning(),
        scenery: bin(0.0, 42.0 * columns as f32, 900.0),
        bodies,
        hinges,
        steps: 400,
        limits,
        ..Layout::default()
    }
}

fn ghost(form: Form, position: Vec2) -> Body {
    Body {
        role: Role::Ghost,
        ..Body::free(form, position)
    }
}

/// Circles that do not collide hang from every tenth of their top row. Nothing in it is random.
pub fn net(options: &Options) -> Layout {
    let side: usize = options.pick(60, 15);
    let (mut bodies, mut hinges) = (Vec::<Body>::new(), Vec::new());
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let (form, place) = (
            Form::Circle(8.0),
            Vec2::new(column as f32, row as f32) * 20.0,
        );
        let number = bodies.len();
        let neighbours = [(column > 0).then(|| number - 1), number.checked_sub(side)];
        hinges.extend(neighbours.into_iter().flatten().map(|other| Hinge {
            bodies: [other, number],
            point: bodies[other].position.lerp(place, 0.5),
            limits: None,
        }));
        bodies.push(if row == 0 && column % 10 == 0 {
            Body::fixed(form, place)
        } else {
            ghost(form, place)
        });
    }
    Layout {
        title: format!("net, {side} by {side}"),
        setup: spinning(),
        bodies,
        hinges,
        steps: 300,
        limits: vec![WorstOpening.at_most(9.0)],
        ..Layout::default()
    }
}

/// A ball on thirty links that do not collide is let go from level. Nothing in it is random.
pub fn chains() -> Vec<Layout> {
    const LINKS: usize = 30;
    let (link, ball) = (Form::Box(Vec2::new(10.0, 2.0)), Form::Circle(10.0));
    let along = |links: f32| Vec2::X * 10.0 * links;
    let chain = |ratio: f32| {
        let mut bodies = vec![Body::fixed(Form::Circle(1.0), Vec2::ZERO)];
        bodies.extend((0..LINKS).map(|index| ghost(link, along(index as f32 + 0.5))));
        bodies.push(Body {
            density: ratio * link.area() / ball.area(),
            ..ghost(ball, along(LINKS as f32))
        });
        let hinge = |index: usize| Hinge {
            bodies: [index, index + 1],
            point: along(index as f32),
            limits: None,
        };
        Layout {
            title: format!("chain, ball {ratio} times a link"),
            setup: spinning(),
            bodies,
            hinges: (0..=LINKS).map(hinge).collect(),
            steps: 600,
            // A height is promised no closer than an overlap at rest.
            limits: vec![Stretch.at_most(0.5), EnergyGain.at_most(0.25)],
            ..Layout::default()
        }
    };
    [1.0, 100.0, 1000.0].map(chain).into()
}
