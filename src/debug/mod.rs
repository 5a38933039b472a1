//! A scene's colliders, joints, contacts and quadtree cells as coloured lines, for any renderer.
//!
//! ```
//! # use jostle::{Collider, Object, Scene};
//! use jostle::debug::Overlay;
//!
//! let mut scene: Scene = Scene::new();
//! scene.spawn(Object::at([50.0, 50.0]).with_collider(Collider::rect(20.0, 10.0)))?;
//!
//! let overlay = Overlay::default().with_quadtree(false);
//! let lines: Vec<_> = overlay.lines(&scene, [640.0, 360.0]).collect();
//! assert_eq!(lines.len(), 4);
//! assert_eq!([lines[0].from, lines[0].to], [[40.0, 45.0].into(), [60.0, 45.0].into()]);
//! # Ok::<(), jostle::Error>(())
//! ```

mod lines;
mod outline;
mod overlay;
mod pen;
mod sketch;

pub use lines::Line;
pub use overlay::Overlay;
#[cfg(feature = "sdl2")]
pub(crate) use pen::Pen;
