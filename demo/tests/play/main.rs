//! Plays each scene to a known outcome, through the same events that the window gives it.

mod breakout;
mod car;
mod exhibits;
mod pinball;
mod platformer;
mod sandbox;
mod saves;
mod slingshot;
mod survivor;

use anyhow::Result;
use jostle::{JointKind, Scene, Vec2};
use jostle_demo::catalog::ENTRIES;
use jostle_demo::input::Input;
use jostle_demo::script::Script;
use jostle_demo::stage::{Game, Play, Stage};

/// Sits at a game's controls.
struct Player<G> {
    play: Play<G>,
    input: Input,
}

impl<G: Game> Player<G> {
    fn of(play: Result<Play<G>>) -> Self {
        Self {
            play: play.unwrap(),
            input: Input::default(),
        }
    }

    /// Does one action of the script language, which the next frame will see.
    fn act(&mut self, action: &str) -> &mut Self {
        let script: Script = format!("0 {action}").parse().unwrap();
        script
            .events_at(0)
            .for_each(|event| self.input.handle(event));
        self
    }

    /// Presses a button, or releases it.
    fn hold(&mut self, button: &str, is_down: bool) -> &mut Self {
        let stroke = if is_down { "press" } else { "release" };
        self.act(&format!("{stroke} {button}"))
    }

    /// Plays what a headless run of a scene plays, and shows each frame to `watch`.
    fn follow(&mut self, scene: &str, frames: u64, mut watch: impl FnMut(&Play<G>)) -> &mut Self {
        let entry = ENTRIES.iter().find(|entry| entry.name == scene).unwrap();
        let script: Script = entry.script.parse().unwrap();
        for frame in 0..frames {
            script
                .events_at(frame)
                .for_each(|event| self.input.handle(event));
            watch(&self.wait(1).play);
        }
        self
    }

    fn point_at(&mut self, screen: Vec2) -> &mut Self {
        self.act(&format!("mouse {:.0} {:.0}", screen.x, screen.y))
    }

    fn wait(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.play.update(&self.input, 1.0 / 60.0).unwrap();
            self.input.end_frame();
            assert_eq!(self.play.scene.take_errors(), []);
        }
        self
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Play<G>) -> bool) -> &mut Self {
        const PATIENCE: u32 = 1_200;
        let came = (0..PATIENCE).any(|_| is_done(&self.wait(1).play));
        assert!(came, "still waiting, with {:?}", self.play.status());
        self
    }
}

/// How far the worst of a scene's hinges and welds has come apart.
fn widest_gap<G>(scene: &Scene<G>) -> f32 {
    let joints = scene.joints().filter_map(|joint| scene.joint(joint));
    let pins = joints.filter(|joint| matches!(joint.kind(), JointKind::Hinge | JointKind::Weld));
    pins.map(|pin| pin.anchors()[0].distance(pin.anchors()[1]))
        .fold(0.0, f32::max)
}
