//! Scenes that the game keeps moving.

use std::f64::consts::TAU;

use super::containers::{in_room, terrain};
use super::draw::{Draw, shift};
use crate::plan::{Form, Item, Plan, Role};
use crate::vector::xy;

/// A kinematic wall pushes a pile over an open floor, or a blade goes through a weightless cloud.
pub fn plough(draw: &mut Draw) -> Plan {
    // At a friction of 1, a body could lock between the wall and the floor and be crushed.
    draw.friction = draw.friction.min(0.9);
    let ((mut items, size), speed) = (draw.packed(), draw.scale(20.0, 600.0));
    let mut pusher = Item::block([-41.0, -1.0], [-8_000.0, 20.0]);
    if draw.chance(0.25) {
        draw.gravity = 0.0;
        let radius = size.y * draw.between(0.2, 0.7) + 3.0;
        let forms = [Form::Circle(radius), Form::Rect(xy(radius, radius) * 2.0)];
        pusher.form = forms[draw.rng.usize(..2)].clone();
        pusher.position = xy(-radius - 1.0, -size.y / 2.0);
    } else {
        items.push(Item::block([-100.0, size.x + 8_000.0], [0.0, 40.0]));
    }
    (pusher.role, pusher.velocity) = (Role::Kinematic { frequency: 0.0 }, xy(speed, 0.0));
    items.push(pusher);
    draw.plan(items, 3.0)
}

/// A closed bin that is shaken, or that travels like a lift.
pub fn shaker(draw: &mut Draw) -> Plan {
    let (mut bodies, size) = draw.packed();
    shift(&mut bodies, xy(2.0, -1.0));
    let room = xy(size.x * draw.between(1.0, 1.5) + 4.0, 2.0 * size.y + 20.0);
    let mut plan = in_room(draw, bodies, room, 3.0);
    let frequency = [0.0, TAU * draw.scale(0.3, 4.0)][usize::from(draw.chance(0.75))];
    let velocity = draw.direction() * draw.scale(5.0, 400.0);
    for wall in &mut plan.items[draw.count..] {
        (wall.role, wall.velocity) = (Role::Kinematic { frequency }, velocity);
    }
    plan
}

/// With no gravity, all steer for one point, which may lie beyond a door.
pub fn crowd(draw: &mut Draw) -> Plan {
    draw.gravity = 0.0;
    let ((mut items, size), speed) = (draw.packed(), draw.scale(30.0, 300.0));
    shift(&mut items, xy(1.0, -1.0));
    let room = xy(2.0 * size.x + 60.0, size.y + 2.0);
    let has_door = draw.chance(0.5);
    let target = xy(
        if has_door { 1.6 } else { 0.5 } * size.x + 20.0,
        -room.y / 2.0,
    );
    for body in &mut items {
        let speed = speed * draw.between(0.8, 1.0);
        body.role = Role::Steered { target, speed };
    }
    if has_door {
        let half = (draw.size * draw.between(1.5, 6.0)).min(0.4 * room.y);
        let jambs = [[-room.y, target.y - half], [target.y + half, 0.0]];
        items.extend(jambs.map(|span| Item::block([size.x + 2.0, size.x + 18.0], span)));
    }
    in_room(draw, items, room, 4.0)
}

/// Characters walk and jump among loose bodies and each other, on a tile map.
pub fn characters(draw: &mut Draw) -> Plan {
    draw.gravity = draw.gravity.max(200.0);
    let (mut items, size) = draw.packed();
    let walkers = draw.rng.usize(1..=draw.count.div_ceil(2).min(30));
    items.truncate(draw.count - walkers);
    let (map, ground) = terrain(draw, (1.5 * size.x).max(30.0 * walkers as f64 + 100.0));
    shift(&mut items, xy((ground.x - size.x) / 2.0, -ground.y - 30.0));
    for index in 0..walkers {
        let body = xy(12.0, draw.between(16.0, 24.0));
        let form = [Form::Rect(body), Form::Capsule(body)][draw.rng.usize(..2)].clone();
        let role = Role::Character {
            speed: draw.between(-300.0, 300.0),
            jump: (2.0 * draw.gravity * draw.between(5.0, 80.0)).sqrt(),
            period: draw.between(0.8, 3.0),
        };
        let x = ground.x * (index as f64 + 0.5) / walkers as f64;
        items.push(Item {
            mass: draw.mass_ratio.powf(draw.rng.f64()),
            friction: Some(draw.friction),
            ..Item::new(form, role, xy(x, -ground.y - 14.0))
        });
    }
    items.push(map);
    in_room(draw, items, ground + xy(0.0, size.y + 300.0), 4.0)
}
