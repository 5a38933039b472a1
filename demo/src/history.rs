//! Snapshots of the recent past, in bounded memory.

use std::collections::VecDeque;

use jostle::Scene;

/// The most objects and pairs in all the snapshots together.
const BUDGET: usize = 400_000;

/// A scene is saved once for each so many objects and pairs that steps have handled, so a large
/// one is saved less often and reaches as far back.
const WEIGHT_PER_STEP: usize = 1_000;

/// Even an empty snapshot takes memory.
const LEAST_WEIGHT: usize = 500;

pub struct History<G> {
    snapshots: VecDeque<(Scene<G>, G)>,
    /// The sum over `snapshots`.
    weight: usize,
    /// How far rewinding has got towards the next snapshot, in steps.
    rewound: f32,
}

impl<G> Default for History<G> {
    fn default() -> Self {
        Self {
            snapshots: VecDeque::new(),
            weight: 0,
            rewound: 0.0,
        }
    }
}

impl<G: Clone> History<G> {
    /// Takes a snapshot if one is due, and forgets the oldest to make room.
    pub fn record(&mut self, scene: &Scene<G>, game: &G) {
        self.rewound = 0.0;
        let interval = weight_of(scene).div_ceil(WEIGHT_PER_STEP) as u64;
        if self
            .steps_to_newest(scene)
            .is_some_and(|steps| steps < interval)
        {
            return;
        }
        self.weight += weight_of(scene);
        let mut snapshot = Scene::new();
        while self.weight > BUDGET
            && let Some((oldest, _)) = self.snapshots.pop_front()
        {
            self.weight -= weight_of(&oldest);
            snapshot = oldest;
        }
        // This reuses the memory of one that was forgotten.
        snapshot.clone_from(scene);
        self.snapshots.push_back((snapshot, game.clone()));
    }

    /// Goes back in time by `seconds`, as far as the oldest snapshot.
    pub fn rewind(&mut self, scene: &mut Scene<G>, game: &mut G, seconds: f32) {
        self.rewound += seconds * scene.step_rate();
        while let Some(steps) = self.steps_to_newest(scene)
            && steps as f32 <= self.rewound
            && let Some((earlier_scene, earlier_game)) = self.snapshots.pop_back()
        {
            self.rewound -= steps as f32;
            self.weight -= weight_of(&earlier_scene);
            scene.clone_from(&earlier_scene);
            *game = earlier_game;
        }
    }

    fn steps_to_newest(&self, scene: &Scene<G>) -> Option<u64> {
        let (newest, _) = self.snapshots.back()?;
        Some(scene.step_count() - newest.step_count())
    }
}

fn weight_of<G>(scene: &Scene<G>) -> usize {
    LEAST_WEIGHT.max(scene.object_count() + scene.collision().pair_count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_forgets_the_oldest_snapshots() {
        let (mut scene, mut history) = (Scene::new(), History::default());
        let kept = BUDGET / LEAST_WEIGHT;
        for _ in 0..kept + 100 {
            history.record(&scene, &());
            scene.step(&mut ());
        }
        assert_eq!(history.snapshots.len(), kept);
        history.rewind(&mut scene, &mut (), 1_000.0);
        assert_eq!((scene.step_count(), history.weight), (100, 0));
    }
}
