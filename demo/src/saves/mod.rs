//! Saving a game to a file, and loading it.
//!
//! The file is a plain save of the scene. The game's own state rides in it as a component, so
//! that the save's checksum covers that too.

pub(crate) mod fields;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use jostle::{Component, Registry, Scene};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A game that can go on from a save.
pub trait Resume: Clone + 'static {
    /// The part of its state that playing changes.
    type Progress: Serialize + DeserializeOwned;

    /// Every type of component that its scene may have.
    fn components() -> Registry<Self> {
        Registry::new()
    }

    /// What to save beside the scene.
    fn progress(&self) -> Self::Progress;

    /// Takes that up, and gives the loaded scene its handlers on objects and joints again.
    fn resume(&mut self, scene: &mut Scene<Self>, progress: Self::Progress);
}

#[derive(Clone, Serialize, Deserialize)]
struct Rider {
    /// The hash of the scene as it started. The game's keys suit no other.
    origin: u64,
    progress: Vec<u8>,
}

impl<G> Component<G> for Rider {}

fn registry<G: Resume>() -> Registry<G> {
    G::components().with::<Rider>("game")
}

/// The file is replaced only once all of the new one is on the disk.
pub(crate) fn write<G: Resume>(path: &Path, origin: u64, scene: &Scene<G>, game: &G) -> Result<()> {
    let progress = postcard::to_allocvec(&game.progress())?;
    let mut scene = scene.clone();
    let oldest = scene.objects().next().context("the scene is empty")?;
    scene.add_component(oldest, Rider { origin, progress })?;
    let bytes = scene.save(&registry())?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(&bytes)?;
    Ok(file.commit()?)
}

/// Changes nothing if it fails.
pub(crate) fn read<G: Resume>(
    path: &Path,
    origin: u64,
    scene: &mut Scene<G>,
    game: &mut G,
) -> Result<()> {
    // The clone brings the handlers on profiles.
    let mut loaded = scene.clone();
    loaded.load(&std::fs::read(path)?, &registry())?;
    let oldest = loaded.objects().next().unwrap_or_default();
    let rider: &Rider = (loaded.component(oldest)).context("the demo did not save it")?;
    ensure!(
        rider.origin == origin,
        "it is of another scene or level, or of this one before it was edited"
    );
    let progress = postcard::from_bytes(&rider.progress).context("another demo saved it")?;
    loaded.remove_component::<Rider>(oldest);
    game.resume(&mut loaded, progress);
    *scene = loaded;
    Ok(())
}
