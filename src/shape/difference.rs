use super::outline::Outline;
use super::{Convex, nearest};
use crate::math::DVec2;
use crate::tolerances::{CORNER_DELAY, GRAZE, GRAZE_SHARE, ON_OUTLINE, OTHER_FACE, RAY_ROUNDING};

/// Two convex shapes, seen as one point and one shape.
///
/// Growing `other` by `own`, the moving body's shape, gives the set of places where that body's
/// centre may not be. Every method takes `at`, the body's centre relative to the other's, and every
/// normal points at the body. Two upright shapes add up to a rounded box, which is solved here in
/// closed form. The rest go to [`Outline`]. Methods take it by value, so that it can stay in
/// registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MinkowskiDifference<'a> {
    pub own: Convex<'a>,
    pub other: Convex<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Separation {
    /// Negative when the shapes overlap.
    pub gap: f64,
    pub normal: DVec2,
    /// How far the body can slide before the normal changes. Negative at a corner.
    pub inset: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// In units of the motion. It may be above 1.
    pub time: f64,
    pub normal: DVec2,
}

impl<'a> MinkowskiDifference<'a> {
    /// The difference between a point and `shape`.
    pub fn to_point(shape: Convex<'a>) -> Self {
        Self {
            own: Convex::default(),
            other: shape,
        }
    }

    #[inline(always)]
    fn is_upright(self) -> bool {
        self.own.is_upright() & self.other.is_upright()
    }

    /// The same difference, if it is upright, in a form from which the compiler can tell.
    #[inline(always)]
    pub fn upright(self) -> Option<Self> {
        let plain = |convex: Convex<'_>| Convex::upright(convex.half, convex.radius);
        self.is_upright().then(|| Self {
            own: plain(self.own),
            other: plain(self.other),
        })
    }

    #[inline(always)]
    pub fn is_circle(self) -> bool {
        self.half() == DVec2::ZERO
    }

    #[inline(always)]
    fn half(self) -> DVec2 {
        self.own.half + self.other.half
    }

    #[inline(always)]
    pub fn radius(self) -> f64 {
        self.own.radius + self.other.radius
    }

    /// The gap across the plane with this normal. It is never more than the true gap.
    #[inline(always)]
    pub fn gap_along(self, at: DVec2, normal: DVec2) -> f64 {
        at.dot(normal) - self.other.support(normal) - self.own.support(-normal)
    }

    /// The gap, or the least push that ends an overlap. Two boxes always part along an axis.
    #[inline(always)]
    pub fn separation(self, at: DVec2) -> Separation {
        if !self.is_upright() {
            return nearest::separation(self, at);
        }
        let radius = self.radius();
        let outside = at.abs() - self.half();
        let nearer = if outside.x < outside.y {
            outside.x
        } else {
            outside.y
        };
        if (radius > 0.0) & (nearer >= 0.0) {
            let distance = outside.length();
            if distance > 0.0 {
                let normal = with_signs(outside, at) * (1.0 / distance);
                return Separation {
                    gap: distance - radius,
                    normal,
                    inset: -nearer,
                };
            }
        }
        if outside.x > outside.y {
            Separation {
                gap: outside.x - radius,
                normal: DVec2::new(side(at.x), 0.0),
                inset: -outside.y,
            }
        } else {
            Separation {
                gap: outside.y - radius,
                normal: DVec2::new(0.0, -side(-at.y)),
                inset: -outside.x,
            }
        }
    }

    /// Like `separation`, but two boxes that are apart diagonally give their true distance.
    pub fn true_separation(self, at: DVec2) -> Separation {
        let (separation, outside) = (self.separation(at), at.abs() - self.half());
        if !self.is_upright() || self.radius() > 0.0 || outside.x.min(outside.y) <= 0.0 {
            return separation;
        }
        let gap = outside.length();
        Separation {
            gap,
            normal: with_signs(outside, at) / gap,
            ..separation
        }
    }

    /// The true distance between the shapes, or zero if they overlap.
    pub fn distance(self, at: DVec2) -> f64 {
        self.true_separation(at).gap.max(0.0)
    }

    /// Whether the normal could as well be that of the next face.
    #[inline(always)]
    pub fn is_at_corner(self, separation: &Separation) -> bool {
        separation.inset <= GRAZE && self.radius() == 0.0
    }

    /// Whether the shapes meet corner to corner only, so that neither is in the other's way.
    #[inline(always)]
    pub fn only_corners_meet(self, at: DVec2, separation: &Separation) -> bool {
        self.is_at_corner(separation)
            && (self.is_upright()
                || Outline::with(self, |outline| outline.is_sharp_at(at, separation.normal)))
    }

