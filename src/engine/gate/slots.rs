//! A limit on how many tasks are under way, which other tabs may share.

/// Counts started work, abandoned work included.
pub struct Slots {
    pub limit: u32,
    busy: u32,
    leases: Option<Leases>,
}

/// A shared slot must be leased before it is used. Each lease serves one task and is then handed
/// back, so that a busy tab cannot keep the others out.
#[derive(Default)]
struct Leases {
    unused: u32,
    to_return: u32,
    wanted: bool,
}

impl Slots {
    pub const UNLIMITED: Self = Self { limit: u32::MAX, busy: 0, leases: None };

    pub fn share(&mut self) {
        self.leases = Some(Leases::default());
    }

    pub fn has_room(&self) -> bool {
        self.busy < self.limit
    }

    /// Whether a task that has passed every other gate still lacks a lease.
    pub fn lacks_lease(&self) -> bool {
        self.leases.as_ref().is_some_and(|leases| leases.unused == 0)
    }

    pub fn occupy(&mut self) {
        self.busy += 1;
        if let Some(leases) = &mut self.leases {
            leases.unused -= 1;
        }
    }

    pub fn vacate(&mut self) {
        self.busy -= 1;
        if let Some(leases) = &mut self.leases {
            leases.to_return += 1;
        }
    }

    pub fn add_lease(&mut self) {
        if let Some(leases) = &mut self.leases {
            leases.unused += 1;
        }
    }

    pub fn set_lease_wanted(&mut self, wanted: bool) {
        if let Some(leases) = &mut self.leases {
            leases.wanted = wanted;
        }
    }

    pub fn wants_lease(&self) -> bool {
        self.leases.as_ref().is_some_and(|leases| leases.wanted)
    }

    /// Takes the number of leases to hand back: those that have served, and those not needed.
    pub fn take_spent_leases(&mut self) -> u32 {
        self.leases.as_mut().map_or(0, |leases| {
            core::mem::take(&mut leases.to_return) + core::mem::take(&mut leases.unused)
        })
    }
}
