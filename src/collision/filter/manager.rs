use std::sync::Arc;

use once_cell::sync::{Lazy, OnceCell};

use crate::error::Error;
use crate::limits::{MAX_CHANNELS, MAX_PROFILES};
use crate::world::{ColliderProperties, Masks, ProfileId};

static INSTALLED: OnceCell<CollisionManager> = OnceCell::new();
static BUILT_IN: Lazy<CollisionManager> = Lazy::new(|| {
    let name: Arc<str> = "Default".into();
    let profile = Profile::new(name.clone(), Channel::DEFAULT, Interaction::Block);
    CollisionManager(Arc::new(Tables {
        channels: vec![name],
        profiles: vec![profile],
    }))
});

/// A kind of thing, such as "Wall" or "Bullet". Made by [`CollisionManager::create_channel`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Channel(pub(super) u8);

impl Channel {
    /// The channel named "Default", which always exists.
    pub const DEFAULT: Self = Self(0);

    /// This channel's bit, for [`Collider::with_layers`](crate::Collider::with_layers).
    pub const fn bit(self) -> u64 {
        1 << self.0
    }
}

/// How a profile answers a channel. Ordered from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Interaction {
    /// The pair does not exist, whatever the other side says.
    Ignore,
    /// Both sides get events, and this side is not pushed.
    Overlap,
    /// Both sides get events, and this side is pushed if it is dynamic.
    Block,
}

