//! The scene's side of the tree, against brute force. The public side is in `tests/quadtree.rs`.

use std::collections::BTreeMap;

use super::Share;
use super::{Forest, QuadTree, Search};
use crate::math::{Rect, Vec2};

/// A linear congruential generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005) + 1;
        (self.0 >> 33) as u32 % limit
    }

    /// On whole pixels, so that edges often meet exactly.
    fn point(&mut self, side: f32) -> Vec2 {
        let [x, y] = [(); 2].map(|()| self.below(2 * side as u32 + 1) as f32 - side);
        Vec2::new(x, y)
    }

    fn rect(&mut self, side: f32) -> Rect {
        let corner = self.point(side);
        let size = if self.below(50) == 0 { side } else { 20.0 };
        Rect::from_corners(corner, corner + self.point(size))
    }
}

type Model = BTreeMap<u32, Rect>;

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items
}

fn values_where(model: &Model, keep: impl Fn(Rect) -> bool) -> Vec<u32> {
    let kept = model.iter().filter(|&(_, &rect)| keep(rect));
    kept.map(|(&value, _)| value).collect()
}

fn distance(rect: Rect, point: Vec2) -> f32 {
    (point.max(rect.min).min(rect.max) - point).length()
}

/// By separating axes, which is exact on whole pixels.
fn segment_meets(rect: Rect, origin: Vec2, translation: Vec2) -> bool {
    let swept = Rect::from_corners(origin, origin + translation);
    let (half, along) = (rect.size().wide() * 0.5, translation.wide());
    let off_line = (rect.center() - origin).wide().cross(along).abs();
    swept.grown(0.01).overlaps(rect) && off_line <= half.x * along.y.abs() + half.y * along.x.abs()
}

/// Asserts that a search visits all that it must, once each, and nothing far from that.
fn assert_between(visited: Vec<u32>, must: &[u32], may: &[u32]) {
    let visited = sorted(visited);
    assert!(visited.is_sorted_by(|a, b| a < b));
    assert!(must.iter().all(|value| visited.contains(value)));
    assert!(visited.iter().all(|value| may.contains(value)));
}

fn assert_searches_agree(search: &impl Search, model: &Model, dice: &mut Dice, side: f32) {
    let region = dice.rect(side);
    let mut seen = Vec::new();
    assert!(search.visit_rect(region, &mut |value| {
        seen.push(value);
        true
    }));
    let touching = values_where(model, |rect| rect.grown(0.01).overlaps(region));
    assert_eq!(sorted(seen), touching);
    assert_eq!(
        search.visit_rect(region, &mut |_| false),
        touching.is_empty()
    );

    let (origin, half) = (dice.point(side), dice.point(2.0) + Vec2::splat(2.0));
    let mut translation = dice.point(side);
    translation.y *= dice.below(2) as f32;
    let met = |margin: f32| {
        values_where(model, |Rect { min, max }| {
            let grown = Rect::from_corners(min - half, max + half).grown(margin);
            segment_meets(grown, origin, translation)
        })
    };
    let mut seen = Vec::new();
    search.visit_along(origin, translation * 0.5, half, 2.0, &mut |value| {
        seen.push(value);
        2.0
    });
    assert_between(seen, &met(0.0), &met(1.0));

    let within = |reach: f32| values_where(model, |rect| distance(rect, origin) <= reach);
    let mut seen = Vec::new();
    search.visit_nearest(origin, 50.0, &mut |value| {
        seen.push(value);
        50.0
    });
    assert_between(seen, &within(50.0), &within(50.1));

    let mut least = f32::INFINITY;
    let reach = search.visit_nearest(origin, least, &mut |value| {
        least = least.min(distance(model[&value], origin));
        least
    });
    let distances = model.values().map(|&rect| distance(rect, origin));
    assert_eq!(reach, distances.fold(f32::INFINITY, f32::min));
}

