//! Rollback netcode with the `ggrs` crate, and a player who joins late from a save.
//!
//! ```sh
//! cargo run --example rollback --features serde
//! ```
//!
//! Each player turns a paddle that knocks falling boxes into goals. The network is made of channels
//! in memory, so all the players run in this one process.

use std::collections::VecDeque;
use std::error::Error;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use ggrs::{Frame, GgrsError, GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder};
use jostle::{
    Bounds, Collider, Component, Joint, JointId, Object, ObjectId, ProfileId, Registry, Rigidbody,
    Scene,
};
use serde::{Deserialize, Serialize};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const BOX: u64 = 1;
const GOAL: u64 = 2;

/// The game's own state, which goes beside the scene in every snapshot and save.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Game {
    /// One hinge for each player.
    paddles: Vec<JointId>,
    goals: u32,
}

/// Drops a box every ten steps.
#[derive(Clone, Serialize, Deserialize)]
struct Chute {
    steps: u32,
}

impl Component<Game> for Chute {
    fn update(&mut self, scene: &mut Scene<Game>, _: &mut Game, _: ObjectId, _: f32) {
        self.steps += 1;
        if self.steps.is_multiple_of(10) {
            let x = (self.steps * 37 % 410) as f32 - 205.0;
            let object = Object::at([x, -160.0])
                .with_tag(BOX)
                .with_collider(Collider::rect(18.0, 12.0).with_restitution(0.3))
                .with_rigidbody(Rigidbody::dynamic().spinning().with_angular_velocity(2.0));
            scene.spawn(object).expect("the box is valid");
        }
    }
}

fn components() -> Registry<Game> {
    Registry::new().with::<Chute>("chute")
}

/// All that is rolled back.
#[derive(Clone)]
struct State {
    scene: Scene<Game>,
    game: Game,
}

impl State {
    /// An empty scene with the rules. They are on a profile, so that loading keeps them.
    fn empty() -> Self {
        let mut scene: Scene<Game> = Scene::new();
        scene.on_collision_enter(ProfileId::DEFAULT, |scene, game, hit| {
            if hit.tag == BOX && hit.other_tag == GOAL && scene.despawn(hit.object) {
                game.goals += 1;
            }
        });
        let game = Game::default();
        Self { scene, game }
    }

    fn for_two_players() -> Result<Self> {
        let mut state = Self::empty();
        let scene = &mut state.scene;
        // No player's view may decide what freezes.
        scene.set_bounds(Bounds::World);
        let floor = Object::at([0.0, 110.0]).with_collider(Collider::rect(480.0, 20.0));
        let floor = scene.spawn(floor)?;
        scene.add_component(floor, Chute { steps: 0 })?;
        let goal = Object::at([0.0, 260.0]).with_collider(Collider::rect(1e4, 200.0).trigger());
        scene.spawn(goal.with_tag(GOAL))?;
        state.add_player(-160.0)?;
        state.add_player(160.0)?;
        Ok(state)
    }

    fn add_player(&mut self, x: f32) -> Result {
        let post = self.scene.spawn(Object::at([x, 30.0]))?;
        let paddle = Object::at([x, 30.0])
            .with_collider(Collider::capsule(132.0, 12.0))
            .with_rigidbody(Rigidbody::dynamic().spinning().with_mass(20.0));
        let paddle = self.scene.spawn(paddle)?;
        let hinge = self
            .scene
            .add_joint(post, paddle, Joint::hinge([x, 30.0]))?;
        self.game.paddles.push(hinge);
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        let scene = self.scene.save(&components())?;
        Ok(postcard::to_allocvec(&(&self.game, scene))?)
    }

    fn load(bytes: &[u8]) -> Result<Self> {
        let (game, saved): (Game, &[u8]) = postcard::from_bytes(bytes)?;
        let mut scene = Self::empty().scene;
        scene.load(saved, &components())?;
        Ok(Self { scene, game })
    }

    fn checksum(&self) -> u128 {
        u128::from(self.game.goals) << 64 | u128::from(self.scene.state_hash())
    }

