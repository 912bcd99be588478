//! The firmware on Arm's MPS2 board with the AN386 image, a Cortex-M4 that QEMU emulates.
#![no_std]
#![no_main]

mod files;
mod ram;
mod register;
mod uart;

use cortex_m_rt::{ExceptionFrame, entry, exception};
use habitude_firmware::Tables;
use semihosting::{eprintln, process};

use self::{files::HostFiles, uart::Uart};

#[entry]
fn main() -> ! {
    // `entry` turns this into a `&'static mut`.
    static mut TABLES: Tables = Tables::new();

    ram::fence();
    let mut uart = Uart::enable();
    let outcome = habitude_firmware::run(TABLES, &mut uart.clone(), &mut uart, &mut HostFiles);
    eprintln!("stack used: {} of {} bytes", ram::stack_high_water(), ram::stack_size());
    process::exit(outcome.is_err().into())
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    panic!("hard fault at {:#010x}", frame.pc())
}
