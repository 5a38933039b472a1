//! Runs all that stands apart from a scene.

use jostle::*;

use crate::{Outcome, assert_near, xy};

#[test]
fn vectors_poses_and_rectangles() {
    let side = Vec2::new(3.0, 4.0);
    assert_eq!((side.length(), side.length_squared()), (5.0, 25.0));
    assert_eq!(side.dot(side.perp()), 0.0);
    assert_near(side.normalize_or_zero().x, 0.6);
    assert!(side.is_finite());
    assert_eq!(
        Pose::new(side, 0.0).transform_point((1.0, 1.0)),
        xy(4.0, 5.0)
    );

    let rect = Rect::new(0.0, 0.0, 6.0, 8.0);
    assert_eq!(rect, Rect::from_corners([6.0, 8.0], [0.0, 0.0]));
    assert_eq!(rect, Rect::from_center(side, 2.0 * side));
    assert_eq!((rect.min(), rect.max()), (Vec2::ZERO, side * 2.0));
    assert_eq!((rect.center(), rect.size()), (side, side + side));
    assert!(rect.contains_point(side) && rect.overlaps(rect.grown(1.0)));
}

#[test]
fn shapes_and_their_tests() -> Outcome {
    let corners = [[-4.0, -4.0], [4.0, -4.0], [0.0, 4.0]];
    let map = TileMap::new([8.0, 8.0], 1, 1)?;
    for (shape, collider) in [
        (Shape::rect(8.0, 4.0), Collider::rect(8.0, 4.0)),
        (Shape::circle(4.0), Collider::circle(4.0)),
        (Shape::capsule(4.0, 8.0), Collider::capsule(4.0, 8.0)),
        (Shape::polygon(corners), Collider::polygon(corners)),
        (
            Shape::segment(Vec2::X, Vec2::Y),
            Collider::segment(Vec2::X, Vec2::Y),
        ),
        (Shape::tiles(map.clone()), Collider::tiles(map)),
    ] {
        assert_eq!(Collider::new(shape), collider);
    }

    let ball = Shape::circle(4.0);
    assert_eq!(ball.kind(), ShapeKind::Circle(4.0));
    assert_eq!(ball.bounds([4.0, 4.0]), Rect::new(0.0, 0.0, 8.0, 8.0));
    assert!(CollisionManager::contains_point(
        &ball,
        [4.0, 4.0],
        [5.0, 5.0]
    ));
    let overlap = CollisionManager::intersect(&ball, [0.0, 0.0], &ball, [6.0, 0.0]);
    assert_near(overlap.unwrap().depth, 2.0);
    Ok(())
}

#[test]
fn tile_maps() -> Outcome {
    let mut map = TileMap::new([16.0, 8.0], 3, 2)?;
    assert_eq!(
        (map.cell_size(), map.columns(), map.rows()),
        (xy(16.0, 8.0), 3, 2)
    );
    let part = TilePart::new(Shape::rect(4.0, 2.0), [8.0, 4.0]).one_way([0.0, -1.0]);
    assert_eq!(
        (part.shape(), part.pose()),
        (&Shape::rect(4.0, 2.0), [8.0, 4.0].into())
    );
    let ledge = map.create_tile([part])?;
    assert!(map.set(2, 1, ledge) && map.set_tag(2, 1, 7));
    assert_eq!((map.get(2, 1), map.tag(2, 1)), (Some(ledge), Some(7)));
    assert_eq!(map.parts(2, 1).len(), 1);
    Ok(())
}

#[test]
fn channels_and_profiles() -> Outcome {
    let mut manager = CollisionManager::new();
    let channel = manager.create_channel("enemies")?;
    let profile = manager.create_profile("bat", channel, Interaction::Block)?;
    manager.set_interaction(profile, channel, Interaction::Ignore)?;
    assert_eq!(
        manager.interaction(profile, channel),
        Some(Interaction::Ignore)
    );
    assert_eq!(manager.find_channel("enemies"), Some(channel));
    assert_eq!(manager.find_profile("bat"), Some(profile));
    assert_eq!(manager.channel_name(channel), Some("enemies"));
    assert_eq!(manager.profile_name(profile), Some("bat"));
    assert_eq!(manager.profile_channel(profile), Some(channel));
    assert_ne!(channel.bit(), Channel::DEFAULT.bit());

    let mut scene: Scene = Scene::with_manager(manager);
    let added = scene.manager_mut().create_channel("coins")?;
    assert_eq!(scene.manager().find_channel("coins"), Some(added));

    // The first may be refused too, if another test has made a scene by now.
    let _ = CollisionManager::install(CollisionManager::new());
    assert!(CollisionManager::install(CollisionManager::new()).is_err());
    Ok(())
}

#[test]
fn rigidbodies_and_characters() {
    let body = Rigidbody::dynamic()
        .with_velocity([1.0, 2.0])
        .with_mass(3.0)
        .with_gravity_scale(4.0)
        .with_drag(5.0);
    assert_eq!(
        (body.body_type(), body.velocity()),
        (RigidbodyType::Dynamic, xy(1.0, 2.0))
    );
    assert_eq!(
        [body.mass(), body.gravity_scale(), body.drag()],
        [3.0, 4.0, 5.0]
    );
    assert_eq!(
        Rigidbody::new(RigidbodyType::Kinematic),
        Rigidbody::kinematic()
    );

    let hero = Character::default()
        .with_slope_limit(0.5)
        .with_snap(1.0)
        .with_step_up(2.0)
        .with_corner_correction(3.0)
        .with_shovable(true);
    assert_eq!([hero.slope_limit(), hero.snap()], [0.5, 1.0]);
    assert_eq!([hero.step_up(), hero.corner_correction()], [2.0, 3.0]);
    assert!(hero.is_shovable());
    assert_eq!(Rigidbody::character(hero).as_character(), Some(hero));
}

#[test]
fn a_quadtree_alone() -> Outcome {
    assert!(QuadTree::<u8>::with_budget(100, 100)?.is_empty());
    let mut tree = QuadTree::new();
    tree.set_split_threshold(8);
    tree.set_max_depth(4);
    tree.reset(Rect::new(0.0, 0.0, 100.0, 100.0));
    tree.insert('a', Rect::new(10.0, 10.0, 10.0, 10.0))?;
    tree.insert('b', Rect::new(15.0, 15.0, 10.0, 10.0))?;
    tree.build();

    let mut pairs = 0;
    tree.for_each_pair(|_, _| pairs += 1);
    assert_eq!((tree.len(), pairs), (2, 1));
    assert!(tree.query_rect(Rect::new(0.0, 0.0, 12.0, 12.0)).eq(['a']));
    assert!(tree.query_point([24.0, 24.0]).eq(['b']));
    assert!(tree.query_circle([27.0, 24.0], 3.0).eq(['b']));
    assert_eq!(tree.nearest([5.0, 12.0]), Some(('a', 5.0)));
    assert_eq!(tree.cast_ray([0.0, 12.0], [50.0, 0.0]).unwrap().0, 'a');
    let root = *tree.nodes().next().unwrap();
    assert_eq!(
        (root.depth(), root.is_leaf(), root.element_count()),
        (0, true, 2)
    );
    assert!(root.bounds().contains_point([17.0, 17.0]));

    tree.clear();
    assert!(tree.is_empty());
    Ok(())
}
