use std::fmt;

use super::block::LANES;
use super::index::{Index, MAX_DEPTH, MAX_ELEMENTS};
use super::node::QTNode;
use super::ordered::AlongRay;
use super::pairs::Share;
use super::region::with_edges;
use crate::error::Error;
use crate::limits::MAX_MAGNITUDE;
use crate::math::{Rect, Vec2};
use crate::storage::clone_in_place;
use crate::warnings::Warnings;

static WARNINGS: Warnings = Warnings::new();

/// A region quadtree over rectangles, each with a value of your own.
///
/// It is made to be filled afresh every frame: [`reset`](Self::reset), [`insert`](Self::insert),
/// [`build`](Self::build), then ask. Its buffers are kept, so a warm tree does not allocate.
///
/// An element lives in the deepest cell that wholly contains it. Elements outside the root are found
/// like any other. A query with NaN, infinity or a negative size finds nothing.
///
/// ```
/// # use jostle::{QuadTree, Rect};
/// let mut tree = QuadTree::new();
/// tree.reset(Rect::new(0.0, 0.0, 640.0, 360.0));
/// tree.insert("ship", Rect::new(100.0, 100.0, 32.0, 32.0))?;
/// tree.insert("rock", Rect::new(120.0, 120.0, 48.0, 48.0))?;
/// tree.insert("star", Rect::new(500.0, 20.0, 8.0, 8.0))?;
/// tree.build();
///
/// let mut pairs = Vec::new();
/// tree.for_each_pair(|a, b| pairs.push([a.min(b), a.max(b)]));
/// assert_eq!(pairs, [["rock", "ship"]]);
/// assert_eq!(tree.nearest([490.0, 24.0]), Some(("star", 10.0)));
/// # Ok::<(), jostle::Error>(())
/// ```
pub struct QuadTree<T> {
    pub(super) index: Index,
    pub(super) values: Vec<T>,
    max_elements: usize,
}

clone_in_place!(QuadTree<T: Copy> { index, values, max_elements });

impl<T: Copy> Default for QuadTree<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for QuadTree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QuadTree")
            .field("len", &self.values.len())
            .field("root", &self.index.nodes.first().map(QTNode::bounds))
            .finish_non_exhaustive()
    }
}

impl<T: Copy> QuadTree<T> {
    /// An empty tree that grows as needed. Until [`reset`](Self::reset) gives it a root, each build
    /// fits one round the elements.
    pub fn new() -> Self {
        Self {
            index: Index::default(),
            values: Vec::new(),
            max_elements: MAX_ELEMENTS,
        }
    }

    /// An empty tree that takes all its memory now, and never allocates again.
    ///
    /// Beyond `elements`, [`insert`](Self::insert) is refused. When `nodes` run out, cells stop
    /// splitting and one warning is logged; answers stay right, but come slower. The root takes one
    /// node and a split takes eight, so half as many nodes as elements is usually enough.
    ///
    /// # Errors
    ///
    /// If `nodes` is 0, either number is above 2³⁰, or there is not that much memory.
    pub fn with_budget(elements: usize, nodes: usize) -> Result<Self, Error> {
        check_count("element budget", elements, 0, MAX_ELEMENTS)?;
        check_count("node budget", nodes, 1, MAX_ELEMENTS)?;
        let mut tree = Self::new();
        tree.max_elements = elements;
        tree.index.rules.max_nodes = nodes;
        let too_large = |field, count| Error::invalid(field, count, "small enough to allocate");
        (tree.values.try_reserve_exact(elements))
            .and_then(|()| tree.index.try_reserve_elements(elements))
            .map_err(|_| too_large("element budget", elements))?;
        (tree.index.nodes.try_reserve_exact(nodes))
            .and_then(|()| tree.index.extents.try_reserve_exact(nodes / LANES))
            .map_err(|_| too_large("node budget", nodes))?;
        Ok(tree)
    }

    /// Sets how many elements a cell may have before it splits, from the next build. The default is 16.
    pub fn set_split_threshold(&mut self, elements: usize) {
        self.index.rules.split_threshold = elements;
    }

    /// Sets how deep cells may be, from the next build. The default is 10, and more than 20 counts as 20.
    pub fn set_max_depth(&mut self, depth: u32) {
        self.index.rules.max_depth = depth.min(MAX_DEPTH.into()) as u8;
    }

    /// Removes every element, and sets the region that the cells divide.
    ///
    /// A root that is not finite, or has a negative size, is ignored with a warning in the log.
    pub fn reset(&mut self, root: Rect) {
        self.clear();
        if is_in_range(root) {
            self.index.root = Some(root);
        } else {
            WARNINGS.log(format_args!(
                "a quadtree ignored the root {root}, which is not a finite rectangle"
            ));
        }
    }

    /// Removes every element.
    pub fn clear(&mut self) {
        self.index.clear();
        self.values.clear();
    }

    /// Adds an element. It is found at once, but by a linear scan until the next [`build`](Self::build).
    ///
    /// # Errors
    ///
    /// If the rectangle has a negative size or a coordinate that is NaN or beyond ±10¹⁸, or if the
    /// budget of elements is used up.
    #[inline]
    pub fn insert(&mut self, value: T, rect: Rect) -> Result<(), Error> {
        if !is_in_range(rect) {
            return Err(bad_rect(rect));
        }
        if self.values.len() >= self.max_elements {
            return Err(Error::Full {
                what: "quadtree elements",
                limit: self.max_elements,
            });
        }
        self.index.rects.push(rect);
        self.values.push(value);
        Ok(())
    }

