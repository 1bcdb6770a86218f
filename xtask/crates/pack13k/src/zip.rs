//! A zip with no optional field. Zip libraries cannot be told where deflate's blocks should end, and
//! that choice is worth hundreds of bytes.

use std::io::Write;
use zopfli::{BlockType, DeflateEncoder, Options};

pub const PAGE_NAME: &str = "index.html";
/// Length of the page's two headers and the end record.
pub const OVERHEAD: usize = 30 + 46 + 22 + 2 * PAGE_NAME.len();
const ITERATION_COUNT: u64 = 30;
/// Zopfli is slow, and a longer file gets only one iteration.
const MAX_ITERATED_LENGTH: usize = 256 << 10;

/// The part of a zip before its central directory, and that directory.
#[derive(Default)]
struct Archive {
    entries: Vec<u8>,
    directory: Vec<u8>,
}

/// Deflates the pieces of a file, each in blocks of its own.
pub fn deflate(pieces: &[&[u8]], iteration_count: u64) -> Vec<u8> {
    let iteration_count = iteration_count.try_into().expect("iteration_count is at least 1");
    let options = Options { iteration_count, ..Options::default() };
    let mut encoder = DeflateEncoder::new(options, BlockType::Dynamic, Vec::new());
    let written = pieces.iter().try_for_each(|piece| encoder.write_all(piece));
    written.and_then(|()| encoder.finish()).expect("writing to memory succeeds")
}

/// Zips the page that `pieces` make up.
pub fn create_archive(pieces: &[&[u8]]) -> Vec<u8> {
    create_archive_with_files(pieces, &[])
}

/// Zips the page that `pieces` make up, and `files` by name.
pub fn create_archive_with_files(pieces: &[&[u8]], files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = Archive::default();
    archive.add_entry(PAGE_NAME, pieces);
    files.iter().for_each(|(name, contents)| archive.add_entry(name, &[contents]));
    let Archive { entries, directory } = archive;
    let count = (files.len() as u16 + 1).to_le_bytes();
    let lengths = [directory.len(), entries.len()].map(encode_length).concat();
    [&entries[..], &directory, b"PK\x05\x06", &[0; 4], &count, &count, &lengths, &[0; 2]].concat()
}

/// Returns the number of bytes that a file adds to a zip.
pub fn measure_entry(name: &str, contents: &[u8]) -> usize {
    let mut archive = Archive::default();
    archive.add_entry(name, &[contents]);
    archive.entries.len() + archive.directory.len()
}

fn encode_length(length: usize) -> [u8; 4] {
    (length as u32).to_le_bytes()
}

impl Archive {
    fn add_entry(&mut self, name: &str, pieces: &[&[u8]]) {
        const VERSION: [u8; 2] = [20, 0];
        const UTF8_FLAG: [u8; 2] = [0, 8];
        const STORED: [u8; 2] = [0, 0];
        const DEFLATED: [u8; 2] = [8, 0];
        const MIDNIGHT_1_JANUARY_1980: [u8; 4] = [0, 0, 0x21, 0];

        let file = pieces.concat();
        let deflated =
            deflate(pieces, if file.len() > MAX_ITERATED_LENGTH { 1 } else { ITERATION_COUNT });
        let (method, data) =
            if deflated.len() < file.len() { (DEFLATED, &deflated) } else { (STORED, &file) };
        let header = [
            &VERSION[..],
            &if name.is_ascii() { [0; 2] } else { UTF8_FLAG },
            &method,
            &MIDNIGHT_1_JANUARY_1980,
            &crc32fast::hash(&file).to_le_bytes(),
            &encode_length(data.len()),
            &encode_length(file.len()),
            &encode_length(name.len()),
        ]
        .concat();
        let (name, offset) = (name.as_bytes(), encode_length(self.entries.len()));
        self.entries.extend([&b"PK\x03\x04"[..], &header, name, data].concat());
        self.directory
            .extend([&b"PK\x01\x02"[..], &VERSION, &header, &[0; 10], &offset, name].concat());
    }
}
