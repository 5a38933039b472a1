//! The public `QuadTree`: its cells, its budget, bad input, and every query against brute force.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering};

use jostle::{Error, QTNode, QuadTree, Rect, Vec2};

const ROOT: Rect = Rect::new(0.0, 0.0, 1024.0, 1024.0);

/// Numbers that depend on a seed alone.
struct Draws {
    seed: u64,
    drawn: u64,
}

impl Draws {
    fn new(seed: u64) -> Self {
        Self { seed, drawn: 0 }
    }

    /// A multiple of a quarter, so that edges often meet and sums are exact.
    fn up_to(&mut self, limit: f32) -> f32 {
        let mut hasher = DefaultHasher::new();
        self.drawn += 1;
        (self.seed, self.drawn).hash(&mut hasher);
        (hasher.finish() % (4.0 * limit + 1.0) as u64) as f32 / 4.0
    }

    /// In the root, or a little outside it.
    fn point(&mut self) -> Vec2 {
        Vec2::new(self.up_to(1200.0) - 88.0, self.up_to(1200.0) - 88.0)
    }

    fn rect_at(&mut self, corner: Vec2, size: f32) -> Rect {
        Rect::new(corner.x, corner.y, self.up_to(size), self.up_to(size))
    }

    /// One of several awkward layouts.
    fn layout(&mut self, kind: u64, count: usize) -> Vec<Rect> {
        let rect = |i| {
            let spot = self.point();
            match kind % 6 {
                0 => self.rect_at(spot, 16.0),
                1 => self.rect_at(spot, if i % 20 == 0 { 700.0 } else { 8.0 }),
                2 => self.rect_at(Vec2::new(spot.x % 32.0, spot.y % 32.0), 3.0),
                3 => self.rect_at(Vec2::new(spot.x, 510.0), 6.0),
                4 => self.rect_at(spot * 64.0, 900.0),
                _ => Rect::new((i % 50 * 16) as f32, (i / 50 * 16) as f32, 16.0, 16.0),
            }
        };
        (0..count).map(rect).collect()
    }
}

fn fill(tree: &mut QuadTree<usize>, root: Rect, rects: &[Rect]) {
    tree.reset(root);
    for (value, &rect) in rects.iter().enumerate() {
        tree.insert(value, rect).unwrap();
    }
    tree.build();
}

fn tree_of(root: Rect, rects: &[Rect]) -> QuadTree<usize> {
    let mut tree = QuadTree::new();
    fill(&mut tree, root, rects);
    tree
}

fn pairs_of(tree: &QuadTree<usize>) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    tree.for_each_pair(|a, b| pairs.push((a.min(b), a.max(b))));
    pairs.sort_unstable();
    pairs
}

fn all_pairs(rects: &[Rect]) -> Vec<(usize, usize)> {
    let every = (0..rects.len()).flat_map(|a| (a + 1..rects.len()).map(move |b| (a, b)));
    every
        .filter(|&(a, b)| rects[a].overlaps(rects[b]))
        .collect()
}

fn assert_finds(found: impl Iterator<Item = usize>, rects: &[Rect], test: impl Fn(Rect) -> bool) {
    let mut found: Vec<_> = found.collect();
    found.sort_unstable();
    let expected: Vec<_> = (0..rects.len()).filter(|&i| test(rects[i])).collect();
    assert_eq!(found, expected);
}

fn gap(rect: Rect, point: Vec2) -> f32 {
    let x = point.x.clamp(rect.min().x, rect.max().x);
    let y = point.y.clamp(rect.min().y, rect.max().y);
    (Vec2::new(x, y) - point).length()
}

/// How far a ray goes before it touches `rect`, found by crossing it with each edge.
fn ray_distance(rect: Rect, origin: Vec2, translation: Vec2) -> Option<f32> {
    if rect.contains_point(origin) {
        return Some(0.0);
    }
    let wide = |vector: Vec2| [f64::from(vector.x), f64::from(vector.y)];
    let [low, high, motion] = [rect.min() - origin, rect.max() - origin, translation].map(wide);
    let edges = [(0, low[0]), (0, high[0]), (1, low[1]), (1, high[1])];
    let crossings = edges.into_iter().filter_map(|(axis, edge)| {
        let (time, other) = (edge / motion[axis], 1 - axis);
        let is_on_edge =
            (low[other]..=high[other]).contains(&(edge * motion[other] / motion[axis]));
        ((0.0..=1.0).contains(&time) && is_on_edge).then_some(time as f32)
    });
    Some(crossings.reduce(f32::min)? * translation.length())
}

