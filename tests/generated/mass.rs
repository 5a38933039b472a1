//! How mass lies in a shape of even density, worked out apart from the library.

use std::f64::consts::PI;

use crate::geometry::Hull;
use crate::plan::Form;
use crate::vector::Vector;

#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    pub center: Vector,
    /// The moment of inertia of a unit of mass, about the form's origin.
    pub gyration: f64,
    /// From the form's origin to its furthest point.
    pub radius: f64,
}

impl Bulk {
    pub fn of(form: &Form) -> Self {
        let hulls = form.hulls();
        let (mut area, mut first, mut second) = (0.0, Vector::ZERO, 0.0);
        for (own_area, center, gyration) in hulls.iter().flat_map(simple_parts) {
            area += own_area;
            first += center * own_area;
            second += own_area * (gyration + center.dot(center));
        }
        let reaches = hulls.iter().flat_map(|hull| {
            hull.corners
                .iter()
                .map(|corner| corner.length() + hull.radius)
        });
        Self {
            center: first * (1.0 / area),
            gyration: second / area,
            radius: reaches.fold(0.0, f64::max),
        }
    }
}

/// The area, the centre and the gyration about that centre of each triangle, bar or half disc.
fn simple_parts(hull: &Hull) -> Vec<(f64, Vector, f64)> {
    let (corners, radius) = (&hull.corners, hull.radius);
    if let [a, rest @ ..] = &corners[..]
        && rest.len() > 1
    {
        let triangle = |ends: &[Vector]| {
            let sides = [ends[0] - *a, ends[1] - *a, ends[1] - ends[0]];
            let squares: f64 = sides.iter().map(|side| side.dot(*side)).sum();
            (
                sides[0].cross(sides[1]) / 2.0,
                (*a + ends[0] + ends[1]) * (1.0 / 3.0),
                squares / 36.0,
            )
        };
        return rest.windows(2).map(triangle).collect();
    }
    let (from, to) = (corners[0], corners[corners.len() - 1]);
    let length = (to - from).length();
    // A segment is a bar with next to no width.
    let width = (2.0 * radius).max(1e-9);
    let outward = (to - from).unit() * (4.0 * radius / (3.0 * PI));
    let end = |center| {
        (
            PI * radius * radius / 2.0,
            center,
            radius * radius / 2.0 - outward.dot(outward),
        )
    };
    vec![
        (
            length * width,
            (from + to) * 0.5,
            (length * length + width * width) / 12.0,
        ),
        end(from - outward),
        end(to + outward),
    ]
}

#[cfg(test)]
mod tests {
    use super::Bulk;
    use crate::geometry::Hull;
    use crate::plan::{Form, Piece};
    use crate::vector::{Vector, xy};

    #[test]
    fn bulk_is_that_of_a_fine_grid_of_points() {
        let mut hammer = Form::Capsule(xy(24.0, 6.0)).pieces();
        hammer.push(Piece {
            form: Form::Polygon(vec![xy(0.0, -4.0), xy(5.0, 3.0), xy(-2.0, 4.0)]),
            offset: xy(8.0, 10.0),
            angle: 1.0,
        });
        for form in [
            Form::Circle(9.0),
            Form::Rect(xy(20.0, 8.0)),
            Form::Compound(hammer),
        ] {
            let (hulls, point) = (form.hulls(), Hull::point());
            let along = |index: i32| f64::from(index - 200) / 10.0 + 0.05;
            let grid = (0..160_000).map(|index| xy(along(index % 400), along(index / 400)));
            let is_inside =
                |&at: &Vector| hulls.iter().any(|hull| hull.gap(&point, at).distance < 0.0);
            let inside: Vec<Vector> = grid.filter(is_inside).collect();
            let mean =
                |of: fn(&Vector) -> f64| inside.iter().map(of).sum::<f64>() / inside.len() as f64;
            let bulk = Bulk::of(&form);
            assert!((bulk.center - xy(mean(|at| at.x), mean(|at| at.y))).length() < 0.02);
            assert!((bulk.gyration / mean(|at| at.dot(*at)) - 1.0).abs() < 0.003);
        }
    }
}
