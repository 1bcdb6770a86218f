//! A zip of one `index.html`, with no optional field. Zip libraries cannot be told where deflate's
//! blocks should end, and that choice is worth hundreds of bytes.

use std::io::Write;
use zopfli::{BlockType, DeflateEncoder, Options};

const FILE_NAME: &[u8] = b"index.html";
/// Length of the two headers and the end record.
pub const OVERHEAD: usize = 30 + 46 + 22 + 2 * FILE_NAME.len();
const ITERATION_COUNT: u64 = 30;

/// Deflates the pieces of a file, each in blocks of its own.
pub fn deflate(pieces: &[&[u8]], iteration_count: u64) -> Vec<u8> {
    let iteration_count = iteration_count.try_into().expect("iteration_count is at least 1");
    let options = Options { iteration_count, ..Options::default() };
    let mut encoder = DeflateEncoder::new(options, BlockType::Dynamic, Vec::new());
    let written = pieces.iter().try_for_each(|piece| encoder.write_all(piece));
    written.and_then(|()| encoder.finish()).expect("writing to memory succeeds")
}

/// Zips the file that `pieces` make up.
pub fn create_archive(pieces: &[&[u8]]) -> Vec<u8> {
    const VERSION: [u8; 2] = [20, 0];
    const NO_FLAGS: [u8; 2] = [0, 0];
    const DEFLATED: [u8; 2] = [8, 0];
    const MIDNIGHT_1_JANUARY_1980: [u8; 4] = [0, 0, 0x21, 0];
    const ONE_ENTRY: [u8; 8] = [0, 0, 0, 0, 1, 0, 1, 0];
    let encode = |length: usize| (length as u32).to_le_bytes();

    let file = pieces.concat();
    let deflated = deflate(pieces, ITERATION_COUNT);
    let header = [
        &VERSION[..],
        &NO_FLAGS,
        &DEFLATED,
        &MIDNIGHT_1_JANUARY_1980,
        &crc32fast::hash(&file).to_le_bytes(),
        &encode(deflated.len()),
        &encode(file.len()),
        &encode(FILE_NAME.len()),
    ]
    .concat();
    let entry = [&b"PK\x03\x04"[..], &header, FILE_NAME, &deflated].concat();
    let directory = [&b"PK\x01\x02"[..], &VERSION, &header, &[0; 14], FILE_NAME].concat();
    let end =
        [&b"PK\x05\x06"[..], &ONE_ENTRY, &encode(directory.len()), &encode(entry.len()), &[0; 2]];
    [entry, directory, end.concat()].concat()
}