fn probes(dice: &mut Dice, count: u32, side: f32) -> (Vec<Rect>, Vec<u32>) {
    (0..count).map(|i| (dice.rect(side), 3 * i + 1)).unzip()
}

fn crossing_pairs(rects: &[Rect], values: &[u32], model: &Model) -> Vec<[u32; 2]> {
    let each = rects.iter().zip(values).flat_map(|(probe, &value)| {
        let met = values_where(model, |rect| rect.overlaps(*probe));
        met.into_iter().map(move |other| [value, other])
    });
    each.collect()
}

#[test]
fn a_scene_tree_agrees_with_brute_force() {
    let mut dice = Dice(1);
    let mut tree = QuadTree::for_scene();
    for (count, side) in [(0, 9.0), (7, 30.0), (65, 90.0), (900, 40.0), (4000, 900.0)] {
        let (rects, values) = probes(&mut dice, count, side);
        let model: Model = values.iter().copied().zip(rects.clone()).collect();
        tree.reset_fitted();
        for (i, (&value, &rect)) in model.iter().enumerate() {
            if i + 5 == model.len() {
                tree.build();
            }
            tree.push(value, rect);
        }
        assert_eq!((tree.rects(), tree.values()), (&rects[..], &values[..]));

        let mut pairs = Vec::new();
        assert!(tree.collect_pairs(Share::WHOLE, &mut pairs, usize::MAX));
        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        let mut expected = crossing_pairs(&rects, &values, &model);
        expected.retain(|[a, b]| a < b);
        assert_eq!(sorted(pairs), expected);

        for probe_count in [1, 13, 1500] {
            let (rects, values) = probes(&mut dice, probe_count, side);
            let mut pairs = Vec::new();
            assert!(tree.collect_pairs_with(&rects, &values, Share::WHOLE, &mut pairs, usize::MAX));
            assert_eq!(sorted(pairs), crossing_pairs(&rects, &values, &model));
        }
        for _ in 0..100 {
            assert_searches_agree(&tree, &model, &mut dice, side);
        }
    }
}

#[test]
fn pairs_stop_soon_after_the_limit() {
    let mut tree = QuadTree::for_scene();
    (0..100_000).for_each(|value| tree.push(value, Rect::new(5.0, 5.0, 8.0, 8.0)));
    tree.build();
    let (mut own, mut crossing) = (Vec::new(), Vec::new());
    assert!(!tree.collect_pairs(Share::WHOLE, &mut own, 10_000));
    assert!(!tree.collect_pairs_with(
        tree.rects(),
        tree.values(),
        Share::WHOLE,
        &mut crossing,
        10_000
    ));
    for pairs in [own, crossing] {
        assert!((10_001..11_000).contains(&pairs.len()));
    }
}

#[test]
fn an_outlier_does_not_stretch_a_fitted_root() {
    let mut dice = Dice(2);
    let mut tree = QuadTree::for_scene();
    let outlier = Rect::new(1e6, 1e6, 8.0, 8.0);
    tree.push(0, outlier);
    (1..2000).for_each(|value| tree.push(value, dice.rect(500.0)));
    tree.build();
    assert!(tree.nodes().all(|node| node.bounds().size().x <= 2000.0));
    assert!(tree.query_rect(outlier).eq([0]));
}

#[test]
fn the_greatest_finite_radius_reaches_everything() {
    let mut tree = QuadTree::for_scene();
    (0..300).for_each(|value| tree.push(value, Rect::new(value as f32, 0.0, 1.0, 1.0)));
    tree.build();
    assert_eq!(tree.query_circle([5.0, 5.0], f32::MAX).count(), 300);
    assert_eq!(tree.query_circle([5.0, 5.0], f32::INFINITY).count(), 0);
}

