//! The gates of one queue, asked as one.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::iter;

use super::slots::Slots;
use super::{Gate, Loan, Refusal, Task, Wait};
use crate::engine::{GroupId, Millis};

/// Every queue has slots. The other gates cost nothing until they are installed.
#[derive(Default)]
pub struct Gates {
    pub slots: Slots,
    /// In the order of their reasons.
    pub installed: Vec<Box<dyn Gate>>,
}

impl Gates {
    pub fn get<G: Gate>(&self) -> Option<&G> {
        self.installed.iter().find_map(|gate| <dyn Any>::downcast_ref(gate.as_ref()))
    }

    pub fn get_mut<G: Gate>(&mut self) -> Option<&mut G> {
        self.installed.iter_mut().find_map(|gate| <dyn Any>::downcast_mut(gate.as_mut()))
    }

    pub fn install(&mut self, gate: Box<dyn Gate>) {
        let place = self.installed.iter().filter(|other| other.reason() < gate.reason()).count();
        self.installed.insert(place, gate);
    }

    pub fn uninstall<G: Gate>(&mut self) {
        if let Some(place) =
            self.installed.iter().position(|gate| <dyn Any>::is::<G>(gate.as_ref()))
        {
            self.installed.remove(place);
        }
    }

    /// The first refusal, if there is any.
    #[inline(always)]
    pub fn ask(&self, task: Task, now: Millis) -> Result<(), Refusal> {
        ask(&self.slots, task, now)?;
        for gate in &self.installed {
            ask(gate.as_ref(), task, now)?;
        }
        Ok(())
    }

    /// The first refusal of a gate that would not lend either.
    pub fn ask_for_loan(&self, task: Task, loan: &Loan, now: Millis) -> Result<(), Refusal> {
        let slots: &dyn Gate = &self.slots;
        iter::once(slots)
            .chain(self.installed.iter().map(AsRef::as_ref))
            .filter(|gate| !gate.lends(task, loan))
            .try_for_each(|gate| ask(gate, task, now))
    }

    /// Whether any gate would park the task. That never depends on the time.
    pub fn parks(&self, task: Task) -> bool {
        self.installed.iter().any(|gate| gate.ask(task, 0.0) == Err(Wait::Parked))
    }

    #[inline(always)]
    pub fn charge(&mut self, task: Task, now: Millis) {
        self.slots.charge(task, now);
        for gate in &mut self.installed {
            gate.charge(task, now);
        }
    }

    #[inline(always)]
    pub fn release(&mut self, task: Task, was_run: bool) -> Option<GroupId> {
        let mut group = self.slots.release(task, was_run);
        for gate in &mut self.installed {
            group = gate.release(task, was_run).or(group);
        }
        group
    }
}

#[inline(always)]
fn ask(gate: &(impl Gate + ?Sized), task: Task, now: Millis) -> Result<(), Refusal> {
    gate.ask(task, now).map_err(|wait| Refusal { reason: gate.reason(), wait })
}
