//! One layout for each of jostle's guarantees, with gauges that measure it live.

use anyhow::Result;
use fastrand::Rng;
use jostle::{Collider, Object, ObjectId, ProfileId, Rect, Rigidbody, Scene, Shape, Vec2};

use super::behaviours::{Dispenser, FollowMouse, Herd, Sink, Tally, Walk};
use super::layout::{Layout, block};
use super::{BODY, Sandbox};

const ROOM: Rect = Rect::new(20.0, 20.0, 984.0, 680.0);
const FLOOR: f32 = 700.0;

/// A tall column, a heavy box on light ones, and a row pushed against a wall.
pub fn stacks(layout: &mut Layout) -> Result<()> {
    layout.room(ROOM, 1.0)?;
    let mut column = |name, x: f32, count: u32, size: f32, top_mass: f32| -> Result<()> {
        let height = |level: u32| FLOOR - size * (level as f32 - 0.5);
        let mut top = ObjectId::default();
        for level in 1..=count {
            let mass = if level == count { top_mass } else { 1.0 };
            let rigidbody = Rigidbody::dynamic().with_mass(mass);
            top = layout.body([x, height(level)], Collider::rect(size, size), rigidbody)?;
        }
        let start = height(count);
        layout.gauge(name, "px", move |scene, _| place(scene, top).y - start);
        Ok(())
    };
    column("column sinks", 150.0, 50, 12.0, 1.0)?;
    column("heavy box sinks", 380.0, 10, 32.0, 1_000.0)?;
    layout.sign([150.0, 70.0], "50 boxes");
    layout.sign([380.0, 350.0], "the top one is 1,000 times heavier");

    const CRATES: u32 = 8;
    let crate_box = Collider::rect(32.0, 32.0);
    for index in 0..CRATES {
        let place = [620.0 + 44.0 * index as f32, FLOOR - 16.0];
        layout.body(place, crate_box.clone(), Rigidbody::dynamic())?;
    }
    let pusher = Object::at([520.0, FLOOR - 16.0]).with_collider(crate_box);
    let pusher = layout
        .scene
        .spawn(pusher.with_rigidbody(Rigidbody::dynamic()))?;
    layout.scene.add_component(pusher, Walk(200.0))?;
    layout.sign([850.0, 630.0], "pushed at 200 px/s for ever");
    let stop = ROOM.max().x - 32.0 * (CRATES as f32 + 0.5);
    layout.gauge("row squeezed", "px", move |scene, _| {
        (place(scene, pusher).x - stop).max(0.0)
    });
    Ok(())
}

/// A box and a circle slide over separate tiles, and a box through a gap of its own height.
pub fn seams(layout: &mut Layout) -> Result<()> {
    const SPEED: f32 = 200.0;
    layout.room(ROOM, 1.0)?;
    let lanes = [
        (
            200.0,
            Collider::rect(24.0, 24.0),
            "a box on separate colliders",
        ),
        (
            380.0,
            Collider::circle(12.0),
            "a circle on separate colliders",
        ),
        (560.0, Collider::rect(24.0, 24.0), "an exact fit"),
    ];
    let mut sliders = Vec::new();
    for (floor, collider, caption) in lanes {
        for tile in 0..52 {
            layout.wall(Rect::new(96.0 + 16.0 * tile as f32, floor, 16.0, 16.0))?;
        }
        for end in [88.0, 936.0] {
            let bumper = Collider::rect(16.0, 64.0).with_restitution(1.0);
            layout.fixture([end, floor - 16.0], bumper)?;
        }
        let rigidbody = Rigidbody::dynamic().with_velocity([SPEED, 0.0]);
        sliders.push(layout.body([140.0, floor - 12.0], collider, rigidbody)?);
        layout.sign([512.0, floor + 28.0], caption);
    }
    for tile in 0..26 {
        layout.wall(Rect::new(304.0 + 16.0 * tile as f32, 520.0, 16.0, 16.0))?;
    }
    layout.gauge("speed lost", "px/s", move |scene, _| {
        let losses = sliders
            .iter()
            .map(|&slider| SPEED - velocity(scene, slider).x.abs());
        losses.fold(0.0, f32::max)
    });
    Ok(())
}

