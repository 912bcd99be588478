//! Holding the firmware to its 64 KiB on a board that has more, and measuring its stack.

use core::arch::asm;

use cortex_m_rt::STACK_PAINT_VALUE;

use crate::register::registers;

registers! {
    MPU_CONTROL = 0xe000_ed94,
    MPU_REGION_NUMBER = 0xe000_ed98,
    MPU_REGION_BASE = 0xe000_ed9c,
    MPU_REGION_ATTRIBUTES = 0xe000_eda0,
}

const ENABLED: u32 = 1;
const DEVICE: u32 = 1 << 16;
const NORMAL: u32 = 1 << 17;
const READ_WRITE: u32 = 0b011 << 24;
const READ_ONLY: u32 = 0b110 << 24;
const NO_EXECUTE: u32 = 1 << 28;

/// The base, size and attributes of flash, RAM and the peripherals. A size is a power of two.
const REGIONS: [(u32, u32, u32); 3] = [
    (0x0000_0000, 256 << 10, NORMAL | READ_ONLY),
    (0x2000_0000, 64 << 10, NORMAL | READ_WRITE | NO_EXECUTE),
    (0x4000_0000, 64 << 10, DEVICE | READ_WRITE | NO_EXECUTE),
];

unsafe extern "C" {
    /// The stack's top and bottom, from `memory.x`.
    static _stack_start: u32;
    static _stack_end: u32;
}

/// Makes any access outside [`REGIONS`] a fault, a stack overflow included.
pub fn fence() {
    for (number, (base, size, attributes)) in (0..).zip(REGIONS) {
        MPU_REGION_NUMBER.write(number);
        MPU_REGION_BASE.write(base);
        MPU_REGION_ATTRIBUTES.write(attributes | (size.ilog2() - 1) << 1 | ENABLED);
    }
    MPU_CONTROL.write(ENABLED);
    // SAFETY: The barriers only make the new regions take effect.
    unsafe { asm!("dsb", "isb") };
}

pub fn stack_size() -> usize {
    (&raw const _stack_start).addr() - (&raw const _stack_end).addr()
}

/// The most bytes of stack ever in use: all above the paint that is left from the reset.
pub fn stack_high_water() -> usize {
    let addresses = ((&raw const _stack_end).addr()..(&raw const _stack_start).addr()).step_by(size_of::<u32>());
    let untouched = addresses.take_while(|&address| word_at(address) == STACK_PAINT_VALUE).count();
    stack_size() - untouched * size_of::<u32>()
}

fn word_at(address: usize) -> u32 {
    let word;
    // SAFETY: The load changes nothing. It is assembly because Rust may not read the unused stack.
    unsafe { asm!("ldr {}, [{}]", out(reg) word, in(reg) address, options(nostack, readonly)) };
    word
}
