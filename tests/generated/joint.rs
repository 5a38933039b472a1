//! A joint as plain data.

use crate::plan::Item;
use crate::play::State;
use crate::vector::{Vector, xy};

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Hinge,
    Weld,
    Rod,
    Rope,
    Slider,
    Wheel { hertz: f64, damping: f64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Motor {
    pub speed: f64,
    /// The greatest torque.
    pub most: f64,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub kind: Kind,
    pub items: [usize; 2],
    /// Each in its item's frame.
    pub anchors: [Vector; 2],
    /// In the first item's frame.
    pub axis: Vector,
    /// Of a hinge's angle, or of the way along the axis.
    pub limits: Option<[f64; 2]>,
    pub motor: Option<Motor>,
}

impl Joint {
    /// Between two of the items, by a point in the world on each.
    pub fn new(kind: Kind, all: &[Item], items: [usize; 2], points: [Vector; 2]) -> Self {
        let local = |end: usize| {
            let item = &all[items[end]];
            (points[end] - item.position).turned(-item.angle)
        };
        Self {
            kind,
            items,
            anchors: [local(0), local(1)],
            axis: xy(0.0, 1.0),
            limits: None,
            motor: None,
        }
    }

    /// The anchors in the world, when its items are in these states.
    pub fn points(&self, ends: [State; 2]) -> [Vector; 2] {
        [0, 1].map(|end| ends[end].position + self.anchors[end].turned(ends[end].angle))
    }

    pub fn has_spring(&self) -> bool {
        matches!(self.kind, Kind::Wheel { .. })
    }
}
