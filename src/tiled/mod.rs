//! Loads maps made with the [Tiled](https://www.mapeditor.org) editor. Needs the feature `tiled`.
//!
//! ```no_run
//! # use jostle::Scene;
//! # let mut scene: Scene = Scene::new();
//! let level = jostle::tiled::load(&mut scene, "assets/cave.tmx")?;
//! for coin in level.objects().filter(|object| object.class == "coin") {
//!     scene.on_collision_enter(coin.object, |scene, _, hit| {
//!         scene.despawn(hit.object);
//!     });
//! }
//! # Ok::<(), jostle::Error>(())
//! ```
//!
//! # What collides
//!
//! Each tile layer becomes one object with a [`TileMap`](crate::TileMap), and each of Tiled's
//! objects becomes one object with no rigidbody. Hidden ones count too.
//!
//! - A tile collides with the shapes drawn in Tiled's collision editor. One with no shapes is
//!   scenery, unless `collision`, `one_way` or `trigger` is true or `profile` is set: then it is
//!   filled.
//! - Rectangles, ellipses, capsules, polygons and polylines collide. Points and text do not.
//!
//! | custom property | type | meaning |
//! |---|---|---|
//! | `collision` | bool | False: no collider. True: tiles with no shapes are filled. |
//! | `one_way` | bool | Blocks only from above. That side flips and turns with the tile or object. |
//! | `trigger` | bool | Gives events, and never blocks. |
//! | `profile` | string | The name of a profile in the scene's manager. |
//! | `friction`, `restitution` | float | As on a [`Collider`](crate::Collider). |
//! | `tag` | int | The object's tag. For a tile in a layer, the cell's tag. |
//!
//! They may be set on the map, a group, a layer, a tileset, a tile, one of a tile's shapes or an
//! object, and the last of these wins. The exception is that no tile collides in a layer whose
//! `collision` is false, so that a backdrop can reuse solid tiles.

mod cells;
mod convex;
mod files;
mod grids;
mod layers;
mod level;
mod objects;
mod outline;
mod properties;
mod screen;
mod settings;
mod tiles;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use level::{Grid, Layer, Level, MapObject};
pub use properties::{Properties, Property};

use crate::{Error, Scene};

/// The most bytes in a map's files together.
pub const MAX_BYTES: usize = 1 << 27;

/// The most cells in a map's tile layers together.
pub const MAX_CELLS: usize = 1 << 24;

/// The most tiles in a map's tilesets together.
pub const MAX_TILESET_TILES: usize = 1 << 18;

/// The most points in one polygon or polyline.
pub const MAX_POINTS: usize = 4_096;

/// The most colliders and tile shapes that one map may give.
pub const MAX_SHAPES: usize = 1 << 20;

/// What is wrong with a file. Each caller puts in front of it where that is.
type Cause = String;

/// Adds a TMX map to a scene, with the map's top-left corner on the origin.
///
/// # Errors
/// [`Error::Load`], if a file is missing, damaged or beyond this module's limits, or holds what a
/// scene cannot represent. The scene is then as it was.
pub fn load<G>(scene: &mut Scene<G>, path: impl AsRef<Path>) -> Result<Level, Error> {
    load_with(scene, path, |path| File::open(path))
}

/// Like [`load`], for files that are embedded in the program or packed in an archive.
///
/// `open` is given `path`, then that of each tileset and template, with `.` and `..` resolved.
/// Images are never opened.
///
/// ```
/// # use std::io::ErrorKind;
/// # let mut scene: jostle::Scene = jostle::Scene::new();
/// const MAP: &str = r#"
///     <map version="1.10" orientation="orthogonal" width="8" height="8" tilewidth="16" tileheight="16">
///       <objectgroup><object id="1" name="floor" y="112" width="128" height="16"/></objectgroup>
///     </map>"#;
/// let level = jostle::tiled::load_with(&mut scene, "cave.tmx", |path| match path.to_str() {
///     Some("cave.tmx") => Ok(MAP.as_bytes()),
///     _ => Err(ErrorKind::NotFound.into()),
/// })?;
/// assert_eq!(level.object("floor").unwrap().position, [64.0, 120.0].into());
/// # Ok::<(), jostle::Error>(())
/// ```
///
/// # Errors
/// As for [`load`].
pub fn load_with<G, R: Read>(
    scene: &mut Scene<G>,
    path: impl AsRef<Path>,
    open: impl FnMut(&Path) -> io::Result<R>,
) -> Result<Level, Error> {
    let path = path.as_ref();
    let map = files::read_map(path, open)?;
    let plan = layers::plan(&map, scene.manager()).map_err(|cause| refuse(path, cause))?;
    let level = plan.spawn(scene)?;
    let has_grids = level.layers.iter().any(|layer| !layer.grids.is_empty());
    if !has_grids && level.objects().all(|object| object.colliders.is_empty()) {
        log::warn!(
            "nothing in {} collides: give its tiles collision shapes, or a layer the property collision = true",
            path.display()
        );
    }
    Ok(level)
}

fn refuse(file: &Path, cause: impl ToString) -> Error {
    Error::Load {
        file: file.into(),
        cause: cause.to_string(),
    }
}

/// Counts something that a file could otherwise ask for without end.
struct Budget {
    what: &'static str,
    limit: usize,
    left: usize,
}

impl Budget {
    fn new(what: &'static str, limit: usize) -> Self {
        Self {
            what,
            limit,
            left: limit,
        }
    }

    fn spend(&mut self, amount: u64) -> Result<(), Cause> {
        self.left = usize::try_from(amount)
            .ok()
            .and_then(|amount| self.left.checked_sub(amount))
            .ok_or_else(|| format!("the map has more than {} {}", self.limit, self.what))?;
        Ok(())
    }
}
