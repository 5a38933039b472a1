//! Chooses the normals of bodies that were spawned on one spot, which their shapes cannot give.

use crate::math::DVec2;
use crate::storage::RowIndex;
use crate::tolerances::TOUCH;
use crate::world::{Contact, ContactIndex, PairIndex, StepContext};

/// They part the way that they are moving. Those that move alike make a block, not a line.
pub(super) fn part_coincident(context: &mut StepContext) {
    let is_coincident = |contact: &Contact| {
        contact.gap < -TOUCH as f32 && contact.pair == PairIndex::NONE && {
            let geometry = context.geometry(contact.candidate);
            let are_free = geometry.bodies.iter().all(|body| body.is_movable());
            are_free && geometry.at(0.0).length_squared() <= TOUCH * TOUCH
        }
    };
    let coincident: Vec<ContactIndex> = context
        .contacts
        .indices()
        .filter(|&row| is_coincident(&context.contacts[row]))
        .collect();
    if coincident.is_empty() {
        return;
    }
    let mut ranks = vec![0_u32; context.bodies.len()];
    coincident
        .iter()
        .for_each(|&row| ranks[context.contacts[row].bodies[1].get()] += 1);
    let places: Vec<DVec2> = ranks.into_iter().map(place_in_block).collect();
    for &row in &coincident {
        let contact = &context.contacts[row];
        let geometry = context.geometry(contact.candidate);
        let [first, second] = contact.bodies.map(|body| places[body.get()]);
        let apart = match geometry.motion() {
            DVec2::ZERO if coincident.len() == 1 => continue,
            DVec2::ZERO => first - second,
            motion => motion,
        };
        let axis = if apart.x.abs() > apart.y.abs() {
            DVec2::new(apart.x, 0.0)
        } else {
            DVec2::new(0.0, apart.y)
        };
        let normal = if geometry.difference.is_circle() {
            apart
        } else {
            axis
        }
        .normalize_or_zero();
        if normal != DVec2::ZERO {
            let gap = geometry.difference.gap_along(geometry.at(0.0), normal) as f32;
            let contact = &mut context.contacts[row];
            (contact.normal, contact.gap, contact.inset) = (normal, gap, -1.0);
        }
    }
}

/// Fills a square, one L-shaped shell after another.
fn place_in_block(rank: u32) -> DVec2 {
    let shell = rank.isqrt();
    let along = rank - shell * shell;
    let (x, y) = if along < shell {
        (shell, along)
    } else {
        (along - shell, shell)
    };
    DVec2::new(x.into(), y.into())
}
