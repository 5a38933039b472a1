//! Solves straight rows and stacks directly.
//!
//! Iterating carries a push along `n` bodies in `n` passes at best, and more slowly still under a
//! heavy one. But where the normals are in line, the constraints only ask that the bodies keep
//! their order. That is isotonic regression, which pooling adjacent violators solves in one pass.
//! It finds the impulses that iterating would find in the end, so it changes no physics.

use super::constraint::{ContactConstraint, Solver, within_friction};
use crate::math::{DVec2, larger};
use crate::storage::counts_to_starts;
use crate::tolerances::{CHAIN_SEARCH_GROWTH, CONSTRAINTS_PER_CHAIN_LINK, IN_LINE, SHORTEST_CHAIN};
use crate::world::toward;

/// One side of a constraint.
#[derive(Clone, Copy, Debug, Default)]
struct End(u32);

impl End {
    fn new(constraint: usize, side: usize) -> Self {
        Self((2 * constraint + side) as u32)
    }

    fn constraint(self) -> usize {
        self.0 as usize / 2
    }

    fn side(self) -> usize {
        self.0 as usize % 2
    }

    fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Neighbours in a chain that move as one.
#[derive(Clone, Copy, Debug)]
struct Pool {
    first: usize,
    /// Infinite if a wall is among them.
    mass: f64,
    /// Along the chain, and across it.
    velocity: DVec2,
}

impl Pool {
    fn joined(self, next: Self) -> Self {
        let mass = self.mass + next.mass;
        let share = if next.mass.is_finite() {
            next.mass / mass
        } else {
            1.0
        };
        Self {
            first: self.first,
            mass,
            velocity: self.velocity + (next.velocity - self.velocity) * share,
        }
    }

    /// The impulses between its members that make them move as one.
    fn impulses(self, members: &[Self]) -> impl Iterator<Item = DVec2> {
        let gain = move |body: &Self| {
            if body.mass.is_finite() {
                (self.velocity - body.velocity) * body.mass
            } else {
                DVec2::ZERO
            }
        };
        // A wall behind them supplies all that they gain.
        let supplied = members.iter().filter(|_| members[0].mass.is_infinite());
        let first = supplied.fold(DVec2::ZERO, |sum, body| sum + gain(body));
        members[..members.len() - 1]
            .iter()
            .scan(first, move |impulse, body| {
                *impulse -= gain(body);
                Some(*impulse)
            })
    }
}

#[derive(Debug, Default)]
pub(super) struct Chains {
    /// The far end of each constraint, chain after chain.
    links: Vec<End>,
    /// Where each chain's links stop.
    stops: Vec<usize>,
    /// How many constraints there were when the chains were found.
    known: usize,
    /// The ends at each slot, and where each slot's start.
    ends: Vec<End>,
    starts: Vec<u32>,
    is_taken: Vec<bool>,
    /// By slot: the last axis that it was followed along, and the way on. So thousands on a raft look only once.
    last_ways: Vec<(DVec2, Option<End>)>,
    /// The bodies of the chain under way, as they would move without its impulses.
    alone: Vec<Pool>,
    pools: Vec<Pool>,
}

impl Solver {
    /// Returns the largest correction.
    pub(super) fn solve_chains(&mut self, room: impl Fn(&ContactConstraint) -> f64) -> f64 {
        let chains = &mut self.chains;
        if self.constraints.len() > chains.known + chains.known / CHAIN_SEARCH_GROWTH {
            chains.find(&self.constraints, self.changes.len());
        }
        let (mut start, mut largest) = (0, 0.0);
        for chain in 0..chains.stops.len() {
            let links = std::mem::replace(&mut start, chains.stops[chain])..start;
            largest = larger(
                chains.solve(links, &mut self.constraints, &mut self.changes, &room),
                largest,
            );
        }
        largest
    }
}

impl Chains {
    #[inline]
    pub fn forget(&mut self) {
        self.known = 0;
        self.stops.clear();
    }

    fn find(&mut self, constraints: &[ContactConstraint], slot_count: usize) {
        self.list_ends(constraints, slot_count);
        self.known = constraints.len();
        let shortest = (constraints.len() / CONSTRAINTS_PER_CHAIN_LINK)
            .clamp(SHORTEST_CHAIN[0], SHORTEST_CHAIN[1]);
        self.links.clear();
        self.stops.clear();
        self.last_ways.clear();
        self.last_ways.resize(slot_count, (DVec2::ZERO, None));
        self.is_taken.clear();
        // A body that pushes and is not pushed back has no one mass.
        self.is_taken.extend(constraints.iter().map(|constraint| {
            constraint.is_corner
                || !constraint.is_between_bodies() && !constraint.slots.contains(&0)
        }));
        for seed in 0..constraints.len() {
            if !constraints[seed].is_between_bodies()
                || std::mem::replace(&mut self.is_taken[seed], true)
            {
                continue;
            }
            let start = self.links.len();
            self.follow(constraints, End::new(seed, 1));
            self.links[start..].reverse();
            for link in &mut self.links[start..] {
                *link = link.opposite();
            }
            self.links.push(End::new(seed, 0));
            self.follow(constraints, End::new(seed, 0));
            if self.links.len() - start >= shortest {
                self.stops.push(self.links.len());
            } else {
                self.links.truncate(start);
            }
        }
    }

