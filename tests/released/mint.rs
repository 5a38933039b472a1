//! The feature `mint`.

use jostle::Vec2;
use mint::{Point2, Vector2};

implements! {
    Vec2: From<Vector2<f32>>;
    Vector2<f32>: From<Vec2>;
    Vec2: From<Point2<f32>>;
    Point2<f32>: From<Vec2>;
}

#[test]
fn vectors_convert_both_ways() {
    let ours = Vec2::new(1.0, 2.0);
    assert_eq!(Vec2::from(Vector2::<f32>::from(ours)), ours);
    assert_eq!(Vec2::from(Point2::<f32>::from(ours)), ours);
}
