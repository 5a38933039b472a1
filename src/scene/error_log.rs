use crate::error::Error;
use crate::limits::MAX_ERRORS;
use crate::warnings::Warnings;

/// The refusals that wait for `take_errors`.
#[derive(Debug, Default)]
pub(super) struct ErrorLog {
    errors: Vec<Error>,
    warnings: Warnings,
}

impl ErrorLog {
    /// Returns whether there was no error.
    #[inline]
    pub fn accept(&mut self, outcome: Result<(), Error>) -> bool {
        outcome.map_err(|error| self.report(error)).is_ok()
    }

    #[cold]
    pub fn report(&mut self, error: Error) {
        self.warnings.log(&error);
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        }
    }

    pub fn take(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.errors)
    }
}
