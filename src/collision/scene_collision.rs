//! The owner of the quadtrees and the pair-status map, and the way in to each stage.

use super::broad_phase::{BroadPhase, PairSearch, SpatialIndex};
use super::editor::Editor;
use super::filter::MaskSource;
use super::narrow_phase::{NarrowPhase, new_contact};
use super::pairs::{Announcement, Event, EventQueue, PairMap, PairUpdate, StayProfiles};
use super::query::Queries;
use crate::error::Error;
use crate::math::DVec2;
use crate::quadtree::{QTNode, QuadTree};
use crate::storage::{Both, restore_in_place};
use crate::workers::Workers;
use crate::world::{
    BodyIndex, CandidateIndex, ColliderIndex, Contact, Describe, ImpulseCache, InitialMotion,
    ObjectIndex, ObjectRow, PairIndex, ProxyIndex, StepContext, Turn, Violation, World,
};

/// Where a scene's colliders are, and which of them are in contact.
///
/// It owns the quadtrees and the pair-status map. Read it through
/// [`Scene::collision`](crate::Scene::collision).
pub struct SceneCollision {
    pub(super) index: SpatialIndex,
    pub(super) pairs: PairMap,
    pub(super) mask_source: MaskSource,
    pub(super) is_overcrowded: bool,
    pub(super) search: PairSearch,
}

restore_in_place!(SceneCollision { index, pairs, mask_source, is_overcrowded; scratch search });

impl std::fmt::Debug for SceneCollision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SceneCollision")
            .field("colliders", &self.collider_count())
            .field("pairs", &self.pair_count())
            .finish_non_exhaustive()
    }
}

impl SceneCollision {
    pub(crate) fn new() -> Self {
        Self {
            index: SpatialIndex::default(),
            pairs: PairMap::default(),
            mask_source: MaskSource::default(),
            is_overcrowded: false,
            search: PairSearch::default(),
        }
    }

    /// The fullest tree of moving colliders that the last step built.
    ///
    /// Still colliders, and crowds that ignore each other, are in trees of their own.
    /// [`nodes`](Self::nodes) covers them all.
    pub fn quadtree(&self) -> &QuadTree<impl Copy + use<>> {
        self.index.fullest_tree()
    }

    /// The nodes of every tree that the broad phase walks.
    pub fn nodes(&self) -> impl Iterator<Item = &QTNode> {
        self.index.nodes()
    }

    /// How many colliders there are, disabled ones included.
    pub fn collider_count(&self) -> usize {
        self.index.collider_count()
    }

    /// How many pairs have had an Enter and no Exit.
    pub fn pair_count(&self) -> usize {
        self.pairs.len()
    }

    #[inline(always)]
    pub(crate) fn editor<'a>(&'a mut self, world: &'a mut World) -> Editor<'a> {
        Editor {
            world,
            index: &mut self.index,
            pairs: &mut self.pairs,
            mask_source: &mut self.mask_source,
        }
    }

    #[inline(always)]
    fn broad_phase<'a>(
        &'a mut self,
        world: &'a mut World,
        context: &'a mut StepContext,
    ) -> BroadPhase<'a> {
        BroadPhase {
            world,
            context,
            index: &mut self.index,
            search: &mut self.search,
        }
    }

    #[inline(always)]
    pub(crate) fn queries<'a>(&'a self, world: &'a World) -> Queries<'a> {
        Queries {
            world,
            index: &self.index,
            pairs: &self.pairs,
        }
    }

    /// Whether an edit has ended pairs whose Exits are not queued yet.
    pub(crate) fn has_cut_pairs(&self) -> bool {
        !self.pairs.cut_short.is_empty()
    }

    /// How many pairs a collider is in.
    pub(crate) fn pair_count_of(&self, collider: ColliderIndex) -> usize {
        self.pairs.of(collider).count()
    }

    /// Drops the rows of the pairs that have ended. No event may be waiting.
    pub(crate) fn compact_pairs(&mut self, world: &World, impulses: &mut ImpulseCache) {
        self.pairs.repack(world, impulses);
    }

    pub(crate) fn check_invariants(&self, world: &World) -> Result<(), Violation> {
        self.index.check_invariants(world)?;
        self.pairs.check_invariants(world)
    }
}

/// The stages, in the order that a step runs them.
impl SceneCollision {
    /// Starts the step context anew with the moving objects, on the paths that `integrate_velocity`
    /// gives.
    #[inline(always)]
    pub(crate) fn add_moving_bodies(
        &mut self,
        world: &mut World,
        context: &mut StepContext,
        prefetch_rigidbody: impl Fn(ObjectIndex),
        integrate_velocity: impl FnMut(BodyIndex, ObjectIndex, &ObjectRow) -> InitialMotion,
        turn_of: &dyn Fn(&World, ObjectIndex) -> Option<Turn>,
    ) {
        self.editor(world).admit_latecomers();
        self.broad_phase(world, context).add_moving_bodies(
            prefetch_rigidbody,
            integrate_velocity,
            turn_of,
        );
    }

