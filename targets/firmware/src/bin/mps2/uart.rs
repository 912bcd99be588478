//! The board's first serial port, a CMSDK APB UART.

use core::{arch::asm, convert::Infallible};

use embedded_io::{ErrorType, Read, Write};

use crate::register::registers;

registers! {
    DATA = 0x4000_4000,
    STATE = 0x4000_4004,
    CONTROL = 0x4000_4008,
    INTERRUPT_CLEAR = 0x4000_400c,
    BAUD_DIVIDER = 0x4000_4010,
    SYSTICK_CONTROL = 0xe000_e010,
    SYSTICK_RELOAD = 0xe000_e014,
    NVIC_ENABLE = 0xe000_e100,
    NVIC_CLEAR_PENDING = 0xe000_e280,
}

/// The bits of the two directions, in `STATE` (buffer full), `CONTROL` (enabled) and `INTERRUPT_CLEAR`.
const TRANSMIT: u32 = 1 << 0;
const RECEIVE: u32 = 1 << 1;
const RECEIVE_INTERRUPT_ENABLED: u32 = 1 << 3;
const RECEIVE_IRQ: u32 = 1 << 0;
/// Enabled, on the core's clock, with no interrupt.
const SYSTICK_COUNTS_SILENTLY: u32 = 0b101;
const CLOCK_HZ: u32 = 25_000_000;
const BAUD: u32 = 115_200;

#[derive(Clone)]
pub struct Uart(());

impl Uart {
    pub fn enable() -> Self {
        // SAFETY: Masking interrupts touches no memory. A pending one still ends a `wfi`.
        unsafe { asm!("cpsid i") };
        BAUD_DIVIDER.write(CLOCK_HZ / BAUD);
        CONTROL.write(TRANSMIT | RECEIVE | RECEIVE_INTERRUPT_ENABLED);
        NVIC_ENABLE.write(RECEIVE_IRQ);
        // QEMU notices that the port takes input only when something wakes it, as a running timer does.
        SYSTICK_RELOAD.write(CLOCK_HZ / 10);
        SYSTICK_CONTROL.write(SYSTICK_COUNTS_SILENTLY);
        Self(())
    }
}

impl ErrorType for Uart {
    type Error = Infallible;
}

impl Read for Uart {
    /// Sleeps until a byte arrives.
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(byte) = buffer.first_mut() else { return Ok(0) };
        loop {
            INTERRUPT_CLEAR.write(RECEIVE);
            NVIC_CLEAR_PENDING.write(RECEIVE_IRQ);
            if STATE.read() & RECEIVE != 0 {
                *byte = DATA.read() as u8;
                return Ok(1);
            }
            // SAFETY: Waiting for an interrupt touches no memory.
            unsafe { asm!("wfi") };
        }
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        for &byte in bytes {
            DATA.write(byte.into());
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        while STATE.read() & TRANSMIT != 0 {}
        Ok(())
    }
}
