//! Spinning bodies that stand, and that fall over.

use jostle::Vec2;

use crate::rig::*;

/// Boxes of 20 px and of these masses, from the floor up, each up to 1 px out of line.
fn assert_tower_stands(masses: &[f32], seed: u64, step_rate: f32) {
    each_way(G, |stage| {
        stage.scene.set_step_rate(step_rate);
        let mut random = Random(seed);
        let place = |row: u8| [random.between(-1.0, 1.0), -10.0 - 20.0 * f32::from(row)];
        let places: Vec<[f32; 2]> = (0..masses.len() as u8).map(place).collect();
        let storey = |(&place, &mass)| square(place, 20.0).body(spinning(mass));
        stage.spawn([floor()]);
        let tower = stage.spawn_all(places.iter().zip(masses).map(storey));
        stage.run_until_asleep(&tower, 1_200);
        for (&body, [x, y]) in tower.iter().zip(places) {
            assert_close(stage.position(body).y, y, 1.0, "height");
            assert_close(stage.position(body).x, x, 5.0, "lean");
        }
    });
}

#[test]
fn a_crooked_tower_of_forty_stands_and_sleeps() {
    for step_rate in [60.0, 30.0] {
        (0..3).for_each(|seed| assert_tower_stands(&[1.0; 40], seed, step_rate));
    }
}

#[test]
fn a_crooked_tower_bears_a_box_a_hundred_times_heavier() {
    let mut masses = [1.0; 10];
    masses[9] = 100.0;
    (0..3).for_each(|seed| assert_tower_stands(&masses, seed, 60.0));
}

#[test]
fn a_tall_box_topples_once_its_centre_is_past_its_foot() {
    for (degrees, stands) in [(17.0_f32, true), (20.0, false)] {
        each_way(G, |stage| {
            let angle = degrees.to_radians();
            let start = Vec2::new(0.0, -30.0).rotate(angle);
            let tall = plank(start.into(), 20.0, 60.0).spinning().rough(1.0);
            let [_, tall] = stage.spawn([slope(angle), tall]);
            stage.set_angle(tall, angle);
            stage.run_until_asleep(&[tall], 600);
            let turned = (stage.angle(tall) - angle).to_degrees();
            assert_close(turned, if stands { 0.0 } else { 90.0 }, 0.5, "degrees");
            assert!(!stands || stage.position(tall).distance(start) <= 0.25);
        });
    }
}

#[test]
fn a_crate_falls_off_a_ledge_only_if_its_centre_is_past_the_edge() {
    for (x, stays) in [(-0.5, true), (0.5, false)] {
        each_way(G, |stage| {
            let ledge = block([-100.0, 0.0], [0.0, 20.0]);
            let [_, body] = stage.spawn([ledge, square([x, -10.0], 20.0).spinning()]);
            stage.run(180);
            assert_eq!(stage.scene.is_sleeping(body), stays);
            assert_eq!(stage.position(body).y > 100.0, !stays);
        });
    }
}

#[test]
fn an_upright_pile_stays_as_firm_when_a_spinning_crate_lands_on_it() {
    let boxes = (0..96_u8).map(|index| {
        let [column, row] = [index % 12, index / 12].map(f32::from);
        square([8.0 + 16.0 * column, -8.0 - 16.0 * row], 16.0)
    });
    // Rows of twelve and of eleven, each in the hollows of the one below.
    let balls = (0..92_u8).map(|index| {
        let [across, pair] = [index % 23, index / 23].map(f32::from);
        let row = 2.0 * pair + across % 2.0;
        ball([8.0 + 8.0 * across, -8.0 - 192.0_f32.sqrt() * row], 8.0)
    });
    for things in [boxes.collect::<Vec<_>>(), balls.collect()] {
        each_way(G, |stage| {
            let sides = [[-20.0, 0.0], [192.0, 212.0]].map(|span| block(span, [-400.0, 0.0]));
            let ([floor], [left, right]) = (stage.spawn([floor()]), stage.spawn(sides));
            let mut pile =
                stage.spawn_all(things.iter().map(|one| one.clone().dynamic().rough(0.5)));
            stage.run_until_asleep(&pile, 300);
            let before: Vec<Vec2> = pile.iter().map(|&body| stage.position(body)).collect();
            let assert_firm = |stage: &Stage, limit: f32| {
                for (index, &body) in pile.iter().enumerate() {
                    assert_close(stage.position(body).y, before[index].y, limit, "height");
                    for &other in &pile[..index] {
                        assert!(stage.overlap(body, other) <= limit);
                    }
                    for still in [floor, left, right] {
                        assert!(stage.overlap(body, still) <= 0.05);
                    }
                }
            };
            let [lander] = stage.spawn([square([90.0, -170.0], 30.0).body(spinning(2.0))]);
            stage.set_spin(lander, 2.0);
            for _ in 0..60 {
                stage.step();
                assert_firm(stage, 2.0);
            }
            stage.run(240);
            assert_firm(stage, 0.25);
            pile.push(lander);
            assert!(stage.all_sleep(&pile));
        });
    }
}

