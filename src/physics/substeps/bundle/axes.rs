//! One lane's constraint, an axis at a time, for the joints to solve with theirs.

use super::Bundle;

/// Something that a contact gives an impulse along.
#[derive(Clone, Copy, Debug)]
pub(in crate::physics::substeps) enum Axis {
    /// The normal, at one of its points.
    Normal(usize),
    Tangent,
}

impl Bundle {
    /// Those of a lane that pushes.
    pub fn bearing_axes(&self, lane: usize) -> impl Iterator<Item = Axis> {
        let pushes = self.impulses.normal.map(|lanes| lanes[lane] > 0.0);
        let grips = pushes.contains(&true) && self.friction[lane] > 0.0;
        let points = (0..2).filter(move |&point| pushes[point]);
        points
            .map(Axis::Normal)
            .chain(grips.then_some(Axis::Tangent))
    }

    /// How the rate along an axis changes with one side's x, y and angle.
    #[inline]
    pub fn jacobian(&self, lane: usize, axis: Axis, side: usize) -> [f64; 3] {
        let [x, y] = self.normal.map(|lanes| lanes[lane]);
        let row = match axis {
            Axis::Normal(point) => [x, y, self.arms[side][point][lane]],
            Axis::Tangent => [-y, x, self.friction_arms[side][lane]],
        };
        row.map(|part| f64::from(if side == 0 { part } else { -part }))
    }

    /// What the contact adds to that rate, before it holds the sum at zero.
    #[inline]
    pub fn bias(&self, lane: usize, axis: Axis) -> f32 {
        match axis {
            Axis::Normal(point) => self.room[point][lane],
            Axis::Tangent => self.surface_speed[lane],
        }
    }

    /// How a push changes one side's velocity.
    #[inline]
    pub fn response(&self, lane: usize, side: usize, [x, y, torque]: [f64; 3]) -> [f64; 3] {
        let mass = f64::from(self.inverse_masses[side][lane]);
        let inertia = f64::from(self.inverse_inertias[side][lane]);
        [x * mass, y * mass, torque * inertia]
    }

    /// The least and the most that may be added to an axis's impulse.
    #[inline]
    pub fn leeway(&self, lane: usize, axis: Axis) -> [f32; 2] {
        let pushes = self.impulses.normal.map(|lanes| lanes[lane]);
        match axis {
            Axis::Normal(point) => [-pushes[point], f32::INFINITY],
            Axis::Tangent => {
                let limit = self.friction[lane] * (pushes[0] + pushes[1]);
                [-limit, limit].map(|limit| limit - self.impulses.friction[lane])
            }
        }
    }

    #[inline]
    pub fn add_impulse(&mut self, lane: usize, axis: Axis, impulse: f32) {
        match axis {
            Axis::Normal(point) => self.impulses.normal[point][lane] += impulse,
            Axis::Tangent => self.impulses.friction[lane] += impulse,
        }
    }
}