    /// The plane along the line of motion, on the side where the body has more room.
    #[inline(always)]
    fn plane_alongside(self, at: DVec2, motion: DVec2) -> (f64, DVec2) {
        let normal = motion.perp().normalize_or_zero();
        let (left, right) = (self.gap_along(at, normal), self.gap_along(at, -normal));
        if left >= right {
            (left, normal)
        } else {
            (right, -normal)
        }
    }

    /// Whether the line of motion at most grazes the difference.
    #[inline(always)]
    pub fn passes_by(self, at: DVec2, motion: DVec2) -> bool {
        let (gap, normal) = self.plane_alongside(at, motion);
        // Shapes thinner than the tolerance must still be able to meet.
        gap >= 0.0 || gap >= -GRAZE.min(-GRAZE_SHARE * (gap + self.gap_along(at, -normal)))
    }

    /// When a body that starts with `start` is blocked. A graze does not block.
    #[inline(always)]
    pub fn sweep(self, at: DVec2, start: &Separation, motion: DVec2) -> Option<Impact> {
        let approach = -start.normal.dot(motion);
        if approach <= 0.0 || (start.gap > -GRAZE && self.passes_by(at, motion)) {
            return None;
        }
        // A ray from on the outline could be rounded to start inside it, and miss.
        let mut impact = if start.gap <= 0.0 || !self.is_upright() && start.gap <= ON_OUTLINE {
            Impact {
                time: 0.0,
                normal: start.normal,
            }
        } else {
            self.ray(at, motion, 0.0)?
        };
        if self.radius() == 0.0 && start.gap > -GRAZE {
            let point = at + motion * impact.time;
            let kinder = self.least_opposing_face(point, motion, impact.normal);
            let approach = -kinder.unwrap_or(impact.normal).dot(motion);
            if approach <= 0.0 {
                return None;
            }
            if let Some(normal) = kinder {
                // A corner waits until it is more than grazed. If it is a seam, the neighbour's
                // face is hit first and turns the body away from it.
                impact = Impact {
                    time: impact.time + CORNER_DELAY / approach,
                    normal,
                };
            }
        }
        Some(impact)
    }

    /// The impact on a slanted face, well clear of its ends, that `motion` leads to. A face has only
    /// one normal, so however slightly the path clips it, that is neither a graze nor a seam.
    #[inline(always)]
    pub fn face_ahead(self, at: DVec2, motion: DVec2) -> Option<Impact> {
        if self.is_upright() {
            return None;
        }
        let impact = self
            .ray(at, motion, 0.0)
            .filter(|impact| impact.time <= 1.0)?;
        let Separation { gap, inset, .. } = self.separation(at + motion * impact.time);
        let least_inset = if self.radius() > 0.0 { 0.0 } else { GRAZE };
        // A ray that starts just inside finds only what lies deeper.
        (gap > -ON_OUTLINE && inset > least_inset).then_some(impact)
    }

    /// At a corner, the face there that opposes the motion least. `None` away from corners.
    pub fn least_opposing_face(self, point: DVec2, motion: DVec2, normal: DVec2) -> Option<DVec2> {
        let mut best = None;
        let mut consider = |face: DVec2| {
            let so_far: DVec2 = best.unwrap_or(normal);
            // The far side of something thin is near too, but is no neighbouring face.
            if OTHER_FACE.contains(&face.dot(normal)) {
                best = Some(if face.dot(motion) > so_far.dot(motion) {
                    face
                } else {
                    so_far
                });
            }
        };
        if self.is_upright() {
            let across = with_signs(normal.perp().abs(), point);
            if self.gap_along(point, across) >= -GRAZE {
                consider(across);
            }
        } else {
            Outline::with(self, |outline| outline.faces_near(point).for_each(consider));
        }
        best
    }

    /// Where a ray from outside enters the difference, shrunk by `inset`. Edges count.
    #[inline(always)]
    pub fn ray(self, at: DVec2, motion: DVec2, inset: f64) -> Option<Impact> {
        let radius = self.radius() - inset;
        if !self.is_upright() {
            let beside = self.plane_alongside(at, motion).0 > 0.0;
            return if beside {
                None
            } else {
                Outline::with(self, |outline| outline.ray(at, motion, radius))
            };
        }
        let half = self.half();
        if half == DVec2::ZERO {
            return ray_circle(at, motion, radius);
        }
        let entry = ray_box(at, motion, half + DVec2::splat(radius))?;
        let point = at + motion * entry.time.max(0.0);
        if radius > 0.0 && point.x.abs() >= half.x && point.y.abs() >= half.y {
            // The circle covers both inner sides of the corner's square, so a miss is final.
            return ray_circle(at - with_signs(half, point), motion, radius);
        }
        (entry.time >= -RAY_ROUNDING).then_some(Impact {
            time: entry.time.max(0.0),
            ..entry
        })
    }

