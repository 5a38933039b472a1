//! What can be set on a joint, and which kinds take it.

use super::definition::JointKind;
use super::store::JointRow;
use crate::error::Error;
use crate::limits::{
    MAX_ANGULAR_SPEED, MAX_DAMPING, MAX_HERTZ, MAX_MAGNITUDE, MAX_SIZE, MAX_SPEED, MIN_HERTZ,
    MIN_SIZE, check_range,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motor {
    pub speed: f32,
    /// The greatest torque, or a slider's greatest force.
    pub most: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spring {
    pub target: f32,
    pub hertz: f32,
    /// A share of critical damping.
    pub damping: f32,
}

impl Spring {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check_range("spring target", self.target, -MAX_SIZE, MAX_SIZE)?;
        check_range("spring hertz", self.hertz, MIN_HERTZ, MAX_HERTZ)?;
        check_range("spring damping", self.damping, 0.0, MAX_DAMPING)
    }
}

/// One change to a joint. `None` takes a setting off.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Setting {
    Length(f32),
    Limits(Option<[f32; 2]>),
    Motor(Option<Motor>),
    Spring(Option<Spring>),
    MaxForce(Option<f32>),
    BreakForce(Option<f32>),
}

impl Setting {
    fn validate(self, kind: JointKind) -> Result<(), Error> {
        use JointKind::{Hinge, Rod, Rope, Slider, Spring, Wheel};
        let needs = |kinds: &[JointKind], field, expected| {
            if kinds.contains(&kind) {
                return Ok(());
            }
            let name = format!("{kind:?}").to_lowercase();
            Err(Error::invalid(
                field,
                format_args!("set on a {name}"),
                expected,
            ))
        };
        match self {
            Self::Length(length) => {
                needs(
                    &[Rod, Rope, Spring],
                    "a length",
                    "on a rod, a rope or a spring",
                )?;
                // A rod of no length would have no direction to push in.
                let least = if kind == Rod { MIN_SIZE } else { 0.0 };
                check_range("joint length", length, least, 2.0 * MAX_SIZE)
            }
            Self::Limits(Some([low, high])) => {
                let expected = "on a hinge, a slider, a wheel or a spring";
                needs(&[Hinge, Slider, Wheel, Spring], "a limit", expected)?;
                let least = if kind == Spring { 0.0 } else { -MAX_MAGNITUDE };
                check_range("low limit", low, least, MAX_MAGNITUDE)?;
                check_range("high limit", high, least, MAX_MAGNITUDE)?;
                if low > high {
                    let expected = format_args!("no more than the high limit, which is {high}");
                    return Err(Error::invalid("low limit", low, expected));
                }
                Ok(())
            }
            Self::Motor(Some(Motor { speed, most })) => {
                needs(
                    &[Hinge, Slider, Wheel],
                    "a motor",
                    "on a hinge, a slider or a wheel",
                )?;
                let (top, effort) = match kind {
                    Slider => (MAX_SPEED, "motor force"),
                    _ => (MAX_ANGULAR_SPEED, "motor torque"),
                };
                check_range("motor speed", speed, -top, top)?;
                check_range(effort, most, 0.0, MAX_MAGNITUDE)
            }
            Self::Spring(Some(spring)) => {
                let expected = "on a hinge, a slider, a wheel or a spring";
                needs(&[Hinge, Slider, Wheel, Spring], "a spring", expected)?;
                spring.validate()
            }
            Self::Spring(None) if matches!(kind, Wheel | Spring) => Err(Error::invalid(
                "the spring of a wheel or a spring joint",
                "taken off",
                "kept: remove the joint instead",
            )),
            Self::MaxForce(Some(force)) => {
                needs(&[Spring], "a max force", "on a spring")?;
                check_range("max force", force, 0.0, MAX_MAGNITUDE)
            }
            Self::BreakForce(Some(force)) => check_range("break force", force, 0.0, MAX_MAGNITUDE),
            Self::Limits(None)
            | Self::Motor(None)
            | Self::Spring(None)
            | Self::MaxForce(None)
            | Self::BreakForce(None) => Ok(()),
        }
    }
}

impl JointRow {
    /// Returns whether it was anything new.
    pub fn set(&mut self, setting: Setting) -> Result<bool, Error> {
        fn put<T: PartialEq + Copy>(field: &mut T, value: T) -> bool {
            std::mem::replace(field, value) != value
        }
        // A spring joint's target is its length, and is kept there alone.
        if let (JointKind::Spring, Setting::Spring(Some(mut spring))) = (self.kind, setting) {
            let length = std::mem::take(&mut spring.target);
            spring.validate()?;
            return Ok(self.set(Setting::Length(length))? | put(&mut self.spring, Some(spring)));
        }
        setting.validate(self.kind)?;
        Ok(match setting {
            Setting::Length(length) => put(&mut self.length, length),
            Setting::Limits(limits) => put(&mut self.limits, limits),
            Setting::Motor(motor) => put(&mut self.motor, motor),
            Setting::Spring(spring) => put(&mut self.spring, spring),
            Setting::MaxForce(force) => put(&mut self.max_force, force.unwrap_or(f32::INFINITY)),
            Setting::BreakForce(force) => {
                put(&mut self.break_force, force.unwrap_or(f32::INFINITY))
            }
        })
    }
}
