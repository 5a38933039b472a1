//! Scenes of which physics says something exact.

use super::containers::let_fall;
use super::draw::{Draw, Kind, bounds_of, shift};
use crate::plan::{Form, Item, Mirror, Plan, Slide};
use crate::vector::{Vector, xy};

/// Touching boxes that stand on y = 0, in columns or like bricks, and the size of the lot.
fn stack(draw: &mut Draw) -> (Vec<Item>, Vector) {
    (draw.kinds, draw.size_ratio) = (vec![Kind::Box], 1.0);
    let rows = (draw.count as f64).sqrt() * draw.scale(0.3, 3.0);
    let columns = draw.count.div_ceil((rows as usize).clamp(1, 50));
    let brick = xy(draw.between(2.0, 4.0) * draw.size, 2.0 * draw.size);
    let brick = xy(brick.x.round(), brick.y.round());
    let pitch = brick.x + [0.0, 1.0][draw.rng.usize(..2)];
    let stagger = [0.0, 0.5, 0.5][draw.rng.usize(..3)];
    let mut boxes = draw.bodies();
    for (index, body) in boxes.iter_mut().enumerate() {
        let (column, row) = ((index % columns) as f64, (index / columns) as f64);
        let x = pitch * (column + 0.5 + stagger * (row % 2.0));
        (body.form, body.position) = (Form::Rect(brick), xy(x, -brick.y * (row + 0.5)));
    }
    let rows = draw.count.div_ceil(columns) as f64;
    (boxes, xy(pitch * (columns as f64 + 0.5), brick.y * rows))
}

/// Round or square bodies side by side on y = 0, and the size of the lot.
fn single_layer(draw: &mut Draw) -> (Vec<Item>, Vector) {
    draw.kinds = vec![
        Kind::Box,
        [Kind::Circle, Kind::Capsule][draw.rng.usize(..2)],
    ];
    draw.count = draw.count.min(100);
    let (mut bodies, mut size) = (draw.bodies(), Vector::ZERO);
    for body in &mut bodies {
        let own = bounds_of(body).size();
        body.position = xy(size.x + own.x / 2.0, -own.y / 2.0);
        size = xy(size.x + own.x + 1.0, size.y.max(own.y));
    }
    (bodies, size)
}

/// Bodies on a slope that is clearly too steep for their friction, or clearly not.
pub fn incline(draw: &mut Draw) -> Plan {
    draw.is_mixed = false;
    let build = if draw.chance(0.25) {
        single_layer
    } else {
        stack
    };
    let (mut items, size) = build(draw);
    let steepness = match draw.rng.u8(..2) {
        _ if draw.friction == 0.0 => draw.scale(0.005, 0.6),
        0 => draw.friction * draw.between(0.0, 0.9),
        _ => draw.friction * draw.scale(1.1, 3.0),
    };
    let gravity = xy(steepness, 1.0).unit() * draw.gravity;
    let (pull, grip) = (gravity.x, gravity.y * draw.friction);
    let speed = [0.0, draw.scale(5.0, 200.0)][usize::from(draw.chance(0.3))];
    items.iter_mut().for_each(|body| body.velocity.x = speed);
    let stop = (pull < grip).then(|| speed / (grip - pull));
    let asleep_by = stop.map(|stop| stop + 3.0).filter(|&time| time < 6.0);
    let seconds = asleep_by.map_or((1_200.0 / (pull - grip).abs()).sqrt().min(3.0), |by| {
        by + 0.1
    });
    let end = size.x + speed * seconds + 700.0;
    let bodies = (0..items.len()).collect();
    match draw.rng.u8(..4) {
        // A loose plank against a kerb, so that all the sliding is between bodies.
        0 if items.len() < 2_000 => {
            let plank = Item::block([-20.0, end], [0.0, 10.0]);
            items.push(Item {
                form: plank.form,
                position: plank.position,
                velocity: Vector::ZERO,
                ..items[0].clone()
            });
            items.push(Item::block([-40.0, end + 40.0], [10.0, 50.0]));
            items.push(Item::block([end, end + 40.0], [2.0, 10.0]));
        }
        1 => items.push(Item::segment(xy(-20.0, 0.0), xy(end, 0.0))),
        2 => {
            let span =
                |tile: u8| [tile, tile + 1].map(|edge| (end / 30.0).ceil() * f64::from(edge));
            items.extend((0..30).map(|tile| Item::block(span(tile), [0.0, 16.0])));
        }
        _ => items.push(Item::block([-20.0, end], [0.0, 40.0])),
    }
    let mut plan = draw.plan(items, seconds);
    (plan.gravity, plan.known.asleep_by) = (gravity, asleep_by);
    plan.known.slide = Some(Slide {
        bodies,
        downhill: xy(1.0, 0.0),
        speed,
        pull,
        grip,
    });
    plan
}

/// Boxes in single file, which are dropped on a floor or rammed at it.
pub fn column(draw: &mut Draw) -> Plan {
    (draw.kinds, draw.count) = (vec![Kind::Box], draw.count.min(200));
    let gap = [0.0, 1.0, draw.scale(0.1, 10.0)][draw.rng.usize(..3)];
    let (mut items, mut height) = (draw.bodies(), draw.scale(1.0, 600.0));
    for body in &mut items {
        let own = bounds_of(body).size().y;
        body.position.y = -height - own / 2.0;
        height += own + gap;
    }
    let is_rammed = draw.chance(0.3);
    if is_rammed {
        items[draw.count - 1].velocity.y = draw.scale(100.0, 2_000.0);
        draw.gravity = 0.0;
    }
    items.push(Item::block([-400.0, 400.0], [0.0, 40.0]));
    let mut plan = draw.plan(items, 2.0);
    plan.known.file = Some(xy(0.0, -1.0));
    if is_rammed {
        plan
    } else {
        let_fall(draw, plan, height)
    }
}

