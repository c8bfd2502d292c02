//! What the host asks a queue about the slots that it shares.

use super::Queue;
use crate::engine::gate::Reason;
use crate::engine::gate::leases::Leases;

impl Queue {
    /// How many tasks could use a lease: none, unless one waited for nothing else at the last poll.
    /// Tasks that came since then do not change that, or the requests for one would lose their turn.
    pub fn leases_wanted(&self) -> u32 {
        let was_refused = self.refusal().is_some_and(|refusal| refusal.reason == Reason::Shared);
        if was_refused && !self.paused { self.in_line().min(self.gates.slots.free()) } else { 0 }
    }

    /// Takes the number of leases to hand back.
    pub fn take_spent_leases(&mut self) -> u32 {
        // Looks first, because changing a gate asks for another poll.
        match self.gates.get().map_or(0, Leases::spent) {
            0 => 0,
            _ => self.gate::<Leases>().take_spent(),
        }
    }
}