    /// Pairs the moving bodies with all that they may meet. It may wake sleepers, who must then
    /// join.
    pub(crate) fn find_candidates(
        &mut self,
        world: &mut World,
        context: &mut StepContext,
        workers: &Workers,
        describe: Describe<'_>,
    ) {
        BroadPhase {
            world,
            context,
            index: &mut self.index,
            search: &mut self.search,
        }
        .find_candidates(&self.pairs, workers, describe);
        for place in 0..self.search.threatened.len() {
            let sleeper = self.search.threatened[place];
            self.editor(world).wake_if_asleep(sleeper);
        }
    }

    /// Measures candidate pairs: as the step begins, when the solver needs a contact, and at its
    /// end.
    #[inline(always)]
    pub(crate) fn narrow_phase<'a>(
        &'a self,
        world: &'a World,
        context: &'a mut StepContext,
        impulses: &'a mut ImpulseCache,
    ) -> NarrowPhase<'a> {
        NarrowPhase {
            world,
            context,
            pairs: &self.pairs,
            impulses,
        }
    }

    /// A copy of a candidate pair's contact, or the one that it would start with.
    #[inline(always)]
    pub(crate) fn contact_for(&self, context: &StepContext, candidate: CandidateIndex) -> Contact {
        (context.contact_at(candidate).copied())
            .unwrap_or_else(|| new_contact(&self.pairs, context, candidate))
    }

    /// Makes sure that a body is paired with all that it could meet between two positions.
    ///
    /// It is the solver's only way to more pairs in mid-step. New ones go to the end of the
    /// context's list, and are measured.
    #[inline(always)]
    pub(crate) fn requery(
        &mut self,
        world: &mut World,
        context: &mut StepContext,
        impulses: &mut ImpulseCache,
        body: BodyIndex,
        [from, to]: [DVec2; 2],
        describe: Describe<'_>,
    ) {
        let known = context.candidates.len();
        self.broad_phase(world, context)
            .requery_path(body, from, to, describe);
        if context.candidates.len() > known {
            self.narrow_phase(world, context, impulses)
                .measure_new_candidates();
        }
    }

    /// Comes before the requery of a body that was moved in no time, perhaps far.
    pub(crate) fn note_jump(
        &mut self,
        world: &mut World,
        context: &mut StepContext,
        body: BodyIndex,
        describe: Describe<'_>,
    ) {
        self.broad_phase(world, context)
            .leave_bounds_behind(body, describe);
    }

    /// The first hop of `contact_for`.
    #[inline(always)]
    pub(crate) fn prefetch_bucket(&self, context: &StepContext, candidate: CandidateIndex) {
        self.pairs
            .prefetch_bucket(context.colliders_of_candidate(candidate));
    }

    /// Its second. Returns the row that it asked for, which is mostly the candidate pair's.
    #[inline(always)]
    pub(crate) fn prefetch_pair(
        &self,
        context: &StepContext,
        candidate: CandidateIndex,
    ) -> PairIndex {
        self.pairs
            .prefetch_pair(context.colliders_of_candidate(candidate))
    }

    /// Asks for the memory that a requery of either proxy will read.
    #[inline(always)]
    pub(crate) fn prefetch_for_requery(&self, context: &StepContext, proxies: [ProxyIndex; 2]) {
        context.prefetch_bodies(proxies);
        self.pairs
            .prefetch_bucket(proxies.both(|proxy| context.colliders[proxy]));
        for place in proxies
            .into_iter()
            .filter_map(|proxy| context.extras[proxy].place())
        {
            self.index.prefetch_bounds(place);
        }
    }

    /// Records the end-of-step contacts and queues their events. The bodies must not have been
    /// written back yet.
    pub(crate) fn update_pairs(
        &mut self,
        world: &World,
        context: &mut StepContext,
        impulses: &mut ImpulseCache,
        queue: &mut EventQueue,
        steps_a_second: f32,
        stay_profiles: StayProfiles<'_>,
    ) {
        PairUpdate {
            world,
            context,
            pairs: &mut self.pairs,
            impulses,
            queue,
        }
        .run(steps_a_second, stay_profiles);
    }

    /// Reports overcrowding when it begins.
    pub(crate) fn check_crowding(&mut self) -> Result<(), Error> {
        let was_overcrowded = std::mem::replace(&mut self.is_overcrowded, self.search.overflowed);
        if self.is_overcrowded && !was_overcrowded {
            Err(Error::Overcrowded {
                limit: self.search.limit,
            })
        } else {
            Ok(())
        }
    }

    /// The next event to tell. It allows for what the callbacks of earlier ones have done.
    #[inline(always)]
    pub(crate) fn next_announcement(
        &mut self,
        world: &World,
        queue: &mut EventQueue,
    ) -> Option<Announcement> {
        queue.next_announcement(world, &mut self.pairs)
    }

    /// Tells every event to a list, for a scene in which nothing listens.
    pub(crate) fn announce_all(
        &mut self,
        world: &World,
        queue: &mut EventQueue,
        events: &mut Vec<Event>,
    ) {
        queue.announce_all(world, &mut self.pairs, events);
    }
}
