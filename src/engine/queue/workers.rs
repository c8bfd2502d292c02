//! What the host tells a queue about its workers.

use super::Queue;
use crate::engine::Millis;
use crate::engine::gate::workers::Workers;

impl Queue {
    /// Its workers, if it has any.
    pub fn workers(&self) -> Option<&Workers> {
        self.gates.get()
    }

    /// Tells the gate something about one worker, for which tasks may have been waiting.
    pub fn tell_of_worker<R: Default>(
        &mut self,
        number: u8,
        tell: impl FnOnce(&mut Workers) -> R,
    ) -> R {
        let answer = self.gates.get_mut().map(tell).unwrap_or_default();
        self.unpark(number.into());
        answer
    }

    /// To be called from the timer that [`demand`](Self::demand) asks for, before polling, and from
    /// nowhere else: silence means something only if waiting messages have had their turn.
    pub fn check_workers(&mut self, now: Millis) {
        if let Some(workers) = self.gates.get_mut::<Workers>() {
            workers.check(now);
        }
    }
}
