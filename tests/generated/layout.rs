//! Which shapes are near each other in a step, and how fast anything near each body goes.

use std::collections::HashSet;
use std::ops::Range;

use crate::geometry::{Bounds, Gap, Hull};
use crate::mass::Bulk;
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
    pub upright: Hull,
    angle: f64,
}

/// Two parts that may have met in a step, and their gap at its end. The first is of a body.
pub struct Pair {
    pub parts: [usize; 2],
    pub items: [usize; 2],
    pub gap: Gap,
}

pub struct Layout {
    /// In the order of their items.
    pub parts: Vec<Part>,
    pub pairs: Vec<Pair>,
    /// By item: how far its furthest point is from what it turns about, or 0 if it does not turn.
    pub radius: Vec<f64>,
    /// By item: its moment of inertia, or 0 if it does not turn.
    pub inertia: Vec<f64>,
    /// By item: how far its own speed or its move would take it in the step.
    pub reach: Vec<f64>,
    /// By item: the top speed, at either end of the step, of all that is linked to it by pairs or joints.
    pub ambient_speed: Vec<f64>,
    /// The box round each part's path, kept nearly sorted from step to step.
    paths: Vec<(Bounds, usize)>,
    /// Items that do not collide, the lower first.
    joined: HashSet<[usize; 2]>,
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
        let bulks = || {
            plan.items
                .iter()
                .map(|item| (item, item.spin.map(|_| Bulk::of(&item.form))))
        };
        let ends = plan.joints.iter().map(|joint| joint.items);
        Self {
            radius: bulks()
                .map(|(_, bulk)| bulk.map_or(0.0, |bulk| bulk.radius))
                .collect(),
            inertia: bulks()
                .map(|(item, bulk)| bulk.map_or(0.0, |bulk| item.mass * bulk.gyration))
                .collect(),
            joined: ends.map(|[a, b]| [a.min(b), a.max(b)]).collect(),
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
        // How far turning can take an item's outline from where it ends.
        let swing = |before: &State, after: &State, radius: f64| {
            let spin = before.spin.abs().max(after.spin.abs());
            radius
                * (after.angle - before.angle)
                    .abs()
                    .max(spin * seconds)
                    .min(2.0)
        };
        for ((before, after), &radius) in before.iter().zip(after).zip(&self.radius) {
            let speed = before.velocity.length().max(after.velocity.length());
            let moved = (after.position - before.position).length();
            self.reach
                .push(moved.max(speed * seconds) + fall.length() + swing(before, after, radius));
            self.ambient_speed
                .push(speed + radius * before.spin.abs().max(after.spin.abs()));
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
            let own = part
                .hull
                .bounds
                .grown(TOUCH / 2.0 + swing(before, after, self.radius[part.item]));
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
                if (path.min.y > own.max.y) | (path.max.y < own.min.y) {
                    continue;
                }
                let items @ [first, second] = parts.map(|part| self.parts[part].item);
                let is_exempt = first >= bodies || first == second || self.joined.contains(&items);
                if is_exempt || after[first].is_gone || after[second].is_gone {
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

    pub fn parts_of(&self, item: usize) -> Range<usize> {
        let before = |item| self.parts.partition_point(|part| part.item < item);
        before(item)..before(item + 1)
    }

    pub fn gap_within(&self, parts: [usize; 2], offset: Vector, limit: f64) -> Option<Gap> {
        let [first, second] = parts.map(|part| &self.parts[part].hull);
        first.gap_within(second, offset, limit)
    }

    fn spread_speeds(&mut self, plan: &Plan) {
        self.groups.reset(plan.items.len());
        let joined = plan.joints.iter().map(|joint| joint.items);
        for items in self.pairs.iter().map(|pair| pair.items).chain(joined) {
            if items
                .iter()
                .all(|&item| plan.items[item].role != Role::Still)
            {
                self.groups.join(items);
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
