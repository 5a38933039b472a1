//! A character as a record.

use super::settings::{Character, JumpKeeps};
use super::state::CharacterState;
use crate::error::Error;
use crate::format::{mirror, records};
use crate::limits::{MAX_MAGNITUDE, check_vector};

mirror!(
    records::JumpKeeps,
    JumpKeeps {
        All,
        AllButDescent,
        Nothing
    }
);

impl CharacterState {
    pub(in crate::physics) fn save(&self) -> records::Character {
        let Self {
            character,
            carried,
            slip,
            wind,
            is_carried_set,
            is_grounded,
            ground_cosine: _,
        } = *self;
        let Character {
            slope_limit,
            snap,
            step_up,
            corner_correction,
            side_correction,
            jump_keeps,
            is_shovable,
            is_top_down,
        } = character;
        let jump_keeps = records::JumpKeeps::of(jump_keeps);
        records::Character {
            slope_limit,
            snap,
            step_up,
            corner_correction,
            side_correction,
            jump_keeps,
            is_shovable,
            is_top_down,
            carried,
            slip,
            wind,
            is_carried_set,
            is_grounded,
        }
    }

    /// Its rigidbody checks the settings.
    pub(in crate::physics) fn load(record: &records::Character) -> Result<Self, Error> {
        let check = |velocity| check_vector("a character's velocity", velocity, MAX_MAGNITUDE);
        [record.carried, record.slip, record.wind]
            .into_iter()
            .try_for_each(check)?;
        Ok(Self {
            carried: record.carried,
            slip: record.slip,
            wind: record.wind,
            is_carried_set: record.is_carried_set,
            is_grounded: record.is_grounded,
            ..Self::new(Character {
                slope_limit: record.slope_limit,
                snap: record.snap,
                step_up: record.step_up,
                corner_correction: record.corner_correction,
                side_correction: record.side_correction,
                jump_keeps: record.jump_keeps.get(),
                is_shovable: record.is_shovable,
                is_top_down: record.is_top_down,
            })
        })
    }
}