fn assert_agrees_with_brute_force(tree: &QuadTree<usize>, rects: &[Rect], draws: &mut Draws) {
    assert_eq!(pairs_of(tree), all_pairs(rects));
    for query in 0..40 {
        let point = match rects.get(query) {
            Some(rect) if query % 3 == 0 => rect.max(),
            _ => draws.point(),
        };
        let (region, radius) = (draws.rect_at(point, 200.0), draws.up_to(120.0));
        assert_finds(tree.query_rect(region), rects, |r| r.overlaps(region));
        assert_finds(tree.query_point(point), rects, |r| r.contains_point(point));
        assert_finds(tree.query_circle(point, radius), rects, |r| {
            gap(r, point) < radius
        });

        let gaps = rects.iter().map(|&rect| gap(rect, point)).enumerate();
        assert_eq!(tree.nearest(point), gaps.min_by(|a, b| a.1.total_cmp(&b.1)));

        let mut translation = draws.point() - point;
        translation.x *= (query % 4).min(1) as f32;
        let distance = |rect: &Rect| ray_distance(*rect, point, translation);
        let first = rects.iter().filter_map(distance).reduce(f32::min);
        let hit = tree.cast_ray(point, translation);
        assert_eq!(hit.is_some(), first.is_some());
        if let (Some((value, reported)), Some(first)) = (hit, first) {
            assert!((reported - first).abs() <= 1e-5 * first);
            assert!((distance(&rects[value]).unwrap() - first).abs() <= 1e-5 * first);
        }
    }
}

#[test]
fn q1_equal_boxes_on_one_point_pair_once() {
    for center in [[100.3, 200.7], [512.0, 512.0], [512.0, 100.3]] {
        let rects = [Rect::from_center(center, [0.25, 0.25]); 200];
        let tree = tree_of(ROOT, &rects);
        assert_eq!(pairs_of(&tree).len(), 19_900);
        assert_eq!(pairs_of(&tree), all_pairs(&rects));
        assert_finds(tree.query_point(center), &rects, |_| true);
    }
}

#[test]
fn q2_a_row_along_the_center_line_has_no_pairs() {
    let root = Rect::new(0.0, 0.0, 160_000.0, 160_000.0);
    for axis in [Vec2::new(8.0, 0.0), Vec2::new(0.0, 8.0)] {
        // The stride shuffles the row, so that the order of insertion is no help.
        let along = |i: usize| axis * ((i * 7919 % 20_000) as f32 - 9999.5);
        let rects: Vec<_> = (0..20_000)
            .map(|i| Rect::from_center(root.center() + along(i), [4.0, 4.0]))
            .collect();
        let tree = tree_of(root, &rects);
        assert_eq!(tree.nodes().next().unwrap().element_count(), 20_000);
        assert_eq!(pairs_of(&tree), []);
        assert!(tree.query_rect(rects[777]).eq([777]));
    }
}

#[test]
fn every_query_agrees_with_brute_force() {
    let mut tree = QuadTree::new();
    for seed in 0..126 {
        let mut draws = Draws::new(seed);
        let rects = draws.layout(seed, [0, 1, 9, 64, 65, 400, 2500][seed as usize % 7]);
        let (threshold, depth) = [(16, 10), (0, 99), (200, 3), (4, 0), (64, 20)][seed as usize % 5];
        tree.set_split_threshold(threshold);
        tree.set_max_depth(depth);
        fill(&mut tree, ROOT, &rects);
        assert_agrees_with_brute_force(&tree, &rects, &mut draws);
    }
}

#[test]
fn elements_inserted_since_the_build_are_found() {
    let mut draws = Draws::new(7);
    let rects = draws.layout(1, 600);
    let mut tree = QuadTree::new();
    for (value, &rect) in rects.iter().enumerate() {
        tree.insert(value, rect).unwrap();
        match value {
            300 => tree.build(),
            50 | 301 | 599 => assert_agrees_with_brute_force(&tree, &rects[..=value], &mut draws),
            _ => {}
        }
    }
}

#[test]
fn an_element_lives_in_the_deepest_cell_that_contains_it() {
    let contains = |cell: &QTNode, rect: Rect| {
        cell.bounds().contains_point(rect.min()) && cell.bounds().contains_point(rect.max())
    };
    let mut rects = Draws::new(3).layout(1, 3000);
    rects.retain(|rect| ROOT.contains_point(rect.min()) && ROOT.contains_point(rect.max()));
    rects.retain(|rect| rect.size().x * rect.size().y > 0.0);
    let tree = tree_of(ROOT, &rects);
    let cells: Vec<_> = tree.nodes().collect();
    let mut counts = vec![0; cells.len()];
    for &rect in &rects {
        let homes = (0..cells.len()).filter(|&i| contains(cells[i], rect));
        counts[homes.max_by_key(|&i| cells[i].depth()).unwrap()] += 1;
    }
    for (cell, count) in cells.into_iter().zip(counts) {
        let inside = rects.iter().filter(|&&rect| contains(cell, rect)).count();
        assert_eq!(cell.element_count(), count);
        assert_eq!(cell.is_leaf(), inside <= 16);
    }
}

#[test]
fn cells_split_above_the_threshold_down_to_the_depth() {
    let speck = Rect::new(0.25, 0.25, 0.5, 0.5);
    let deepest = |tree: &QuadTree<usize>| tree.nodes().map(QTNode::depth).max();
    assert_eq!(deepest(&tree_of(ROOT, &[speck; 16])), Some(0));
    let mut tree = tree_of(ROOT, &[speck; 17]);
    assert_eq!(deepest(&tree), Some(10));
    tree.set_max_depth(3);
    tree.build();
    assert_eq!(deepest(&tree), Some(3));
}

