//! The kinds of scene. A seed names a family and every choice within it.
//!
//! Each builds with y down, and is then turned as a whole. No body starts inside anything, and
//! nothing is ever left without room.

mod containers;
mod draw;
mod driven;
mod exact;

use crate::plan::Plan;
use draw::Draw;

pub struct Family {
    pub name: &'static str,
    build: fn(&mut Draw) -> Plan,
}

const fn family(name: &'static str, build: fn(&mut Draw) -> Plan) -> Family {
    Family { name, build }
}

pub static FAMILIES: [Family; 16] = [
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
];

pub fn family_of(seed: u64) -> &'static Family {
    &FAMILIES[(seed % FAMILIES.len() as u64) as usize]
}

pub fn generate(seed: u64) -> Plan {
    let mut draw = Draw::new(seed);
    let mut plan = (family_of(seed).build)(&mut draw);
    // Rounding would break a symmetry about an oblique line.
    plan.turn(draw.orientation(plan.known.mirror.is_none()));
    plan
}
