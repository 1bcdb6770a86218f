//! `cargo xtask dist` and `cargo xtask size`.

use crate::harness::{
    append_text, assert_contains, assert_exit_code, copy_checkout, find_checkout, run_xtask,
    run_xtask_successfully,
};
use serde_json::Value;
use std::fs;

const ZIP_PATH: &str = "target/entry/thirteen-below.zip";

fn get_rows<'a>(report: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    report[key].as_array().unwrap().iter()
}

#[test]
fn committed_dist_is_what_source_builds() {
    run_xtask_successfully(&find_checkout(), "dist --check");
}

#[test]
fn report_adds_up_and_names_contents() {
    let output = run_xtask_successfully(&find_checkout(), "size --json --limit 99k");
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let sum_rows =
        |key| get_rows(&report, key).map(|row| row["packed"].as_u64().unwrap()).sum::<u64>();
    assert_eq!(
        report["bytes"],
        find_checkout().join(ZIP_PATH).metadata().unwrap().len(),
        "the reported size, and the zip's"
    );
    assert_eq!(report["bytes"], sum_rows("parts"), "the reported size, and the sum of the parts");
    assert_eq!(
        report["parts"][6]["packed"],
        sum_rows("modules"),
        "the code's size, and the sum of the modules"
    );

    let parts: Vec<_> = get_rows(&report, "parts").map(|part| &part["name"]).collect();
    assert_eq!(
        parts,
        ["zip", "unpacker", "shell", "sprites", "music", "text", "code"],
        "the reported parts, and the expected ones"
    );
    for part in get_rows(&report, "parts") {
        assert!(part["packed"].as_u64() > Some(100), "expected over 100 bytes, got {part}");
    }
    for (kind, name) in [("sprite", "Hero"), ("song", "camp")] {
        let is_listed =
            get_rows(&report, "items").any(|item| item["sort"] == kind && item["name"] == name);
        assert!(is_listed, "expected the {kind} {name} among the items");
    }
    // Inlining and v0 mangling both tend to attribute code to a parent module or a caller.
    let largest = get_rows(&report, "items").find(|item| item["sort"] == "function").unwrap();
    assert!(largest["packed"].as_f64() < Some(600.0), "expected under 600 bytes, got {largest}");
    let largest = &report["modules"][0];
    assert!(largest["packed"].as_u64() < Some(1500), "expected under 1,500 bytes, got {largest}");
    assert_eq!(report["waste"], Value::Array(Vec::new()), "expected no panic sites");
    let module = fs::read(find_checkout().join("target/entry/game.wasm")).unwrap();
    assert!(
        !module.windows(3).any(|bytes| bytes == b".rs"),
        "expected no panic location in the data"
    );
}

/// One test, because it builds a second checkout.
#[test]
fn another_checkout_builds_same_bytes_and_guards_its_dist() {
    let (checkout, copy) = (&find_checkout(), &copy_checkout("a checkout with spaces"));
    let read_dist = || fs::read(copy.join("dist/thirteen-below.zip")).unwrap();
    run_xtask_successfully(copy, "dist --limit 99k");
    let zip = read_dist();
    run_xtask_successfully(checkout, "size --limit 99k");
    assert!(zip == fs::read(checkout.join(ZIP_PATH)).unwrap(), "expected the same zip from both");

    append_text(
        &copy.join("src/web/shell.js"),
        "document.title = 'Quick zephyrs blow, vexing Jim';",
    );
    let stale = run_xtask(copy, "dist --check --limit 99k");
    assert_exit_code(&stale, 1);
    assert_contains(&stale.stderr, "is stale");

    let over = run_xtask(copy, &format!("dist --limit {}", zip.len()));
    let excess = fs::read(copy.join(ZIP_PATH)).unwrap().len() - zip.len();
    assert_exit_code(&over, 3);
    assert_contains(&over.stdout, &format!(": {excess} OVER the limit"));
    assert_contains(&over.stdout, "What grew most: shell +");
    assert!(read_dist() == zip, "expected dist/ to be unchanged");
}
