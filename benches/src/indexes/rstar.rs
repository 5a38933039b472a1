use jostle::{Rect, Vec2};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

use super::{LendSearcher, Ray, Searcher};
use crate::race::Entrant;

type Element = GeomWithData<Rectangle<[f32; 2]>, u32>;

pub const SEARCHER: Entrant<LendSearcher> = Entrant {
    name: "rstar",
    make: |_, boxes, borrower| {
        let element = |(&rect, value)| Element::new(envelope(rect).into(), value);
        let elements = boxes.iter().zip(0..).map(element).collect();
        borrower(&mut RTree::bulk_load(elements));
    },
};

fn envelope(rect: Rect) -> AABB<[f32; 2]> {
    AABB::from_corners(rect.min().into(), rect.max().into())
}

fn cast(node: &ParentNode<Element>, ray: &Ray, length: f32, best: &mut Option<f32>) {
    for child in node.children() {
        let bounds = child.envelope();
        match (
            ray.entry(bounds.lower(), bounds.upper(), best.unwrap_or(length)),
            child,
        ) {
            (None, _) => {}
            (hit, RTreeNode::Leaf(_)) => *best = hit,
            (_, RTreeNode::Parent(parent)) => cast(parent, ray, length, best),
        }
    }
}

impl Searcher for RTree<Element> {
    fn ray(&mut self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32> {
        let mut best = None;
        cast(self.root(), &Ray::new(origin, direction), length, &mut best);
        best
    }

    fn rect(&mut self, region: Rect, found: &mut Vec<u32>) {
        let _ = self.locate_in_envelope_intersecting_int(envelope(region), |hit| {
            found.push(hit.data);
            std::ops::ControlFlow::<()>::Continue(())
        });
    }

    fn nearest(&mut self, point: Vec2) -> Option<f32> {
        Some(
            self.nearest_neighbor_with_distance_2(point.into())?
                .1
                .sqrt(),
        )
    }
}
