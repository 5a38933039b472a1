//! Brings objects and their colliders into the frame: all that move, and the still ones on demand.

use prefetch_index::prefetch_index;

use super::SceneCollision;
use super::frame::{Detail, Extra, KEEP_TOUCH, Mover, MoverFlags, Proxy};
use super::store::{Mount, ObjectRow, State};
use crate::math::{DVec2, Rect};
use crate::shape::Hull;
use crate::storage::{LEAD, NONE, reserve_snugly};

/// How many objects are taken at a time. Their rows stay in the nearest cache.
const BATCH: usize = 32;

/// How far a body may be pushed off its path before it must look for neighbours again, in pixels.
pub(crate) const MARGIN: f32 = 0.75;

/// With fewer objects than this, one tree is faster than several.
const FEW_OBJECTS: usize = 64;

/// Says how a still body would respond to a push: its mobility and flags.
pub(crate) type Describe<'a> = &'a dyn Fn(u32) -> (f32, MoverFlags);

/// How an object sets off.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Launch {
    pub motion: DVec2,
    pub mobility: f32,
    pub flags: MoverFlags,
    /// How far it may go beyond its motion, in pixels.
    pub slack: f32,
}

/// What a mover's proxies need to know of its object.
#[derive(Clone, Copy, Default)]
struct Outset {
    /// Its first collider, or `NONE` if the object is turned.
    collider: u32,
    margin: f32,
}

impl SceneCollision {
    /// Starts the frame anew with the moving objects. `launch` gets each one's mover and row.
    #[inline(always)]
    pub(crate) fn fill_frame(
        &mut self,
        prefetch_body: impl Fn(u32),
        mut launch: impl FnMut(u32, u32, &ObjectRow) -> Launch,
    ) {
        self.begin_frame();
        let moving = std::mem::take(&mut self.activity.moving);
        for batch in moving.chunks(BATCH) {
            let (first, objects) = (self.frame.movers.count(), self.store.objects.as_mut_slice());
            let (colliders, proxy_of) = (&self.store.colliders, &self.frame.proxy_of);
            let mut outsets = [Outset::default(); BATCH];
            let outsets = &mut outsets[..batch.len()];
            let numbered = (first..first + batch.len() as u32)
                .zip(batch)
                .zip(outsets.iter_mut());
            self.frame
                .movers
                .extend(numbered.map(|((mover, &object), outset)| {
                    if let Some(&later) = moving.get(mover as usize + 2 * LEAD) {
                        prefetch_index(&*objects, later as usize);
                        prefetch_body(later);
                    }
                    let row = &mut objects[object as usize];
                    colliders.prefetch(row.first_collider);
                    proxy_of.prefetch(row.first_collider);
                    let Launch {
                        motion,
                        mobility,
                        flags,
                        slack,
                    } = launch(mover, object, row);
                    *outset = Outset {
                        collider: if row.angle == 0.0 {
                            row.first_collider
                        } else {
                            NONE
                        },
                        margin: slack
                            + if mobility > 0.0 {
                                MARGIN
                            } else {
                                KEEP_TOUCH as f32
                            },
                    };
                    let started = Mover::new(
                        object,
                        row.position,
                        motion,
                        mobility,
                        flags | flags_for(row.state),
                    );
                    row.mover = mover;
                    started
                }));
            let mut done = 0;
            while done < batch.len() {
                let mover = first + done as u32;
                done += match self.add_plain_proxies(mover, &outsets[done..]) {
                    0 => {
                        self.add_proxies(mover, outsets[done].margin, moving.len());
                        1
                    }
                    count => count,
                };
            }
        }
        self.activity.moving = moving;
    }

    fn begin_frame(&mut self) {
        self.admit_latecomers();
        self.frame.clear();
        self.index.begin_build(self.activity.view);
        self.index.still.settle();
        let colliders = self.store.colliders.count() as usize;
        reserve_snugly(&mut self.frame.proxy_of, colliders);
        self.frame.proxy_of.resize(colliders, NONE);
        let count = self.activity.moving.len();
        reserve_snugly(&mut self.frame.movers, count);
        reserve_snugly(&mut self.frame.proxies, count);
        reserve_snugly(&mut self.frame.extras, count);
        reserve_snugly(&mut self.index.colliders, count);
    }

