//! The run ledger of `balance` and `replay`.

use crate::{assert_fails_with, parse_report, run_tool};
use rusqlite::Connection;
use std::fs;
use std::path::Path;

const COMMAND: &str = "balance --only reckless --seeds 0..4 --json --ledger runs.sqlite";

#[track_caller]
pub fn query_count(directory: &Path, sql: &str) -> i64 {
    let connection = Connection::open(directory.join("runs.sqlite")).unwrap();
    connection.query_one(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn balance_appends_runs_that_are_consistent_with_its_report() {
    let directory = tempfile::tempdir().unwrap();
    run_tool(&directory, COMMAND);
    let report = parse_report(&run_tool(&directory, COMMAND));
    let floor_count = (8.0 * report["reckless"]["mean_depth"].as_f64().unwrap()) as i64;
    let query = |sql| query_count(directory.path(), sql);
    for (sql, expected) in [
        ("PRAGMA user_version", 1),
        ("SELECT count(*) FROM runs WHERE cohort = 'reckless' AND outcome = 'died'", 8),
        ("SELECT count(*) FROM floors", floor_count),
        (
            "SELECT sum(amount) FROM damage WHERE target = 'Hero'",
            query("SELECT sum(hits) FROM floors"),
        ),
        (
            "SELECT sum(kills) FROM damage JOIN runs ON id = run_id WHERE target = 'Hero'
             AND (damage.depth, source, owner) = (runs.depth, killer_source, killer_owner)",
            8,
        ),
        ("SELECT count(DISTINCT run_id) FROM damage WHERE source = 'Lute' AND kills > 0", 8),
        ("SELECT count(DISTINCT run_id) FROM cards", 8),
    ] {
        let actual = query(sql);
        assert_eq!(actual, expected, "expected {expected} from `{sql}`, got {actual}");
    }
    let shares = report["reckless"]["damage_shares"].as_object().unwrap().values();
    let total: f64 = shares.map(|share| share.as_f64().unwrap()).sum();
    assert!((total - 1.0).abs() < 1e-9, "expected the damage shares to sum to 1, got {total}");
}

#[test]
fn file_that_is_not_a_current_ledger_is_refused_and_unchanged() {
    for (sql, expected) in [
        (None, "runs.sqlite: file is not a database"),
        (Some("CREATE TABLE notes (text)"), "runs.sqlite: the database is not a run ledger"),
        (
            Some("PRAGMA application_id = 0x3133424c; PRAGMA user_version = 2"),
            "runs.sqlite: expected schema version 1, found 2",
        ),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("runs.sqlite");
        match sql {
            Some(sql) => Connection::open(&path).unwrap().execute_batch(sql).unwrap(),
            None => fs::write(&path, "my notes\n").unwrap(),
        }
        let contents = fs::read(&path).unwrap();
        assert_fails_with(&run_tool(&directory, COMMAND), expected);
        assert!(
            fs::read(&path).unwrap() == contents,
            "expected an unchanged file for `{expected}`"
        );
    }
}
