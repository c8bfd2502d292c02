//! State as a list of numbers, which is how copies of the engine pass it to each other.

/// Replaces each field that it is shown, so one list of fields serves for reading and for writing.
pub struct Exchange<'a>(pub &'a mut dyn FnMut(f64) -> f64);

impl Exchange<'_> {
    #[inline(never)]
    pub fn number(&mut self, field: &mut f64) {
        *field = self.0(*field);
    }

    #[inline(never)]
    pub fn count(&mut self, field: &mut u32) {
        *field = self.0((*field).into()) as u32;
    }

    #[inline(never)]
    pub fn flag(&mut self, field: &mut bool) {
        *field = self.0((*field).into()) != 0.0;
    }
}
