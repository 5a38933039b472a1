//! Small, whole games.

mod breakout;
mod car;
mod pinball;
mod platformer;
mod slingshot;
mod survivor;

pub use breakout::Breakout;
pub use car::Car;
pub use pinball::Pinball;
pub use platformer::Platformer;
pub use slingshot::Slingshot;
pub use survivor::Survivor;

use serde::{Deserialize, Serialize};

use crate::paint::Painter;

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// It is not over.
    Playing,
    /// The player has won.
    Won,
    /// The player has lost.
    Lost,
}

impl Outcome {
    fn announce(self, painter: &mut Painter) {
        match self {
            Self::Playing => {}
            Self::Won => painter.banner("You win! Backspace plays again."),
            Self::Lost => painter.banner("Game over. Hold R to rewind, or press Backspace."),
        }
    }
}
