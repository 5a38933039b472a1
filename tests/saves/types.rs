//! `Serialize` and `Deserialize` for vectors, rectangles, shapes and keys.

use std::fmt::Debug;

use fastrand::Rng;
use jostle::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::common::any_shape;

/// Writes a value, and reads it as another type.
fn read_as<T: DeserializeOwned>(value: impl Serialize) -> Option<T> {
    postcard::from_bytes(&postcard::to_allocvec(&value).unwrap()).ok()
}

#[track_caller]
fn assert_survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    assert_eq!(read_as(&value), Some(value));
}

#[test]
fn each_type_is_read_as_it_was_written() {
    assert_survives((Vec2::new(0.1, -1e30), Rect::new(0.1, 0.2, 0.3, 0.0)));
    assert_survives((
        ObjectId::default(),
        ColliderId::default(),
        RigidbodyId::default(),
        JointId::default(),
    ));
    assert_survives((Channel::DEFAULT, ProfileId::DEFAULT));
    let mut random = Rng::with_seed(1);
    (0..500).for_each(|_| assert_survives(any_shape(&mut random)));
}

#[test]
fn a_value_that_a_scene_would_refuse_is_not_read() {
    assert!(read_as::<Rect>([0.0_f32, 0.0, 1.0, 1.0]).is_some());
    assert_eq!(read_as::<Rect>([0.0_f32, 0.0, -1.0, 1.0]), None);
    assert_eq!(read_as::<Rect>([0.0, 0.0, f32::NAN, 1.0]), None);

    let circle = |radius: f32| read_as::<Shape>((0_u8, 1_u8, radius));
    assert_eq!(
        [2.0, -2.0, f32::NAN].map(circle),
        [Some(Shape::circle(2.0)), None, None]
    );
    let polygon = |corners: &[[f32; 2]]| read_as::<Shape>((0_u8, 3_u8, corners)).is_some();
    assert!(polygon(&[[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]]));
    assert!(!polygon(&[]) && !polygon(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]));

    let map = |columns: u32, cells: &[u16]| {
        let (palette, tags) = (&[0_u8][..], None::<u8>);
        read_as::<TileMap>(([8.0_f32; 2], columns, 1_u32, palette, &[cells][..], tags))
    };
    assert_eq!(map(2, &[0, 1]).unwrap().get(1, 0), Some(Tile::Solid));
    assert_eq!(
        [map(2, &[0, 2]), map(2, &[1]), map(0, &[]), map(5_000, &[])],
        [None, None, None, None]
    );

    assert!(read_as::<ObjectId>([1_u32, 1]).is_some() && read_as::<Channel>(63_u8).is_some());
    assert_eq!(
        (read_as::<ObjectId>([1_u32, 2]), read_as::<Channel>(64_u8)),
        (None, None)
    );
}

#[test]
fn a_value_that_could_not_be_read_is_not_written() {
    assert!(postcard::to_allocvec(&Shape::circle(-1.0)).is_err());
    assert!(postcard::to_allocvec(&Rect::new(0.0, 0.0, f32::INFINITY, 1.0)).is_err());
}
