use jostle::{Rect, Vec2};
use static_aabb2d_index::{
    Control, NeighborPriorityQueue, StaticAABB2DIndex, StaticAABB2DIndexBuilder,
};

use super::{LendSearcher, Ray, Searcher};
use crate::race::Entrant;

pub const SEARCHER: Entrant<LendSearcher> = Entrant {
    name: "static_aabb2d_index",
    make: |_, boxes, borrower| {
        let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
        for rect in boxes {
            builder.add(rect.min().x, rect.min().y, rect.max().x, rect.max().y);
        }
        borrower(&mut Packed {
            index: builder.build().expect("as many boxes as promised"),
            stack: Vec::new(),
            queue: NeighborPriorityQueue::new(),
            ray_stack: Vec::new(),
        });
    },
};

struct Packed {
    index: StaticAABB2DIndex<f32>,
    stack: Vec<usize>,
    queue: NeighborPriorityQueue<f32>,
    /// The distance to each node yet to open, its place, and its level.
    ray_stack: Vec<(f32, usize, usize)>,
}

impl Searcher for Packed {
    fn ray(&mut self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32> {
        let (ray, stack) = (Ray::new(origin, direction), &mut self.ray_stack);
        let (boxes, level_ends) = (self.index.all_boxes(), self.index.level_bounds());
        let mut best = None;
        stack.push((0.0, boxes.len() - 1, level_ends.len() - 1));
        while let Some((distance, node, level)) = stack.pop() {
            if distance > best.unwrap_or(length) {
                continue;
            }
            let first = self.index.all_box_indices()[node];
            let end = level_ends[level - 1].min(first + self.index.node_size());
            let earlier = stack.len();
            for (child, b) in (first..).zip(&boxes[first..end]) {
                match ray.entry(
                    [b.min_x, b.min_y],
                    [b.max_x, b.max_y],
                    best.unwrap_or(length),
                ) {
                    Some(distance) if level == 1 => best = Some(distance),
                    Some(distance) => stack.push((distance, child, level - 1)),
                    None => {}
                }
            }
            stack[earlier..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
        best
    }

    fn rect(&mut self, region: Rect, found: &mut Vec<u32>) {
        let (min, max) = (region.min(), region.max());
        let mut keep = |value: usize| found.push(value as u32);
        (self.index).visit_query_with_stack(min.x, min.y, max.x, max.y, &mut keep, &mut self.stack);
    }

    fn nearest(&mut self, point: Vec2) -> Option<f32> {
        let mut first = |_, squared: f32| Control::Break(squared.sqrt());
        match (self.index).visit_neighbors_with_queue(point.x, point.y, &mut first, &mut self.queue)
        {
            Control::Break(distance) => Some(distance),
            Control::Continue => None,
        }
    }
}