/// Fast balls in a cage with no thickness, and shots through a thin trigger.
pub fn sweeps(layout: &mut Layout) -> Result<()> {
    layout.room(ROOM, 1.0)?;
    layout.scene.physics_mut().set_gravity(Vec2::ZERO);
    let cage = Rect::new(212.0, 100.0, 600.0, 340.0);
    let (min, max) = (cage.min(), cage.max());
    for corner in [[min.x, max.y], [max.x, min.y]] {
        layout.fixture(Vec2::ZERO, Collider::segment(min, corner))?;
        layout.fixture(Vec2::ZERO, Collider::segment(max, corner))?;
    }
    let (mut random, mut balls) = (Rng::with_seed(1), Vec::new());
    for place in grid(cage.grown(-40.0), 8, 5) {
        let way = Vec2::from_angle(random.f32() * std::f32::consts::TAU);
        let rigidbody = Rigidbody::dynamic().with_velocity(way * 3_000.0);
        balls.push(layout.body(
            place,
            Collider::circle(4.0).with_restitution(1.0),
            rigidbody,
        )?);
    }
    layout.sign([512.0, 452.0], "3,000 px/s, inside lines with no thickness");
    layout.gauge("escaped", "", move |scene, _| {
        let places = balls.iter().filter_map(|&ball| scene.position(ball));
        places.filter(|&place| !cage.contains_point(place)).count() as f32
    });

    let shots = Dispenser::new(Shape::circle(3.0), [130.0, 580.0], [6_000.0, 0.0], 0.7);
    let gun = layout.wall(Rect::new(80.0, 570.0, 40.0, 20.0))?;
    layout.scene.add_component(gun, shots)?;
    let wire = layout.fixture([480.0, 580.0], Collider::rect(2.0, 100.0).trigger())?;
    layout.scene.add_component(wire, Tally::default())?;
    let target = layout.wall(Rect::new(900.0, 530.0, 2.0, 100.0))?;
    layout.scene.add_component(target, Sink)?;
    layout.sign(
        [512.0, 642.0],
        "100 px a step, through a 2 px trigger and into a 2 px wall",
    );
    layout.gauge("shots fired", "", move |scene, _| {
        scene
            .component::<Dispenser>(gun)
            .map_or(0.0, |gun| gun.made as f32)
    });
    layout.gauge("shots seen", "", move |scene, _| {
        scene
            .component::<Tally>(wire)
            .map_or(0.0, |tally| tally.0 as f32)
    });
    Ok(())
}

/// Balls of each restitution, and crates of each friction on moving platforms.
pub fn bounce(layout: &mut Layout) -> Result<()> {
    const DROP_FROM: f32 = 200.0;
    layout.room(ROOM, 1.0)?;
    let mut liveliest = ObjectId::default();
    let bounces = [
        (0.0, "0"),
        (0.5, "0.5"),
        (0.8, "0.8"),
        (0.95, "0.95"),
        (1.0, "1"),
    ];
    for (index, (restitution, caption)) in bounces.into_iter().enumerate() {
        let x = 90.0 + 70.0 * index as f32;
        let ball = Collider::circle(14.0).with_restitution(restitution);
        liveliest = layout.body([x, DROP_FROM], ball, Rigidbody::dynamic())?;
        layout.sign([x, 160.0], caption);
    }
    layout.sign([230.0, 130.0], "restitution");
    layout.gauge("bounce height lost", "px", move |scene, _| {
        let climb = velocity(scene, liveliest).y.powi(2) / (2.0 * super::GRAVITY.y);
        place(scene, liveliest).y - climb - DROP_FROM
    });

    let frictions = [
        (0.0, "friction 0"),
        (0.1, "friction 0.1"),
        (1.0, "friction 1"),
    ];
    for (index, (friction, caption)) in frictions.into_iter().enumerate() {
        let top = 220.0 + 130.0 * index as f32;
        layout.shuttle(Rect::new(480.0, top, 240.0, 16.0), [160.0, 0.0], 1.6)?;
        let rider = Collider::rect(32.0, 32.0).with_friction(friction);
        layout.body([680.0, top - 16.0], rider, Rigidbody::dynamic())?;
        layout.sign([680.0, top + 28.0], caption);
    }
    layout.shuttle(Rect::new(910.0, 660.0, 70.0, 16.0), [0.0, -400.0], 3.0)?;
    for level in 0..3 {
        let place = [945.0, 646.0 - 28.0 * level as f32];
        layout.body(place, Collider::rect(28.0, 28.0), Rigidbody::dynamic())?;
    }
    Ok(())
}

/// A paddle that jumps to the mouse, and sweeps loose balls before it.
pub fn move_to(layout: &mut Layout) -> Result<()> {
    layout.room(ROOM, 1.0)?;
    layout.scene.physics_mut().set_gravity(Vec2::ZERO);
    let paddle = layout.machine(Rect::from_center(ROOM.center(), [12.0, 140.0]))?;
    layout.scene.add_component(paddle, FollowMouse)?;
    layout.scene.add_component(paddle, Tally::default())?;
    for place in grid(ROOM.grown(-100.0), 24, 14) {
        let ball = Collider::circle(7.0).with_restitution(0.3);
        layout.body(place, ball, Rigidbody::dynamic().with_drag(4.0))?;
    }
    layout.sign(
        [512.0, 60.0],
        "however fast the mouse moves, the paddle skips nothing",
    );
    layout.gauge("hits", "", move |scene, _| {
        scene
            .component::<Tally>(paddle)
            .map_or(0.0, |tally| tally.0 as f32)
    });
    Ok(())
}

