//! The header and the checksum round the records. Every version has this same header.

use serde::Deserialize;

use super::caches::{Caches, LAYOUT};
use super::records::Scene;
use crate::limits::MAX_SAVE_BYTES;

/// The first byte is not text, and the last does not survive a change of line endings.
const MAGIC: &[u8; 8] = b"\x89JOSTLE\n";
const VERSION: u32 = 1;

/// Where the header's three numbers are, and where it ends.
const CHECKSUM_AT: usize = 8;
const LENGTH_AT: usize = 12;
const VERSION_AT: usize = 16;
const HEADER: usize = 20;

/// Version 1 goes on with the place where its caches begin, and then the scene.
const SCENE_AT: usize = HEADER + 4;

/// Returns the cause of a failure.
pub(crate) fn encode(scene: &Scene, caches: &Caches) -> Result<Vec<u8>, String> {
    let mut header = MAGIC.to_vec();
    header.resize(SCENE_AT, 0);
    let bytes = postcard::to_extend(scene, header).map_err(explain)?;
    let caches_at = bytes.len();
    let mut bytes = postcard::to_extend(&(LAYOUT, caches), bytes).map_err(explain)?;
    let length = bytes.len();
    check_length(length)?;
    put(&mut bytes, HEADER, caches_at as u32);
    put(&mut bytes, VERSION_AT, VERSION);
    put(&mut bytes, LENGTH_AT, length as u32);
    let checksum = crc32fast::hash(&bytes[LENGTH_AT..]);
    put(&mut bytes, CHECKSUM_AT, checksum);
    Ok(bytes)
}

/// Returns the cause of a refusal. Caches of another layout come back empty.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Scene, Caches), String> {
    check_header(bytes)?;
    decode_sections(bytes).map_err(damaged)
}

fn decode_sections(bytes: &[u8]) -> Result<(Scene, Caches), String> {
    let caches_at = (bytes.len() >= SCENE_AT).then(|| number(bytes, HEADER) as usize);
    let caches_at = caches_at
        .filter(|at| (SCENE_AT..=bytes.len()).contains(at))
        .ok_or("its sections do not fit its length")?;
    let caches = match postcard::take_from_bytes(&bytes[caches_at..]).map_err(explain)? {
        (LAYOUT, rest) => decode_whole(rest)?,
        _ => Caches::default(),
    };
    Ok((decode_whole(&bytes[SCENE_AT..caches_at])?, caches))
}

/// The cause of a refusal, for a save whose checksum is right and whose contents are not.
pub(crate) fn damaged(fault: impl std::fmt::Display) -> String {
    format!("it is damaged: {fault}")
}

/// Reads one value, which must use all of the bytes.
pub(crate) fn decode_whole<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    match postcard::take_from_bytes(bytes).map_err(explain)? {
        (value, []) => Ok(value),
        (_, rest) => Err(format!("{} bytes are left over", rest.len())),
    }
}

fn explain(error: postcard::Error) -> String {
    match error {
        postcard::Error::DeserializeUnexpectedEnd => "a value runs past the end".into(),
        postcard::Error::SerdeDeCustom => "a value is not one that its type allows".into(),
        postcard::Error::WontImplement => {
            "it needs a self-describing format, as serde's `untagged` and `tag` do".into()
        }
        other => other.to_string(),
    }
}

fn check_header(bytes: &[u8]) -> Result<(), String> {
    let found = bytes.len();
    check_length(found)?;
    if !MAGIC.starts_with(&bytes[..found.min(MAGIC.len())]) {
        return Err("it does not begin as a jostle save does".into());
    }
    if found < HEADER {
        return Err(format!("it is cut short, at {found} bytes"));
    }
    let length = number(bytes, LENGTH_AT) as usize;
    if found < length {
        return Err(format!("it is cut short, at {found} of {length} bytes"));
    }
    if found > length {
        return Err(format!("it has {found} bytes, but was saved with {length}"));
    }
    if crc32fast::hash(&bytes[LENGTH_AT..]) != number(bytes, CHECKSUM_AT) {
        return Err("it has been altered: its checksum is wrong".into());
    }
    match number(bytes, VERSION_AT) {
        VERSION => Ok(()),
        0 => Err(damaged("there is no version 0")),
        newer => Err(format!(
            "it is of version {newer}, from a newer jostle: this one reads up to version {VERSION}"
        )),
    }
}

fn check_length(length: usize) -> Result<(), String> {
    if length > MAX_SAVE_BYTES {
        return Err(format!(
            "it is too large: {length} bytes, where the limit is {MAX_SAVE_BYTES}"
        ));
    }
    Ok(())
}

fn number(header: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|byte| header[at + byte]))
}

fn put(header: &mut [u8], at: usize, number: u32) {
    header[at..at + 4].copy_from_slice(&number.to_le_bytes());
}
