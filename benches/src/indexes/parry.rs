use jostle::{Rect, Vec2};
use parry2d::bounding_volume::Aabb;
use parry2d::math::Vector;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::query::{PointQuery, Ray, RayCast};

use super::{LendSearcher, MakeFinder, PairFinder, Searcher};
use crate::race::Entrant;

const FRAMES_PER_REBUILD: usize = 12;

pub const FINDER: Entrant<MakeFinder> = Entrant {
    name: "parry",
    make: || Box::new(Refitted::default()),
};

pub const SEARCHER: Entrant<LendSearcher> = Entrant {
    name: "parry",
    make: |_, boxes, borrower| borrower(&mut Built::new(boxes)),
};

fn vector(from: Vec2) -> Vector {
    Vector::new(from.x, from.y)
}

fn aabb(rect: Rect) -> Aabb {
    Aabb::new(vector(rect.min()), vector(rect.max()))
}

#[derive(Default)]
struct Refitted {
    bvh: Bvh,
    workspace: BvhWorkspace,
    frame: usize,
}

impl PairFinder for Refitted {
    fn find(&mut self, _: Rect, boxes: &[Rect], pairs: &mut Vec<[u32; 2]>) {
        let Self { bvh, workspace, .. } = self;
        if self.frame == 0 {
            *bvh = Built::new(boxes).bvh;
        }
        self.frame += 1;
        for (value, &rect) in (0..).zip(boxes) {
            bvh.insert_or_update_partially(aabb(rect), value, 0.0);
        }
        if self.frame.is_multiple_of(FRAMES_PER_REBUILD) {
            bvh.rebuild(workspace, BvhBuildStrategy::Binned);
        }
        bvh.refit(workspace);
        bvh.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| pairs.push([a, b]));
    }
}

struct Built {
    bvh: Bvh,
    leaves: Vec<Aabb>,
}

impl Built {
    fn new(boxes: &[Rect]) -> Self {
        let leaves: Vec<_> = boxes.iter().copied().map(aabb).collect();
        let bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        Self { bvh, leaves }
    }
}

impl Searcher for Built {
    fn ray(&mut self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32> {
        let ray = Ray::new(vector(origin), vector(direction));
        let cast = |leaf: u32, reach| self.leaves[leaf as usize].cast_local_ray(&ray, reach, true);
        Some(self.bvh.cast_ray(&ray, length, cast)?.1)
    }

    fn rect(&mut self, region: Rect, found: &mut Vec<u32>) {
        found.extend(self.bvh.intersect_aabb(&aabb(region)));
    }

    fn nearest(&mut self, point: Vec2) -> Option<f32> {
        let point = vector(point);
        let project =
            |leaf: u32, _| Some(self.leaves[leaf as usize].project_local_point(point, true));
        let (_, (distance, _)) = self.bvh.project_point(point, f32::MAX, project)?;
        Some(distance)
    }
}
