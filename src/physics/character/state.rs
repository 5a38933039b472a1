use super::settings::Character;
use crate::math::Vec2;

/// A character's settings, and what it remembers between steps. Velocities are in pixels a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CharacterState {
    pub character: Character,
    pub ground_cosine: f64,
    /// The velocity of what it rides. In the air, what it has kept of that.
    pub carried: Vec2,
    /// The sideways velocity of its slide down a steep slope. It ends with the slope.
    pub slip: Vec2,
    pub wind: Vec2,
    /// The game has set `carried` since the last step, so a jump keeps that and not the ground's.
    pub is_carried_set: bool,
    pub is_grounded: bool,
}

impl CharacterState {
    pub fn new(character: Character) -> Self {
        Self {
            character,
            ground_cosine: character.ground_cosine(),
            carried: Vec2::ZERO,
            slip: Vec2::ZERO,
            wind: Vec2::ZERO,
            is_carried_set: false,
            is_grounded: false,
        }
    }

    pub fn set_character(&mut self, character: Character) {
        (self.character, self.ground_cosine) = (character, character.ground_cosine());
    }

    pub fn set_carried(&mut self, velocity: Vec2) {
        (self.carried, self.slip, self.is_carried_set) = (velocity, Vec2::ZERO, true);
    }
}
