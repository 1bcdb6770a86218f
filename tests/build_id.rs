//! Which changes to the sources give a build another ID.

#[path = "../src/source_hash.rs"]
mod source_hash;

use fs_err as fs;
use source_hash::hash_sources;
use std::path::Path;
use tempfile::TempDir;
use thirteen_below::devtools::replay::BUILD_ID;
use walkdir::WalkDir;

/// Copies the package's Rust and text files, each through `convert_text`.
fn copy_sources(convert_text: fn(String) -> String) -> TempDir {
    let copy = TempDir::new().unwrap();
    for entry in ["src", "music", "glyphs"].into_iter().flat_map(WalkDir::new) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs" || extension == "txt") {
            let text = convert_text(fs::read_to_string(&path).unwrap());
            fs::create_dir_all(copy.path().join(path.parent().unwrap())).unwrap();
            fs::write(copy.path().join(&path), text).unwrap();
        }
    }
    copy
}

fn compute_build_id(root: &Path) -> String {
    format!("{}+{:08x}", env!("CARGO_PKG_VERSION"), hash_sources(root).unwrap())
}

#[test]
fn crlf_bom_and_editor_files_keep_the_id() {
    let copy = copy_sources(|text| {
        format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"))
    });
    for path in ["src/sim/.#mod.rs", "src/sim/mod.rs~", "music/.DS_Store"] {
        fs::write(copy.path().join(path), "text").unwrap();
    }
    assert_eq!(compute_build_id(copy.path()), BUILD_ID, "the ID of a CRLF checkout");
}

#[test]
fn only_the_rules_and_the_protocol_change_the_id() {
    let copy = copy_sources(|text| text);
    for (path, expects_change) in [
        ("src/sim/content/kinds.rs", true),
        ("src/sim/progress.rs", true),
        ("src/point.rs", true),
        ("src/audio/tracker.rs", true),
        ("music/band.txt", true),
        ("src/devtools/replay/format.rs", true),
        ("src/native/network/messages.rs", true),
        ("src/native/network/tests/mod.rs", false),
        ("src/native/main.rs", false),
        ("src/render/mod.rs", false),
        ("src/audio/synth.rs", false),
        ("music/timbres.txt", false),
        ("glyphs/sprites.txt", false),
    ] {
        let (previous_id, full_path) = (compute_build_id(copy.path()), copy.path().join(path));
        fs::write(&full_path, fs::read_to_string(&full_path).unwrap() + "edit").unwrap();
        let has_changed = compute_build_id(copy.path()) != previous_id;
        assert_eq!(has_changed, expects_change, "whether an edit of {path} changes the ID");
    }
}
