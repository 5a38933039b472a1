//! Gives spin to scenes, and builds those of which physics says something exact only with it.

use super::draw::{Draw, Kind, bounds_of};
use crate::mass::Bulk;
use crate::plan::{Form, Item, Plan, Slide, Spin};
use crate::vector::{Vector, xy};

/// Lets a body spin. Its position goes to its centre of mass, and its shape stays where it is.
pub fn let_spin(body: &mut Item) -> &mut Spin {
    let center = Bulk::of(&body.form).center;
    let center = match &mut body.form {
        Form::Polygon(corners) => {
            corners.iter_mut().for_each(|corner| *corner += -center);
            center
        }
        Form::Compound(pieces) => {
            pieces.iter_mut().for_each(|piece| piece.offset += -center);
            center
        }
        _ => Vector::ZERO,
    };
    body.position += center.turned(body.angle);
    body.spin.insert(Spin {
        origin: -center,
        ..Spin::default()
    })
}

/// Every body may spin, and none does yet.
pub fn with_spin(mut plan: Plan) -> Plan {
    let bodies = plan.items.iter_mut().filter(|item| item.is_body());
    bodies.for_each(|body| _ = let_spin(body));
    plan
}

/// A scene of loose bodies. Some may be compound, some may stay upright, and some may start with a spin.
pub fn loose(draw: &mut Draw, build: fn(&mut Draw) -> Plan) -> Plan {
    match draw.rng.u8(..8) {
        0 => draw.kinds = vec![Kind::Compound],
        1 | 2 => draw.kinds.push(Kind::Compound),
        _ => {}
    }
    let mut plan = build(draw);
    let upright = [0.0, 0.0, draw.between(0.2, 0.95)][draw.rng.usize(..3)];
    let rim_speed = [0.0, draw.scale(10.0, 1_000.0)][draw.rng.usize(..2)];
    let resistance = [0.0, draw.scale(0.05, 0.3)][draw.rng.usize(..2)];
    let may_spin = |item: &&mut Item| item.is_body() && !item.is_character();
    for (index, body) in plan.items.iter_mut().filter(may_spin).enumerate() {
        if index == 0 || !draw.chance(upright) {
            let (radius, is_round) = (Bulk::of(&body.form).radius, body.is_round());
            let spin = let_spin(body);
            spin.speed = draw.between(-1.0, 1.0) * rim_speed / radius;
            spin.rolling_resistance = if is_round { resistance } else { 0.0 };
        }
    }
    // What rolls takes longer to stop than what slides: a spin that it was given, most of all.
    let wind_down = 2.0 * rim_speed / (resistance.max(0.05) * draw.gravity);
    let ample = plan.known.asleep_by.map(|ample| 2.0 * ample + wind_down);
    plan.known.asleep_by = ample.filter(|&ample| ample <= 30.0 && !plan.runs_freely());
    plan.seconds = (plan.known.asleep_by).map_or(plan.seconds.min(5.0), |ample| 2.0 * ample);
    plan
}

/// Discs that roll or skid down a slope, or stacks of bricks that are too low to tip on it.
pub fn ramp(draw: &mut Draw) -> Plan {
    (draw.is_mixed, draw.count) = (false, draw.count.min(100));
    let are_discs = draw.chance(0.5);
    draw.kinds = vec![if are_discs { Kind::Circle } else { Kind::Box }];
    // A disc needs only a third of the friction that holds a brick.
    let threshold = draw.friction * if are_discs { 3.0 } else { 1.0 };
    let grips = draw.friction > 0.0 && draw.chance(0.6);
    let steepness = match grips {
        true => threshold * draw.between(0.0, 0.8),
        false => (threshold * draw.scale(1.1, 3.0)).max(draw.scale(0.005, 0.3)),
    };
    let gravity = xy(steepness, 1.0).unit() * draw.gravity;
    let (pull, mut grip, mut resistance) = (gravity.x, gravity.y * draw.friction, 0.0);
    if are_discs && grips {
        resistance = [0.0, draw.friction * draw.between(0.0, 0.25)][draw.rng.usize(..2)];
        grip = pull - (pull - resistance * gravity.y) / 1.5;
    }
    let (mut items, mut end) = (draw.bodies(), 0.0);
    let rows = if are_discs { 1 } else { draw.rng.usize(1..=3) };
    for column in items.chunks_mut(rows) {
        let mut size = bounds_of(&column[0]).size();
        if !are_discs {
            // Wherever its weight lies, friction cannot lean that beyond its foot.
            size.x = size.y * rows as f64 * draw.friction.max(0.4) * 2.5;
            column
                .iter_mut()
                .for_each(|brick| brick.form = Form::Rect(size));
        }
        for (row, body) in column.iter_mut().enumerate() {
            body.position = xy(end + size.x / 2.0, -size.y * (row as f64 + 0.5));
            let_spin(body).rolling_resistance = resistance;
        }
        end += size.x + 20.0;
    }
    let bodies = (0..items.len()).collect();
    let edges = [1, 1, 30][draw.rng.usize(..3)];
    let edge = |index: u8| ((end + 720.0) / f64::from(edges)).ceil() * f64::from(index) - 20.0;
    items.extend((0..edges).map(|index| Item::block([edge(index), edge(index + 1)], [0.0, 16.0])));
    let seconds = (1_200.0 / (pull - grip).max(1.0)).sqrt().min(3.1);
    let mut plan = draw.plan(items, seconds);
    (plan.gravity, plan.known.asleep_by) = (gravity, (pull < grip).then_some(3.0));
    let (downhill, speed) = (xy(1.0, 0.0), 0.0);
    plan.known.slide = Some(Slide {
        bodies,
        downhill,
        speed,
        pull,
        grip,
    });
    plan
}

/// A crooked tower or a pyramid of touching boxes, which has to stand and to sleep.
pub fn tower(draw: &mut Draw) -> Plan {
    (draw.friction, draw.restitution) = (draw.friction.max(0.4), draw.restitution.min(0.5));
    draw.kinds = vec![Kind::Box];
    let brick = xy(
        (draw.between(2.0, 4.0) * draw.size).round(),
        (2.0 * draw.size).round(),
    );
    let is_pyramid = draw.count >= 3 && draw.chance(0.5);
    let rows = if is_pyramid {
        ((8 * draw.count + 1).isqrt() - 1) / 2
    } else {
        draw.count.min(40)
    };
    let mut items = Vec::new();
    for row in 0..rows {
        let columns = if is_pyramid { rows - row } else { 1 };
        let crook = if is_pyramid {
            0.0
        } else {
            draw.between(-0.05, 0.05)
        };
        for column in 0..columns {
            let x = column as f64 - (columns - 1) as f64 / 2.0 + crook;
            items.push(Item {
                form: Form::Rect(brick),
                position: xy(brick.x * x, -brick.y * (row as f64 + 0.5)),
                ..draw.body(items.len())
            });
        }
    }
    items.push(Item::block([-4_000.0, 4_000.0], [0.0, 40.0]));
    let mut plan = draw.plan(items, 10.1);
    // Each row may sink into the next by the overlap at rest.
    (plan.known.stands_within, plan.known.asleep_by) = (Some(0.5 * rows as f64), Some(10.0));
    with_spin(plan)
}