/// The channels and profiles that say who meets whom, and the tests between two shapes.
///
/// It is a plain value, and each scene works on its own copy.
///
/// ```
/// # use jostle::{Channel, CollisionManager, Interaction, Scene};
/// let mut manager = CollisionManager::new();
/// let shots = manager.create_channel("Bullet")?;
/// let bullet = manager.create_profile("Bullet", shots, Interaction::Overlap)?;
/// manager.set_interaction(bullet, shots, Interaction::Ignore)?;
/// manager.set_interaction(bullet, Channel::DEFAULT, Interaction::Block)?;
/// let scene: Scene = Scene::with_manager(manager);
/// assert_eq!(scene.manager().find_profile("Bullet"), Some(bullet));
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct CollisionManager(pub(super) Arc<Tables>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tables {
    pub(super) channels: Vec<Arc<str>>,
    pub(super) profiles: Vec<Profile>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Profile {
    pub(super) name: Arc<str>,
    pub(super) channel: Channel,
    pub(super) masks: Masks,
}

impl Profile {
    fn new(name: Arc<str>, channel: Channel, interaction: Interaction) -> Self {
        let mut masks = Masks {
            layer: channel.bit(),
            ..Masks::default()
        };
        answer(&mut masks, u64::MAX, interaction);
        Self {
            name,
            channel,
            masks,
        }
    }
}

impl CollisionManager {
    /// The built-in table: [`Channel::DEFAULT`] and [`ProfileId::DEFAULT`].
    pub fn new() -> Self {
        BUILT_IN.clone()
    }

    /// Makes `manager` the table that [`Scene::new`](crate::Scene::new) starts from, for the
    /// rest of the process. Scenes that exist already keep theirs.
    ///
    /// # Errors
    /// If one was installed before.
    pub fn install(manager: Self) -> Result<(), Error> {
        INSTALLED.set(manager).map_err(|_| Error::AlreadyExists {
            what: "an installed CollisionManager".into(),
        })
    }

    pub(crate) fn installed() -> Self {
        INSTALLED.get().cloned().unwrap_or_default()
    }

    /// Adds a channel. Each profile answers it with the interaction that it was created with.
    ///
    /// # Errors
    /// If the name is empty or taken, or there are 64 channels already.
    pub fn create_channel(&mut self, name: impl AsRef<str>) -> Result<Channel, Error> {
        let (name, count) = (name.as_ref(), self.0.channels.len());
        check_name("channel", name, self.find_channel(name).is_some())?;
        if count == MAX_CHANNELS {
            return Err(Error::Full {
                what: "channels",
                limit: MAX_CHANNELS,
            });
        }
        Arc::make_mut(&mut self.0).channels.push(name.into());
        Ok(Channel(count as u8))
    }

    /// Adds a profile that is on `channel`, and answers every channel with `interaction`.
    ///
    /// # Errors
    /// If the name is empty or taken, the channel is not this manager's, or the table is full.
    pub fn create_profile(
        &mut self,
        name: impl AsRef<str>,
        channel: Channel,
        interaction: Interaction,
    ) -> Result<ProfileId, Error> {
        let (name, count) = (name.as_ref(), self.0.profiles.len());
        check_name("profile", name, self.find_profile(name).is_some())?;
        self.check_channel(channel)?;
        if count == MAX_PROFILES {
            return Err(Error::Full {
                what: "profiles",
                limit: MAX_PROFILES,
            });
        }
        let profile = Profile::new(name.into(), channel, interaction);
        Arc::make_mut(&mut self.0).profiles.push(profile);
        Ok(ProfileId(count as u16))
    }

    /// Sets how a profile answers one channel. In a scene, it holds from the next step.
    ///
    /// # Errors
    /// If the profile or the channel is not this manager's.
    pub fn set_interaction(
        &mut self,
        profile: ProfileId,
        channel: Channel,
        interaction: Interaction,
    ) -> Result<(), Error> {
        self.check_profile(profile)?;
        self.check_channel(channel)?;
        if self.interaction(profile, channel) != Some(interaction) {
            let profile = &mut Arc::make_mut(&mut self.0).profiles[usize::from(profile.0)];
            answer(&mut profile.masks, channel.bit(), interaction);
        }
        Ok(())
    }

    /// How a profile answers a channel, or `None` if either is not this manager's.
    pub fn interaction(&self, profile: ProfileId, channel: Channel) -> Option<Interaction> {
        self.channel_name(channel)?;
        let masks = self.masks(profile)?;
        Some(if masks.blocks & channel.bit() != 0 {
            Interaction::Block
        } else if masks.meets & channel.bit() != 0 {
            Interaction::Overlap
        } else {
            Interaction::Ignore
        })
    }

    /// The channel with this name.
    pub fn find_channel(&self, name: &str) -> Option<Channel> {
        let index = self.0.channels.iter().position(|known| **known == *name)?;
        Some(Channel(index as u8))
    }

    /// The profile with this name.
    pub fn find_profile(&self, name: &str) -> Option<ProfileId> {
        let index = self
            .0
            .profiles
            .iter()
            .position(|known| *known.name == *name)?;
        Some(ProfileId(index as u16))
    }

    /// A channel's name.
    pub fn channel_name(&self, channel: Channel) -> Option<&str> {
        self.0
            .channels
            .get(usize::from(channel.0))
            .map(|name| &**name)
    }

    /// A profile's name.
    pub fn profile_name(&self, profile: ProfileId) -> Option<&str> {
        Some(&self.profile(profile)?.name)
    }

    /// The channel that a profile is on.
    pub fn profile_channel(&self, profile: ProfileId) -> Option<Channel> {
        Some(self.profile(profile)?.channel)
    }

    pub(crate) fn masks(&self, profile: ProfileId) -> Option<Masks> {
        Some(self.profile(profile)?.masks)
    }

    pub(crate) fn check_profile(&self, profile: ProfileId) -> Result<(), Error> {
        self.profile(profile)
            .map(drop)
            .ok_or_else(|| Error::not_found(profile))
    }

    pub(crate) fn check_properties(&self, properties: &ColliderProperties) -> Result<(), Error> {
        properties
            .profile()
            .map_or(Ok(()), |profile| self.check_profile(profile))?;
        properties.validate()
    }

    /// Whether neither has been changed since one was cloned from the other.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn check_channel(&self, channel: Channel) -> Result<(), Error> {
        self.channel_name(channel)
            .map(drop)
            .ok_or_else(|| Error::not_found(channel))
    }

    fn profile(&self, profile: ProfileId) -> Option<&Profile> {
        self.0.profiles.get(usize::from(profile.0))
    }
}

impl Default for CollisionManager {
    fn default() -> Self {
        Self::new()
    }
}

pub(super) fn check_name(kind: &str, name: &str, is_taken: bool) -> Result<(), Error> {
    if name.is_empty() {
        return Err(Error::invalid("name", "empty", "at least one character"));
    }
    if is_taken {
        return Err(Error::AlreadyExists {
            what: format!("a {kind} named {name:?}"),
        });
    }
    Ok(())
}

fn answer(masks: &mut Masks, channels: u64, interaction: Interaction) {
    let with = |mask: u64, on: bool| {
        if on {
            mask | channels
        } else {
            mask & !channels
        }
    };
    masks.meets = with(masks.meets, interaction >= Interaction::Overlap);
    masks.blocks = with(masks.blocks, interaction == Interaction::Block);
}
