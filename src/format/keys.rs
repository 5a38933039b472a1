//! Keys in a save, and maps of keys that go on giving the same ones.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use slotmap::{Key, KeyData, SlotMap};

use super::ensure;
use crate::error::Error;
use crate::ids::{ColliderId, JointId, ObjectId, RigidbodyId};

/// A key's slot, and which of that slot's keys it is. Versions are odd, and count up in twos.
#[derive(Serialize, Deserialize)]
struct Parts(u32, u32);

impl Parts {
    fn of(key: impl Key) -> Self {
        let bits = key.data().as_ffi();
        Self(bits as u32, (bits >> 32) as u32)
    }

    fn key<K: Key>(&self) -> K {
        KeyData::from_ffi(u64::from(self.1) << 32 | u64::from(self.0)).into()
    }
}

macro_rules! serde_for_keys {
    ($($id:ident),+) => {$(
        impl Serialize for $id {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Parts::of(self.0).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $id {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let parts @ Parts(_, version) = Parts::deserialize(deserializer)?;
                if version % 2 == 0 {
                    return Err(D::Error::custom(Error::invalid("a key's version", version, "odd")));
                }
                Ok(Self(parts.key()))
            }
        }
    )+};
}

serde_for_keys!(ObjectId, ColliderId, RigidbodyId, JointId);

/// The keys that a map will give in its free slots, in order.
pub(crate) fn upcoming_keys<K: Key, V: Clone + Default>(
    keys: &SlotMap<K, V>,
) -> impl Iterator<Item = K> {
    let mut copy = keys.clone();
    std::iter::from_fn(move || {
        let key = copy.insert(V::default());
        let Parts(slot, version) = Parts::of(key);
        let is_new_slot = version == 1 && slot as usize == copy.len();
        (!is_new_slot).then_some(key)
    })
}

/// A map that holds the `live` keys, and gives the `upcoming` ones next.
///
/// Only `slotmap`'s own serialised form can set a slot's version, and that forgets the order of the
/// free slots. So every slot starts out taken, and the free ones are then removed in order.
pub(crate) fn rebuild_keys<K: Key, V: Copy + Default + Serialize + for<'de> Deserialize<'de>>(
    live: impl Iterator<Item = (K, V)> + Clone,
    upcoming: impl DoubleEndedIterator<Item = K> + Clone,
) -> Result<SlotMap<K, V>, Error> {
    let dead = upcoming.map(|key| {
        let Parts(slot, version) = Parts::of(key);
        Parts(slot, version.wrapping_sub(2)).key::<K>()
    });
    let all = live.chain(dead.clone().map(|key| (key, V::default())));
    // The first slot is never used.
    let mut slots = vec![(None, 0_u32); 1 + all.clone().count()];
    for (key, value) in all {
        let Parts(slot, version) = Parts::of(key);
        let is_free = slot > 0 && matches!(slots.get(slot as usize), Some((None, _)));
        let expected = "one of its own, with none unused below it";
        ensure(is_free, "a key's slot", slot, expected)?;
        slots[slot as usize] = (Some(value), version);
    }
    let mut keys: SlotMap<K, V> = postcard::to_allocvec(&slots)
        .and_then(|bytes| postcard::from_bytes(&bytes))
        .map_err(|error| Error::invalid("a map of keys", error, "readable"))?;
    dead.rev().for_each(|key| _ = keys.remove(key));
    Ok(keys)
}
