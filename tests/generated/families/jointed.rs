//! Scenes with joints. Each linkage is a tree, or a chain that is held at both ends.

use std::f64::consts::{PI, TAU};

use super::containers::{in_room, terrain};
use super::draw::{Draw, shift};
use super::spun::let_spin;
use crate::joint::{Joint, Kind, Motor};
use crate::plan::{Form, Item, Plan, Role};
use crate::vector::{Vector, xy};

/// Adds a spinning body with the scene's materials and one of its masses, and returns its index.
fn add(draw: &mut Draw, items: &mut Vec<Item>, form: Form, position: Vector, angle: f64) -> usize {
    let mut body = Item {
        form,
        position,
        angle,
        ..draw.body(items.len())
    };
    let_spin(&mut body);
    items.push(body);
    items.len() - 1
}

/// The same for a box or a capsule between two points.
fn add_bar(draw: &mut Draw, items: &mut Vec<Item>, [from, to]: [Vector; 2], width: f64) -> usize {
    let (way, forms) = (to - from, [Form::Rect, Form::Capsule]);
    let form = forms[draw.rng.usize(..2)](xy(way.length(), width));
    add(draw, items, form, (from + to) * 0.5, way.y.atan2(way.x))
}

/// Up to this many loose bodies, most of them spinning, and the size of the lot.
fn cargo(draw: &mut Draw, most: usize) -> (Vec<Item>, Vector) {
    (draw.count, draw.size_ratio) = (draw.count.min(most), draw.size_ratio.min(4.0));
    let (mut items, size) = draw.packed();
    for body in &mut items {
        if draw.chance(0.75) {
            let_spin(body);
        }
    }
    (items, size)
}

/// Hinged bars, or beads on rods and ropes, swing from a peg. There may be a floor in their way.
pub fn chain(draw: &mut Draw) -> Plan {
    let (links, length) = (draw.count.min(60), 3.0 * draw.size);
    let (are_beads, bend) = (draw.chance(0.3), draw.between(-1.5, 1.5) / links as f64);
    let (mut items, mut pins) = (Vec::new(), Vec::new());
    let (mut at, mut way) = (Vector::ZERO, draw.direction());
    for link in 0..links {
        let ends = [at, at + way * length];
        if are_beads {
            add(draw, &mut items, Form::Circle(0.3 * length), ends[1], 0.0);
            // A bead that is upright hangs just as well.
            items[link].spin = items[link].spin.filter(|_| link == 0 || draw.chance(0.7));
            pins.push(([Kind::Rod, Kind::Rope][draw.rng.usize(..2)], ends));
        } else {
            add_bar(draw, &mut items, ends, 0.3 * length);
            pins.push((Kind::Hinge, [at; 2]));
        }
        (at, way) = (ends[1], way.turned(bend));
    }
    if draw.chance(0.6) {
        // The hardest chain is light, with all its weight at the end.
        items.iter_mut().for_each(|link| link.mass = 1.0);
        items[links - 1].mass = draw.mass_ratio;
    }
    let lowest = items.iter().map(|link| link.position.y).fold(0.0, f64::max) + length;
    items.push(Item::new(Form::Circle(1.0), Role::Still, Vector::ZERO));
    if draw.chance(0.3) {
        items.push(Item::block([-4_000.0, 4_000.0], [lowest, lowest + 40.0]));
    }
    let mut plan = draw.plan(items, 4.0);
    for (link, (kind, points)) in pins.into_iter().enumerate() {
        let holder = link.checked_sub(1).unwrap_or(links);
        plan.joints
            .push(Joint::new(kind, &plan.items, [holder, link], points));
    }
    plan
}

/// A load drops on to planks that hang between two banks.
pub fn bridge(draw: &mut Draw) -> Plan {
    let (mut items, size) = cargo(draw, 40);
    let (planks, span) = (
        draw.rng.usize(4..=30),
        (size.x * draw.between(1.0, 2.0)).max(200.0),
    );
    let (sag, deck) = (span * draw.scale(0.02, 0.25), -0.5 * span);
    let pin = |index: usize| {
        let share = index as f64 / planks as f64;
        xy(
            40.0 + span * share,
            deck + 4.0 * sag * share * (1.0 - share),
        )
    };
    let drop = draw.scale(5.0, 100.0);
    shift(&mut items, xy(40.0 + (span - size.x) / 2.0, deck - drop));
    let (first, mass) = (items.len(), draw.mass_ratio.powf(draw.rng.f64()));
    for index in 0..planks {
        let plank = add_bar(draw, &mut items, [pin(index), pin(index + 1)], 4.0);
        items[plank].mass = mass;
    }
    let near = items.len();
    items
        .extend([0.0, span + 40.0].map(|left| Item::block([left, left + 40.0], [deck - 2.0, 0.0])));
    let mut plan = in_room(
        draw,
        items,
        xy(span + 80.0, size.y + drop + 100.0 - deck),
        4.0,
    );
    let held: Vec<usize> = [near]
        .into_iter()
        .chain(first..near)
        .chain([near + 1])
        .collect();
    for (index, ends) in held.windows(2).enumerate() {
        let hinge = Joint::new(
            Kind::Hinge,
            &plan.items,
            [ends[0], ends[1]],
            [pin(index); 2],
        );
        plan.joints.push(hinge);
    }
    plan
}

