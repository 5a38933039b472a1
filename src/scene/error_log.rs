use crate::error::Error;
use crate::limits::MAX_ERRORS;

/// This many are logged in a row. After that the gaps double, as a fault may repeat every frame.
const LOGGED_AT_ONCE: u64 = 8;

/// The refusals that wait for `take_errors`.
#[derive(Debug, Default)]
pub(super) struct ErrorLog {
    errors: Vec<Error>,
    count: u64,
}

impl ErrorLog {
    /// Returns whether there was no error.
    #[inline]
    pub fn accept(&mut self, outcome: Result<(), Error>) -> bool {
        outcome.map_err(|error| self.report(error)).is_ok()
    }

    #[cold]
    pub fn report(&mut self, error: Error) {
        self.count += 1;
        if self.count <= LOGGED_AT_ONCE {
            log::warn!("{error}");
        } else if self.count.is_power_of_two() {
            log::warn!(
                "{error} (error {} of this scene; not all are logged)",
                self.count
            );
        }
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        }
    }

    pub fn take(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.errors)
    }
}
