//! The convex shapes of an island's members, turned as far as those have turned.

use super::bundle::Twist;
use super::members::{Member, rotation_by};
use crate::shape::{Core, Corner};
use crate::storage::RowIndex;
use crate::world::{ProxyIndex, StepContext};

#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    proxy: ProxyIndex,
    pub slot: u32,
    /// Its corners as the step began, and after those as they are at `angle`.
    first: u32,
    count: u32,
    angle: f32,
    pub radius: f32,
    /// How far its core gets from the member's centre.
    pub reach: f32,
    /// Half the diagonal of its bounds.
    pub size: f32,
}

#[derive(Debug, Default)]
pub(super) struct Parts {
    parts: Vec<Part>,
    /// Relative to their members' centres.
    corners: Vec<Corner>,
    /// By proxy. Stale unless that part points back to it.
    by_proxy: Vec<u32>,
}

impl std::ops::Index<u32> for Parts {
    type Output = Part;

    #[inline(always)]
    fn index(&self, part: u32) -> &Part {
        &self.parts[part as usize]
    }
}

impl Parts {
    pub fn clear(&mut self) {
        self.parts.clear();
        self.corners.clear();
    }

    /// The part of a proxy of the member in `slot`, made if it has none.
    #[inline(always)]
    pub fn of(
        &mut self,
        context: &StepContext,
        proxy: ProxyIndex,
        slot: u32,
        member: &Member,
    ) -> u32 {
        if self.by_proxy.len() <= proxy.get() {
            self.by_proxy.resize(context.proxies.capacity(), 0);
        }
        let known = self.parts.get(self.by_proxy[proxy.get()] as usize);
        if known.is_none_or(|part| part.proxy != proxy) {
            self.by_proxy[proxy.get()] = self.parts.len() as u32;
            self.add(context, proxy, slot, member);
        }
        self.by_proxy[proxy.get()]
    }

    fn add(&mut self, context: &StepContext, proxy: ProxyIndex, slot: u32, member: &Member) {
        let (hull, first) = (&context.proxies[proxy].hull, self.corners.len());
        let convex = hull.convex(&context.vertices);
        convex.list_corners(hull.offset.wide() - member.lever, &mut self.corners);
        let distances = self.corners[first..]
            .iter()
            .map(|corner| corner.point.length_squared());
        self.parts.push(Part {
            proxy,
            slot,
            first: first as u32,
            count: (self.corners.len() - first) as u32,
            angle: 0.0,
            radius: convex.radius as f32,
            reach: distances.fold(0.0, f64::max).sqrt() as f32,
            size: (convex.half.length() + convex.radius) as f32,
        });
        self.corners.extend_from_within(first..);
    }

    /// Must come before `core`, if the part's member has turned.
    #[inline(always)]
    pub fn turn(&mut self, part: u32, shifts: &[Twist]) {
        let part = &mut self.parts[part as usize];
        let shift = &shifts[part.slot as usize];
        if part.angle != shift[2] && part.reach > 0.0 {
            let (count, rotation) = (part.count as usize, rotation_by(shift));
            let (start, turned) =
                self.corners[part.first as usize..][..2 * count].split_at_mut(count);
            for (turned, start) in turned.iter_mut().zip(start) {
                *turned = start.turned(rotation);
            }
            part.angle = shift[2];
        }
    }

    #[inline(always)]
    pub fn core(&self, part: u32, members: &[Member], shifts: &[Twist]) -> Core<'_> {
        let part = &self[part];
        Core {
            corners: &self.corners[(part.first + part.count) as usize..][..part.count as usize],
            origin: members[part.slot as usize].center_at(&shifts[part.slot as usize]),
            radius: part.radius.into(),
        }
    }
}
