//! When a quadtree may allocate. It is here for the counting allocator, and is one test because that
//! counts every thread.

use jostle::{QuadTree, Rect};
use jostle_benches::memory::peak_bytes;
use jostle_benches::random::Random;
use jostle_benches::scenes::pairs::{Field, Spread};

fn use_fully(tree: &mut QuadTree<usize>, root: Rect, field: &Field) {
    tree.reset(root);
    for (value, rect) in field.boxes().enumerate() {
        tree.insert(value, rect).unwrap();
    }
    tree.build();
    let mut pairs = 0;
    tree.for_each_pair(|_, _| pairs += 1);
    assert!(pairs > 0);
    assert!(tree.query_rect(root).count() > 0);
    assert!(tree.query_circle(root.center(), 500.0).count() > 0);
    assert!(tree.nearest(root.center()).is_some());
    assert!(tree.cast_ray(root.min(), root.size()).is_some());
}

#[test]
fn a_warm_or_budgeted_tree_does_not_allocate() {
    const SIZE: usize = 20_000;
    let mut budgeted = QuadTree::with_budget(SIZE, SIZE / 2).unwrap();
    for spread in [Spread::Uniform, Spread::Clustered, Spread::Mixed] {
        let field = Field::new(spread, SIZE, 2000.0, &mut Random(1));
        for root in [field.world(), Rect::new(0.0, 0.0, 300.0, 300.0)] {
            let mut warm = QuadTree::new();
            assert!(peak_bytes(|| use_fully(&mut warm, root, &field)).0 > 0);
            let mut copy = warm.clone();
            let (allocated, ()) = peak_bytes(|| {
                use_fully(&mut warm, root, &field);
                use_fully(&mut budgeted, root, &field);
                copy.clone_from(&warm);
            });
            assert_eq!(allocated, 0);
        }
    }
}