    /// A plane that the body starts clear of, and that keeps it out of the other shape.
    ///
    /// It is the plane of the impact if `motion` has one. Otherwise it is one that the whole motion
    /// stays clear of, so that a near miss deflects nothing.
    #[inline(always)]
    pub fn guard_plane(self, at: DVec2, start: &Separation, motion: DVec2) -> DVec2 {
        let end_gap = start.gap + start.normal.dot(motion);
        if end_gap >= start.gap.min(0.0) && !self.is_at_corner(start) || start.gap < -GRAZE {
            return start.normal;
        }
        if let Some(impact) = self
            .sweep(at, start, motion)
            .filter(|impact| impact.time <= 1.0)
        {
            return impact.normal;
        }
        let end = at + motion;
        let clearance = |normal: DVec2| self.gap_along(at, normal).min(self.gap_along(end, normal));
        let mut best = self.separation(end).normal;
        for normal in [start.normal, self.plane_alongside(at, motion).1] {
            if normal != DVec2::ZERO && clearance(normal) > clearance(best) {
                best = normal;
            }
        }
        best
    }

    /// Where the shapes meet, relative to the other's centre.
    #[inline(always)]
    pub fn contact_point(self, at: DVec2, normal: DVec2) -> DVec2 {
        let (own, other) = (&self.own, &self.other);
        match (own.is_circle(), other.is_circle()) {
            (true, true) => (at + normal * (other.radius - own.radius)) * 0.5,
            (true, false) => at + normal * (other.support(normal) - at.dot(normal)),
            (false, true) => normal * (at.dot(normal) - own.support(-normal)),
            _ if self.is_upright() && self.radius() == 0.0 => {
                ((at - own.half).max(-other.half) + (at + own.half).min(other.half)) * 0.5
            }
            _ => self.middle_of_faces(at, normal),
        }
    }

    #[inline(never)]
    fn middle_of_faces(self, at: DVec2, normal: DVec2) -> DVec2 {
        let (own, other, gap) = (self.own, self.other, self.gap_along(at, normal));
        let (tangent, depth) = (normal.perp(), GRAZE - gap.min(0.0));
        let (low, high) = other.far_side(normal, depth);
        let (back_low, back_high) = own.far_side(-normal, depth);
        let along = at.dot(tangent);
        let middle = (low.max(along - back_high) + high.min(along - back_low)) * 0.5;
        tangent * middle + normal * (other.support(normal) + gap * 0.5)
    }
}

#[inline(always)]
fn side(value: f64) -> f64 {
    if value < 0.0 { -1.0 } else { 1.0 }
}

#[inline(always)]
fn with_signs(size: DVec2, signs: DVec2) -> DVec2 {
    DVec2::new(size.x.copysign(signs.x), size.y.copysign(signs.y))
}

#[inline(always)]
pub(super) fn ray_circle(at: DVec2, motion: DVec2, radius: f64) -> Option<Impact> {
    let (closing, speed_squared, off_line) =
        (-at.dot(motion), motion.length_squared(), at.cross(motion));
    let discriminant = radius * radius * speed_squared - off_line * off_line;
    if closing <= 0.0 || discriminant < 0.0 || radius <= 0.0 {
        return None;
    }
    let time = ((closing - discriminant.sqrt()) / speed_squared).max(0.0);
    Some(Impact {
        time,
        normal: (at + motion * time).normalize_or_zero(),
    })
}

/// The time is negative if the ray starts inside.
#[inline(always)]
fn ray_box(at: DVec2, motion: DVec2, half: DVec2) -> Option<Impact> {
    let slab = |at: f64, motion: f64, half: f64| {
        if motion == 0.0 {
            return (at.abs() <= half).then_some((f64::MIN, f64::MAX));
        }
        let near = -half * side(motion);
        Some(((near - at) / motion, (-near - at) / motion))
    };
    let (x, y) = (slab(at.x, motion.x, half.x)?, slab(at.y, motion.y, half.y)?);
    let (time, normal) = if x.0 > y.0 {
        (x.0, DVec2::new(-side(motion.x), 0.0))
    } else {
        (y.0, DVec2::new(0.0, -side(motion.y)))
    };
    let exit = x.1.min(y.1);
    (time <= exit && exit > 0.0).then_some(Impact { time, normal })
}
