//! Brings objects and their colliders into the frame: all that move, and the still ones on demand.

use prefetch_index::prefetch_index;

use super::BroadPhase;
use crate::math::Rect;
use crate::shape::Hull;
use crate::storage::{LEAD, RowIndex, reserve_snugly};
use crate::world::{
    BodyIndex, ColliderIndex, Describe, Detail, Extra, Launch, Mount, Mover, ObjectIndex,
    ObjectRow, Proxy, ProxyIndex,
};

/// How many objects are taken at a time. Their rows stay in the nearest cache.
const BATCH: usize = 32;

/// With fewer objects than this, one tree is faster than several.
const FEW_OBJECTS: usize = 64;

/// What a mover's proxies need to know of its object.
#[derive(Clone, Copy, Default)]
struct Outset {
    /// Its first collider, or `NONE` if the object is turned.
    collider: ColliderIndex,
    margin: f32,
}

impl BroadPhase<'_> {
    /// Starts the step context anew with the moving objects, on the paths that `launch` gives.
    #[inline(always)]
    pub fn add_moving_bodies(
        &mut self,
        prefetch_body: impl Fn(ObjectIndex),
        mut launch: impl FnMut(BodyIndex, ObjectIndex, &ObjectRow) -> Launch,
    ) {
        self.begin_step();
        let moving = std::mem::take(&mut self.world.activity.moving);
        for batch in moving.chunks(BATCH) {
            let (first, objects) = (self.frame.movers.len(), self.world.objects.as_mut_slice());
            let (colliders, proxy_of) = (&self.world.colliders, &self.frame.proxy_of);
            let mut outsets = [Outset::default(); BATCH];
            let outsets = &mut outsets[..batch.len()];
            let numbered = (first..first + batch.len())
                .zip(batch)
                .zip(outsets.iter_mut());
            self.frame
                .movers
                .extend(numbered.map(|((place, &object), outset)| {
                    if let Some(&later) = moving.get(place + 2 * LEAD) {
                        prefetch_index(&*objects, later.get());
                        prefetch_body(later);
                    }
                    let (mover, row) = (BodyIndex::new(place), &mut objects[object.get()]);
                    colliders.prefetch(row.first_collider);
                    proxy_of.prefetch(row.first_collider);
                    let initial = launch(mover, object, row);
                    *outset = Outset {
                        collider: if row.angle == 0.0 {
                            row.first_collider
                        } else {
                            ColliderIndex::NONE
                        },
                        margin: initial.margin(),
                    };
                    let started = Mover::moving(object, row, &initial);
                    row.mover = mover;
                    started
                }));
            let mut done = 0;
            while done < batch.len() {
                let mover = BodyIndex::new(first + done);
                done += match self.add_plain_proxies(mover, &outsets[done..]) {
                    0 => {
                        self.add_proxies(mover, outsets[done].margin, moving.len());
                        1
                    }
                    count => count,
                };
            }
        }
        self.world.activity.moving = moving;
        reserve_snugly(&mut self.index.colliders, self.frame.colliders.len());
        self.index
            .colliders
            .extend_from_slice(&self.frame.colliders);
    }

    fn begin_step(&mut self) {
        self.frame.clear();
        self.index
            .begin_build(self.world.classes.len(), self.world.activity.view);
        self.index.still.settle();
        let colliders = self.world.colliders.len();
        reserve_snugly(&mut self.frame.proxy_of, colliders);
        self.frame.proxy_of.resize(colliders, ProxyIndex::NONE);
        let count = self.world.activity.moving.len();
        reserve_snugly(&mut self.frame.movers, count);
        reserve_snugly(&mut self.frame.proxies, count);
        reserve_snugly(&mut self.frame.extras, count);
        reserve_snugly(&mut self.frame.colliders, count);
    }

    /// Takes movers from `first` on, while each is one upright box or circle for the same tree.
    /// Most are. Returns how many it took.
    fn add_plain_proxies(&mut self, first: BodyIndex, outsets: &[Outset]) -> usize {
        let (world, frame, index) = (&mut *self.world, &mut *self.frame, &mut *self.index);
        let (rows, proxy_of) = (
            world.colliders.as_mut_slice(),
            frame.proxy_of.as_mut_slice(),
        );
        let Some(mut class) = rows.get(outsets[0].collider.get()).map(|row| row.class) else {
            return 0;
        };
        let Some(tree) = index.choices.get(class) else {
            return 0;
        };
        let first_proxy = frame.proxies.len();
        for (place, outset) in outsets.iter().enumerate() {
            let Some(row) = rows.get(outset.collider.get()) else {
                break;
            };
            let mount = Mount::of(&world.mounts, outset.collider);
            let Some(hull) = row.shape.plain_hull(mount.offset) else {
                break;
            };
            if !mount.is_alone(outset.collider)
                || row.class != class && index.choices.get(row.class) != Some(tree)
            {
                break;
            }
            (class, proxy_of[outset.collider.get()]) =
                (row.class, ProxyIndex::new(first_proxy + place));
            frame.proxies.push(Proxy {
                hull,
                mover: BodyIndex::new(first.get() + place),
                class,
            });
        }
        let proxies = &frame.proxies.as_slice()[first_proxy..];
        let movers = &mut frame.movers.as_mut_slice()[first.get()..][..proxies.len()];
        let (outsets, tree) = (&outsets[..proxies.len()], &mut index.moving[tree].tree);
        frame
            .colliders
            .extend(outsets.iter().map(|outset| outset.collider));
        frame
            .extras
            .extend((tree.len()..tree.len() + proxies.len()).map(Extra::in_tree));
        let bounds = movers
            .iter_mut()
            .zip(proxies)
            .zip(outsets)
            .map(|((mover, proxy), outset)| {
                mover.set_single(true);
                mover.set_centred((proxy.hull.offset.x == 0.0) & (proxy.hull.offset.y == 0.0));
                proxy
                    .hull
                    .swept_bounds(mover.origin, mover.origin + mover.motion, outset.margin)
            });
        tree.push_run(first_proxy as u32, bounds);
        proxies.len()
    }

    #[inline(never)]
    fn add_proxies(&mut self, mover: BodyIndex, margin: f32, object_count: usize) {
        let is_movable = self.frame.movers[mover].is_movable();
        let Mover {
            object,
            origin,
            motion,
            ..
        } = self.frame.movers[mover];
        let mut colliders = self.world.cursor(object);
        while let Some(collider) = colliders.next(self.world) {
            let class = self.world.colliders[collider].class;
            if !self.world.classes[class].traits.is_enabled {
                continue;
            }
            let tree = self.index.choices.get(class).unwrap_or_else(|| {
                let tree = self.index.choose_tree(
                    &self.world.classes[class].masks,
                    object_count >= FEW_OBJECTS,
                    self.world.activity.view,
                );
                self.index.choices.set(class, tree);
                tree
            });
            let hull = self.world.hull(collider, &mut self.frame.vertices);
            let hull = if is_movable {
                hull.with_some_thickness()
            } else {
                hull
            };
            let bounds = hull.swept_bounds(origin, origin + motion, margin);
            let place = Extra::in_tree(self.index.moving[tree].tree.len());
            let proxy = self.add_proxy(collider, hull, mover, place, bounds);
            self.index.moving[tree].tree.push(proxy.0, bounds);
            let row = &self.world.colliders[collider];
            self.frame.movers[mover].set_single(
                self.world.mount(collider).is_alone(collider) && row.shape.tile_map().is_none(),
            );
        }
    }

    #[inline(always)]
    fn add_proxy(
        &mut self,
        collider: ColliderIndex,
        hull: Hull,
        mover: BodyIndex,
        mut extra: Extra,
        bounds: Rect,
    ) -> ProxyIndex {
        let row = &self.world.colliders[collider];
        if row.shape.tile_map().is_some() {
            self.frame.movers[mover].set_tiled(true);
            extra = Extra::with_detail(self.frame.details.add(Detail::Whole {
                bounds,
                is_tile_map: true,
                is_crowded: false,
            }));
        }
        self.frame.proxy_of[collider] = self.frame.proxies.add_snugly(Proxy {
            hull,
            mover,
            class: row.class,
        });
        self.frame.extras.add_snugly(extra);
        self.frame.colliders.add_snugly(collider)
    }

    /// The proxy of any collider. A still one joins the frame the first time that it is needed.
    #[inline]
    pub(super) fn enlist(&mut self, collider: ColliderIndex, describe: Describe<'_>) -> ProxyIndex {
        let proxy = self.frame.proxy_of[collider];
        if self.frame.colliders.at(proxy) == Some(&collider) {
            return proxy;
        }
        let row = &self.world.colliders[collider];
        let owner = &mut self.world.objects[row.object];
        if self
            .frame
            .movers
            .at(owner.mover)
            .is_none_or(|mover| mover.object != row.object)
        {
            owner.mover = self
                .frame
                .movers
                .add_snugly(Mover::still(row.object, owner, describe));
        }
        let (mover, hull) = (
            owner.mover,
            self.world.hull(collider, &mut self.frame.vertices),
        );
        self.add_proxy(collider, hull, mover, Extra::NONE, Rect::EMPTY)
    }
}
