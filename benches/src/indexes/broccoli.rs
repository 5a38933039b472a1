use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::{self, CastResult, vec2};
use broccoli::build::{DefaultSorter, TreeEmbryo};
use broccoli::queries::{knearest::AabbKnearest, raycast::AabbRaycast};
use broccoli::{Tree, num_level};
use jostle::{Rect, Vec2};

use super::{LendSearcher, MakeFinder, PairFinder, Searcher};
use crate::race::Entrant;

type Element = (axgeom::Rect<f32>, u32);

const QUERY_LEAF: usize = 16;

pub const FINDER: Entrant<MakeFinder> = Entrant {
    name: "broccoli",
    make: || Box::new(Vec::<Element>::new()),
};

pub const SEARCHER: Entrant<LendSearcher> = Entrant {
    name: "broccoli",
    make: |_, boxes, borrower| {
        let mut elements = elements(boxes);
        let levels = num_level::with_num_elem_in_leaf(boxes.len(), QUERY_LEAF);
        let (mut embryo, root) = TreeEmbryo::with_num_level(&mut elements, levels);
        embryo.recurse(root, &mut DefaultSorter);
        borrower(&mut embryo.finish());
    },
};

fn convert(rect: Rect) -> axgeom::Rect<f32> {
    broccoli::rect(rect.min().x, rect.max().x, rect.min().y, rect.max().y)
}

fn elements(boxes: &[Rect]) -> Vec<Element> {
    boxes.iter().copied().map(convert).zip(0..).collect()
}

impl PairFinder for Vec<Element> {
    fn find(&mut self, _: Rect, boxes: &[Rect], pairs: &mut Vec<[u32; 2]>) {
        if self.is_empty() {
            *self = elements(boxes);
        }
        // Keeping the last frame's order leaves the build less to sort.
        for (rect, value) in self.iter_mut() {
            *rect = convert(boxes[*value as usize]);
        }
        Tree::new(self).find_colliding_pairs(|a, b| pairs.push([a.1, b.1]));
    }
}

impl Searcher for Tree<'_, Element> {
    fn ray(&mut self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32> {
        let ray = axgeom::Ray {
            point: vec2(origin.x, origin.y),
            dir: vec2(direction.x, direction.y),
        };
        match self.cast_ray(ray, AabbRaycast) {
            CastResult::Hit(hit) if hit.mag <= length => Some(hit.mag),
            _ => None,
        }
    }

    fn rect(&mut self, region: Rect, found: &mut Vec<u32>) {
        let mut region = convert(region);
        self.find_all_intersect_rect(AabbPin::new(&mut region), |_, hit| found.push(hit.1));
    }

    fn nearest(&mut self, point: Vec2) -> Option<f32> {
        let found = self.find_knearest(vec2(point.x, point.y), 1, AabbKnearest);
        Some(found.into_vec().first()?.mag.sqrt())
    }
}