#[test]
fn a_forest_agrees_with_brute_force_under_random_traffic() {
    const SIDE: f32 = 600.0;
    let mut dice = Dice(3);
    let (mut forest, mut spare, mut model) = (Forest::default(), Forest::default(), Model::new());
    for round in 0..600 {
        let burst = [1, 3, 40, 1500][dice.below(4) as usize];
        let inserts_in_ten = dice.below(11);
        for _ in 0..burst {
            let value = dice.below(3000);
            if dice.below(10) < inserts_in_ten {
                model.insert(value, dice.rect(SIDE));
                forest.insert(value, model[&value]);
            } else {
                assert_eq!(forest.remove(value), model.remove(&value).is_some());
            }
        }
        if round % 250 == 100 {
            forest.clear();
            model.clear();
        }
        if round % 7 == 0 {
            spare.clone_from(&forest);
            std::mem::swap(&mut spare, &mut forest);
        }
        assert_eq!(forest.is_empty(), model.is_empty());
        assert_searches_agree(&forest, &model, &mut dice, SIDE);
        if dice.below(2) == 0 {
            // Either side may be the one with fewer boxes.
            let (rects, values) = probes(&mut dice, if round % 5 == 0 { 600 } else { 30 }, SIDE);
            let (mut other, mut near, mut pairs) =
                (QuadTree::for_scene(), QuadTree::new(), Vec::new());
            values
                .iter()
                .zip(&rects)
                .for_each(|(&value, &rect)| other.push(value, rect));
            other.build();
            assert!(forest.collect_pairs_with(&other, &mut near, &mut pairs, usize::MAX));
            assert_eq!(sorted(pairs), crossing_pairs(&rects, &values, &model));
        }
    }
}

#[test]
fn a_forest_does_not_fill_up_with_blanks() {
    let mut dice = Dice(4);
    let mut forest = Forest::default();
    for _ in 0..50_000 {
        forest.insert(dice.below(500), dice.rect(600.0));
        forest.settle();
        let stored: usize = forest.nodes().map(|node| node.element_count()).sum();
        assert!((1..=1000).contains(&stored));
    }
}

/// The fingerprint is the same whichever SIMD width the build dispatches to.
#[test]
fn the_order_of_results_is_pinned() {
    let mut dice = Dice(5);
    let mut tree = QuadTree::for_scene();
    (0..5000).for_each(|value| tree.push(value, dice.rect(700.0)));
    tree.build();
    let mut pairs = Vec::new();
    let (rects, values) = probes(&mut dice, 500, 700.0);
    tree.collect_pairs(Share::WHOLE, &mut pairs, usize::MAX);
    tree.collect_pairs_with(&rects, &values, Share::WHOLE, &mut pairs, usize::MAX);

    let mut seen = pairs.into_flattened();
    for rect in rects {
        seen.extend(tree.query_rect(rect));
        let mut note = |value| {
            seen.push(value);
            30.0
        };
        tree.visit_nearest(rect.min, 30.0, &mut note);
        tree.visit_along(rect.min, rect.size(), Vec2::splat(2.0), 30.0, &mut note);
    }
    let mix = |hash: u32, &value: &u32| hash.wrapping_mul(31).wrapping_add(value);
    assert_eq!(seen.iter().fold(0, mix), 3_071_762_864);
}

#[test]
fn the_deepest_tree_fits_a_small_stack() {
    let mut tree = QuadTree::for_scene();
    tree.reset(Rect::new(0.0, 0.0, 1e6, 1e6));
    (0..2000).for_each(|value| tree.push(value, Rect::new(0.1, 0.1, 0.1, 0.1)));
    let search = move || {
        tree.build();
        let mut pairs = 0;
        tree.for_each_pair(|_, _| pairs += 1);
        (pairs, tree.nearest([0.15, 0.15]))
    };
    // Half of what Windows gives a program's main thread.
    let thread = std::thread::Builder::new().stack_size(512 * 1024);
    let found = thread.spawn(search).unwrap().join().unwrap();
    assert_eq!(found, (2000 * 1999 / 2, Some((0, 0.0))));
}
