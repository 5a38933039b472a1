//! What one measurement of a pair says about its contact.

use crate::math::DVec2;
use crate::shape::Separation;
use crate::tolerances::{FLAT_SAG, GRAZE};
use crate::world::{Contact, Meeting};

/// What a contact needs to know of a [`Separation`].
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub separation: Separation,
    is_corner: bool,
    is_slanted: bool,
    only_corners_meet: bool,
}

impl Reading {
    #[inline(always)]
    pub fn new(meeting: &Meeting<'_>, at: DVec2, mut separation: Separation) -> Self {
        let obstacle = &meeting.obstacle;
        let only_corners_meet = obstacle.only_corners_meet(at, &separation);
        if obstacle.is_at_corner(&separation) && !only_corners_meet && separation.gap > -GRAZE {
            // At the foot of a ramp, either face is right, and only one lets the body on.
            separation.normal = obstacle
                .least_opposing_face(at, meeting.motion(), separation.normal)
                .unwrap_or(separation.normal);
        }
        let is_round = obstacle.is_circle();
        if is_round {
            separation.inset = -1.0;
        }
        let (radius, inset) = (obstacle.radius(), separation.inset);
        let is_flat = inset * inset <= 2.0 * radius * (separation.gap.abs() + FLAT_SAG);
        Self {
            separation,
            is_corner: !is_round & (inset <= GRAZE),
            is_slanted: !is_flat & (radius > 0.0),
            only_corners_meet,
        }
    }

    /// For a pair in a crush, whose normal is given and is at no corner.
    pub fn along(normal: DVec2, gap: f64) -> Self {
        Self {
            separation: Separation {
                gap,
                normal,
                inset: -1.0,
            },
            is_corner: false,
            is_slanted: false,
            only_corners_meet: false,
        }
    }

    /// `reach` is the widest gap that counts as touching.
    #[inline(always)]
    pub fn apply(&self, contact: &mut Contact, reach: f64) {
        let Separation { gap, normal, inset } = self.separation;
        (contact.normal, contact.gap, contact.inset) = (normal, gap as f32, inset as f32);
        contact.set_seam(false);
        contact.set_corner(self.is_corner);
        contact.set_slanted(self.is_slanted);
        contact.set_closed(gap <= reach && !self.only_corners_meet);
    }
}
