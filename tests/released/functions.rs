//! The signatures of all that stands apart from a scene.

use jostle::*;

functions! {
    const fn Channel::bit(this: Channel) -> u64;

    const fn Rect::new(x: f32, y: f32, width: f32, height: f32) -> Rect;
    const fn Rect::min(this: Rect) -> Vec2;
    const fn Rect::max(this: Rect) -> Vec2;

    const fn Vec2::new(x: f32, y: f32) -> Vec2;

    const fn Rigidbody::new(body_type: RigidbodyType) -> Rigidbody;
    const fn Rigidbody::dynamic() -> Rigidbody;
    const fn Rigidbody::kinematic() -> Rigidbody;
}

functions! {
    fn Collider::new(shape: Shape) -> Collider;
    fn Collider::rect(width: f32, height: f32) -> Collider;
    fn Collider::circle(radius: f32) -> Collider;
    fn Collider::capsule(width: f32, height: f32) -> Collider;
    fn Collider::polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Collider;
    fn Collider::segment(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Collider;
    fn Collider::tiles(map: TileMap) -> Collider;
    fn Collider::with_offset(this: Collider, offset: impl Into<Vec2>) -> Collider;
    fn Collider::with_profile(this: Collider, profile: ProfileId) -> Collider;
    fn Collider::with_layers(this: Collider, layer: u64, mask: u64) -> Collider;
    fn Collider::with_restitution(this: Collider, restitution: f32) -> Collider;
    fn Collider::with_friction(this: Collider, friction: f32) -> Collider;
    fn Collider::with_enabled(this: Collider, enabled: bool) -> Collider;
    fn Collider::trigger(this: Collider) -> Collider;
    fn Collider::one_way(this: Collider, normal: impl Into<Vec2>) -> Collider;

    fn CollisionManager::new() -> CollisionManager;
    fn CollisionManager::install(manager: CollisionManager) -> Result<(), Error>;
    fn CollisionManager::create_channel(this: &mut CollisionManager, name: impl AsRef<str>)
        -> Result<Channel, Error>;
    fn CollisionManager::create_profile(
        this: &mut CollisionManager,
        name: impl AsRef<str>,
        channel: Channel,
        interaction: Interaction,
    ) -> Result<ProfileId, Error>;
    fn CollisionManager::set_interaction(
        this: &mut CollisionManager,
        profile: ProfileId,
        channel: Channel,
        interaction: Interaction,
    ) -> Result<(), Error>;
    fn CollisionManager::interaction(this: &CollisionManager, profile: ProfileId, channel: Channel)
        -> Option<Interaction>;
    fn CollisionManager::find_channel(this: &CollisionManager, name: &str) -> Option<Channel>;
    fn CollisionManager::find_profile(this: &CollisionManager, name: &str) -> Option<ProfileId>;
    fn CollisionManager::channel_name(this: &CollisionManager, channel: Channel) -> Option<&str>;
    fn CollisionManager::profile_name(this: &CollisionManager, profile: ProfileId) -> Option<&str>;
    fn CollisionManager::profile_channel(this: &CollisionManager, profile: ProfileId)
        -> Option<Channel>;
    fn CollisionManager::intersect(
        a: &Shape,
        a_pose: impl Into<Pose>,
        b: &Shape,
        b_pose: impl Into<Pose>,
    ) -> Option<Overlap>;
    fn CollisionManager::contains_point(
        shape: &Shape,
        pose: impl Into<Pose>,
        point: impl Into<Vec2>,
    ) -> bool;

    fn Hit::flipped(this: Hit) -> Hit;

    fn QueryFilter::on_channel(this: QueryFilter, channel: Channel) -> QueryFilter;
    fn QueryFilter::on_layers(this: QueryFilter, mask: u64) -> QueryFilter;
    fn QueryFilter::without_triggers(this: QueryFilter) -> QueryFilter;
    fn QueryFilter::excluding(this: QueryFilter, object: ObjectId) -> QueryFilter;

    fn SceneCollision::quadtree(this: &SceneCollision) -> &QuadTree<impl Copy + use<>>;
    fn SceneCollision::nodes(this: &SceneCollision) -> impl Iterator<Item = &QTNode>;
    fn SceneCollision::collider_count(this: &SceneCollision) -> usize;
    fn SceneCollision::pair_count(this: &SceneCollision) -> usize;

    fn Pose::new(position: impl Into<Vec2>, angle: f32) -> Pose;
    fn Pose::transform_point(this: Pose, local: impl Into<Vec2>) -> Vec2;

    fn Rect::from_corners(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Rect;
    fn Rect::from_center(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Rect;
    fn Rect::center(this: Rect) -> Vec2;
    fn Rect::size(this: Rect) -> Vec2;
    fn Rect::contains_point(this: Rect, point: impl Into<Vec2>) -> bool;
    fn Rect::overlaps(this: Rect, other: Rect) -> bool;
    fn Rect::grown(this: Rect, margin: f32) -> Rect;

    fn Vec2::dot(this: Vec2, other: Vec2) -> f32;
    fn Vec2::length(this: Vec2) -> f32;
    fn Vec2::length_squared(this: Vec2) -> f32;
    fn Vec2::normalize_or_zero(this: Vec2) -> Vec2;
    fn Vec2::perp(this: Vec2) -> Vec2;
    fn Vec2::is_finite(this: Vec2) -> bool;

    fn Character::with_slope_limit(this: Character, radians: f32) -> Character;
    fn Character::with_snap(this: Character, snap: f32) -> Character;
    fn Character::with_step_up(this: Character, step_up: f32) -> Character;
    fn Character::with_corner_correction(this: Character, corner_correction: f32) -> Character;
    fn Character::with_shovable(this: Character, is_shovable: bool) -> Character;
    fn Character::slope_limit(this: &Character) -> f32;
    fn Character::snap(this: &Character) -> f32;
    fn Character::step_up(this: &Character) -> f32;
    fn Character::corner_correction(this: &Character) -> f32;
    fn Character::is_shovable(this: &Character) -> bool;

    fn PhysicsManager::gravity(this: &PhysicsManager) -> Vec2;
    fn PhysicsManager::sleeping(this: &PhysicsManager) -> bool;
    fn PhysicsManager::min_mtv_len_sq(this: &PhysicsManager) -> f32;

    fn Rigidbody::character(character: Character) -> Rigidbody;
    fn Rigidbody::with_velocity(this: Rigidbody, velocity: impl Into<Vec2>) -> Rigidbody;
    fn Rigidbody::with_mass(this: Rigidbody, mass: f32) -> Rigidbody;
    fn Rigidbody::with_gravity_scale(this: Rigidbody, gravity_scale: f32) -> Rigidbody;
    fn Rigidbody::with_drag(this: Rigidbody, drag: f32) -> Rigidbody;
    fn Rigidbody::body_type(this: &Rigidbody) -> RigidbodyType;
    fn Rigidbody::velocity(this: &Rigidbody) -> Vec2;
    fn Rigidbody::mass(this: &Rigidbody) -> f32;
    fn Rigidbody::gravity_scale(this: &Rigidbody) -> f32;
    fn Rigidbody::drag(this: &Rigidbody) -> f32;
    fn Rigidbody::as_character(this: &Rigidbody) -> Option<Character>;

    fn QTNode::bounds(this: &QTNode) -> Rect;
    fn QTNode::depth(this: &QTNode) -> u32;
    fn QTNode::is_leaf(this: &QTNode) -> bool;
    fn QTNode::element_count(this: &QTNode) -> usize;

    fn QuadTree::new[T: Copy]() -> QuadTree<T>;
    fn QuadTree::with_budget[T: Copy](elements: usize, nodes: usize) -> Result<QuadTree<T>, Error>;
    fn QuadTree::set_split_threshold[T: Copy](this: &mut QuadTree<T>, elements: usize);
    fn QuadTree::set_max_depth[T: Copy](this: &mut QuadTree<T>, depth: u32);
    fn QuadTree::reset[T: Copy](this: &mut QuadTree<T>, root: Rect);
    fn QuadTree::clear[T: Copy](this: &mut QuadTree<T>);
    fn QuadTree::insert[T: Copy](this: &mut QuadTree<T>, value: T, rect: Rect) -> Result<(), Error>;
    fn QuadTree::build[T: Copy](this: &mut QuadTree<T>);
    fn QuadTree::len[T: Copy](this: &QuadTree<T>) -> usize;
    fn QuadTree::is_empty[T: Copy](this: &QuadTree<T>) -> bool;
    fn QuadTree::nodes[T: Copy](this: &QuadTree<T>) -> impl Iterator<Item = &QTNode>;
    fn QuadTree::for_each_pair[T: Copy](this: &QuadTree<T>, visit: impl FnMut(T, T));
    fn QuadTree::query_rect[T: Copy](this: &QuadTree<T>, rect: Rect) -> impl Iterator<Item = T>;
    fn QuadTree::query_point[T: Copy](this: &QuadTree<T>, point: impl Into<Vec2>)
        -> impl Iterator<Item = T>;
    fn QuadTree::query_circle[T: Copy](this: &QuadTree<T>, center: impl Into<Vec2>, radius: f32)
        -> impl Iterator<Item = T>;
    fn QuadTree::nearest[T: Copy](this: &QuadTree<T>, point: impl Into<Vec2>) -> Option<(T, f32)>;
    fn QuadTree::cast_ray[T: Copy](
        this: &QuadTree<T>,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
    ) -> Option<(T, f32)>;

    fn Shape::rect(width: f32, height: f32) -> Shape;
    fn Shape::circle(radius: f32) -> Shape;
    fn Shape::capsule(width: f32, height: f32) -> Shape;
    fn Shape::polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Shape;
    fn Shape::segment(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Shape;
    fn Shape::tiles(map: TileMap) -> Shape;
    fn Shape::kind(this: &Shape) -> ShapeKind<'_>;
    fn Shape::bounds(this: &Shape, pose: impl Into<Pose>) -> Rect;

    fn TileMap::new(cell_size: impl Into<Vec2>, columns: u32, rows: u32) -> Result<TileMap, Error>;
    fn TileMap::cell_size(this: &TileMap) -> Vec2;
    fn TileMap::columns(this: &TileMap) -> u32;
    fn TileMap::rows(this: &TileMap) -> u32;
    fn TileMap::get(this: &TileMap, column: u32, row: u32) -> Option<Tile>;
    fn TileMap::parts(this: &TileMap, column: u32, row: u32) -> &[TilePart];
    fn TileMap::set(this: &mut TileMap, column: u32, row: u32, tile: Tile) -> bool;
    fn TileMap::tag(this: &TileMap, column: u32, row: u32) -> Option<u64>;
    fn TileMap::set_tag(this: &mut TileMap, column: u32, row: u32, tag: u64) -> bool;
    fn TileMap::create_tile(this: &mut TileMap, parts: impl IntoIterator<Item = TilePart>)
        -> Result<Tile, Error>;

    fn TilePart::new(shape: Shape, pose: impl Into<Pose>) -> TilePart;
    fn TilePart::one_way(this: TilePart, normal: impl Into<Vec2>) -> TilePart;
    fn TilePart::shape(this: &TilePart) -> &Shape;
    fn TilePart::pose(this: &TilePart) -> Pose;
}