    /// Does what ggrs asks. A clone of the scene is a snapshot.
    fn handle(&mut self, request: GgrsRequest<Config>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, Some(self.clone()), Some(self.checksum()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let snapshot = cell.data().expect("ggrs loads only what was saved");
                self.scene.clone_from(&snapshot.scene);
                self.game.clone_from(&snapshot.game);
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                for (&paddle, (stick, _)) in self.game.paddles.iter().zip(inputs) {
                    let mut hinge = self.scene.joint_mut(paddle).expect("no paddle is removed");
                    hinge.set_motor(3.0 * f32::from(stick), 1e7);
                }
                self.scene.step(&mut self.game);
            }
        }
    }
}

struct Config;

impl ggrs::Config for Config {
    /// How far the stick is pushed, from −2 to 2.
    type Input = i8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = State;
    /// The player's number.
    type Address = usize;
}

/// Stands in for a player's hand. It changes often, so that predictions are often wrong.
fn stick(player: usize, frame: Frame) -> i8 {
    fastrand::Rng::with_seed((frame as u64 / 12) << 8 | player as u64).i8(-2..=2)
}

/// In every frame ggrs rolls back seven, plays them again and compares the checksums.
fn sync_test(mut state: State, frames: Frame) -> Result<State> {
    let players = state.game.paddles.len();
    let mut session = SessionBuilder::<Config>::new()
        .with_num_players(players)?
        .with_check_distance(7)
        .start_synctest_session()?;
    for frame in 0..frames {
        for player in 0..players {
            session.add_local_input(player, stick(player, frame))?;
        }
        for request in session.advance_frame()? {
            state.handle(request);
        }
    }
    Ok(state)
}

/// One player's end of a network on which each message is a few frames late.
struct Link {
    player: usize,
    outboxes: Vec<Sender<(usize, Message)>>,
    inbox: Receiver<(usize, Message)>,
    /// What arrived in each of the last polls.
    delayed: VecDeque<Vec<(usize, Message)>>,
}

impl Link {
    fn between(players: usize) -> impl Iterator<Item = Self> {
        let (outboxes, inboxes): (Vec<_>, Vec<_>) = (0..players).map(|_| channel()).unzip();
        (0..).zip(inboxes).map(move |(player, inbox)| Self {
            player,
            outboxes: outboxes.clone(),
            inbox,
            delayed: vec![Vec::new(); 6].into(),
        })
    }
}

impl ggrs::NonBlockingSocket<usize> for Link {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        // As on a real network, what is sent to a player who has left is lost.
        _ = self.outboxes[to].send((self.player, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        self.delayed.push_back(self.inbox.try_iter().collect());
        self.delayed.pop_front().unwrap_or_default()
    }
}

/// One player's machine, in a session that lasts until an agreed frame.
struct Peer {
    player: usize,
    session: P2PSession<Config>,
    state: State,
    /// The state at the agreed frame, which a rollback may still replace.
    last: Option<State>,
    rollbacks: u32,
}

impl Peer {
    fn new(state: State, link: Link) -> Result<Self> {
        let (player, players) = (link.player, link.outboxes.len());
        // Nobody leaves, however slow this machine is.
        let mut builder = SessionBuilder::new()
            .with_num_players(players)?
            .with_disconnect_timeout(Duration::from_secs(3_600));
        for other in (0..players).filter(|&other| other != player) {
            builder = builder.add_player(PlayerType::Remote(other), other)?;
        }
        let builder = builder.add_player(PlayerType::Local, player)?;
        Ok(Self {
            player,
            session: builder.start_p2p_session(link)?,
            state,
            last: None,
            rollbacks: 0,
        })
    }

    /// Plays one frame, and returns whether the state at `end` is final.
    fn tick(&mut self, end: Frame) -> Result<bool> {
        self.session.poll_remote_clients();
        let input = stick(self.player, self.session.current_frame());
        self.session.add_local_input(self.player, input)?;
        let requests = match self.session.advance_frame() {
            Err(GgrsError::NotSynchronized) => return Ok(false),
            requests => requests?,
        };
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { frame, .. } if frame == end => {
                    self.last = Some(self.state.clone());
                }
                GgrsRequest::LoadGameState { .. } => self.rollbacks += 1,
                _ => {}
            }
            self.state.handle(request);
        }
        Ok(self.session.confirmed_frame() >= end)
    }
}

