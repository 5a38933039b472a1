//! The threads that a step may use. Without the feature `parallel` there is only the caller's.

#[cfg(feature = "parallel")]
use std::sync::Arc;

/// Work is cut into shares that write to slots of their own, so no result depends on timing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workers {
    /// All but the caller's, which takes the first share.
    #[cfg(feature = "parallel")]
    pool: Option<Arc<rayon::ThreadPool>>,
}

impl Workers {
    #[cfg(feature = "parallel")]
    pub fn new(count: usize) -> Result<Self, rayon::ThreadPoolBuildError> {
        let builder =
            rayon::ThreadPoolBuilder::new().thread_name(|index| format!("jostle-{index}"));
        let pool = (count > 1).then(|| builder.num_threads(count - 1).build());
        Ok(Self {
            pool: pool.transpose()?.map(Arc::new),
        })
    }

    pub fn count(&self) -> usize {
        #[cfg(feature = "parallel")]
        if let Some(pool) = &self.pool {
            return 1 + pool.current_num_threads();
        }
        1
    }

    /// Calls `work` with each slot and its place, and waits for them all.
    pub fn share<T: Send>(&self, slots: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        let work = &work;
        #[cfg(feature = "parallel")]
        if let (Some(pool), [first, rest @ ..]) = (&self.pool, &mut *slots) {
            return pool.in_place_scope(|scope| {
                for (place, slot) in (1..).zip(rest) {
                    scope.spawn(move |_| work(place, slot));
                }
                work(0, first);
            });
        }
        slots
            .iter_mut()
            .enumerate()
            .for_each(|(place, slot)| work(place, slot));
    }
}
