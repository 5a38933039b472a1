//! The shapes of a custom tile.

use jostle::{Shape, TileMap, TilePart};

#[test]
fn a_one_way_normal_that_cannot_be_given_length_one_is_refused() {
    for y in [0.0, 1e-22, 1e20, f32::INFINITY, f32::NAN] {
        let part = TilePart::new(Shape::rect(16.0, 4.0), [8.0, 2.0]).one_way([0.0, -y]);
        let mut map = TileMap::new([16.0, 16.0], 1, 1).unwrap();
        let error = map.create_tile([part]).unwrap_err().to_string();
        assert!(error.starts_with("one-way normal"), "{y}: {error}");
        assert!(error.ends_with("a direction"), "{y}: {error}");
    }
}