    fn list_ends(&mut self, constraints: &[ContactConstraint], slot_count: usize) {
        self.starts.clear();
        self.starts.resize(slot_count + 1, 0);
        for slot in constraints.iter().flat_map(|constraint| constraint.slots) {
            self.starts[slot as usize + 1] += 1;
        }
        counts_to_starts(&mut self.starts);
        self.ends.resize(2 * constraints.len(), End::default());
        for (index, constraint) in constraints.iter().enumerate() {
            for (side, slot) in constraint.slots.into_iter().enumerate() {
                let next = &mut self.starts[slot as usize + 1];
                self.ends[*next as usize] = End::new(index, side);
                *next += 1;
            }
        }
    }

    /// Goes on through the body at `end`, each time to the nearest constraint in line.
    fn follow(&mut self, constraints: &[ContactConstraint], mut end: End) {
        let push = |end: End| toward(end.side(), constraints[end.constraint()].normal);
        let (axis, gap) = (push(end), |end: &End| constraints[end.constraint()].gap);
        loop {
            let slot = constraints[end.constraint()].slots[end.side()] as usize;
            let ends = &self.ends[self.starts[slot] as usize..self.starts[slot + 1] as usize];
            if slot == 0 {
                return;
            }
            let (last_axis, way) = &mut self.last_ways[slot];
            if *last_axis != axis || way.is_some_and(|way| self.is_taken[way.constraint()]) {
                *last_axis = axis;
                *way = (ends.iter().copied())
                    .filter(|&end| {
                        !self.is_taken[end.constraint()] && -push(end).dot(axis) > IN_LINE
                    })
                    .min_by(|a, b| gap(a).total_cmp(&gap(b)));
            }
            let Some(next) = *way else {
                return;
            };
            // Several chains may end on one wall.
            self.is_taken[next.constraint()] = constraints[next.constraint()].is_between_bodies();
            end = next.opposite();
            self.links.push(end);
        }
    }

    fn solve(
        &mut self,
        links: std::ops::Range<usize>,
        constraints: &mut [ContactConstraint],
        changes: &mut [DVec2],
        room: impl Fn(&ContactConstraint) -> f64,
    ) -> f64 {
        let links = &self.links[links];
        self.alone.clear();
        // Each velocity is counted with the room behind it, so that they only have to rise.
        let (mut velocity, mut behind) = (DVec2::ZERO, DVec2::ZERO);
        for place in 0..=links.len() {
            let ahead = links.get(place).map(|link| link.opposite());
            let end = ahead.unwrap_or(links[links.len() - 1]);
            let constraint = &constraints[end.constraint()];
            let impulse = ahead.map_or(DVec2::ZERO, |_| constraint.impulse);
            let inverse_mass = constraint.inverse_masses[end.side()];
            self.alone.push(Pool {
                first: place,
                mass: 1.0 / inverse_mass,
                velocity: velocity - (behind - impulse) * inverse_mass,
            });
            velocity += constraint.velocity(changes) + DVec2::new(room(constraint), 0.0);
            behind = impulse;
        }
        self.pools.clear();
        for mut pool in self.alone.iter().copied() {
            while let Some(last) = self.pools.pop_if(|last| last.velocity.x > pool.velocity.x) {
                if last.mass.is_infinite() && pool.mass.is_infinite() {
                    // Two walls crush the chain, so there is no solution to find.
                    return 0.0;
                }
                pool = last.joined(pool);
            }
            self.pools.push(pool);
        }

        let (mut stop, mut largest) = (self.alone.len(), 0.0);
        for pool in self.pools.iter().rev() {
            let members = &self.alone[pool.first..std::mem::replace(&mut stop, pool.first)];
            let links = &links[pool.first..];
            // If friction cannot hold the whole pool together, iterating finds where it slips.
            let mut needed = pool.impulses(members).zip(links);
            let sticks = needed.all(|(impulse, link)| {
                impulse.y.abs() <= impulse.x * f64::from(constraints[link.constraint()].friction)
            });
            let last = std::iter::once(DVec2::ZERO);
            for (impulse, link) in pool.impulses(members).chain(last).zip(links) {
                let constraint = &mut constraints[link.constraint()];
                let grip = if sticks {
                    impulse.y
                } else {
                    constraint.impulse.y
                };
                let impulse =
                    within_friction(DVec2::new(impulse.x, grip), constraint.friction.into());
                let correction = impulse - std::mem::replace(&mut constraint.impulse, impulse);
                constraint.apply(correction, changes);
                constraint.trend += correction;
                largest = larger(constraint.effect_squared(correction), largest);
            }
        }
        largest.sqrt()
    }
}
