use jostle::{QuadTree, Rect, Vec2};

use super::{LendSearcher, MakeFinder, PairFinder, Searcher};
use crate::race::Entrant;

pub const FINDER: Entrant<MakeFinder> = Entrant {
    name: "jostle",
    make: || Box::new(QuadTree::new()),
};

pub const SEARCHER: Entrant<LendSearcher> = Entrant {
    name: "jostle",
    make: |world, boxes, borrower| {
        let mut tree = QuadTree::new();
        fill(&mut tree, world, boxes);
        borrower(&mut tree);
    },
};

fn fill(tree: &mut QuadTree<u32>, world: Rect, boxes: &[Rect]) {
    tree.reset(world);
    for (value, &rect) in (0..).zip(boxes) {
        tree.insert(value, rect).expect("the boxes are valid");
    }
    tree.build();
}

impl PairFinder for QuadTree<u32> {
    fn find(&mut self, world: Rect, boxes: &[Rect], pairs: &mut Vec<[u32; 2]>) {
        fill(self, world, boxes);
        self.for_each_pair(|a, b| pairs.push([a, b]));
    }
}

impl Searcher for QuadTree<u32> {
    fn ray(&mut self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32> {
        Some(self.cast_ray(origin, direction * length)?.1)
    }

    fn rect(&mut self, region: Rect, found: &mut Vec<u32>) {
        found.extend(self.query_rect(region));
    }

    fn nearest(&mut self, point: Vec2) -> Option<f32> {
        Some(QuadTree::nearest(self, point)?.1)
    }
}
