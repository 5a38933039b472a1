//! Which shapes are near each other in a step, and how fast anything near each body goes.

use crate::geometry::{Bounds, Gap, Hull};
use crate::plan::{Plan, Role};
use crate::play::State;
use crate::vector::Vector;

/// Shapes nearer than this may be in contact, in pixels.
pub const TOUCH: f64 = 0.5;

/// One convex piece of an item.
pub struct Part {
    pub item: usize,
    /// Turned to `angle`.
    pub hull: Hull,
    upright: Hull,
    angle: f64,
}

/// Two parts that may have met in a step, and their gap at its end. The first is of a body.
pub struct Pair {
    pub parts: [usize; 2],
    pub items: [usize; 2],
    pub gap: Gap,
}

pub struct Layout {
    /// A body has one, which has the body's own index.
    pub parts: Vec<Part>,
    pub pairs: Vec<Pair>,
    /// By item: how far its own speed or its move would take it in the step.
    pub reach: Vec<f64>,
    /// By item: the top speed, at either end of the step, of all that is linked to it by pairs.
    pub ambient_speed: Vec<f64>,
    /// The box round each part's path, kept nearly sorted from step to step.
    paths: Vec<(Bounds, usize)>,
    groups: Groups,
}

impl Layout {
    pub fn new(plan: &Plan) -> Self {
        let parts = plan.items.iter().enumerate().flat_map(|(item, own)| {
            own.form.hulls().into_iter().map(move |hull| Part {
                item,
                upright: hull.clone(),
                hull,
                angle: 0.0,
            })
        });
        let parts: Vec<Part> = parts.collect();
        Self {
            paths: parts.iter().map(|part| part.hull.bounds).zip(0..).collect(),
            parts,
            pairs: Vec::new(),
            reach: Vec::new(),
            ambient_speed: Vec::new(),
            groups: Groups::default(),
        }
    }

    pub fn update(&mut self, plan: &Plan, before: &[State], after: &[State]) {
        let seconds = 1.0 / plan.rate;
        let fall = plan.gravity * (seconds * seconds);
        self.reach.clear();
        self.ambient_speed.clear();
        for (before, after) in before.iter().zip(after) {
            let speed = before.velocity.length().max(after.velocity.length());
            let moved = (after.position - before.position).length();
            self.reach.push(moved.max(speed * seconds) + fall.length());
            self.ambient_speed.push(speed);
        }
        for (path, index) in &mut self.paths {
            let part = &mut self.parts[*index];
            let (before, after) = (&before[part.item], &after[part.item]);
            if part.angle != after.angle {
                (part.hull, part.angle) = (part.upright.turned(after.angle), after.angle);
            }
            // An impact may have bent the path at any moment, so both straight ends are in it.
            let origins = Bounds::around([
                before.position,
                after.position,
                before.position + before.velocity * seconds + fall,
                after.position - after.velocity * seconds,
            ]);
            let own = part.hull.bounds.grown(TOUCH / 2.0);
            (path.min, path.max) = (origins.min + own.min, origins.max + own.max);
        }
        self.find_pairs(plan.bodies().len(), after);
        self.spread_speeds(plan);
    }

    /// Sorts and sweeps along x, which suits bodies of very different sizes.
    fn find_pairs(&mut self, bodies: usize, after: &[State]) {
        self.paths.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
        self.pairs.clear();
        for (place, &(own, one)) in self.paths.iter().enumerate() {
            let later = self.paths[place + 1..].iter();
            for &(path, other) in later.take_while(|(path, _)| path.min.x <= own.max.x) {
                let parts = [one.min(other), one.max(other)];
                if (path.min.y > own.max.y) | (path.max.y < own.min.y) | (parts[0] >= bodies) {
                    continue;
                }
                let items @ [first, second] = parts.map(|part| self.parts[part].item);
                if after[first].is_gone || after[second].is_gone {
                    continue;
                }
                let offset = after[second].position - after[first].position;
                let limit = self.reach[first] + self.reach[second] + TOUCH;
                if let Some(gap) = self.gap_within(parts, offset, limit) {
                    self.pairs.push(Pair { parts, items, gap });
                }
            }
        }
    }

    pub fn gap_within(&self, parts: [usize; 2], offset: Vector, limit: f64) -> Option<Gap> {
        let [first, second] = parts.map(|part| &self.parts[part].hull);
        first.gap_within(second, offset, limit)
    }

    fn spread_speeds(&mut self, plan: &Plan) {
        self.groups.reset(plan.items.len());
        for pair in &self.pairs {
            if plan.items[pair.items[1]].role != Role::Still {
                self.groups.join(pair.items);
            }
        }
        let speeds = &mut self.ambient_speed;
        for item in 0..speeds.len() {
            let root = self.groups.root(item);
            speeds[root] = speeds[root].max(speeds[item]);
        }
        for item in 0..speeds.len() {
            speeds[item] = speeds[self.groups.root(item)];
        }
    }
}

/// Disjoint sets, each named by its highest member.
#[derive(Default)]
pub struct Groups(Vec<usize>);

impl Groups {
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count);
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, members: [usize; 2]) {
        let [first, second] = members.map(|member| self.root(member));
        self.0[first.min(second)] = first.max(second);
    }
}
