//! What must hold in any scene, tried on seeded random ones.

use jostle::{ObjectId, Vec2};

use crate::stage::*;

const ROOM: f32 = 200.0;

fn thin_room() -> [Thing; 4] {
    let (whole, low, high) = ([-1.0, ROOM + 1.0], [-1.0, 0.0], [ROOM, ROOM + 1.0]);
    [
        block(whole, low),
        block(whole, high),
        block(low, whole),
        block(high, whole),
    ]
}

/// Bodies of radius 5 on a loose grid, with their masses.
fn scatter(
    random: &mut Random,
    count: u32,
    speed: f32,
    restitution: Option<f32>,
) -> (Vec<Thing>, Vec<f32>) {
    (0..count)
        .map(|index| {
            let jitter = random.pair(-4.0, 4.0);
            let at = [
                20.0 + 20.0 * (index % 9) as f32 + jitter[0],
                20.0 + 20.0 * (index / 9) as f32 + jitter[1],
            ];
            let shape = [ball(at, 5.0), square(at, 10.0), capsule(at, 10.0, 10.5)]
                [random.between(0.0, 3.0) as usize]
                .clone();
            let mass = 10_f32.powf(random.between(0.0, 3.0));
            let restitution = restitution.unwrap_or(random.between(-0.5, 1.5).clamp(0.0, 1.0));
            (
                shape
                    .mass(mass)
                    .moving(random.pair(-speed, speed))
                    .bouncy(restitution),
                mass,
            )
        })
        .unzip()
}

fn energy(stage: &Stage, ids: &[ObjectId], masses: &[f32]) -> f64 {
    ids.iter()
        .zip(masses)
        .map(|(&body, &mass)| {
            0.5 * f64::from(mass) * f64::from(stage.velocity(body).length_squared())
        })
        .sum()
}

#[test]
fn nothing_escapes_a_thin_room_at_any_speed() {
    for seed in 0..60 {
        let mut random = Random(seed);
        let speed = [300.0, 5_000.0, 70_000.0][seed as usize % 3];
        let mut stage = Stage::new(
            Variation::default(),
            if seed % 2 == 0 { GRAVITY } else { 0.0 },
        );
        let (bodies, _) = scatter(&mut random, 60, speed, None);
        let paddle = square([100.0, 100.0], 30.0).kinematic([0.0, 0.0]);
        let ids = stage.spawn_all(bodies.into_iter().chain([paddle]).chain(thin_room()));
        for step in 0..90 {
            if seed % 4 < 2 && step % 3 == 0 {
                stage.move_to(ids[60], random.pair(0.0, ROOM));
            }
            stage.set_velocity(ids[step % 60], random.pair(-speed, speed));
            stage.step();
            for &body in &ids[..60] {
                let Vec2 { x, y } = stage.position(body);
                assert!(
                    x.min(y) > 4.95 && x.max(y) < ROOM - 4.95,
                    "seed {seed}, step {step}: ({x}, {y})"
                );
            }
        }
    }
}

#[test]
fn nothing_ends_inside_the_walls_of_a_jagged_cave() {
    let cave = [
        "#############",
        "#/     \\  ###",
        "#           #",
        "#           #",
        "#           #",
        "#           #",
        "#          /#",
        "#\\   /#\\  /##",
        "#############",
    ];
    for seed in 0..30 {
        let mut random = Random(seed);
        let mut stage = Stage::new(Variation::default(), GRAVITY);
        let (bodies, _) = scatter(&mut random, 27, [200.0, 20_000.0][seed as usize % 2], None);
        let spikes = polygon(&[[40.0, 80.0], [90.0, 70.0], [45.0, 78.0]]);
        let ids = stage.spawn_all(
            bodies
                .into_iter()
                .chain([tiles([-4.0, -24.0], &cave), spikes]),
        );
        for step in 0..120 {
            stage.step();
            for &body in &ids[..27] {
                for &wall in &ids[27..] {
                    let [own, other] = [body, wall].map(|object| {
                        stage
                            .scene
                            .collider(stage.scene.colliders_of(object).next().unwrap())
                            .unwrap()
                    });
                    let overlap = jostle::CollisionManager::intersect(
                        own.shape(),
                        own.pose(),
                        other.shape(),
                        other.pose(),
                    );
                    assert!(
                        overlap.is_none_or(|overlap| overlap.depth < 0.05),
                        "seed {seed}, step {step}: {overlap:?}"
                    );
                }
                assert!(
                    (0.0..ROOM).contains(&stage.position(body).x)
                        && (-10.0..110.0).contains(&stage.position(body).y),
                    "seed {seed}, step {step}: {}",
                    stage.position(body)
                );
            }
        }
    }
}

#[test]
fn no_step_gains_energy() {
    for seed in 0..40 {
        let mut random = Random(seed);
        let mut stage = Stage::new(Variation::default(), 0.0);
        let (bodies, masses) = scatter(&mut random, 70, [100.0, 2_000.0][seed as usize % 2], None);
        let bodies = bodies
            .into_iter()
            .map(|body| if seed % 4 < 2 { body.rough(0.4) } else { body });
        let ids = stage.spawn_all(bodies.chain(thin_room()));
        for step in 0..120 {
            let before = energy(&stage, &ids, &masses);
            stage.step();
            assert!(
                energy(&stage, &ids, &masses) <= before * 1.0001,
                "seed {seed}, step {step}"
            );
        }
    }
}

#[test]
fn an_elastic_swarm_keeps_its_energy() {
    for seed in 0..10 {
        let mut stage = Stage::new(Variation::default(), 0.0);
        let (bodies, masses) = scatter(&mut Random(seed), 70, 120.0, Some(1.0));
        let ids = stage.spawn_all(bodies.into_iter().chain(thin_room()));
        let before = energy(&stage, &ids, &masses);
        stage.run(600);
        let kept = energy(&stage, &ids, &masses) / before;
        assert!((0.995..1.001).contains(&kept), "seed {seed}: {kept}");
    }
}

#[test]
fn free_bodies_keep_their_momentum() {
    for seed in 0..40 {
        let mut random = Random(seed);
        let gravity = if seed % 2 == 0 { GRAVITY } else { 0.0 };
        let mut stage = Stage::new(Variation::default(), gravity);
        let (bodies, masses) = scatter(&mut random, 80, 0.0, None);
        let ids = stage.spawn_all(bodies.into_iter().map(|body| body.rough(0.3)));
        let drift = |stage: &Stage| {
            ids.iter()
                .zip(&masses)
                .fold(Vec2::ZERO, |sum, (&body, &mass)| {
                    sum + stage.velocity(body) * mass
                })
                / masses.iter().sum::<f32>()
        };
        for &body in &ids {
            stage.set_velocity(
                body,
                (Vec2::new(100.0, 100.0) - stage.position(body)) * random.between(1.0, 8.0),
            );
        }
        let before = drift(&stage);
        stage.run(60);
        assert_near(drift(&stage), before + Vec2::new(0.0, gravity), 0.02);
    }
}
