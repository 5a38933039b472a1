//! Scenery that the game turns. Each scene has one such item, and no other scenery.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::containers::wall;
use super::draw::{Draw, shift};
use crate::plan::{Form, Item, Piece, Plan, Role, Spin};
use crate::vector::{Vector, xy};

/// Turns about the origin, steadily or to and fro.
fn turner(draw: &mut Draw, pieces: Vec<Piece>, speed: f64) -> Item {
    let frequency = [0.0, TAU * draw.scale(0.2, 3.0)][usize::from(draw.chance(0.3))];
    let spin = Spin {
        speed: if draw.chance(0.5) { speed } else { -speed },
        is_sent: draw.chance(0.4),
        ..Spin::default()
    };
    let role = Role::Kinematic { frequency };
    Item {
        spin: Some(spin),
        ..Item::new(Form::Compound(pieces), role, Vector::ZERO)
    }
}

/// A closed drum of three to twelve sides tumbles its load.
pub fn drum(draw: &mut Draw) -> Plan {
    let (mut items, size) = draw.packed();
    shift(&mut items, xy(-size.x, size.y) * 0.5);
    let sides = f64::from(draw.rng.u8(3..=12));
    let radius = (size.length() / 2.0 + 2.0) * draw.between(1.0, 1.3) / (PI / sides).cos();
    let corner = |index: u8| xy(radius, 0.0).turned(TAU * f64::from(index) / sides);
    let thickness = [2.0, 10.0, 40.0][draw.rng.usize(..3)];
    let side = |index: u8| {
        let (from, to) = (corner(index), corner(index + 1));
        let beyond = (to - from).unit() * (thickness + 1.0);
        let Item {
            form,
            position: offset,
            angle,
            ..
        } = wall(from - beyond, to + beyond, thickness);
        Piece {
            form,
            offset,
            angle,
        }
    };
    // Up to the speed that pins the load to the walls, and a little over.
    let speed = (draw.gravity / radius).sqrt() * draw.scale(0.05, 1.5);
    let room = (items.len(), (0..sides as u8).map(corner).collect());
    items.push(turner(draw, (0..sides as u8).map(side).collect(), speed));
    let mut plan = draw.plan(items, 4.0);
    plan.known.room = Some(room);
    plan
}

/// A bar, or one with blades at its ends, strikes bodies that float or that fall on it.
pub fn paddle(draw: &mut Draw) -> Plan {
    if draw.chance(0.5) {
        draw.gravity = 0.0;
    }
    let (mut items, size) = draw.packed();
    let (reach, half) = (
        size.length() * draw.between(0.4, 1.0) + 20.0,
        draw.scale(1.0, 8.0),
    );
    shift(&mut items, xy(-size.x * draw.rng.f64(), -2.0 * half - 1.0));
    let bar = xy(reach, half) * 2.0;
    let mut pieces = [Form::Rect(bar), Form::Capsule(bar)][draw.rng.usize(..2)].pieces();
    if draw.chance(0.3) {
        pieces.extend([-reach, reach].map(|x| Piece {
            form: Form::Rect(xy(4.0 * half, half)),
            offset: xy(x, 0.0),
            angle: FRAC_PI_2,
        }));
    }
    let speed = (draw.scale(30.0, 3_000.0) / reach).min(40.0);
    items.push(turner(draw, pieces, speed));
    draw.plan(items, 2.0)
}
