//! A program written against release 1.0.0. **Never edit this folder:** if it fails, the library has
//! broken its users.
//!
//! It names every public item of that release. The macros below hold each to its types, at compile
//! time, and the tests run every function. The library may add items, and may accept more.

// What a later compiler or a deprecation has to say must not force an edit.
#![allow(dead_code, deprecated, clippy::all)]

use std::panic::{RefUnwindSafe, UnwindSafe};

/// Calls each function from one that has its released signature. `<>` holds the type arguments that a
/// caller may spell out, and `[]` every generic parameter with its bounds.
macro_rules! functions {
    ($(
        fn $($path:ident)::+ $(<$($argument:ident),+>)? $([$($generics:tt)*])?
            ($($name:ident: $type:ty),* $(,)?) $(-> $result:ty)?;
    )*) => {$(
        const _: () = {
            fn call<$($($generics)*)?>($($name: $type),*) $(-> $result)? {
                $($path)::+ $(::<$($argument),+>)? ($($name),*)
            }
        };
    )*};
    ($(const fn $($path:ident)::+ ($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        const _: () = {
            const fn call($($name: $type),*) -> $result {
                $($path)::+($($name),*)
            }
        };
    )*};
}

/// Holds each field to its released type.
macro_rules! fields {
    ($($owner:ident { $($name:ident: $type:ty),* })*) => {$(
        const _: fn(&mut $owner) = |owner| {$(
            let _: *mut $type = &raw mut owner.$name;
        )*};
    )*};
}

/// Requires each trait of the type before it.
macro_rules! implements {
    ($($type:ty: $($bound:path),+;)*) => {$(
        const _: fn() = || {
            fn require<T: ?Sized $(+ $bound)+>() {}
            require::<$type>();
        };
    )*};
}

mod data;
mod functions;
#[cfg(feature = "mint")]
mod mint;
mod parts;
mod scene;
mod scene_functions;
#[cfg(feature = "sdl2")]
mod sdl;
#[cfg(feature = "tiled")]
mod tiled;
mod traits;

/// Every auto trait.
trait Plain: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn xy(x: f32, y: f32) -> jostle::Vec2 {
    jostle::Vec2::new(x, y)
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.1, "{found} is not {expected}");
}