/// A cloud or a block with no scenery, which falls in on itself or is struck by its heaviest.
pub fn free(draw: &mut Draw) -> Plan {
    if draw.chance(0.7) {
        draw.gravity = 0.0;
    }
    let build = if draw.chance(0.3) {
        stack
    } else {
        Draw::packed
    };
    let (mut bodies, size) = build(draw);
    shift(&mut bodies, xy(-size.x, size.y) * 0.5);
    let speed = [draw.scale(0.2, 20.0), draw.scale(50.0, 1_500.0)][usize::from(draw.chance(0.8))];
    if draw.chance(0.5) {
        let heaviest = bodies.iter_mut().max_by(|a, b| a.mass.total_cmp(&b.mass));
        let ram = heaviest.unwrap();
        let x = -size.x / 2.0 - bounds_of(ram).max.x - 1.0;
        ram.position = xy(x, size.y * draw.between(-0.3, 0.3));
        ram.velocity = xy(speed, 0.0);
    } else {
        let drift = draw.direction() * draw.between(0.0, speed);
        for body in &mut bodies {
            body.velocity = drift + (draw.direction() * 0.3 - body.position.unit()) * speed;
        }
    }
    draw.plan(bodies, 2.0)
}

/// One body on the line x = 0 and up to three pairs about it, which meet at the same moments.
///
/// These are short, since each impact multiplies whatever rounding there is.
pub fn mirror(draw: &mut Draw) -> Plan {
    draw.kinds = vec![[Kind::Circle, Kind::Circle, Kind::Box, Kind::Capsule][draw.rng.usize(..4)]];
    draw.size_ratio = draw.size_ratio.min(4.0);
    let (speed, falls) = (draw.scale(50.0, 1_500.0), draw.chance(0.5));
    let (mut items, mut twins, mut height) = (Vec::new(), Vec::new(), 0.0);
    let first = draw.rng.usize(..4);
    for pair in 0..draw.rng.usize(1..=3) {
        let mut body = draw.body(first + pair);
        let own = bounds_of(&body).size();
        let apart = [0.0, draw.between(0.0, draw.size)][draw.rng.usize(..2)];
        body.position = xy(own.x / 2.0 + apart, -height - own.y / 2.0);
        if apart > 0.0 && draw.chance(0.5) {
            body.velocity.x = -speed * draw.between(0.0, 0.5);
        }
        height += own.y + draw.between(0.0, 4.0);
        let mut twin = body.clone();
        (twin.position.x, twin.velocity.x) = (-body.position.x, -body.velocity.x);
        twins.push([items.len(), items.len() + 1]);
        items.extend([body, twin]);
    }
    let index = draw.rng.usize(..3);
    let mut striker = draw.body(index);
    let run_up = draw.between(1.0, 40.0);
    height += run_up + bounds_of(&striker).size().y;
    striker.position.y = -height + bounds_of(&striker).max.y;
    striker.velocity.y = if falls { 0.0 } else { speed };
    twins.push([items.len(); 2]);
    items.push(striker);
    let mut seconds = 3.0 * height / speed;
    if falls {
        seconds = 2.0 * draw.fall_time(height);
        let rim = xy(
            2_000.0,
            [0.0, -draw.between(300.0, 2_000.0)][draw.rng.usize(..2)],
        );
        let widest = items
            .iter()
            .map(|body| body.position.x + bounds_of(body).max.x);
        let clearance = widest.fold(0.0, f64::max) * rim.y / rim.x;
        shift(&mut items, xy(0.0, clearance));
        items.push(Item::segment(rim, Vector::ZERO));
        items.push(Item::segment(Vector::ZERO, xy(-rim.x, rim.y)));
    } else {
        draw.gravity = 0.0;
    }
    let mut plan = draw.plan(items, seconds.clamp(0.1, 3.0));
    let normal = xy(1.0, 0.0);
    plan.known.mirror = Some(Mirror { normal, twins });
    plan
}

/// A stack loses its floor or its lowest row, before it could sleep or after.
pub fn trapdoor(draw: &mut Draw) -> Plan {
    if draw.chance(0.4) {
        // A fall that starts slowly is the easiest to take for rest.
        draw.gravity = draw.scale(5.0, 100.0);
    }
    let (mut items, size) = stack(draw);
    let lifetime = [draw.between(0.05, 0.5), draw.between(0.8, 1.5)][draw.rng.usize(..2)];
    let span = [-100.0, size.x + 100.0];
    let mut floor = Item::block(span, [0.0, 10.0]);
    let lowest = items[0].position.y;
    if items[draw.count - 1].position.y < lowest && draw.chance(0.3) {
        let row = items.iter_mut().filter(|body| body.position.y == lowest);
        row.for_each(|body| body.lifetime = Some(lifetime));
    } else {
        floor.lifetime = Some(lifetime);
    }
    items.push(floor);
    if draw.chance(0.4) {
        let depth = draw.scale(12.0, 200.0);
        items.push(Item::block(span, [depth, depth + 40.0]));
    }
    draw.plan(items, lifetime + 1.5)
}
