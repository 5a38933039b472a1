//! Brings objects and their colliders into the frame: all that move, and the still ones on demand.

use super::SceneCollision;
use super::frame::{Detail, Extra, KEEP_TOUCH, Mover, MoverFlags, Proxy};
use super::store::{ObjectRow, State};
use crate::math::{DVec2, Rect};
use crate::shape::Hull;
use crate::storage::{NONE, fetch_ahead, reserve_snugly, scattered_batch};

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

impl SceneCollision {
    /// Starts the frame anew with the moving objects. `launch` gets each one's mover and row.
    #[inline(always)]
    pub(crate) fn fill_frame(
        &mut self,
        sample_body: impl Fn(u32) -> u32,
        mut launch: impl FnMut(u32, u32, &ObjectRow) -> Launch,
    ) {
        self.begin_frame();
        let moving = std::mem::take(&mut self.activity.moving);
        // Most objects have one upright collider, of the class that the last object's had.
        let (mut usual_class, mut usual_tree) = (NONE, 0);
        for (mover, &object) in (0..).zip(&moving) {
            fetch_ahead(scattered_batch(&moving, mover), |&object| {
                let collider = self.store.objects[object].first_collider;
                sample_body(object)
                    ^ if collider == NONE {
                        0
                    } else {
                        self.store.sample(collider)
                    }
            });
            let row = &mut self.store.objects[object];
            let Launch {
                motion,
                mobility,
                mut flags,
                slack,
            } = launch(mover, object, row);
            row.mover = mover;
            flags |= flags_for(row.state);
            let (origin, collider) = (row.position, row.first_collider);
            let margin = slack
                + if mobility > 0.0 {
                    MARGIN
                } else {
                    KEEP_TOUCH as f32
                };

            if collider != NONE && row.angle == 0.0 {
                let row = &mut self.store.colliders[collider];
                if let Some(hull) = row
                    .shape
                    .plain_hull(row.offset)
                    .filter(|_| row.class == usual_class && row.next == collider)
                {
                    let tree = &mut self.index.moving[usual_tree].tree;
                    let extra = Extra::in_tree(tree.values().len());
                    row.proxy = self.frame.proxies.add(Proxy {
                        hull,
                        mover,
                        class: usual_class,
                        extra,
                    });
                    self.index.colliders.push(collider);
                    tree.push(
                        row.proxy,
                        hull.swept_bounds(origin, origin + motion, margin),
                    );
                    self.frame.movers.push(Mover::new(
                        object,
                        origin,
                        motion,
                        mobility,
                        flags | MoverFlags::SINGLE,
                    ));
                    continue;
                }
            }
            self.frame
                .movers
                .push(Mover::new(object, origin, motion, mobility, flags));
            (usual_class, usual_tree) = self.add_proxies(mover, margin, moving.len());
        }
        self.activity.moving = moving;
    }

    fn begin_frame(&mut self) {
        self.admit_latecomers();
        self.frame.clear();
        self.index.begin_build(self.activity.view);
        self.index.still.settle();
        let count = self.activity.moving.len();
        reserve_snugly(&mut self.frame.movers, count);
        reserve_snugly(&mut self.frame.proxies, count);
        reserve_snugly(&mut self.index.colliders, count);
    }

    /// Returns the class and the tree of the last one.
    #[inline(never)]
    fn add_proxies(&mut self, mover: u32, margin: f32, object_count: usize) -> (u32, usize) {
        let Mover {
            object,
            origin,
            motion,
            mobility,
            ..
        } = self.frame.movers[mover];
        let (mut colliders, mut last) = (self.store.cursor(object), (NONE, 0));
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
            last = (class, self.classes[class].tree.0);
            let hull = self.store.colliders[collider]
                .hull(self.store.objects[object].angle, &mut self.frame.vertices);
            let hull = if mobility > 0.0 {
                hull.with_some_thickness()
            } else {
                hull
            };
            let bounds = hull.swept_bounds(origin, origin + motion, margin);
            let place = Extra::in_tree(self.index.moving[last.1].tree.values().len());
            let proxy = self.add_proxy(collider, hull, mover, place, bounds);
            self.index.moving[last.1].tree.push(proxy, bounds);
            let row = &self.store.colliders[collider];
            self.frame.movers[mover].flags.set(
                MoverFlags::SINGLE,
                row.next == collider && row.shape.tile_map().is_none(),
            );
        }
        last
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
        let row = &mut self.store.colliders[collider];
        if row.shape.tile_map().is_some() {
            extra = Extra::with_detail(self.frame.details.add(Detail::Whole {
                bounds,
                is_tile_map: true,
                is_crowded: false,
            }));
        }
        row.proxy = self.frame.proxies.add_snugly(Proxy {
            hull,
            mover,
            class: row.class,
            extra,
        });
        self.index.colliders.add_snugly(collider)
    }

    /// The proxy of any collider. A still one joins the frame the first time that it is needed.
    #[inline]
    pub(super) fn enlist(&mut self, collider: u32, describe: Describe<'_>) -> u32 {
        let row = &self.store.colliders[collider];
        if self.index.colliders.at(row.proxy) == Some(&collider) {
            return row.proxy;
        }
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
                flags | flags_for(owner.state),
            );
            owner.mover = self.frame.movers.add_snugly(mover);
        }
        let (hull, mover) = (row.hull(owner.angle, &mut self.frame.vertices), owner.mover);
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
