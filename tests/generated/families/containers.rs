//! Bodies that are dropped or thrown into closed rooms.

use super::draw::{Draw, bounds_of, shift};
use crate::plan::{Form, Item, Plan, Role, Terrain};
use crate::vector::{Vector, xy};

/// A still wall on the left of the way from one point to another, seen on screen.
pub fn wall(from: Vector, to: Vector, thickness: f64) -> Item {
    if thickness == 0.0 {
        return Item::segment(from, to);
    }
    let along = to - from;
    let center = (from + to) * 0.5 - along.unit().perp() * (thickness / 2.0);
    let form = Form::Rect(xy(along.length(), thickness));
    Item {
        angle: along.y.atan2(along.x),
        ..Item::new(form, Role::Still, center)
    }
}

/// Walls a plan in, with thick boxes, thin ones or segments. The corners go clockwise on screen.
fn enclose(draw: &mut Draw, plan: &mut Plan, corners: &[Vector]) {
    let thickness = [0.0, 2.0, 40.0, 40.0][draw.rng.usize(..4)];
    plan.known.room = Some((plan.items.len(), corners.into()));
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % corners.len()];
        // The walls cross at the corners, so that rounding leaves no chink.
        let beyond = (to - from).unit() * (thickness + 1.0);
        plan.items.push(wall(from - beyond, to + beyond, thickness));
    }
}

/// A plan in a room whose bottom-left corner is the origin.
pub fn in_room(draw: &mut Draw, items: Vec<Item>, size: Vector, seconds: f64) -> Plan {
    let mut plan = draw.plan(items, seconds);
    let corners = [(0.0, 0.0), (0.0, -size.y), (size.x, -size.y), (size.x, 0.0)];
    enclose(draw, &mut plan, &corners.map(|(x, y)| xy(x, y)));
    plan
}

/// Gives a fall time to play out, and asks for sleep if the bodies are rough and dull enough.
pub fn let_fall(draw: &Draw, mut plan: Plan, height: f64) -> Plan {
    let fall = draw.fall_time(height);
    plan.seconds = (1.0 + 3.0 * fall).min(5.0);
    // Bounces at 0.5 are over within three falls, and a slide at 0.2 within five more.
    let ample = 3.0 + 8.0 * fall;
    if plan.friction()[0] >= 0.2 && plan.restitution()[1] <= 0.5 && ample <= 20.0 {
        (plan.seconds, plan.known.asleep_by) = (2.0 * ample, Some(ample));
    }
    plan
}

pub fn bin(draw: &mut Draw) -> Plan {
    let (mut bodies, size) = draw.packed();
    let (drop, spare) = (draw.scale(1.0, 400.0), draw.scale(0.5, size.x.max(1.0)));
    shift(&mut bodies, xy(spare / 2.0, -drop));
    let room = size + xy(spare, drop + 100.0);
    let mut plan = in_room(draw, bodies, room, 0.0);
    if draw.chance(0.25) {
        plan.gravity = draw.direction() * draw.gravity;
        return let_fall(draw, plan, room.length());
    }
    let_fall(draw, plan, size.y + drop)
}

/// A bin that always has to come to rest.
pub fn settle(draw: &mut Draw) -> Plan {
    draw.friction = draw.between(0.4, 1.0);
    draw.restitution = draw.restitution.min(0.5);
    draw.gravity = draw.gravity.max(500.0);
    bin(draw)
}

pub fn funnel(draw: &mut Draw) -> Plan {
    let (mut items, size) = draw.packed();
    let widest = items.iter().map(|body| bounds_of(body).size().x);
    let mouth = (widest.fold(0.0, f64::max) * draw.between(0.8, 5.0)).min(0.8 * size.x);
    let (width, below) = (size.x + 2.0, size.y * draw.between(0.5, 1.2) + 20.0);
    let run = (width - mouth) / 2.0;
    let rim = below + run * draw.between(20.0, 65.0).to_radians().tan();
    shift(&mut items, xy(1.0, -rim - 1.0));
    let thickness = [0.0, 8.0][draw.rng.usize(..2)];
    items.push(wall(xy(run, -below), xy(0.0, -rim), thickness));
    items.push(wall(xy(width, -rim), xy(width - run, -below), thickness));
    let plan = in_room(draw, items, xy(width, rim + size.y + 50.0), 0.0);
    // A narrow mouth lets the bodies through a few at a time.
    let_fall(draw, plan, (rim + size.y) * (width / mouth).powi(2))
}

