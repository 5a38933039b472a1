//! The custom properties that choose how something collides.

use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::level::fault::{Cause, quote};
use crate::level::select::is_same_name;
use crate::level::{Properties, Property};
use crate::limits::MAX_RESTITUTION;
use crate::{Collider, CollisionManager, ProfileId};

/// The names that maps commonly give the layer that collides.
pub(super) const LAYER_NAMES: [&str; 6] = [
    "collision",
    "collisions",
    "collider",
    "colliders",
    "solid",
    "walls",
];

/// The names that maps commonly use in place of `collision`.
const OTHER_NAMES: [&str; 5] = ["collides", "collider", "collidable", "solid", "blocked"];

/// Longer text is taken for no number, since each user of a template would read all of it.
const MAX_DIGITS: usize = 256;

/// Each is `None` until a property sets it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub collision: Option<bool>,
    pub tag: Option<u64>,
    one_way: Option<bool>,
    trigger: Option<bool>,
    profile: Option<ProfileId>,
    friction: Option<f32>,
    restitution: Option<f32>,
}

/// Properties with one of our names and a value that we cannot use, which are left to the game.
#[derive(Default)]
pub(super) struct Unusable {
    pub profile: Option<Cause>,
    pub other: Option<Cause>,
}

/// How one shape collides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Behaviour {
    pub one_way: Option<OneWay>,
    pub material: Material,
}

/// The side from which a one-way shape blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OneWay {
    /// The top of its cell or its object.
    Up,
    /// What was its own top, before it was flipped and turned.
    Turned,
}

/// The settings that belong to a whole collider, so that tiles which differ in them cannot share one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Material {
    pub is_trigger: bool,
    pub profile: ProfileId,
    friction: Option<f32>,
    restitution: f32,
}

impl Settings {
    /// Reads only our own names, exactly as we spell them. Ranges are left to the scene to check.
    pub fn exact(properties: &Properties, manager: &CollisionManager) -> (Self, Unusable) {
        Self::read(|name| properties.get(name), true, manager)
    }

    /// Reads names in any letter case, and those that maps commonly use.
    pub fn conventional(properties: &Properties, manager: &CollisionManager) -> (Self, Unusable) {
        let find = |name: &str| {
            let (_, alike) = properties.iter().find(|(key, _)| is_same_name(key, name))?;
            properties.get(name).or(Some(alike))
        };
        let (mut settings, unusable) = Self::read(find, false, manager);
        let others = OTHER_NAMES.iter().filter_map(|name| find(name)?.flag());
        settings.collision = settings.collision.or(others.max());
        (settings, unusable)
    }

    fn read<'a>(
        find: impl Fn(&str) -> Option<&'a Property>,
        is_exact: bool,
        manager: &CollisionManager,
    ) -> (Self, Unusable) {
        let flag = |value: &Property| match value {
            Property::Bool(value) => Some(*value),
            Property::Text(text) if is_exact => text.parse().ok(),
            _ => value.flag().filter(|_| !is_exact),
        };
        let up_to = |most: f32| {
            move |value: &Property| {
                let number = match value {
                    Property::Float(value) => *value,
                    Property::Int(value) => *value as f32,
                    Property::Text(text) => parse(text)?,
                    _ => return None,
                };
                let is_usable = is_exact && !number.is_nan() || (0.0..=most).contains(&number);
                is_usable.then_some(number)
            }
        };
        let tag = |value: &Property| match value {
            Property::Int(value) => u64::try_from(*value).ok(),
            Property::Text(text) => parse(text),
            _ => None,
        };
        let profile = |value: &Property| match value {
            Property::Text(name) => manager.find_profile(name),
            _ => None,
        };
        // The default of a class's text member is empty, and says nothing.
        let field = |name, expected| Field {
            name,
            expected,
            value: find(name).filter(|value| !matches!(value, Property::Text(t) if t.is_empty())),
        };
        let mut unusable = Unusable::default();
        let other = &mut unusable.other;
        let profile_field = field("profile", "the name of a profile: create it before loading");
        let settings = Self {
            collision: field("collision", "a bool").read(flag, other),
            one_way: field("one_way", "a bool").read(flag, other),
            trigger: field("trigger", "a bool").read(flag, other),
            tag: field("tag", "a whole number from 0 up").read(tag, other),
            friction: field("friction", "a number from 0 up").read(up_to(f32::MAX), other),
            restitution: field("restitution", "a number from 0 to 4")
                .read(up_to(MAX_RESTITUTION), other),
            profile: match profile_field.value {
                Some(Property::Text(_)) => profile_field.read(profile, &mut unusable.profile),
                _ => profile_field.read(profile, other),
            },
        };
        (settings, unusable)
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

    /// Whether they only make sense on something that collides.
    pub fn asks_for_collision(&self) -> bool {
        [self.collision, self.one_way, self.trigger].contains(&Some(true)) || self.profile.is_some()
    }

    pub fn behaviour(&self) -> Behaviour {
        Behaviour {
            one_way: (self.one_way == Some(true)).then_some(OneWay::Turned),
            material: Material {
                is_trigger: self.trigger == Some(true),
                profile: self.profile.unwrap_or_default(),
                friction: self.friction,
                restitution: self.restitution.unwrap_or(0.0),
            },
        }
    }
}

fn parse<T: FromStr>(text: &str) -> Option<T> {
    (text.len() <= MAX_DIGITS).then(|| text.parse().ok())?
}

struct Field<'a> {
    name: &'static str,
    expected: &'static str,
    value: Option<&'a Property>,
}

impl Field<'_> {
    fn read<T>(
        &self,
        convert: impl Fn(&Property) -> Option<T>,
        complaint: &mut Option<Cause>,
    ) -> Option<T> {
        let converted = convert(self.value?);
        if converted.is_none() {
            let shown = match self.value? {
                Property::Text(text) => quote(text),
                Property::Bool(value) => value.to_string(),
                Property::Int(value) => value.to_string(),
                Property::Float(value) => format!("{value:?}"),
                _ => "of another type".into(),
            };
            let Self { name, expected, .. } = self;
            *complaint = Some(format!(
                "the property {name} is {shown}, but must be {expected}"
            ));
        }
        converted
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

/// Neither number is ever NaN.
impl Eq for Material {}

impl Hash for Material {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding 0 turns -0 into the 0 that it equals.
        let bits = |number: f32| (number + 0.0).to_bits();
        let numbers = (self.friction.map(bits), bits(self.restitution));
        (self.is_trigger, self.profile, numbers).hash(state);
    }
}
