//! The board has no flash that a program can write, so the state is a file on the debugger's or
//! the emulator's host, reached by semihosting.

use core::ffi::CStr;

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use habitude_firmware::Storage;
use semihosting::{fs, io};

const SAVED: &CStr = c"habitude.state";
const DRAFT: &CStr = c"habitude.draft";

pub struct HostFiles;

impl Storage for HostFiles {
    fn saved(&mut self) -> Option<impl Read> {
        fs::File::open(SAVED).ok().map(File)
    }

    fn draft(&mut self) -> Option<impl Write> {
        fs::File::create(DRAFT).ok().map(File)
    }

    fn commit(&mut self) -> Option<()> {
        fs::rename(DRAFT, SAVED).ok()
    }
}

struct File(fs::File);

impl ErrorType for File {
    type Error = ErrorKind;
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        io::Read::read(&mut self.0, buffer).map_err(|_| ErrorKind::Other)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        io::Write::write_all(&mut self.0, bytes).map(|()| bytes.len()).map_err(|_| ErrorKind::WriteZero)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        io::Write::flush(&mut self.0).map_err(|_| ErrorKind::Other)
    }
}
