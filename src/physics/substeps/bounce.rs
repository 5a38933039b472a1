//! Bounces the contacts that are struck before the next substep ends.
//!
//! The rule is that of `solver/restitution.rs`: they part at their restitution times their approach,
//! all together, and give back no more energy than they took in. A contact that bears weight passes
//! the blow on. A lively one waits until it is struck itself, so a row of balls is a Newton's cradle.
//! A blow that finds bodies touching as the step begins is solved in the same way, with no bounce.

use fearless_simd::{Level, dispatch};

use super::Substepper;
use super::access::Access;
use super::bundle::{AMPLE, Impulses, Speeds, lanes_in};
use super::bundles::Group;
use super::joints::Aim;
use crate::physics::step::Step;
use crate::tolerances::{
    BOUNCE_ITERATIONS, BOUNCE_ROUND_WORK, BOUNCE_ROUNDS, BOUNCE_WORK, EXACT_SPEED, KEEP_TOUCH,
    TOUCH,
};

/// By bundle.
#[derive(Debug, Default)]
pub(super) struct Blows {
    /// Before the blow.
    speeds: Vec<Speeds>,
    impulses: Vec<Impulses>,
}

fn pushing_lanes(Impulses { normal, .. }: &Impulses, lanes: u32) -> impl Iterator<Item = usize> {
    (0..lanes as usize).filter(|&lane| normal[0][lane] + normal[1][lane] > 0.0)
}

impl Substepper {
    pub(super) fn bounce(&mut self, step: &mut Access<'_, '_>) {
        if !self.bundles.is_lively && self.postponed.is_empty() {
            return;
        }
        let rounds =
            (BOUNCE_ROUND_WORK / self.size().max(1)).clamp(BOUNCE_ROUNDS[0], BOUNCE_ROUNDS[1]);
        for _ in 0..rounds {
            // A pair that was found only as the move began would be stopped dead.
            if self.pace.left > 0 {
                self.requery_members(step, self.pace.length);
                self.keep_pace();
            }
            let is_struck = self.ask_for_rebounds();
            if is_struck {
                self.rebound(step);
            }
            let (rate, reach) = self.closing();
            self.bundles.allow_closing(rate, reach);
            if !is_struck {
                break;
            }
        }
    }

    /// Lists in `due` the contacts that are struck. Returns whether there are any.
    fn ask_for_rebounds(&mut self) -> bool {
        let ahead = if self.pace.left > 0 {
            self.pace.length as f32
        } else {
            0.0
        };
        let (length, impulse_length) = (self.pace.length as f32, self.pace.impulse_length as f32);
        // What would otherwise be stopped dead, as the step ends or by `stop_blows`, must bounce first.
        let is_stopped = self.pace.left == 0 || self.pace.time == 0.0 && self.pace.is_struck;
        let touch = if is_stopped { KEEP_TOUCH } else { TOUCH } as f32;
        self.blows.speeds.clear();
        dispatch!(Level::new(), simd => {
            for bundle in self.bundles.groups.iter_mut().flatten() {
                let speeds = bundle.speeds(simd, &self.velocities);
                let (lively, struck) = bundle.blows(simd, &speeds, ahead, touch, impulse_length);
                for lane in lanes_in(lively) {
                    // A falling body's velocity is that of half a substep ago.
                    let lag = 0.5 * length * bundle.sag[lane];
                    for point in 0..2 {
                        let is_struck = struck[point] >> lane & 1 != 0;
                        let rebound = bundle.restitution[lane] * (speeds[point][lane] - lag) - lag;
                        bundle.room[point][lane] = if is_struck { rebound } else { AMPLE };
                    }
                }
                for lane in lanes_in(struck[0] | struck[1]) {
                    let contact = &mut self.contacts[bundle.contacts[lane] as usize];
                    contact.approach = -speeds[0][lane].min(speeds[1][lane]);
                    self.due.push((bundle.contacts[lane], false));
                }
                self.blows.speeds.push(speeds);
            }
        });
        !self.due.is_empty()
    }

