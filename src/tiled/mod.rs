//! Loads maps made with the [Tiled](https://www.mapeditor.org) editor. Needs the feature `tiled`.
//!
//! Here every shape collides unless the map says otherwise. To say what collides in the map's own
//! terms, use a [`Loader`].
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
//! `collision` is false, so that a backdrop can reuse solid tiles. A cell takes its tag only from
//! its tile or its tileset, and a tag on a tile's shape is not read.
//!
//! [`Level::warnings`] lists the layers that a [`Loader`] with no rule would load differently.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::level::Loader;
pub use crate::level::{
    Grid, Layer, Level, MAX_BYTES, MAX_CELLS, MAX_POINTS, MAX_SHAPES, MAX_TILESET_TILES, MapObject,
    Properties, Property,
};
use crate::{Error, Scene};

/// Adds a map in XML or JSON to a scene, with the map's top-left corner on the origin.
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
    Loader::with_every_shape().load_with(scene, path, open)
}