/// A press and a ram. A body that they squeeze hears of it, and is despawned.
pub fn crush(layout: &mut Layout) -> Result<()> {
    const STROKE_SECONDS: f32 = 2.0;
    layout.room(ROOM, 1.0)?;
    let press = layout.shuttle(
        Rect::new(180.0, 380.0, 160.0, 120.0),
        [0.0, 196.0],
        STROKE_SECONDS,
    )?;
    let ram = layout.shuttle(
        Rect::new(560.0, 620.0, 160.0, 78.0),
        [280.0, 0.0],
        STROKE_SECONDS,
    )?;
    let places = [(press, 260.0), (ram, 780.0), (ram, 840.0), (ram, 900.0)];
    for (machine, x) in places {
        let (shape, place) = (Shape::rect(40.0, 40.0), [x, 600.0]);
        let dispenser = Dispenser::new(shape, place, [0.0, 0.0], 2.0 * STROKE_SECONDS);
        layout.scene.add_component(machine, dispenser)?;
    }
    let solid = layout.scene.manager().find_profile("Solid");
    for profile in solid.into_iter().chain([ProfileId::DEFAULT]) {
        layout.scene.on_crush(profile, |scene, sandbox, crush| {
            sandbox.crushes += u32::from(crush.tag == BODY && scene.despawn(crush.object));
        });
    }
    layout.sign([512.0, 300.0], "on_crush despawns whatever is squeezed");
    layout.gauge("crushed", "", |_, sandbox| sandbox.crushes as f32);
    Ok(())
}

/// A large pile on a shelf, which the player can drag or delete.
pub fn sleeping(layout: &mut Layout) -> Result<()> {
    layout.room(ROOM, 1.0)?;
    let shelf = Rect::new(140.0, 540.0, 744.0, 24.0);
    layout.body(
        shelf.center(),
        block(shelf),
        Rigidbody::new(jostle::RigidbodyType::Static),
    )?;
    for place in grid(Rect::new(160.0, 80.0, 704.0, 440.0), 60, 40) {
        let brick = Collider::rect(10.0, 10.0).with_friction(0.5);
        layout.body(place, brick, Rigidbody::dynamic())?;
    }
    layout.sign(
        [512.0, 590.0],
        "watch the step's time, then drag or delete the shelf",
    );
    Ok(())
}

/// 2,000 circles, all driven at the mouse.
pub fn crowd(layout: &mut Layout) -> Result<()> {
    const RADIUS: f32 = 5.0;
    layout.room(ROOM, 1.0)?;
    layout.scene.physics_mut().set_gravity(Vec2::ZERO);
    let members = grid(ROOM.grown(-30.0), 50, 40)
        .map(|place| layout.body(place, Collider::circle(RADIUS), Rigidbody::dynamic()))
        .collect::<Result<Vec<_>>>()?;
    let herd = Herd {
        members: members.clone(),
        speed: 100.0,
    };
    let driver = layout.scene.spawn(Object::at(Vec2::ZERO))?;
    layout.scene.add_component(driver, herd)?;
    layout.sign([512.0, 60.0], "all are driven at the mouse");
    layout.gauge("worst overlap", "px", move |scene, _| {
        let hits = members.iter().flat_map(|&member| scene.contacts(member));
        let between_members = hits.filter(|hit| members.binary_search(&hit.other_object).is_ok());
        between_members
            .map(|hit| (place(scene, hit.object) - place(scene, hit.other_object)).length())
            .fold(0.0, |worst, distance| {
                f32::max(worst, 2.0 * RADIUS - distance)
            })
    });
    Ok(())
}

/// Evenly spaced places, the outer ones on the area's edges.
fn grid(area: Rect, columns: u32, rows: u32) -> impl Iterator<Item = Vec2> {
    let share = |index: u32, count: u32| index as f32 / (count - 1) as f32;
    (0..columns * rows).map(move |index| {
        let x = area.size().x * share(index % columns, columns);
        area.min() + Vec2::new(x, area.size().y * share(index / columns, rows))
    })
}

/// NaN once the player has deleted the object, so that its gauge shows no false figure.
fn place(scene: &Scene<Sandbox>, object: ObjectId) -> Vec2 {
    scene
        .position(object)
        .unwrap_or(Vec2::new(f32::NAN, f32::NAN))
}

fn velocity(scene: &Scene<Sandbox>, object: ObjectId) -> Vec2 {
    scene
        .rigidbody(object)
        .map_or(Vec2::ZERO, Rigidbody::velocity)
}
