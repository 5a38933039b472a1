//! What the tests of saves share. Each uses only some of it.
#![allow(dead_code)]

use jostle::{Registry, Scene};

/// Where the header's numbers are, as `docs/saves.md` gives them.
const CHECKSUM_AT: usize = 8;
const LENGTH_AT: usize = 12;
pub const VERSION_AT: usize = 16;
const CACHES_AT: usize = 20;
pub const SCENE_AT: usize = 24;

/// A new scene that has loaded a save of this one. It must save as the same bytes.
#[track_caller]
pub fn reloaded<G>(scene: &Scene<G>, components: &Registry<G>) -> Scene<G> {
    let (bytes, mut loaded) = (scene.save(components).unwrap(), Scene::new());
    loaded.load(&bytes, components).unwrap();
    assert!(
        loaded.save(components).unwrap() == bytes,
        "it saves as other bytes"
    );
    loaded
}

/// Whether two scenes have the same state, and were told the same in their last steps.
pub fn are_alike<G>(a: &Scene<G>, b: &Scene<G>) -> bool {
    a.state_hash() == b.state_hash()
        && a.events() == b.events()
        && a.broken_joints() == b.broken_joints()
}

pub fn put(bytes: &mut [u8], at: usize, number: u32) {
    bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
}

/// Makes the length and the checksum right.
pub fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len() as u32;
    put(&mut bytes, LENGTH_AT, length);
    let checksum = crc32fast::hash(&bytes[LENGTH_AT..]);
    put(&mut bytes, CHECKSUM_AT, checksum);
    bytes
}

/// The scene and the caches.
pub fn sections(bytes: &[u8]) -> (&[u8], &[u8]) {
    let caches_at = u32::from_le_bytes(bytes[CACHES_AT..SCENE_AT].try_into().unwrap());
    bytes[SCENE_AT..].split_at(caches_at as usize - SCENE_AT)
}

/// A save of version 1 with these sections.
pub fn assemble(scene: &[u8], caches: &[u8]) -> Vec<u8> {
    let mut bytes = [b"\x89JOSTLE\n", &[0; 16][..], scene, caches].concat();
    put(&mut bytes, VERSION_AT, 1);
    put(&mut bytes, CACHES_AT, (SCENE_AT + scene.len()) as u32);
    seal(bytes)
}

/// The save as a release with another solver sees it.
pub fn without_caches(bytes: &[u8]) -> Vec<u8> {
    assemble(sections(bytes).0, b"\0of a layout that no release has")
}
