//! The custom properties that choose how something collides.

use tiled::PropertyValue::{self, BoolValue, FloatValue, IntValue, StringValue};

use super::Cause;
use crate::{Collider, CollisionManager, ProfileId};

/// Each is `None` until a property sets it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub collision: Option<bool>,
    pub one_way: Option<bool>,
    pub tag: Option<u64>,
    trigger: Option<bool>,
    profile: Option<ProfileId>,
    friction: Option<f32>,
    restitution: Option<f32>,
}

/// The settings that belong to a whole collider, so that tiles which differ in them cannot share one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Material {
    is_trigger: bool,
    profile: ProfileId,
    friction: Option<f32>,
    restitution: f32,
}

impl Settings {
    pub fn read(properties: &tiled::Properties, manager: &CollisionManager) -> Result<Self, Cause> {
        let flag = |name| {
            read(properties, name, "a bool", |value| match value {
                BoolValue(value) => Some(*value),
                StringValue(text) => text.parse().ok(),
                _ => None,
            })
        };
        let number = |name| {
            read(properties, name, "a number", |value| match value {
                FloatValue(value) => Some(*value).filter(|value| !value.is_nan()),
                IntValue(value) => Some(*value as f32),
                StringValue(text) => text.parse().ok().filter(|value: &f32| !value.is_nan()),
                _ => None,
            })
        };
        let tag = |value: &PropertyValue| match value {
            IntValue(value) => u64::try_from(*value).ok(),
            StringValue(text) => text.parse().ok(),
            _ => None,
        };
        let profile = |value: &PropertyValue| match value {
            StringValue(name) => manager.find_profile(name),
            _ => None,
        };
        let known = "the name of a profile: create it before loading";
        Ok(Self {
            collision: flag("collision")?,
            one_way: flag("one_way")?,
            trigger: flag("trigger")?,
            tag: read(properties, "tag", "a whole number from 0 up", tag)?,
            profile: read(properties, "profile", known, profile)?,
            friction: number("friction")?,
            restitution: number("restitution")?,
        })
    }

    /// These, with `outer` for what they leave unset.
    pub fn or(self, outer: Self) -> Self {
        Self {
            collision: self.collision.or(outer.collision),
            one_way: self.one_way.or(outer.one_way),
            tag: self.tag.or(outer.tag),
            trigger: self.trigger.or(outer.trigger),
            profile: self.profile.or(outer.profile),
            friction: self.friction.or(outer.friction),
            restitution: self.restitution.or(outer.restitution),
        }
    }

    pub fn is_off(&self) -> bool {
        self.collision == Some(false)
    }

    pub fn is_one_way(&self) -> bool {
        self.one_way == Some(true)
    }

    /// Whether they only make sense on something that collides.
    pub fn asks_for_collision(&self) -> bool {
        [self.collision, self.one_way, self.trigger].contains(&Some(true)) || self.profile.is_some()
    }

    pub fn material(&self) -> Material {
        Material {
            is_trigger: self.trigger == Some(true),
            profile: self.profile.unwrap_or_default(),
            friction: self.friction,
            restitution: self.restitution.unwrap_or(0.0),
        }
    }
}

impl Material {
    pub fn apply(&self, collider: Collider) -> Collider {
        let mut collider = collider
            .with_profile(self.profile)
            .with_restitution(self.restitution);
        if let Some(friction) = self.friction {
            collider = collider.with_friction(friction);
        }
        if self.is_trigger {
            collider = collider.trigger();
        }
        collider
    }
}

fn read<T>(
    properties: &tiled::Properties,
    name: &str,
    expected: &str,
    convert: impl Fn(&PropertyValue) -> Option<T>,
) -> Result<Option<T>, Cause> {
    let refuse = |value: &PropertyValue| {
        let shown = match value {
            StringValue(text) => format!("{text:?}"),
            BoolValue(value) => value.to_string(),
            IntValue(value) => value.to_string(),
            FloatValue(value) => format!("{value:?}"),
            _ => "of another type".into(),
        };
        format!("the property {name} is {shown}, but must be {expected}")
    };
    let value = properties.get(name);
    value
        .map(|value| convert(value).ok_or_else(|| refuse(value)))
        .transpose()
}
