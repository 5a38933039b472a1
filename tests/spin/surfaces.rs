//! Spinning bodies on one-way ledges and tile maps.

use jostle::{Phase, Vec2};

use crate::rig::*;

fn ledges() -> [Thing; 3] {
    [
        block([-96.0, 96.0], [0.0, 4.0]).ledge(),
        polygon(&[[-96.0, 0.0], [96.0, 0.0]]).ledge(),
        tiles([-96.0, 0.0], &["------------"]),
    ]
}

#[test]
fn a_tumbling_crate_passes_up_through_a_ledge_and_lands_on_it() {
    for ledge in ledges() {
        each_way(G, |stage| {
            let thrown = square([0.0, 40.0], 16.0).spinning().moving([0.0, -450.0]);
            let [_, thrown] = stage.spawn([ledge.clone(), thrown]);
            stage.set_spin(thrown, 5.0);
            stage.run(20);
            stage.assert_velocity(thrown, [0.0, G / 3.0 - 450.0]);
            assert_close(stage.angle(thrown), 5.0 / 3.0, 1e-3, "angle");
            stage.run_until_asleep(&[thrown], 300);
            assert_close(stage.position(thrown).y, -8.0, STILL_OVERLAP, "height");
            stage.scene.drop_through(thrown);
            stage.run(30);
            assert!(stage.position(thrown).y > 50.0);
        });
    }
}

#[test]
fn a_plank_that_hops_off_a_ledge_as_its_end_swings_down_stays_on_it() {
    for ledge in ledges() {
        each_way(G, |stage| {
            let plank = plank([0.0, -3.03], 40.0, 6.0).spinning();
            let [plank, _] = stage.spawn([plank.moving([0.0, -60.0]), ledge.clone()]);
            stage.set_spin(plank, 10.0);
            stage.run(120);
            assert_close(stage.position(plank).y, -3.0, STILL_OVERLAP, "height");
        });
    }
}

#[test]
fn a_plank_that_topples_on_a_ledge_stays_on_it() {
    for ledge in ledges() {
        each_way(G, |stage| {
            let leaning = plank([0.0, -31.0], 4.0, 60.0).spinning();
            let [_, leaning] = stage.spawn([ledge.clone(), leaning]);
            stage.set_angle(leaning, 0.2);
            stage.run_until_asleep(&[leaning], 300);
            assert_close(stage.position(leaning).y, -2.0, STILL_OVERLAP, "height");
        });
    }
}

#[test]
fn a_plank_that_spins_under_a_ledge_is_not_caught_by_it() {
    for ledge in ledges() {
        each_way(0.0, |stage| {
            let [_, blade] = stage.spawn([ledge.clone(), plank([0.0, 20.0], 60.0, 4.0).spinning()]);
            stage.set_spin(blade, 8.0);
            stage.run(120);
            stage.assert_at(blade, [0.0, 20.0]);
            assert_close(stage.angle(blade), 16.0, 1e-3, "angle");
            assert_eq!(stage.steps_of(blade, Phase::Enter), []);
        });
    }
}

#[test]
fn a_disc_rolls_down_slope_tiles_as_down_one_slope() {
    let rows: Vec<String> = (0..30)
        .map(|row| "#".repeat(row) + "\\" + &" ".repeat(29 - row))
        .collect();
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    each_way(G, |stage| {
        let (down, up) = (Vec2::new(1.0, 1.0), Vec2::new(1.0, -1.0));
        let [down, up] = [down, up].map(Vec2::normalize_or_zero);
        let disc = ball((down * 20.0 + up * 8.0).into(), 8.0).spinning();
        let [_, disc] = stage.spawn([tiles([0.0, 0.0], &rows), disc]);
        for _ in 0..90 {
            stage.step();
            let height = stage.position(disc).dot(up);
            assert_close(height, 8.0, stage.tolerance(), "height");
        }
        let speed = G * down.y;
        assert_close(stage.velocity(disc).dot(down), speed, 0.01 * speed, "speed");
    });
}

#[test]
fn a_long_plank_lies_across_a_gap_in_the_tiles_until_one_side_goes() {
    each_way(G, |stage| {
        let bridge = plank([40.0, -20.0], 70.0, 6.0).spinning();
        let [map, bridge] = stage.spawn([tiles([0.0, 0.0], &["#   #"]), bridge]);
        stage.run_until_asleep(&[bridge], 180);
        assert_near(stage.position(bridge), [40.0, -3.0], STILL_OVERLAP);
        assert_eq!(stage.steps_of(bridge, Phase::Enter).len(), 1);
        let map = stage.scene.colliders_of(map).next().unwrap();
        let column = if stage.hand() > 0.0 { 4 } else { 0 };
        stage.scene.set_tile(map, column, 0, jostle::Tile::Empty);
        stage.run(15);
        assert!(stage.angle(bridge) > 0.3, "{}", stage.angle(bridge));
    });
}

#[test]
fn a_segment_that_falls_end_on_does_not_go_down_a_seam() {
    for (turns, by_wall, speed) in [true, false]
        .into_iter()
        .flat_map(|turns| [(turns, false, 0.0), (turns, true, 0.0), (turns, true, 3e3)])
    {
        each_way(G, |stage| {
            let beside = block([0.0, 64.0], [if by_wall { -200.0 } else { 0.0 }, 64.0]);
            let needle = polygon(&[[0.0, -9.0], [0.0, 9.0]]).rough(0.0).spinning();
            let [_, _, needle] = stage.spawn([tiles([-64.0, 0.0], &["####"; 4]), beside, needle]);
            stage.teleport(needle, [0.0, -40.0]);
            stage.body(needle).set_spinning(turns);
            stage.set_velocity(needle, [0.0, speed]);
            for _ in 0..60 {
                stage.step();
                let at = stage.position(needle);
                assert!(at.y < STILL_OVERLAP, "it got to {at}");
            }
        });
    }
}

#[test]
fn a_long_capsule_that_lands_flat_on_many_tiles_stays_where_it_lands() {
    let mut random = Random(6);
    for _ in 0..60 {
        let start = [random.between(-8.0, 8.0), random.between(-1_800.0, -400.0)];
        each_way(G, |stage| {
            stage.scene.set_step_rate(30.0);
            let [body, _] = stage.spawn([
                capsule(start, 144.0, 72.0).spinning(),
                tiles([-160.0, 0.0], &[&"#".repeat(20)]),
            ]);
            stage.run(90);
            assert_near(stage.position(body), [start[0], -36.0], STILL_OVERLAP);
        });
    }
}
