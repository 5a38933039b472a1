use jostle::Vec2;

use crate::stage::*;

#[test]
fn a_pile_of_ten_thousand_is_firm_and_asleep_within_ten_seconds() {
    let (mut stage, mut random) = (Stage::new(Variation::default(), 980.0), Random(1));
    let bodies = (0..10_000).map(|index| {
        let (column, row, is_round) = (
            (index % 150) as f32,
            (index / 150) as f32,
            random.between(0.0, 1.0) < 0.5,
        );
        let at = [
            20.0 + 13.0 * column + 6.5 * (row % 2.0) + random.between(0.0, 2.0),
            -10.0 - 13.0 * row - random.between(0.0, 2.0),
        ];
        (if is_round {
            ball(at, 5.0)
        } else {
            square(at, 10.0)
        })
        .dynamic()
        .rough(0.5)
    });
    let walls = [
        block([-50.0, 2050.0], [0.0, 50.0]),
        block([-50.0, 0.0], [-2000.0, 0.0]),
        block([2000.0, 2050.0], [-2000.0, 0.0]),
    ];
    let ids = stage.spawn_all(bodies.chain(walls));
    (0..600).for_each(|_| stage.scene.step(&mut stage.log));
    assert!(stage.worst_overlap(&ids[..10_000]) <= 0.5);
    assert!(
        ids[..10_000]
            .iter()
            .all(|&body| stage.scene.is_sleeping(body))
    );
    assert!(stage.log.crushes.is_empty());
}

#[test]
fn a_crowd_driven_at_one_point_settles() {
    let (mut stage, mut random) = (Stage::new(Variation::default(), 0.0), Random(1));
    let place =
        |index: u32| Vec2::new((index % 45) as f32 - 22.0, (index / 45) as f32 - 22.0) * 16.0;
    let ids =
        stage.spawn_all((0..2000).map(|index| {
            ball((place(index) + random.pair(-2.0, 2.0).into()).into(), 5.0).dynamic()
        }));
    for step in 1..=900 {
        let before = stage.positions(&ids);
        for (&body, at) in ids.iter().zip(&before) {
            stage.set_velocity(body, -at.normalize_or_zero() * 100.0);
        }
        stage.scene.step(&mut stage.log);
        stage.assert_overlap_within(&ids, 1.0);
        let moves = stage.moves_since(&ids, &before);
        // A body that is squeezed out may outrun the 1.7 px a step that it steers at.
        let longest = moves.iter().copied().fold(0.0, f32::max);
        assert!(longest < 6.0, "{longest} px in step {step}");
        let mean = moves.iter().sum::<f32>() / 2000.0;
        assert!(step <= 720 || mean < 0.05, "{mean} px in step {step}");
    }
}