pub fn wedge(draw: &mut Draw) -> Plan {
    let (mut bodies, size) = draw.packed();
    let half = size.x / 2.0 + 1.0;
    // The sides lean out by 5° to 60°, but the wedge is no deeper than a few screens.
    let depth = (half / draw.scale(5.0, 60.0).to_radians().tan()).min(1_500.0);
    let (tip, top) = (half * draw.between(-0.5, 0.5), -depth - size.y - 50.0);
    shift(&mut bodies, xy(-size.x / 2.0, -depth - 1.0));
    let mut plan = draw.plan(bodies, 0.0);
    let corners = [
        xy(tip, 0.0),
        xy(-half, -depth),
        xy(-half, top),
        xy(half, top),
        xy(half, -depth),
    ];
    enclose(draw, &mut plan, &corners);
    let_fall(draw, plan, -top)
}

/// A pile lands on a hillside with pegs on it, and runs into the wall at its foot.
pub fn slope(draw: &mut Draw) -> Plan {
    let (mut items, size) = draw.packed();
    let width = size.x * draw.between(1.2, 2.5) + 20.0;
    let rise = width * draw.between(5.0, 55.0).to_radians().tan();
    shift(&mut items, xy(1.0, -rise - 1.0));
    for _ in 0..draw.rng.u8(..4) {
        let (share, radius) = (draw.between(0.4, 0.9), draw.between(0.05, 0.3) * rise);
        let at = xy(width * share, -rise * (1.0 - share));
        let peg = Form::Circle(radius.min(30.0));
        items.push(Item::new(peg, Role::Still, at));
    }
    let (mut plan, top) = (draw.plan(items, 0.0), -rise - size.y - 50.0);
    let corners = [xy(0.0, -rise), xy(0.0, top), xy(width, top), xy(width, 0.0)];
    enclose(draw, &mut plan, &corners);
    let_fall(draw, plan, width - top)
}

/// Ground of steps and slopes that stands on y = 0 and is at least this wide, and its size.
pub fn terrain(draw: &mut Draw, width: f64) -> (Item, Vector) {
    let cell = [8.0, 16.0, 32.0][draw.rng.usize(..3)];
    let cell = f64::max(cell, (width / 60.0).ceil());
    let (columns, rows) = ((width / cell) as u32 + 2, 4);
    let (mut tiles, mut level) = (Vec::new(), 2);
    for column in 0..columns {
        let next = (level + draw.rng.u32(..3) - 1).clamp(1, rows);
        let top = level.max(next);
        let surface = match draw.rng.u8(..5) {
            ..3 if next > level => [0.0, 1.0],
            ..3 if next < level => [1.0, 0.0],
            0 => [0.5, 1.0],
            _ => [1.0, 1.0],
        };
        tiles.push(([column, rows - top], surface));
        tiles.extend((rows - top + 1..rows).map(|row| ([column, row], [1.0, 1.0])));
        level = next;
    }
    let size = xy(columns.into(), rows.into()) * cell;
    let form = Form::Tiles(Terrain {
        cell,
        columns,
        rows,
        tiles,
    });
    (Item::new(form, Role::Still, xy(0.0, -size.y)), size)
}

pub fn tiles(draw: &mut Draw) -> Plan {
    let (mut items, size) = draw.packed();
    let (width, drop) = (size.x * draw.between(1.0, 2.0), draw.scale(1.0, 200.0));
    let (map, ground) = terrain(draw, width);
    shift(&mut items, xy((ground.x - size.x) / 2.0, -ground.y - drop));
    let throw = xy(draw.between(-1.0, 1.0), 0.0) * (draw.gravity * ground.x).sqrt();
    items.iter_mut().for_each(|body| body.velocity = throw);
    items.push(map);
    let room = ground + xy(0.0, drop + size.y + 50.0);
    let plan = in_room(draw, items, room, 0.0);
    let_fall(draw, plan, room.length())
}

/// Fast, bouncy bodies in a tight room, which meet more often than any budget allows for.
pub fn gas(draw: &mut Draw) -> Plan {
    draw.restitution = [draw.between(0.5, 1.0), 1.0][draw.rng.usize(..2)];
    if draw.chance(0.6) {
        draw.gravity = 0.0;
    }
    let ((mut bodies, size), speed) = (draw.packed(), draw.scale(50.0, 2_000.0));
    for body in &mut bodies {
        body.velocity = draw.direction() * draw.between(0.0, speed);
    }
    shift(&mut bodies, xy(1.0, -1.0));
    let room = size * draw.scale(1.0, 2.0) + xy(2.0, 2.0);
    in_room(draw, bodies, room, 2.0)
}