#[test]
fn an_anvil_that_does_not_bounce_stops_on_a_heap_of_boxes_that_spin() {
    for (mass, speed) in [(30.0, 500.0), (1_000.0, 1_500.0)] {
        each_way(G, |stage| {
            let walls = [[-20.0, 0.0], [100.0, 120.0]].map(|span| block(span, [-900.0, 0.0]));
            let boxes = (0..150_u8).map(|index| {
                let [column, row] = [index % 10, index / 10].map(f32::from);
                square([5.0 + 10.0 * column, -5.0 - 10.0 * row], 10.0).spinning()
            });
            stage.spawn_all(boxes.chain(walls).chain([floor()]));
            let anvil = square([50.0, -400.0], 40.0).body(spinning(mass));
            let [anvil] = stage.spawn([anvil.moving([0.0, speed])]);
            for _ in 0..60 {
                stage.step();
                let rise = -stage.velocity(anvil).y;
                assert!(rise < 0.05 * speed, "it springs back at {rise} px/s");
            }
            assert_close(stage.position(anvil).y, -170.0, 3.0, "height");
        });
    }
}

#[test]
fn a_pyramid_that_lands_on_ice_slides_on() {
    each_way(G, |stage| {
        let places = (0..10_u8).flat_map(|row| (0..10 - row).map(move |column| [column, row]));
        let boxes = places.map(|place| {
            let [column, row] = place.map(f32::from);
            let at = [20.5 * column + 10.25 * row, -200.0 - 20.0 * row];
            square(at, 20.0).spinning().moving([200.0, 0.0])
        });
        let boxes = stage.spawn_all(boxes);
        stage.spawn([floor().rough(0.0)]);
        stage.run(60);
        let speed: f32 = boxes.iter().map(|&own| stage.velocity(own).x).sum();
        assert_close(speed / 55.0, 200.0, 2.0, "the mean speed");
    });
}

#[test]
fn crates_that_rock_on_a_planet_rock_no_wider() {
    each_way(G, |stage| {
        let crates = (0..3_u8).map(|row| plank([1.0, -10.0 - 20.0 * f32::from(row)], 40.0, 20.0));
        let crates = stage.spawn_all(crates.map(Thing::spinning));
        stage.spawn([ball([0.0, 300.0], 300.0)]);
        let mut fastest = |steps: u32| {
            let speeds = (0..steps).map(|_| {
                stage.step();
                stage.velocity(crates[2]).length()
            });
            speeds.fold(0.0, f32::max)
        };
        let [first, _, last] = [180, 1_200, 180].map(&mut fastest);
        assert!(last < 1.05 * first, "from {first} px/s to {last}");
    });
}

#[test]
fn a_row_of_dominoes_falls_to_its_end() {
    each_way(G, |stage| {
        stage.spawn([floor()]);
        let domino = |index: u8| plank([24.0 * f32::from(index), -20.0], 6.0, 40.0).spinning();
        let row = stage.spawn_all((0..20).map(domino));
        stage.run_until_asleep(&row, 120);
        let (push, top) = (
            stage.direction_in([30.0, 0.0]),
            stage.point_in([0.0, -40.0]),
        );
        stage.body(row[0]).add_impulse_at(push, top);
        stage.run_until_asleep(&row, 900);
        assert!(row.iter().all(|&domino| stage.angle(domino) > 1.0));
    });
}
