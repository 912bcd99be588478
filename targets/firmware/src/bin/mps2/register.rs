//! Memory-mapped registers.

/// A 32-bit register.
#[derive(Clone, Copy)]
pub struct Register(*mut u32);

impl Register {
    /// # Safety
    ///
    /// The board must have a register at `address`, which changes no memory that Rust owns.
    pub const unsafe fn at(address: usize) -> Self {
        Self(address as *mut u32)
    }

    pub fn read(self) -> u32 {
        // SAFETY: `at` was promised a register.
        unsafe { self.0.read_volatile() }
    }

    pub fn write(self, value: u32) {
        // SAFETY: `at` was promised a register.
        unsafe { self.0.write_volatile(value) }
    }
}

/// Declares registers by their addresses in the board's memory map.
macro_rules! registers {
    ($($name:ident = $address:literal,)+) => {$(
        // SAFETY: The address is that of a register of the AN386 image or of the ARMv7-M core.
        const $name: $crate::register::Register = unsafe { $crate::register::Register::at($address) };
    )+};
}
pub(crate) use registers;