    /// Takes movers from `first` on, while each is one upright box or circle for the same tree.
    /// Most are. Returns how many it took.
    fn add_plain_proxies(&mut self, first: u32, outsets: &[Outset]) -> usize {
        let Self {
            store,
            classes,
            frame,
            index,
            ..
        } = self;
        let (rows, proxy_of) = (
            store.colliders.as_mut_slice(),
            frame.proxy_of.as_mut_slice(),
        );
        let Some(mut class) = rows.get(outsets[0].collider as usize).map(|row| row.class) else {
            return 0;
        };
        let (tree, build) = classes[class].tree;
        if build != index.build {
            return 0;
        }
        let first_proxy = frame.proxies.count();
        for (place, outset) in (0..).zip(outsets) {
            let Some(row) = rows.get(outset.collider as usize) else {
                break;
            };
            let mount = Mount::of(&store.mounts, outset.collider);
            let Some(hull) = row.shape.plain_hull(mount.offset) else {
                break;
            };
            if !mount.is_alone(outset.collider)
                || row.class != class && classes[row.class].tree != (tree, build)
            {
                break;
            }
            (class, proxy_of[outset.collider as usize]) = (row.class, first_proxy + place);
            frame.proxies.push(Proxy {
                hull,
                mover: first + place,
                class,
            });
        }
        let proxies = &frame.proxies.as_slice()[first_proxy as usize..];
        let movers = &mut frame.movers.as_mut_slice()[first as usize..][..proxies.len()];
        let (outsets, tree) = (&outsets[..proxies.len()], &mut index.moving[tree].tree);
        index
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
                mover.flags |= MoverFlags::SINGLE;
                mover.flags.set(
                    MoverFlags::CENTRED,
                    (proxy.hull.offset.x == 0.0) & (proxy.hull.offset.y == 0.0),
                );
                proxy
                    .hull
                    .swept_bounds(mover.origin, mover.origin + mover.motion, outset.margin)
            });
        tree.push_run(first_proxy, bounds);
        proxies.len()
    }

    #[inline(never)]
    fn add_proxies(&mut self, mover: u32, margin: f32, object_count: usize) {
        let Mover {
            object,
            origin,
            motion,
            mobility,
            ..
        } = self.frame.movers[mover];
        let mut colliders = self.store.cursor(object);
        while let Some(collider) = colliders.next(&self.store) {
            let class = self.store.colliders[collider].class;
            if !self.classes[class].traits.is_enabled {
                continue;
            }
            if self.classes[class].tree.1 != self.index.build {
                let tree = self.index.choose_tree(
                    &self.classes[class].masks,
                    object_count >= FEW_OBJECTS,
                    self.activity.view,
                );
                *self.classes.tree_mut(class) = (tree, self.index.build);
            }
            let tree = self.classes[class].tree.0;
            let hull = self.store.hull(collider, &mut self.frame.vertices);
            let hull = if mobility > 0.0 {
                hull.with_some_thickness()
            } else {
                hull
            };
            let bounds = hull.swept_bounds(origin, origin + motion, margin);
            let place = Extra::in_tree(self.index.moving[tree].tree.len());
            let proxy = self.add_proxy(collider, hull, mover, place, bounds);
            self.index.moving[tree].tree.push(proxy, bounds);
            let row = &self.store.colliders[collider];
            self.frame.movers[mover].flags.set(
                MoverFlags::SINGLE,
                self.store.mount(collider).is_alone(collider) && row.shape.tile_map().is_none(),
            );
        }
    }

    #[inline(always)]
    fn add_proxy(
        &mut self,
        collider: u32,
        hull: Hull,
        mover: u32,
        mut extra: Extra,
        bounds: Rect,
    ) -> u32 {
        let row = &self.store.colliders[collider];
        if row.shape.tile_map().is_some() {
            self.frame.movers[mover].flags |= MoverFlags::TILED;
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
        self.index.colliders.add_snugly(collider)
    }

    /// The proxy of any collider. A still one joins the frame the first time that it is needed.
    #[inline]
    pub(super) fn enlist(&mut self, collider: u32, describe: Describe<'_>) -> u32 {
        let proxy = self.frame.proxy_of[collider];
        if self.index.colliders.at(proxy) == Some(&collider) {
            return proxy;
        }
        let row = &self.store.colliders[collider];
        let owner = &mut self.store.objects[row.object];
        if self
            .frame
            .movers
            .at(owner.mover)
            .is_none_or(|mover| mover.object != row.object)
        {
            let is_held = owner.state.intersects(State::FROZEN | State::STRANDED);
            // A dynamic body is still for no other reason, so a wall's body need not be read.
            let may_be_dynamic = is_held || owner.state.contains(State::ASLEEP);
            let (mobility, flags) = if may_be_dynamic {
                describe(row.object)
            } else {
                Default::default()
            };
            let mover = Mover::new(
                row.object,
                owner.position,
                DVec2::ZERO,
                if is_held { 0.0 } else { mobility },
                if is_held { flags.pinned() } else { flags } | flags_for(owner.state),
            );
            owner.mover = self.frame.movers.add_snugly(mover);
        }
        let (mover, hull) = (
            owner.mover,
            self.store.hull(collider, &mut self.frame.vertices),
        );
        self.add_proxy(collider, hull, mover, Extra::NONE, Rect::EMPTY)
    }
}

#[inline(always)]
fn flags_for(state: State) -> MoverFlags {
    let mut flags = MoverFlags::empty();
    if state.intersects(State::FROZEN | State::ASLEEP | State::IGNORES | State::PLACED) {
        flags.set(MoverFlags::FROZEN, state.contains(State::FROZEN));
        flags.set(MoverFlags::ASLEEP, state.contains(State::ASLEEP));
        flags.set(MoverFlags::IGNORES, state.contains(State::IGNORES));
        flags.set(
            MoverFlags::PLACED | MoverFlags::RESTLESS,
            state.contains(State::PLACED),
        );
    }
    flags
}
