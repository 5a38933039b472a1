//! A rope of hinged links, which the player holds by one more hinge.

use anyhow::{Result, bail};
use jostle::tiled::MapObject;
use jostle::{Collider, Joint, JointId, ObjectId, Rigidbody, Scene, Vec2};
use serde::{Deserialize, Serialize};

use crate::chain;

const LINKS: u32 = 12;
const WIDTH: f32 = 4.0;
/// How near a link must be to the player's middle to be caught.
const REACH: f32 = 20.0;
/// The force with which the player, who weighs 1, pumps a swing.
const PUMP: f32 = 420.0;
const LEAP_SPEED: f32 = 400.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rope {
    pub links: Vec<ObjectId>,
    grip: Option<JointId>,
}

impl Rope {
    /// Hangs it along a line of the map. The `climbers` pass through it.
    pub fn hang<G>(scene: &mut Scene<G>, line: &MapObject, climbers: &[ObjectId]) -> Result<Self> {
        let [top, bottom] = line.points[..] else {
            bail!("rope {} is not a line of two points", line.id);
        };
        let light = Rigidbody::dynamic()
            .spinning()
            .with_mass(0.03)
            .with_drag(0.8);
        let points = chain::divide(top, bottom, LINKS);
        let links = chain::hang(scene, line.object, &points, |link, length| {
            link.with_collider(Collider::capsule(length + WIDTH, WIDTH))
                .with_rigidbody(light.clone())
        })?;
        for &link in &links {
            for &climber in climbers {
                scene.ignore_pair(link, climber, true);
            }
        }
        Ok(Self { links, grip: None })
    }

    pub fn is_held(&self) -> bool {
        self.grip.is_some()
    }

    /// Joins the player to the lowest link in reach, if there is one.
    pub fn catch<G>(&mut self, scene: &mut Scene<G>, player: ObjectId) -> Result<()> {
        let place = |object| scene.position(object).unwrap_or_default();
        let hands = place(player);
        let mut links = self.links.iter().rev().map(|&link| (link, place(link)));
        if let Some((link, at)) = links.find(|(_, at)| at.distance(hands) < REACH) {
            self.grip = Some(scene.add_joint(link, player, Joint::hinge(at))?);
        }
        Ok(())
    }

    /// Pushes to the left or the right. Setting the velocity would wipe out the swing.
    pub fn pump<G>(scene: &mut Scene<G>, player: ObjectId, way: f32) {
        if let Some(mut body) = scene.rigidbody_mut(player) {
            body.add_force(Vec2::X * (way * PUMP));
        }
    }

    pub fn let_go<G>(&mut self, scene: &mut Scene<G>) {
        self.grip.take().map(|grip| scene.remove_joint(grip));
    }

    /// Jumps off. The swing's speed is carried, so it lasts though the keys set the velocity.
    pub fn leap<G>(&mut self, scene: &mut Scene<G>, player: ObjectId) {
        self.let_go(scene);
        if let Some(mut body) = scene.rigidbody_mut(player) {
            let swing = body.velocity() + body.carried_velocity();
            body.set_carried_velocity([swing.x, 0.0]);
            body.set_velocity([0.0, swing.y.min(0.0) - LEAP_SPEED]);
        }
    }
}