    /// Stops what the game has sent into a jam. The substeps would take the blow for a load, and go on
    /// pushing after it.
    pub(super) fn stop_blows(&mut self, step: &Step<'_>) {
        if !self.pace.is_struck {
            return;
        }
        let (rate, reach) = self.closing();
        self.bundles.allow_closing(rate, KEEP_TOUCH as f32);
        self.solve_blows(step);
        let bundles = self.bundles.groups.iter().flatten();
        for (bundle, blow) in bundles.zip(&self.blows.impulses) {
            let contacts =
                pushing_lanes(blow, bundle.len).map(|lane| (bundle.contacts[lane], false));
            self.due.extend(contacts);
        }
        for place in 0..self.due.len() {
            self.note_touch(step, self.due[place].0 as usize);
        }
        self.due.clear();
        self.bundles.allow_closing(rate, reach);
        self.limit_speeds();
    }

    /// Solves the contacts from no impulses. Those of the blow go to `blows`, and the contacts keep
    /// what they bore.
    fn solve_blows(&mut self, step: &Step<'_>) {
        self.blows.impulses.clear();
        let bundles = self.bundles.groups.iter_mut().flatten();
        self.blows
            .impulses
            .extend(bundles.map(|bundle| std::mem::take(&mut bundle.impulses)));
        let tolerance = (EXACT_SPEED * step.seconds) as f32;
        self.joints.set_in_blow(true);
        for iteration in
            0..(BOUNCE_WORK / self.size().max(1)).clamp(BOUNCE_ITERATIONS[0], BOUNCE_ITERATIONS[1])
        {
            let error =
                (self.bundles).iterate(&mut self.velocities, Group::Apart, iteration % 2 == 1);
            self.joints.solve(
                &mut self.bundles,
                &mut self.velocities,
                Aim::Velocities,
                iteration,
            );
            if error <= tolerance {
                break;
            }
        }
        self.joints.set_in_blow(false);
        let bundles = self.bundles.groups.iter_mut().flatten();
        for (bundle, borne) in bundles.zip(&mut self.blows.impulses) {
            std::mem::swap(&mut bundle.impulses, borne);
        }
    }

    fn rebound(&mut self, step: &Step<'_>) {
        self.spare_velocities.clone_from(&self.velocities);
        self.solve_blows(step);

        // A share s of the bounce adds s·linear + s²·square / 2 to the energy.
        let (mut linear, mut square, mut allowed) = (0.0, 0.0, 0.0);
        dispatch!(Level::new(), simd => {
            let before = self.blows.speeds.iter().zip(&self.blows.impulses);
            for (bundle, (before, blow)) in self.bundles.groups.iter().flatten().zip(before) {
                let after = bundle.speeds(simd, &self.velocities);
                let Impulses { normal, friction, rolling } = *blow;
                for lane in pushing_lanes(blow, bundle.len) {
                    for (row, impulses) in [normal[0], normal[1], friction, rolling].iter().enumerate() {
                        let (impulse, speed) = (f64::from(impulses[lane]), f64::from(before[row][lane]));
                        let lag = if row < 2 { 0.5 * self.pace.length * f64::from(bundle.sag[lane]) } else { 0.0 };
                        linear += impulse * (speed - lag);
                        square += impulse * (f64::from(after[row][lane]) - speed);
                        if row < 2 && speed < 0.0 {
                            allowed -= impulse * speed * f64::from(bundle.restitution[lane] - 1.0).max(0.0);
                        }
                    }
                }
            }
        });
        if 2.0 * linear + square > allowed && square > 0.0 {
            let share = (((linear * linear + square * allowed).sqrt() - linear) / square) as f32;
            for (velocity, before) in self.velocities.iter_mut().zip(&self.spare_velocities) {
                *velocity = std::array::from_fn(|axis| {
                    before[axis] + (velocity[axis] - before[axis]) * share
                });
            }
        }
        self.limit_speeds();
        for place in 0..self.due.len() {
            let index = self.due[place].0 as usize;
            self.note_touch(step, index);
            for part in self.contacts[index].parts {
                self.bend_path(self.parts[part].slot as usize);
            }
        }
        self.due.clear();
    }
}
