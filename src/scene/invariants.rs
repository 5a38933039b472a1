//! Checks that the parts of a scene agree with each other.

use super::Scene;

impl<G> Scene<G> {
    /// For jostle's own tests, and no part of its API. It reads the whole scene, and names the
    /// first invariant that is broken.
    #[doc(hidden)]
    pub fn check_invariants(&self) -> Result<(), String> {
        self.world.check_invariants()?;
        self.collision.check_invariants(&self.world)?;
        self.physics.check_invariants(&self.world)
    }
}
