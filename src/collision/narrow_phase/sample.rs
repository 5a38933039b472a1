//! What one measurement of a pair says about its contact.

use crate::math::DVec2;
use crate::shape::Separation;
use crate::tolerances::{FLAT_SAG, GRAZE, SEAM_SLIDE};
use crate::world::{Contact, PairGeometry};

/// What a contact needs to know of a [`Separation`].
#[derive(Clone, Copy)]
pub(super) struct ContactSample {
    pub separation: Separation,
    is_corner: bool,
    is_slanted: bool,
    only_corners_meet: bool,
}

impl ContactSample {
    #[inline(always)]
    pub fn new(geometry: &PairGeometry<'_>, at: DVec2, mut separation: Separation) -> Self {
        let difference = &geometry.difference;
        let only_corners_meet = difference.only_corners_meet(at, &separation);
        if difference.is_at_corner(&separation) && !only_corners_meet && separation.gap > -GRAZE {
            // At the foot of a ramp, either face is right, and only one lets the body on.
            separation.normal = difference
                .least_opposing_face(at, geometry.motion(), separation.normal)
                .unwrap_or(separation.normal);
        }
        let is_round = difference.is_circle();
        if is_round {
            separation.inset = -1.0;
        }
        let (radius, inset) = (difference.radius(), separation.inset);
        let is_flat = inset * inset <= 2.0 * radius * (separation.gap.abs() + FLAT_SAG);
        // A slanted face that is a little way off may be slid past its end before it is reached.
        let slide = if difference.upright().is_some() {
            0.0
        } else {
            SEAM_SLIDE * separation.gap.max(0.0)
        };
        Self {
            separation,
            is_corner: !is_round & (inset <= GRAZE + slide),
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
