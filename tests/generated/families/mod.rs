//! The kinds of scene. A seed names a family and every choice within it.
//!
//! Each builds with y down, and is then turned as a whole. No body starts inside anything, and
//! nothing is ever left without room.

mod containers;
mod draw;
mod driven;
mod exact;
mod jointed;
mod spun;
mod turning;

use crate::plan::Plan;
use draw::Draw;
use spun::{loose, with_spin};

pub struct Family {
    pub name: &'static str,
    build: fn(&mut Draw) -> Plan,
}

const fn family(name: &'static str, build: fn(&mut Draw) -> Plan) -> Family {
    Family { name, build }
}

/// Families that take the seeds in turn.
pub struct Series {
    pub name: &'static str,
    pub families: &'static [Family],
    /// Keeps the choices of one series apart from those of another.
    salt: u64,
}

pub static UPRIGHT: Series = Series {
    name: "upright",
    salt: 0,
    families: &[
        family("bin", containers::bin),
        family("settle", containers::settle),
        family("funnel", containers::funnel),
        family("wedge", containers::wedge),
        family("slope", containers::slope),
        family("tiles", containers::tiles),
        family("gas", containers::gas),
        family("plough", driven::plough),
        family("shaker", driven::shaker),
        family("crowd", driven::crowd),
        family("characters", driven::characters),
        family("incline", exact::incline),
        family("column", exact::column),
        family("free", exact::free),
        family("mirror", exact::mirror),
        family("trapdoor", exact::trapdoor),
    ],
};

pub static SPINNING: Series = Series {
    name: "spinning",
    salt: 1 << 32,
    families: &[
        family("bin", |draw| loose(draw, containers::bin)),
        family("settle", |draw| loose(draw, containers::settle)),
        family("funnel", |draw| loose(draw, containers::funnel)),
        family("wedge", |draw| loose(draw, containers::wedge)),
        family("slope", |draw| loose(draw, containers::slope)),
        family("tiles", |draw| loose(draw, containers::tiles)),
        family("gas", |draw| loose(draw, containers::gas)),
        family("plough", |draw| loose(draw, driven::plough)),
        family("shaker", |draw| loose(draw, driven::shaker)),
        family("crowd", |draw| loose(draw, driven::crowd)),
        family("characters", |draw| loose(draw, driven::characters)),
        family("free", |draw| loose(draw, exact::free)),
        family("mirror", |draw| with_spin(exact::mirror(draw))),
        family("trapdoor", |draw| with_spin(exact::trapdoor(draw))),
        family("ramp", spun::ramp),
        family("tower", spun::tower),
        family("drum", |draw| loose(draw, turning::drum)),
        family("paddle", |draw| loose(draw, turning::paddle)),
        family("chain", jointed::chain),
        family("bridge", jointed::bridge),
        family("ragdolls", jointed::ragdolls),
        family("vehicles", jointed::vehicles),
    ],
};

impl Series {
    pub fn family_of(&self, seed: u64) -> &'static Family {
        &self.families[(seed % self.families.len() as u64) as usize]
    }

    pub fn generate(&self, seed: u64) -> Plan {
        let mut draw = Draw::new(seed ^ self.salt);
        let mut plan = (self.family_of(seed).build)(&mut draw);
        // Rounding would break a symmetry about an oblique line.
        plan.turn(draw.orientation(plan.known.mirror.is_none()));
        plan
    }
}
