//! Runs wasm-opt. A source map carries each instruction's origin through it, as a line number.

use crate::workspace::Workspace;
use anyhow::{Result, anyhow};
use pack13k::attribution::Mapping;
use pack13k::wasm::{self, SectionId};
use serde_json::Value;
use xshell::Shell;

/// The features that rustc's output needs, then three promises that the game keeps: it never traps
/// on purpose, starts with zeroed memory, and has no pointer under 1,024. wasmparser validates the
/// result in far less time than wasm-opt would.
const COMMON_ARGUMENTS: [&str; 7] = [
    "--enable-bulk-memory",
    "--enable-nontrapping-float-to-int",
    "--traps-never-happen",
    "--zero-filled-memory",
    "--low-memory-unused",
    "--no-validation",
    "--debuginfo",
];

/// Runs wasm-opt once for each of `runs`. Returns the module, with its name section only, and what
/// became of `mappings`.
pub fn optimize_module(
    workspace: &Workspace,
    module: &[u8],
    mappings: &[Mapping],
    runs: &[Vec<String>],
) -> Result<(Vec<u8>, Vec<Mapping>)> {
    let (shell, directory) = (Shell::new()?, tempfile::tempdir()?);
    shell.change_dir(&directory);
    let module = wasm::strip_custom_sections(module, &["name"])?;
    shell.write_file("wasm", &module)?;
    shell.write_file("map", encode_source_map(mappings, find_code_start(&module))?)?;
    for arguments in runs {
        (workspace.create_wasm_opt_command(&shell)?)
            .args(["wasm", "-ism", "map", "-o", "wasm", "-osm", "map"])
            .args(COMMON_ARGUMENTS)
            .args(arguments.iter().flat_map(|argument| argument.split_whitespace()))
            .read()?;
    }
    let module = wasm::strip_custom_sections(&shell.read_binary_file("wasm")?, &["name"])?;
    let map = serde_json::from_str(&shell.read_file("map")?)?;
    let mappings = parse_source_map(&map, find_code_start(&module))?;
    Ok((module, mappings))
}

fn find_code_start(module: &[u8]) -> usize {
    wasm::find_section(module, SectionId::Code).unwrap_or_default().start
}

fn encode_source_map(mappings: &[Mapping], code_start: usize) -> Result<String> {
    let mut segments = Vec::new();
    let (mut last_offset, mut last_line) = (0, 0);
    for mapping in mappings {
        let (offset, line) = ((code_start + mapping.offset) as i64, mapping.origin as i64);
        let mut segment = Vec::new();
        for field in [offset - last_offset, 0, line - last_line, 0] {
            vlq::encode(field, &mut segment)?;
        }
        segments.push(String::from_utf8(segment)?);
        (last_offset, last_line) = (offset, line);
    }
    // wasm-opt requires the keys in this order.
    Ok(format!(r#"{{"version":3,"sources":["-"],"names":[],"mappings":"{}"}}"#, segments.join(",")))
}

fn parse_source_map(map: &Value, code_start: usize) -> Result<Vec<Mapping>> {
    let (mut offset, mut line) = (0, 0);
    let mut mappings = Vec::new();
    for segment in map["mappings"].as_str().unwrap_or_default().split_terminator(',') {
        let mut digits = segment.bytes().peekable();
        let mut fields = Vec::new();
        while digits.peek().is_some() {
            let field = vlq::decode(&mut digits);
            fields.push(field.map_err(|_| anyhow!("wasm-opt wrote an invalid source map"))?);
        }
        offset += fields[0];
        if let Some(line_delta) = fields.get(2) {
            line += line_delta;
            mappings.push(Mapping { offset: offset as usize - code_start, origin: line as usize });
        }
    }
    Ok(mappings)
}
