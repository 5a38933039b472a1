//! The rules of events, held against a simple model while the scene is changed at random.
//!
//! Colliders are trigger boxes on whole pixels, so the model knows exactly which are in contact.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use jostle::{Channel, Collider, ColliderId, ExitReason, Hit, Interaction, Object, ObjectId};
use jostle::{Phase, ProfileId, Rigidbody, Scene};

use crate::common::*;

/// The older collider first, by the order of creation.
type Pair = [usize; 2];

#[derive(Default)]
struct Model {
    rng: Rng,
    kinds: Vec<(Channel, ProfileId)>,
    ages: BTreeMap<ColliderId, usize>,
    tags: BTreeMap<ObjectId, u64>,
    ignored: BTreeSet<[ObjectId; 2]>,
    /// The pairs that have had an Enter and no Exit.
    open: BTreeSet<Pair>,
    /// As the step began: the pairs whose shapes overlap, and whether the filters let them meet.
    overlapping: BTreeMap<Pair, bool>,
    /// The open pairs that a removal or a disabling has ended.
    cut: BTreeMap<Pair, ExitReason>,
    /// The colliders that callbacks have removed or disabled in this step.
    silenced: BTreeSet<usize>,
    /// This step's events, from the older side.
    heard: Log,
    /// What the newer side of a pair has yet to hear.
    owed: Option<(Phase, Hit)>,
    is_calm: bool,
}

impl Model {
    fn pair(&self, hit: &Hit) -> Pair {
        [hit.collider, hit.other_collider].map(|collider| self.ages[&collider])
    }

    fn place(&mut self) -> [f32; 2] {
        [(); 2].map(|()| self.rng.i8(-40..40).into())
    }

    fn add_collider(&mut self, scene: &mut Scene<Self>, object: ObjectId) {
        let [width, height] = [(); 2].map(|()| f32::from(2 * self.rng.u8(1..20)));
        let (_, profile) = *self.rng.choice(&self.kinds).unwrap();
        let collider = Collider::rect(width, height)
            .with_profile(profile)
            .trigger();
        self.ages.insert(
            scene.add_collider(object, collider).unwrap(),
            self.ages.len(),
        );
    }

    fn spawn(&mut self, scene: &mut Scene<Self>) {
        let tag = self.rng.u64(..);
        let object = scene.spawn(Object::at(self.place()).with_tag(tag)).unwrap();
        self.tags.insert(object, tag);
        self.add_collider(scene, object);
        if let Some(body) = self
            .rng
            .choice([
                None,
                Some(Rigidbody::kinematic()),
                Some(Rigidbody::dynamic()),
            ])
            .unwrap()
        {
            scene.add_rigidbody(object, body).unwrap();
        }
        scene.on_collision_enter(object, |scene, model, hit| {
            model.hear(scene, Phase::Enter, hit)
        });
        scene.on_collision_stay(object, |scene, model, hit| {
            model.hear(scene, Phase::Stay, hit)
        });
        scene.on_collision_exit(object, |scene, model, hit| {
            model.hear(scene, Phase::Exit, hit)
        });
    }

    fn silence(&mut self, collider: ColliderId, reason: ExitReason) {
        let age = self.ages[&collider];
        self.silenced.insert(age);
        for pair in self.open.iter().filter(|pair| pair.contains(&age)) {
            self.cut.entry(*pair).or_insert(reason);
        }
    }

    fn change(&mut self, scene: &mut Scene<Self>, suspect: Option<ObjectId>) {
        let objects: Vec<_> = scene.objects().collect();
        if objects.len() < self.rng.usize(2..24) {
            return self.spawn(scene);
        }
        let [any, other] = [(); 2].map(|()| *self.rng.choice(&objects).unwrap());
        let object = suspect
            .filter(|&suspect| scene.contains(suspect))
            .unwrap_or(any);
        let colliders: Vec<_> = scene.colliders_of(object).collect();
        let Some(&collider) = self.rng.choice(&colliders) else {
            return self.add_collider(scene, object);
        };
        let [(channel, _), (_, profile)] = [(); 2].map(|()| *self.rng.choice(&self.kinds).unwrap());
        match self.rng.u8(..12) {
            0 => {
                colliders
                    .into_iter()
                    .for_each(|collider| self.silence(collider, ExitReason::Removed));
                scene.despawn(object);
            }
            1 => {
                self.silence(collider, ExitReason::Removed);
                scene.remove_collider(collider);
            }
            2 => {
                self.silence(collider, ExitReason::Disabled);
                scene.collider_mut(collider).unwrap().set_enabled(false);
            }
            3 | 4 => scene.collider_mut(collider).unwrap().set_enabled(true),
            5 => self.add_collider(scene, object),
            6 => scene.collider_mut(collider).unwrap().set_profile(profile),
            7 => {
                let answer = self.rng.choice([
                    Interaction::Ignore,
                    Interaction::Overlap,
                    Interaction::Block,
                ]);
                scene
                    .manager_mut()
                    .set_interaction(profile, channel, answer.unwrap())
                    .unwrap();
            }
            8 => {
                let key = [object.min(other), object.max(other)];
                let is_ignored = !self.ignored.remove(&key) && self.ignored.insert(key);
                scene.ignore_pair(object, other, is_ignored);
            }
            _ => scene.teleport(object, self.place()),
        }
    }