/// Gives each state to a player, and returns what they have after `frames`, which must be the same.
fn play_online(states: Vec<State>, frames: Frame) -> Result<Vec<State>> {
    let links = Link::between(states.len());
    let peers = (states.into_iter().zip(links)).map(|(state, link)| Peer::new(state, link));
    let mut peers = peers.collect::<Result<Vec<_>>>()?;
    let mut is_final = false;
    while !is_final {
        is_final = true;
        for peer in &mut peers {
            is_final &= peer.tick(frames)?;
        }
    }
    let mut states: Vec<State> = Vec::new();
    for peer in peers {
        let (player, rollbacks) = (peer.player, peer.rollbacks);
        let state = peer.last.ok_or("the last frame was never saved")?;
        let (goals, hash) = (state.game.goals, state.scene.state_hash());
        println!("player {player}: {rollbacks} rollbacks, {goals} goals, state {hash:016x}");
        assert!(rollbacks > 0, "the network was never late");
        assert!(states.iter().all(|it| it.checksum() == state.checksum()));
        states.push(state);
    }
    Ok(states)
}

/// A ggrs session has a fixed set of players. So the two stop at an agreed frame, one of them
/// sends the newcomer a save, and all three begin a new session.
fn join_late(mut states: Vec<State>) -> Result<Vec<State>> {
    let bytes = states[0].save()?;
    println!("player 2 joins from a save of {} bytes", bytes.len());
    states.push(State::load(&bytes)?);
    for state in &mut states {
        state.add_player(0.0)?;
    }
    Ok(states)
}

fn main() -> Result {
    let goals = sync_test(State::for_two_players()?, 600)?.game.goals;
    println!("the sync test passed, with {goals} goals");

    let two = vec![State::for_two_players()?, State::for_two_players()?];
    play_online(join_late(play_online(two, 300)?)?, 600)?;
    Ok(())
}

#[test]
fn the_sync_test_passes_while_boxes_spin_and_are_despawned() -> Result {
    let State { scene, game } = sync_test(State::for_two_players()?, 600)?;
    let boxes = scene.objects().filter(|&it| scene.tag(it) == Some(BOX));
    let angles: Vec<_> = boxes.filter_map(|it| scene.angle(it)).collect();
    assert!(game.goals >= 10 && angles.len() as u32 == 60 - game.goals);
    assert!(angles.iter().any(|angle| angle.abs() > 1.0));
    Ok(())
}

#[test]
fn the_sync_test_catches_what_a_snapshot_does_not_hold() -> Result {
    use std::sync::atomic::{AtomicU32, Ordering};
    static ENTERS: AtomicU32 = AtomicU32::new(0);
    let mut state = State::for_two_players()?;
    (state.scene).on_collision_enter(ProfileId::DEFAULT, |_, game, _| {
        game.goals = ENTERS.fetch_add(1, Ordering::Relaxed);
    });
    let error = sync_test(state, 600).err().expect("it must fail");
    assert!(matches!(
        error.downcast_ref(),
        Some(GgrsError::MismatchedChecksum { .. })
    ));
    Ok(())
}

#[test]
fn a_third_player_joins_from_a_save_and_stays_in_step() -> Result {
    let two = vec![State::for_two_players()?, State::for_two_players()?];
    let three = join_late(play_online(two, 300)?)?;
    let goals_before = three[2].game.goals;
    // With the same inputs and no network, the first player's own state must come to the same.
    let expected = sync_test(three[0].clone(), 600)?;
    let newcomer = &play_online(three, 600)?[2];
    assert_eq!(newcomer.checksum(), expected.checksum());
    assert!(goals_before > 0 && newcomer.game.goals > goals_before + 10);
    Ok(())
}