/// A round trunk with three to five limbs, of one or two parts each. It reaches out to five times `size`.
fn add_figure(draw: &mut Draw, plan: &mut Plan, center: Vector, size: f64) {
    let trunk = add(draw, &mut plan.items, Form::Circle(size), center, 0.0);
    let (limbs, first) = (draw.rng.u8(3..=5), draw.direction());
    for limb in 0..limbs {
        let outward = first.turned(TAU * f64::from(limb) / f64::from(limbs));
        let mut holder = trunk;
        for part in 0..draw.rng.u8(1..=2) {
            let ends =
                [1.0, 3.0].map(|out| center + outward * (size * (out + 2.0 * f64::from(part))));
            let own = add_bar(draw, &mut plan.items, ends, 0.7 * size);
            let (kind, play) = match draw.rng.u8(..12) {
                0 => (Kind::Weld, None),
                1 => (Kind::Slider, Some(0.5 * size)),
                2 => (Kind::Hinge, None),
                _ => (Kind::Hinge, Some(PI / 2.0)),
            };
            // A weld is anchored at its second body's centre of mass.
            let point = if matches!(kind, Kind::Weld) {
                plan.items[own].position
            } else {
                ends[0]
            };
            plan.joints.push(Joint {
                axis: outward.turned(-plan.items[holder].angle),
                limits: play.map(|play| [-play * draw.rng.f64(), play * draw.rng.f64()]),
                ..Joint::new(kind, &plan.items, [holder, own], [point; 2])
            });
            holder = own;
        }
    }
}

/// Jointed figures fall into a heap, or fly into each other with no scenery.
pub fn ragdolls(draw: &mut Draw) -> Plan {
    let (count, size) = (draw.count.div_ceil(4).clamp(2, 60), draw.size.max(4.0));
    let (columns, pitch, is_free) = (count.isqrt(), 10.5 * size, draw.chance(0.3));
    let room = xy(columns as f64, count.div_ceil(columns) as f64) * pitch;
    let (speed, drop) = (draw.scale(20.0, 600.0), draw.scale(1.0, 300.0));
    let mut figures = Plan::default();
    for figure in 0..count {
        let cell = xy(
            (figure % columns) as f64 + 0.5,
            -((figure / columns) as f64) - 0.5,
        );
        let (center, first) = (cell * pitch - xy(0.0, drop), figures.items.len());
        add_figure(draw, &mut figures, center, size);
        let inward = (xy(room.x / 2.0, -room.y / 2.0 - drop) - center).unit();
        let velocity = (inward + draw.direction() * 0.3) * if is_free { speed } else { 0.0 };
        (figures.items[first..].iter_mut()).for_each(|part| part.velocity = velocity);
    }
    let plan = if is_free {
        draw.gravity = 0.0;
        draw.plan(figures.items, 3.0)
    } else {
        let seconds = (2.0 + 3.0 * draw.fall_time(room.y + drop)).min(5.0);
        in_room(draw, figures.items, room + xy(0.0, drop + 50.0), seconds)
    };
    Plan {
        joints: figures.joints,
        ..plan
    }
}

/// Cars drive over a tile map, into each other and into what falls on it.
pub fn vehicles(draw: &mut Draw) -> Plan {
    draw.gravity = draw.gravity.max(200.0);
    let (mut items, size) = cargo(draw, 20);
    let (cars, radius) = (draw.rng.u8(1..=4), draw.between(6.0, 16.0));
    let (map, ground) = terrain(draw, (25.0 * radius * f64::from(cars)).max(size.x + 2.0));
    shift(
        &mut items,
        xy((ground.x - size.x) / 2.0, -ground.y - 5.0 * radius),
    );
    let mut joints = Vec::new();
    for car in 0..cars {
        let center = xy(
            ground.x * (f64::from(car) + 0.5) / f64::from(cars),
            -ground.y - 3.5 * radius,
        );
        let body = add(
            draw,
            &mut items,
            Form::Rect(xy(8.0, 1.5) * radius),
            center,
            0.0,
        );
        let (hertz, damping) = (draw.scale(2.0, 10.0), draw.between(0.3, 1.0));
        let motor = Motor {
            speed: draw.between(-400.0, 400.0) / radius,
            most: items[body].mass * draw.gravity * radius * draw.scale(0.1, 2.0),
        };
        for x in &[-3.0, 3.0, 0.0][..draw.rng.usize(2..=3)] {
            let hub = center + xy(*x, 2.0) * radius;
            let wheel = add(draw, &mut items, Form::Circle(radius), hub, 0.0);
            items[wheel].mass = (items[body].mass * draw.scale(0.05, 0.5)).max(1.0);
            joints.push(Joint {
                limits: Some([-0.6 * radius, 0.6 * radius]),
                motor: draw.chance(0.7).then_some(motor),
                ..Joint::new(
                    Kind::Wheel { hertz, damping },
                    &items,
                    [body, wheel],
                    [hub; 2],
                )
            });
        }
    }
    items.push(map);
    let room = ground + xy(0.0, size.y + 5.0 * radius + 200.0);
    Plan {
        joints,
        ..in_room(draw, items, room, 4.0)
    }
}