    /// Sorts all the elements into cells. Call it after inserting, and before asking.
    pub fn build(&mut self) {
        self.index.build();
    }

    /// How many elements there are.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The cells of the last build, each before its quarters.
    pub fn nodes(&self) -> impl Iterator<Item = &QTNode> {
        self.index.cells()
    }

    /// Calls `visit` once for each pair of elements that overlap. Those that only touch do not.
    pub fn for_each_pair(&self, mut visit: impl FnMut(T, T)) {
        let values = &self.values[..];
        self.index.pairs(Share::WHOLE, &mut |pairs| {
            for &[a, b] in pairs {
                visit(values[a as usize], values[b as usize]);
            }
            true
        });
    }

    /// The elements that overlap a rectangle. Those that only touch it do not.
    pub fn query_rect(&self, rect: Rect) -> impl Iterator<Item = T> {
        (self.index.overlapping(valid_or_empty(rect))).map(|at| self.value(at))
    }

    /// The elements that have a point inside them or on an edge.
    pub fn query_point(&self, point: impl Into<Vec2>) -> impl Iterator<Item = T> {
        let point = point.into();
        self.query_rect(with_edges(Rect::from_corners(point, point)))
    }

    /// The elements that are less than `radius` from `center`.
    pub fn query_circle(&self, center: impl Into<Vec2>, radius: f32) -> impl Iterator<Item = T> {
        let center = center.into();
        let square = valid_or_empty(Rect::from_corners(center, center).grown(radius));
        (self.index.overlapping(with_edges(square)))
            .filter(move |&at| distance_to(self.rect(at), center) < radius)
            .map(|at| self.value(at))
    }

    /// The element nearest to a point, and its distance: 0 if the point is inside it. Of several as
    /// near, the one inserted first.
    pub fn nearest(&self, point: impl Into<Vec2>) -> Option<(T, f32)> {
        let point = point.into();
        if !point.is_finite() {
            return None;
        }
        let mut best = (f32::INFINITY, u32::MAX);
        self.index.visit_near_point(point, best.0, &mut |at, rect| {
            keep_least(&mut best, distance_to(rect, point), at)
        });
        Some((*self.values.get(best.1 as usize)?, best.0))
    }

    /// The first element that the segment from `origin` to `origin + translation` touches, and how
    /// far along that is in pixels: 0 if it starts inside. Of several as near, the one inserted first.
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
    ) -> Option<(T, f32)> {
        let (origin, translation) = (origin.into(), translation.into());
        if !(origin.is_finite() && translation.is_finite()) {
            return None;
        }
        let ray = AlongRay::new(origin, translation, Vec2::splat(0.0));
        let mut best = (1.0, u32::MAX);
        self.index.visit_along_ray(&ray, best.0, &mut |at, rect| {
            keep_least(&mut best, entry_time(rect, origin, translation), at)
        });
        let distance = f64::from(best.0) * translation.wide().length();
        Some((*self.values.get(best.1 as usize)?, distance as f32))
    }

    #[inline]
    pub(super) fn value(&self, number: u32) -> T {
        self.values[number as usize]
    }

    #[inline]
    fn rect(&self, number: u32) -> Rect {
        self.index.rects[number as usize]
    }
}

/// Refuses NaN as well. Within this range, the square of any distance is finite.
#[inline]
fn is_in_range(Rect { min, max }: Rect) -> bool {
    let ordered =
        |low: f32, high: f32| (-MAX_MAGNITUDE <= low) & (low <= high) & (high <= MAX_MAGNITUDE);
    ordered(min.x, max.x) & ordered(min.y, max.y)
}

#[inline]
fn valid_or_empty(region: Rect) -> Rect {
    if region.is_valid() {
        region
    } else {
        Rect::EMPTY
    }
}

#[cold]
fn bad_rect(rect: Rect) -> Error {
    let expected = format_args!("within ±{MAX_MAGNITUDE:?}, and not of negative size");
    Error::invalid("rect", rect, expected)
}

fn check_count(field: &'static str, count: usize, min: usize, max: usize) -> Result<(), Error> {
    if (min..=max).contains(&count) {
        return Ok(());
    }
    Err(Error::invalid(field, count, format!("from {min} to {max}")))
}

/// Returns the least measure so far.
#[inline]
fn keep_least(best: &mut (f32, u32), measure: f32, number: u32) -> f32 {
    if (measure, number) < *best {
        *best = (measure, number);
    }
    best.0
}

#[inline]
fn distance_to(rect: Rect, point: Vec2) -> f32 {
    let outside = (rect.min - point).max(point - rect.max);
    outside.max(Vec2::splat(0.0)).length()
}

/// The share of `translation` after which a ray first touches `rect`, or infinity.
#[inline]
fn entry_time(rect: Rect, origin: Vec2, translation: Vec2) -> f32 {
    let (to_min, to_max) = (rect.min - origin, rect.max - origin);
    let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
    for (low, high, motion) in [
        (to_min.x, to_max.x, translation.x),
        (to_min.y, to_max.y, translation.y),
    ] {
        if motion != 0.0 {
            let (a, b) = (low / motion, high / motion);
            enter = enter.max(a.min(b));
            leave = leave.min(a.max(b));
        } else if low > 0.0 || high < 0.0 {
            return f32::INFINITY;
        }
    }
    if enter <= leave {
        enter.abs()
    } else {
        f32::INFINITY
    }
}