    fn hear(&mut self, scene: &mut Scene<Self>, phase: Phase, hit: Hit) {
        assert_eq!(
            [hit.tag, hit.other_tag],
            [hit.object, hit.other_object].map(|object| self.tags[&object])
        );
        match self.owed.take() {
            Some(owed) => assert_eq!((phase, hit), owed, "both sides hear of a pair"),
            None => self.hear_first(phase, hit),
        }
        if !self.is_calm && self.rng.u8(..if phase == Phase::Stay { 60 } else { 8 }) == 0 {
            let suspect = self
                .rng
                .choice([None, Some(hit.object), Some(hit.other_object)])
                .unwrap();
            self.change(scene, suspect);
        }
    }

    fn hear_first(&mut self, phase: Phase, hit: Hit) {
        let pair = self.pair(&hit);
        assert!(pair[0] < pair[1], "the older side hears first");
        self.owed = Some((phase, hit.flipped()));
        self.heard.push((phase, hit));
        let meets = self.overlapping.get(&pair).copied();
        if phase == Phase::Exit {
            assert!(self.open.remove(&pair), "an Exit follows an Enter");
            let reason = hit.exit_reason.unwrap();
            let is_right = match reason {
                ExitReason::Separated => meets.is_none(),
                ExitReason::Filtered => meets != Some(true),
                _ => self.cut.get(&pair) == Some(&reason),
            };
            assert!(
                is_right,
                "{reason:?}, but {meets:?} and {:?}",
                self.cut.get(&pair)
            );
            self.cut.remove(&pair);
        } else {
            assert_eq!((meets, hit.exit_reason), (Some(true), None));
            assert!(
                !pair.iter().any(|age| self.silenced.contains(age))
                    && !self.cut.contains_key(&pair)
            );
            assert_eq!(self.open.insert(pair), phase == Phase::Enter);
        }
    }

    fn survey(&mut self, scene: &Scene<Self>) {
        let all = scene
            .objects()
            .flat_map(|object| scene.colliders_of(object));
        let mut all: Vec<_> = all
            .map(|id| (self.ages[&id], scene.collider(id).unwrap()))
            .collect();
        all.retain(|(_, collider)| collider.is_enabled());
        self.overlapping.clear();
        for (&(age, own), &(other_age, other)) in all
            .iter()
            .flat_map(|own| all.iter().map(move |other| (own, other)))
        {
            let objects = [
                own.object().min(other.object()),
                own.object().max(other.object()),
            ];
            if age < other_age && objects[0] != objects[1] && own.bounds().overlaps(other.bounds())
            {
                let answers = [[own, other], [other, own]].map(|[own, other]| {
                    let channel = scene.manager().profile_channel(other.profile()?)?;
                    scene.manager().interaction(own.profile()?, channel)
                });
                let meets = !answers.contains(&Some(Interaction::Ignore))
                    && !self.ignored.contains(&objects);
                self.overlapping.insert([age, other_age], meets);
            }
        }
    }

    fn step(&mut self, scene: &mut Scene<Self>) {
        self.survey(scene);
        self.silenced.clear();
        self.heard.clear();
        scene.step(self);

        assert_eq!(
            (self.owed, &self.cut),
            (None, &BTreeMap::new()),
            "all that is owed has been told"
        );
        let told = |wanted| {
            self.heard
                .iter()
                .filter(move |(phase, _)| *phase == wanted)
                .map(|(_, hit)| self.pair(hit))
        };
        assert!(told(Phase::Enter).is_sorted() && told(Phase::Stay).is_sorted());
        let lasting = |pair: &Pair| !pair.iter().any(|age| self.silenced.contains(age));
        let due: Vec<_> = self
            .overlapping
            .iter()
            .filter(|(pair, meets)| **meets && lasting(pair))
            .map(|(pair, _)| *pair)
            .collect();
        let mut in_contact: Vec<_> = told(Phase::Enter)
            .chain(told(Phase::Stay))
            .filter(lasting)
            .collect();
        in_contact.sort_unstable();
        assert_eq!(in_contact, due);
        assert_eq!(Vec::from_iter(self.open.iter().copied()), due);
        assert_eq!(scene.collision().pair_count(), due.len());
        let listed = scene.events().iter().map(|event| (event.phase, event.hit));
        assert!(
            listed.eq(self
                .heard
                .iter()
                .copied()
                .filter(|(phase, _)| *phase != Phase::Stay))
        );
    }
}

#[test]
fn events_keep_their_rules_under_random_changes() {
    let mut totals = [0; 3];
    for seed in 0..40 {
        let mut scene = weightless();
        let mut model = Model {
            rng: Rng::with_seed(seed),
            ..Model::default()
        };
        for name in ["A", "B", "C"] {
            let channel = scene.manager_mut().create_channel(name).unwrap();
            let profile = scene
                .manager_mut()
                .create_profile(name, channel, Interaction::Block);
            model.kinds.push((channel, profile.unwrap()));
        }
        for step in 0..400 {
            // Calm spells let bodies fall asleep and colliders settle into the still index.
            model.is_calm = step % 100 >= 55;
            for _ in 0..if model.is_calm { 0 } else { model.rng.u8(..5) } {
                model.change(&mut scene, None);
            }
            model.step(&mut scene);
            totals = [0, 1, 2].map(|phase| totals[phase] + tally(&model.heard)[phase]);
        }
        assert_eq!(scene.take_errors(), []);
    }
    assert!(totals.iter().all(|&total| total > 10_000), "{totals:?}");
}