struct BudgetWarnings(AtomicUsize);

impl log::Log for BudgetWarnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        if record.level() == log::Level::Warn && record.args().to_string().contains("budget") {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn flush(&self) {}
}

#[test]
fn running_out_of_nodes_warns_once_and_stays_right() {
    static WARNINGS: BudgetWarnings = BudgetWarnings(AtomicUsize::new(0));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let mut draws = Draws::new(5);
    for (nodes, warnings) in [(1000, 0), (1, 1), (9, 2), (40, 3)] {
        let mut tree = QuadTree::with_budget(2000, nodes).unwrap();
        for kind in [0, 1] {
            let rects = draws.layout(kind, 2000);
            fill(&mut tree, ROOT, &rects);
            assert!(tree.nodes().count() <= nodes);
            assert_agrees_with_brute_force(&tree, &rects, &mut draws);
        }
        assert_eq!(WARNINGS.0.load(Ordering::Relaxed), warnings);
    }
}

#[test]
fn running_out_of_elements_refuses_the_insert() {
    let mut tree = QuadTree::with_budget(3, 1).unwrap();
    fill(&mut tree, ROOT, &[ROOT; 3]);
    let refusal = tree.insert(3, ROOT);
    assert!(matches!(refusal, Err(Error::Full { limit: 3, .. })));
    assert_eq!(pairs_of(&tree), [(0, 1), (0, 2), (1, 2)]);
    tree.clear();
    assert!(tree.is_empty() && tree.insert(3, ROOT).is_ok());
    for (elements, nodes) in [(5, 0), (usize::MAX, 1), (1, usize::MAX)] {
        assert!(QuadTree::<u8>::with_budget(elements, nodes).is_err());
    }
}

#[test]
fn bad_input_is_refused_or_finds_nothing() {
    let rects = Draws::new(9).layout(1, 300);
    let mut tree = tree_of(ROOT, &rects);
    let inside_out = Rect::new(600.0, 600.0, -1.0, 5.0);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for rect in [Rect::new(0.0, 0.0, 900.0, bad), inside_out] {
            let refusal = tree.insert(0, rect);
            assert!(matches!(refusal, Err(Error::Invalid { field: "rect", .. })));
            assert_eq!(tree.query_rect(rect).count(), 0);
            assert_eq!(pairs_of(&tree_of(rect, &rects)), all_pairs(&rects));
        }
        assert_eq!(tree.query_point([bad, 500.0]).count(), 0);
        assert_eq!(tree.query_circle([500.0, bad], 90.0).count(), 0);
        assert_eq!(tree.query_circle([500.0, 500.0], bad).count(), 0);
        assert_eq!(tree.nearest([500.0, bad]), None);
        assert_eq!(tree.cast_ray([bad, 0.0], [900.0, 900.0]), None);
        assert_eq!(tree.cast_ray([0.0, 500.0], [bad, 0.0]), None);
    }
    assert_eq!(tree.query_circle([500.0, 500.0], -9.0).count(), 0);
    assert_eq!(tree.len(), rects.len());
}

#[test]
fn extreme_roots_and_queries_stay_right() {
    let mut draws = Draws::new(11);
    let rects = draws.layout(0, 500);
    for size in [0.0, 1e-40, 1e-3, 1e18] {
        let tree = tree_of(Rect::new(0.0, 0.0, size, size), &rects);
        assert_agrees_with_brute_force(&tree, &rects, &mut draws);
        for far in [f32::MAX, f32::MIN] {
            assert_eq!(tree.cast_ray([far, far], [far, 0.0]), None);
            assert_eq!(tree.query_point([far, 0.0]).count(), 0);
        }
        let still = tree.cast_ray(rects[0].center(), [0.0, 0.0]);
        assert_eq!(still, Some((0, 0.0)));
    }
}

#[test]
fn a_clone_answers_alike_on_another_thread() {
    let rects = Draws::new(13).layout(1, 500);
    let mut copy = tree_of(ROOT, &rects[..70]);
    copy.clone_from(&tree_of(ROOT, &rects));
    let pairs = std::thread::scope(|scope| scope.spawn(|| pairs_of(&copy)).join().unwrap());
    assert_eq!(pairs, all_pairs(&rects));
}

#[test]
fn a_budgeted_tree_of_any_size_never_allocates() {
    for size in (1..100).chain([1_000, 2_048, 4_099]) {
        let mut tree = QuadTree::with_budget(size, size / 2 + 1).unwrap();
        let mut pairs = 0;
        let memory = allocation_counter::measure(|| {
            for value in 0..size {
                let rect = Rect::new(value as f32 * 3.0, 0.0, 4.0, 4.0);
                tree.insert(value, rect).unwrap();
            }
            tree.build();
            tree.for_each_pair(|_, _| pairs += 1);
        });
        assert_eq!((memory.count_total, pairs), (0, size - 1), "{size}");
    }
}
