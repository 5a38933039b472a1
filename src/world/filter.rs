//! What a collider says about whom it meets.

/// Names a profile: a channel to be on, and an answer to every channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct ProfileId(pub(crate) u16);

impl ProfileId {
    /// The profile named "Default", which always exists and starts out blocking everything.
    pub const DEFAULT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Filter {
    Profile(ProfileId),
    Layers { layer: u64, mask: u64 },
}

/// A filter as bits, one for each channel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Masks {
    /// The channels that it is on.
    pub layer: u64,
    /// The channels that it does not ignore.
    pub meets: u64,
    pub blocks: u64,
}

impl Masks {
    /// Whether neither side ignores the other.
    #[inline]
    pub fn meet(&self, other: &Self) -> bool {
        (self.meets & other.layer != 0) & (other.meets & self.layer != 0)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self {
            layer: self.layer | other.layer,
            meets: self.meets | other.meets,
            blocks: self.blocks | other.blocks,
        }
    }
}
