//! Zstandard archives, read as a stream.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::Result;
use ruzstd::decoding::{
    BlockDecodingStrategy, FrameDecoder,
    errors::{FrameDecoderError, ReadFrameHeaderError},
};

/// What `input` holds. An archive that was appended to has several frames.
pub fn unpacked(input: impl Read + Send) -> Result<impl Read + Send> {
    Ok(Frames { input: BufReader::new(input), decoder: FrameDecoder::new(), is_in_frame: false })
}

struct Frames<R> {
    input: R,
    decoder: FrameDecoder,
    is_in_frame: bool,
}

fn damaged() -> io::Error {
    io::Error::other("the archive is damaged or cut short")
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { input, decoder, is_in_frame } = self;
        while !*is_in_frame || decoder.can_collect() == 0 {
            if *is_in_frame && !decoder.is_finished() {
                decoder.decode_blocks(&mut *input, BlockDecodingStrategy::UptoBlocks(1)).map_err(|_| damaged())?;
                continue;
            }
            let stated = decoder.get_checksum_from_data().filter(|_| *is_in_frame);
            *is_in_frame = false;
            if stated.is_some() && stated != decoder.get_calculated_checksum() {
                return Err(damaged());
            }
            if input.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match decoder.reset(&mut *input) {
                Ok(()) => *is_in_frame = true,
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                    io::copy(&mut input.by_ref().take(length.into()), &mut io::sink())?;
                }
                Err(_) => return Err(damaged()),
            }
        }
        decoder.read(buffer)
    }
}
