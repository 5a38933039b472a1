//! The signatures of the scene, its camera and its handles.

use std::time::Duration;

use jostle::*;

functions! {
    fn Camera::new(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Camera;
    fn Camera::with_center(this: Camera, center: impl Into<Vec2>) -> Camera;
    fn Camera::with_size(this: Camera, size: impl Into<Vec2>) -> Camera;
    fn Camera::with_zoom(this: Camera, zoom: f32) -> Camera;
    fn Camera::with_margin(this: Camera, margin: f32) -> Camera;
    fn Camera::with_limits(this: Camera, limits: impl Into<Option<Rect>>) -> Camera;
    fn Camera::following(this: Camera, object: impl Into<Option<ObjectId>>) -> Camera;
    fn Camera::center(this: &Camera) -> Vec2;
    fn Camera::size(this: &Camera) -> Vec2;
    fn Camera::zoom(this: &Camera) -> f32;
    fn Camera::margin(this: &Camera) -> f32;
    fn Camera::limits(this: &Camera) -> Option<Rect>;
    fn Camera::followed(this: &Camera) -> Option<ObjectId>;
    fn Camera::view(this: &Camera) -> Rect;
    fn Camera::world_to_screen(this: &Camera, point: impl Into<Vec2>) -> Vec2;
    fn Camera::screen_to_world(this: &Camera, point: impl Into<Vec2>) -> Vec2;

    fn ColliderMut::set_shape(this: &mut ColliderMut<'_>, shape: Shape);
    fn ColliderMut::set_offset(this: &mut ColliderMut<'_>, offset: impl Into<Vec2>);
    fn ColliderMut::set_profile(this: &mut ColliderMut<'_>, profile: ProfileId);
    fn ColliderMut::set_layers(this: &mut ColliderMut<'_>, layer: u64, mask: u64);
    fn ColliderMut::set_enabled(this: &mut ColliderMut<'_>, enabled: bool);
    fn ColliderMut::set_trigger(this: &mut ColliderMut<'_>, is_trigger: bool);
    fn ColliderMut::set_restitution(this: &mut ColliderMut<'_>, restitution: f32);
    fn ColliderMut::set_friction(this: &mut ColliderMut<'_>, friction: impl Into<Option<f32>>);
    fn ColliderMut::set_one_way(this: &mut ColliderMut<'_>, normal: Option<Vec2>);

    fn ColliderRef::object['a](this: &ColliderRef<'a>) -> ObjectId;
    fn ColliderRef::shape['a](this: &ColliderRef<'a>) -> &'a Shape;
    fn ColliderRef::offset['a](this: &ColliderRef<'a>) -> Vec2;
    fn ColliderRef::pose['a](this: &ColliderRef<'a>) -> Pose;
    fn ColliderRef::bounds['a](this: &ColliderRef<'a>) -> Rect;
    fn ColliderRef::profile['a](this: &ColliderRef<'a>) -> Option<ProfileId>;
    fn ColliderRef::layer['a](this: &ColliderRef<'a>) -> u64;
    fn ColliderRef::is_trigger['a](this: &ColliderRef<'a>) -> bool;
    fn ColliderRef::is_enabled['a](this: &ColliderRef<'a>) -> bool;
    fn ColliderRef::restitution['a](this: &ColliderRef<'a>) -> f32;
    fn ColliderRef::friction['a](this: &ColliderRef<'a>) -> Option<f32>;
    fn ColliderRef::one_way['a](this: &ColliderRef<'a>) -> Option<Vec2>;

    fn Object::at(position: impl Into<Vec2>) -> Object;
    fn Object::with_angle(this: Object, angle: f32) -> Object;
    fn Object::with_tag(this: Object, tag: u64) -> Object;
    fn Object::with_offscreen(this: Object, offscreen: Offscreen) -> Object;
    fn Object::with_rigidbody(this: Object, rigidbody: Rigidbody) -> Object;
    fn Object::with_collider(this: Object, collider: Collider) -> Object;

    fn PhysicsMut::set_gravity(this: &mut PhysicsMut<'_>, gravity: impl Into<Vec2>);
    fn PhysicsMut::set_sleeping(this: &mut PhysicsMut<'_>, allowed: bool);
    fn PhysicsMut::set_min_mtv_len_sq(this: &mut PhysicsMut<'_>, length_squared: f32);

    fn RigidbodyMut::set_velocity(this: &mut RigidbodyMut<'_>, velocity: impl Into<Vec2>);
    fn RigidbodyMut::add_force(this: &mut RigidbodyMut<'_>, force: impl Into<Vec2>);
    fn RigidbodyMut::add_impulse(this: &mut RigidbodyMut<'_>, impulse: impl Into<Vec2>);
    fn RigidbodyMut::set_mass(this: &mut RigidbodyMut<'_>, mass: f32);
    fn RigidbodyMut::set_gravity_scale(this: &mut RigidbodyMut<'_>, gravity_scale: f32);
    fn RigidbodyMut::set_drag(this: &mut RigidbodyMut<'_>, drag: f32);
    fn RigidbodyMut::set_type(this: &mut RigidbodyMut<'_>, body_type: RigidbodyType);
    fn RigidbodyMut::set_character(this: &mut RigidbodyMut<'_>, character: Option<Character>);

    fn Scene::add_rigidbody[G](this: &mut Scene<G>, object: ObjectId, rigidbody: Rigidbody)
        -> Result<RigidbodyId, Error>;
    fn Scene::remove_rigidbody[G](this: &mut Scene<G>, key: impl Into<RigidbodyKey>) -> bool;
    fn Scene::rigidbody[G](this: &Scene<G>, key: impl Into<RigidbodyKey>) -> Option<&Rigidbody>;
    fn Scene::rigidbody_mut[G](this: &mut Scene<G>, key: impl Into<RigidbodyKey>)
        -> Option<RigidbodyMut<'_>>;
    fn Scene::drop_through[G](this: &mut Scene<G>, object: ObjectId);
    fn Scene::set_camera[G](this: &mut Scene<G>, camera: impl Into<Option<Camera>>);
    fn Scene::camera[G](this: &Scene<G>) -> Option<Camera>;
    fn Scene::draw_camera[G](this: &Scene<G>) -> Option<Camera>;
    fn Scene::bounds[G](this: &Scene<G>) -> Bounds;
    fn Scene::set_bounds[G](this: &mut Scene<G>, bounds: Bounds);
    fn Scene::objects_in_view[G](this: &Scene<G>) -> impl Iterator<Item = ObjectId> + use<G>;
    fn Scene::cast_ray[G](
        this: &Scene<G>,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Option<CastHit>;
    fn Scene::cast_ray_all<P, T>[G, P: Into<Vec2>, T: Into<Vec2>](
        this: &Scene<G>,
        origin: P,
        translation: T,
        filter: QueryFilter,
    ) -> impl Iterator<Item = CastHit> + use<G, P, T>;
    fn Scene::cast_shape[G](
        this: &Scene<G>,
        shape: &Shape,
        pose: impl Into<Pose>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Option<CastHit>;
    fn Scene::cast_shape_all<P, T>[G, P: Into<Pose>, T: Into<Vec2>](
        this: &Scene<G>,
        shape: &Shape,
        pose: P,
        translation: T,
        filter: QueryFilter,
    ) -> impl Iterator<Item = CastHit> + use<G, P, T>;
    fn Scene::add_collider[G](this: &mut Scene<G>, object: ObjectId, collider: Collider)
        -> Result<ColliderId, Error>;
    fn Scene::remove_collider[G](this: &mut Scene<G>, collider: ColliderId) -> bool;
    fn Scene::colliders_of[G](this: &Scene<G>, object: ObjectId)
        -> impl Iterator<Item = ColliderId> + use<G>;
    fn Scene::collider[G](this: &Scene<G>, collider: ColliderId) -> Option<ColliderRef<'_>>;
    fn Scene::collider_mut[G](this: &mut Scene<G>, collider: ColliderId) -> Option<ColliderMut<'_>>;
    fn Scene::tile_map[G](this: &Scene<G>, collider: ColliderId) -> Option<&TileMap>;
    fn Scene::set_tile[G](
        this: &mut Scene<G>,
        collider: ColliderId,
        column: u32,
        row: u32,
        tile: Tile,
    );
    fn Scene::set_tile_tag[G](
        this: &mut Scene<G>,
        collider: ColliderId,
        column: u32,
        row: u32,
        tag: u64,
    );
    fn Scene::add_component<C>[G, C: Component<G> + Clone + 'static](
        this: &mut Scene<G>,
        object: ObjectId,
        component: C,
    ) -> Result<(), Error>;
    fn Scene::component<C>[G, C: Component<G> + 'static](this: &Scene<G>, object: ObjectId)
        -> Option<&C>;
    fn Scene::component_mut<C>[G, C: Component<G> + 'static](this: &mut Scene<G>, object: ObjectId)
        -> Option<&mut C>;
    fn Scene::remove_component<C>[G, C: Component<G> + 'static](
        this: &mut Scene<G>,
        object: ObjectId,
    ) -> bool;
    fn Scene::contacts[G](this: &Scene<G>, object: ObjectId) -> impl Iterator<Item = Hit> + use<G>;
    fn Scene::is_grounded[G](this: &Scene<G>, object: ObjectId) -> bool;
    fn Scene::is_on_wall[G](this: &Scene<G>, object: ObjectId) -> bool;
    fn Scene::is_on_ceiling[G](this: &Scene<G>, object: ObjectId) -> bool;
    fn Scene::on_collision_enter[G](
        this: &mut Scene<G>,
        target: impl Into<Target>,
        handler: impl Fn(&mut Scene<G>, &mut G, Hit) + Send + Sync + 'static,
    ) -> HandlerId;
    fn Scene::on_collision_stay[G](
        this: &mut Scene<G>,
        target: impl Into<Target>,
        handler: impl Fn(&mut Scene<G>, &mut G, Hit) + Send + Sync + 'static,
    ) -> HandlerId;
    fn Scene::on_collision_exit[G](
        this: &mut Scene<G>,
        target: impl Into<Target>,
        handler: impl Fn(&mut Scene<G>, &mut G, Hit) + Send + Sync + 'static,
    ) -> HandlerId;
    fn Scene::on_crush[G](
        this: &mut Scene<G>,
        target: impl Into<Target>,
        handler: impl Fn(&mut Scene<G>, &mut G, Crush) + Send + Sync + 'static,
    ) -> HandlerId;
    fn Scene::remove_handler[G](this: &mut Scene<G>, handler: HandlerId) -> bool;
    fn Scene::spawn[G](this: &mut Scene<G>, object: Object) -> Result<ObjectId, Error>;
    fn Scene::despawn[G](this: &mut Scene<G>, object: ObjectId) -> bool;
    fn Scene::contains[G](this: &Scene<G>, object: ObjectId) -> bool;
    fn Scene::object_count[G](this: &Scene<G>) -> usize;
    fn Scene::objects[G](this: &Scene<G>) -> impl Iterator<Item = ObjectId> + use<G>;
    fn Scene::position[G](this: &Scene<G>, object: ObjectId) -> Option<Vec2>;
    fn Scene::draw_position[G](this: &Scene<G>, object: ObjectId) -> Option<Vec2>;
    fn Scene::teleport[G](this: &mut Scene<G>, object: ObjectId, position: impl Into<Vec2>);
    fn Scene::move_to[G](this: &mut Scene<G>, object: ObjectId, position: impl Into<Vec2>);
    fn Scene::angle[G](this: &Scene<G>, object: ObjectId) -> Option<f32>;
    fn Scene::set_angle[G](this: &mut Scene<G>, object: ObjectId, angle: f32);
    fn Scene::tag[G](this: &Scene<G>, object: ObjectId) -> Option<u64>;
    fn Scene::set_tag[G](this: &mut Scene<G>, object: ObjectId, tag: u64);
    fn Scene::offscreen[G](this: &Scene<G>, object: ObjectId) -> Option<Offscreen>;
    fn Scene::set_offscreen[G](this: &mut Scene<G>, object: ObjectId, offscreen: Offscreen);
    fn Scene::is_frozen[G](this: &Scene<G>, object: ObjectId) -> bool;
    fn Scene::is_sleeping[G](this: &Scene<G>, object: ObjectId) -> bool;
    fn Scene::ignore_pair[G](this: &mut Scene<G>, a: ObjectId, b: ObjectId, ignore: bool);
    fn Scene::query_point<P>[G, P: Into<Vec2>](this: &Scene<G>, point: P, filter: QueryFilter)
        -> impl Iterator<Item = ColliderId> + use<G, P>;
    fn Scene::query_rect[G](this: &Scene<G>, rect: Rect, filter: QueryFilter)
        -> impl Iterator<Item = ColliderId> + use<G>;
    fn Scene::query_circle<P>[G, P: Into<Vec2>](
        this: &Scene<G>,
        center: P,
        radius: f32,
        filter: QueryFilter,
    ) -> impl Iterator<Item = ColliderId> + use<G, P>;
    fn Scene::query_shape<P>[G, P: Into<Pose>](
        this: &Scene<G>,
        shape: &Shape,
        pose: P,
        filter: QueryFilter,
    ) -> impl Iterator<Item = ColliderId> + use<G, P>;
    fn Scene::nearest[G](this: &Scene<G>, point: impl Into<Vec2>, filter: QueryFilter)
        -> Option<Nearest>;
    fn Scene::physics[G](this: &Scene<G>) -> &PhysicsManager;
    fn Scene::physics_mut[G](this: &mut Scene<G>) -> PhysicsMut<'_>;
    fn Scene::move_and_slide[G](this: &mut Scene<G>, object: ObjectId, translation: impl Into<Vec2>)
        -> Slide;
    fn Scene::state_hash[G](this: &Scene<G>) -> u64;
    fn Scene::step[G](this: &mut Scene<G>, game: &mut G);
    fn Scene::update[G](this: &mut Scene<G>, frame_seconds: f32, game: &mut G) -> u32;
    fn Scene::events[G](this: &Scene<G>) -> &[Event];
    fn Scene::step_count[G](this: &Scene<G>) -> u64;
    fn Scene::step_rate[G](this: &Scene<G>) -> f32;
    fn Scene::set_step_rate[G](this: &mut Scene<G>, steps_a_second: f32);
    fn Scene::max_catch_up[G](this: &Scene<G>) -> u32;
    fn Scene::set_max_catch_up[G](this: &mut Scene<G>, steps: u32);
    fn Scene::timings[G](this: &Scene<G>) -> Timings;
    fn Scene::new[G]() -> Scene<G>;
    fn Scene::with_manager[G](manager: CollisionManager) -> Scene<G>;
    fn Scene::manager[G](this: &Scene<G>) -> &CollisionManager;
    fn Scene::manager_mut[G](this: &mut Scene<G>) -> &mut CollisionManager;
    fn Scene::collision[G](this: &Scene<G>) -> &SceneCollision;
    fn Scene::take_errors[G](this: &mut Scene<G>) -> Vec<Error>;

    fn Slide::translation(this: &Slide) -> Vec2;
    fn Slide::hits(this: &Slide) -> &[CastHit];

    fn Timings::total(this: &Timings) -> Duration;
}
