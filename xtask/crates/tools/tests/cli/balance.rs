//! `balance`.

use crate::{assert_fails_with, parse_report, run_tool};
use serde_json::Value;
use std::fs;

/// The cohort whose runs are the shortest.
const QUICK_COMMAND: &str = "balance --only reckless --seeds 0..6";

fn sum_counts<'a>(counts: impl Iterator<Item = &'a Value>) -> u64 {
    counts.map(|count| count.as_u64().unwrap()).sum()
}

#[test]
fn report_accounts_for_every_run() {
    let report = parse_report(&run_tool(".", &format!("{QUICK_COMMAND} --json")));
    let cohort = &report["reckless"];
    assert_eq!((&report["runs"], &cohort["wins"]), (&6.into(), &0.0.into()), "runs and wins");
    let floors = cohort["floors"].as_array().unwrap();
    assert_eq!(sum_counts(floors.iter().map(|floor| &floor["deaths"])), 6, "deaths");
    assert_eq!(sum_counts(cohort["killers"].as_object().unwrap().values()), 6, "killers");
    for (key, range) in [("mean_crowd", 0.5..100.0), ("idle_share", 0.0..0.9), ("fuel", 0.1..1.0)] {
        let value = floors[0][key].as_f64().unwrap();
        assert!(range.contains(&value), "expected floor 1's {key} in {range:?}, got {value}");
    }
}

#[test]
fn career_starts_as_novice_and_spends_its_gold() {
    let report = parse_report(&run_tool(".", "balance --only novice,career --seeds 0..2 --json"));
    let runs = report["career"]["career_runs"].as_array().unwrap();
    assert_eq!(runs.len(), 10, "the number of runs in a career");
    for key in ["mean_depth", "gold_banked", "median_minutes", "can_buy_share"] {
        assert_eq!(runs[0][key], report["novice"][key], "the first run's {key} and the novice's");
    }
    let upgrade_counts: Vec<_> = runs.iter().filter_map(|run| run["upgrades"].as_f64()).collect();
    assert!(
        upgrade_counts[0] == 0.0 && upgrade_counts.last() > Some(&0.0),
        "expected upgrades to rise from 0, got {upgrade_counts:?}"
    );
    let targets = report["targets"].as_array().unwrap();
    let measured_count = targets.iter().filter(|target| target["value"].is_number()).count();
    assert_eq!(measured_count, 9, "the number of targets with a figure in {targets:?}");
}

#[test]
fn plot_is_written_in_the_format_of_its_extension() {
    let directory = tempfile::tempdir().unwrap();
    for (file_name, expected) in [("survival.svg", b"<svg"), ("survival.png", b"\x89PNG")] {
        let arguments = format!("balance --only reckless --seeds 0..1 --plot {file_name}");
        let output = run_tool(&directory, &arguments);
        assert!(output.status.success(), "expected success, got {output:?}");
        let bytes = fs::read(directory.path().join(file_name)).unwrap();
        assert_eq!(&bytes[..4], expected, "the first bytes of {file_name}");
    }
}

#[test]
fn baseline_separates_a_real_change_from_noise() {
    let directory = tempfile::tempdir().unwrap();
    let mut baseline = parse_report(&run_tool(".", &format!("{QUICK_COMMAND} --json")));
    let estimates = &mut baseline["reckless"]["estimates"];
    estimates["mean_depth"]["value"] = 100.into();
    estimates["wins"]["value"] = 0.5.into();
    fs::write(directory.path().join("old.json"), format!("\u{feff}{baseline:#}\r\n")).unwrap();

    let output = run_tool(&directory, &format!("{QUICK_COMMAND} --baseline old.json"));
    let text = String::from_utf8_lossy(&output.stdout);
    let changes = text.lines().filter(|line| line.starts_with("| reckless "));
    let cells = changes.map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    let verdicts: Vec<_> = cells.map(|cells| (cells[1], cells[5])).collect();
    let expected = [("reckless wins", "within noise"), ("reckless mean_depth", "REAL")];
    assert_eq!(verdicts, expected, "the verdict on each changed figure");
}

#[test]
fn invalid_argument_is_reported_with_its_cause() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("cut.json"), "{\n\"runs\": ").unwrap();
    fs::write(directory.path().join("other.json"), "[1]").unwrap();
    for (arguments, expected) in [
        ("--seeds 7", "expected a range"),
        ("--seeds 9..5", "the range is empty"),
        ("--seeds 0..4000000000", "more than 100000 seeds"),
        ("--seeds a..b", "invalid digit"),
        ("--plot survival.pdf", "expected a .png or .svg file"),
        ("--baseline cut.json", "cut.json: EOF while parsing a value at line 2"),
        ("--baseline other.json", "other.json: no cohort has `estimates`"),
    ] {
        assert_fails_with(&run_tool(&directory, &format!("balance {arguments}")), expected);
    }
}
