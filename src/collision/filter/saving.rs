//! The channels and profiles as records.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, de};

use super::manager::{Channel, CollisionManager, Profile, Tables, check_name};
use crate::error::Error;
use crate::format::{check_place, records};
use crate::limits::{MAX_CHANNELS, MAX_PROFILES};
use crate::world::Masks;

impl CollisionManager {
    pub(crate) fn save(&self) -> records::Table {
        let Tables { channels, profiles } = &*self.0;
        let save = |profile: &Profile| {
            let Profile {
                ref name,
                channel: Channel(channel),
                masks:
                    Masks {
                        meets,
                        blocks,
                        layer: _,
                    },
            } = *profile;
            records::Profile {
                name: name.to_string(),
                channel,
                meets,
                blocks,
            }
        };
        records::Table {
            channels: channels.iter().map(|name| name.to_string()).collect(),
            profiles: profiles.iter().map(save).collect(),
        }
    }

    pub(crate) fn load(
        records::Table { channels, profiles }: &records::Table,
    ) -> Result<Self, Error> {
        check_names("channel", channels.iter(), MAX_CHANNELS)?;
        check_names("profile", profiles.iter().map(|it| &it.name), MAX_PROFILES)?;
        let load = |record: &records::Profile| {
            check_place("a profile's channel", record.channel.into(), channels.len())?;
            let channel = Channel(record.channel);
            let masks = Masks {
                layer: channel.bit(),
                meets: record.meets,
                blocks: record.blocks & record.meets,
            };
            Ok(Profile {
                name: record.name.as_str().into(),
                channel,
                masks,
            })
        };
        Ok(Self(Arc::new(Tables {
            channels: channels.iter().map(|name| name.as_str().into()).collect(),
            profiles: profiles.iter().map(load).collect::<Result<_, _>>()?,
        })))
    }
}

fn check_names<'a>(
    kind: &str,
    mut names: impl ExactSizeIterator<Item = &'a String>,
    most: usize,
) -> Result<(), Error> {
    if !(1..=most).contains(&names.len()) {
        let (count, expected) = (names.len(), format_args!("from 1 to {most}"));
        return Err(Error::invalid(
            "a table",
            format_args!("of {count} {kind}s"),
            expected,
        ));
    }
    let mut taken = BTreeSet::new();
    names.try_for_each(|name| check_name(kind, name, !taken.insert(name)))
}

/// Refuses one that no manager could have.
impl<'de> Deserialize<'de> for Channel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let channel = u8::deserialize(deserializer)?;
        check_place("a channel", channel.into(), MAX_CHANNELS).map_err(de::Error::custom)?;
        Ok(Self(channel))
    }
}
