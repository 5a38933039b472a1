//! Brings objects and their colliders into the step context: all that move, and the still ones on
//! demand.

use prefetch_index::prefetch_index;

use super::BroadPhase;
use crate::math::Rect;
use crate::shape::Hull;
use crate::storage::{LEAD, RowIndex, reserve_snugly};
use crate::world::{
    BodyIndex, BodyMotion, ColliderIndex, Describe, InitialMotion, MotionFlags, ObjectIndex,
    ObjectRow, Placement, Proxy, ProxyDetail, ProxyExtra, ProxyIndex, Turn, World,
};

/// How many objects are taken at a time. Their rows stay in the nearest cache.
const BATCH: usize = 32;

/// With fewer objects than this, one tree is faster than several.
const FEW_OBJECTS: usize = 64;

/// What a body's proxies need to know of its object.
#[derive(Clone, Copy, Default)]
struct Outset {
    /// Its first collider, or `NONE` if the object is turned or may turn.
    collider: ColliderIndex,
    margin: f32,
}

impl BroadPhase<'_> {
    /// Starts the step context anew with the moving objects, on the paths that `integrate_velocity`
    /// gives.
    #[inline(always)]
    pub fn add_moving_bodies(
        &mut self,
        prefetch_rigidbody: impl Fn(ObjectIndex),
        mut integrate_velocity: impl FnMut(BodyIndex, ObjectIndex, &ObjectRow) -> InitialMotion,
        turn_of: &dyn Fn(&World, ObjectIndex) -> Option<Turn>,
    ) {
        self.begin_step();
        let moving = std::mem::take(&mut self.world.activity.moving);
        for batch in moving.chunks(BATCH) {
            let (first, objects) = (self.context.bodies.len(), self.world.objects.as_mut_slice());
            let (colliders, proxy_of) = (
                self.world.colliders.as_slice(),
                self.context.proxy_of.as_slice(),
            );
            let mut outsets = [Outset::default(); BATCH];
            let outsets = &mut outsets[..batch.len()];
            let numbered = (first..first + batch.len())
                .zip(batch)
                .zip(outsets.iter_mut());
            self.context
                .bodies
                .extend(numbered.map(|((place, &object), outset)| {
                    if let Some(&later) = moving.get(place + 2 * LEAD) {
                        prefetch_index(&*objects, later.get());
                        prefetch_rigidbody(later);
                    }
                    let (body, row) = (BodyIndex::new(place), &mut objects[object.get()]);
                    prefetch_index(colliders, row.first_collider.get());
                    prefetch_index(proxy_of, row.first_collider.get());
                    let initial = integrate_velocity(body, object, row);
                    *outset = Outset {
                        collider: if !(row.is_turned()
                            | initial.flags.contains(MotionFlags::ARTICULATED))
                        {
                            row.first_collider
                        } else {
                            ColliderIndex::NONE
                        },
                        margin: initial.margin(),
                    };
                    let started = BodyMotion::moving(object, row, &initial);
                    row.body = body;
                    started
                }));
            let mut done = 0;
            while done < batch.len() {
                let body = BodyIndex::new(first + done);
                done += match self.add_plain_proxies(body, &outsets[done..]) {
                    0 => {
                        let slack = self.articulate(body, turn_of);
                        self.add_proxies(body, outsets[done].margin + slack, moving.len());
                        1
                    }
                    count => count,
                };
            }
        }
        self.world.activity.moving = moving;
        reserve_snugly(&mut self.index.colliders, self.context.colliders.len());
        self.index
            .colliders
            .extend_from_slice(&self.context.colliders);
    }

    /// Lists a body if it is articulated. Returns how far its turning may take it, in pixels.
    fn articulate(
        &mut self,
        body: BodyIndex,
        turn_of: &dyn Fn(&World, ObjectIndex) -> Option<Turn>,
    ) -> f32 {
        let row = &mut self.context.bodies[body];
        let turn = row
            .is_articulated()
            .then(|| turn_of(self.world, row.object))
            .flatten();
        row.set_articulated(turn.is_some());
        turn.map_or(0.0, |turn| {
            self.context.articulated.push(body);
            *self.context.turn_mut(body) = turn;
            turn.slack() as f32
        })
    }

    fn begin_step(&mut self) {
        self.context.clear();
        self.index
            .begin_build(self.world.shared_properties.len(), self.world.activity.view);
        self.index.still.settle();
        let colliders = self.world.colliders.len();
        reserve_snugly(&mut self.context.proxy_of, colliders);
        self.context.proxy_of.resize(colliders, ProxyIndex::NONE);
        let count = self.world.activity.moving.len();
        reserve_snugly(&mut self.context.bodies, count);
        reserve_snugly(&mut self.context.proxies, count);
        reserve_snugly(&mut self.context.extras, count);
        reserve_snugly(&mut self.context.colliders, count);
    }

    /// Takes bodies from `first` on, while each is one upright box or circle for the same tree.
    /// Most are. Returns how many it took.
    fn add_plain_proxies(&mut self, first: BodyIndex, outsets: &[Outset]) -> usize {
        let (world, context, index) = (&mut *self.world, &mut *self.context, &mut *self.index);
        let (rows, proxy_of) = (
            world.colliders.as_mut_slice(),
            context.proxy_of.as_mut_slice(),
        );
        let Some(mut shared) = rows.get(outsets[0].collider.get()).map(|row| row.shared) else {
            return 0;
        };
        let Some(tree) = index.choices.get(shared) else {
            return 0;
        };
        let first_proxy = context.proxies.len();
        for (place, outset) in outsets.iter().enumerate() {
            let Some(row) = rows.get(outset.collider.get()) else {
                break;
            };
            let placement = Placement::of(&world.placements, outset.collider);
            let Some(hull) = row.shape.plain_hull(placement.offset) else {
                break;
            };
            if !placement.is_alone(outset.collider) | (placement.angle != 0.0)
                || row.shared != shared && index.choices.get(row.shared) != Some(tree)
            {
                break;
            }
            (shared, proxy_of[outset.collider.get()]) =
                (row.shared, ProxyIndex::new(first_proxy + place));
            context.proxies.push(Proxy {
                hull,
                body: BodyIndex::new(first.get() + place),
                shared,
            });
        }
        let proxies = &context.proxies.as_slice()[first_proxy..];
        let bodies = &mut context.bodies.as_mut_slice()[first.get()..][..proxies.len()];
        let (outsets, tree) = (&outsets[..proxies.len()], &mut index.moving[tree].tree);
        context
            .colliders
            .extend(outsets.iter().map(|outset| outset.collider));
        context
            .extras
            .extend((tree.len()..tree.len() + proxies.len()).map(ProxyExtra::in_tree));
        let bounds = bodies
            .iter_mut()
            .zip(proxies)
            .zip(outsets)
            .map(|((body, proxy), outset)| {
                body.set_single(true);
                body.set_centred((proxy.hull.offset.x == 0.0) & (proxy.hull.offset.y == 0.0));
                proxy
                    .hull
                    .swept_bounds(body.origin, body.origin + body.motion, outset.margin)
            });
        tree.push_run(first_proxy as u32, bounds);
        proxies.len()
    }

    #[inline(never)]
    fn add_proxies(&mut self, body: BodyIndex, margin: f32, object_count: usize) {
        let BodyMotion {
            object,
            origin,
            motion,
            ..
        } = self.context.bodies[body];
        let mut colliders = self.world.cursor(object);
        while let Some(collider) = colliders.next(self.world) {
            let shared = self.world.colliders[collider].shared;
            if !self.world.shared_properties[shared].properties.is_enabled {
                continue;
            }
            let tree = self.index.choices.get(shared).unwrap_or_else(|| {
                let tree = self.index.choose_tree(
                    &self.world.shared_properties[shared].masks,
                    object_count >= FEW_OBJECTS,
                    self.world.activity.view,
                );
                self.index.choices.set(shared, tree);
                tree
            });
            let hull = self.hull_of(collider, body);
            let bounds = hull.swept_bounds(origin, origin + motion, margin);
            let place = ProxyExtra::in_tree(self.index.moving[tree].tree.len());
            let proxy = self.add_proxy(collider, hull, body, place, bounds);
            self.index.moving[tree].tree.push(proxy.0, bounds);
            let row = &self.world.colliders[collider];
            self.context.bodies[body].set_single(
                self.world.placement(collider).is_alone(collider) && row.shape.tile_map().is_none(),
            );
        }
    }

    #[inline(always)]
    fn hull_of(&mut self, collider: ColliderIndex, body: BodyIndex) -> Hull {
        let hull = self.world.hull(collider, &mut self.context.vertices);
        if self.context.bodies[body].is_movable() {
            hull.with_some_thickness()
        } else {
            hull
        }
    }

    #[inline(always)]
    fn add_proxy(
        &mut self,
        collider: ColliderIndex,
        hull: Hull,
        body: BodyIndex,
        mut extra: ProxyExtra,
        bounds: Rect,
    ) -> ProxyIndex {
        let row = &self.world.colliders[collider];
        if row.shape.tile_map().is_some() {
            self.context.bodies[body].set_tiled(true);
            extra = ProxyExtra::with_detail(self.context.details.add(ProxyDetail::Whole {
                bounds,
                is_tile_map: true,
                is_crowded: false,
            }));
        }
        self.context.proxy_of[collider] = self.context.proxies.add_snugly(Proxy {
            hull,
            body,
            shared: row.shared,
        });
        self.context.extras.add_snugly(extra);
        self.context.colliders.add_snugly(collider)
    }

    /// The proxy of any collider. A still one joins the step context the first time that it is
    /// needed.
    #[inline]
    pub(super) fn enlist(&mut self, collider: ColliderIndex, describe: Describe<'_>) -> ProxyIndex {
        let proxy = self.context.proxy_of[collider];
        if self.context.colliders.at(proxy) == Some(&collider) {
            return proxy;
        }
        let row = &self.world.colliders[collider];
        let owner = &mut self.world.objects[row.object];
        if self
            .context
            .bodies
            .at(owner.body)
            .is_none_or(|body| body.object != row.object)
        {
            owner.body = self
                .context
                .bodies
                .add_snugly(BodyMotion::still(row.object, owner, describe));
            if self.context.bodies[owner.body].is_articulated() {
                self.context.articulated.push(owner.body);
            }
        }
        let body = owner.body;
        let hull = self.hull_of(collider, body);
        self.add_proxy(collider, hull, body, ProxyExtra::NONE, Rect::EMPTY)
    }
}
