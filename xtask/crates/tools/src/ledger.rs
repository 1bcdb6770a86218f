//! Appends runs to an SQLite database.

use crate::run_result::{FloorResult, Outcome, RunResult};
use anyhow::{Context, Result, bail};
use rusqlite::{Connection, Transaction, TransactionBehavior, params};
use std::path::{Path, PathBuf};
use thirteen_below::devtools::replay::BUILD_ID;
use thirteen_below::sim::Kind;

/// Stored as `PRAGMA user_version`.
const SCHEMA_VERSION: i32 = 1;
/// Stored as `PRAGMA application_id`, which distinguishes a ledger from any other database.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"13BL");

/// What produced a run.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Cohort(&'a str),
    Replay(&'a Path),
}

pub struct Ledger {
    connection: Connection,
    path: PathBuf,
}

impl Ledger {
    /// Opens or creates the ledger at `path`. Any other file there is refused and left unchanged.
    pub fn open(path: &Path) -> Result<Self> {
        let open_connection = || {
            // An absolute path is never one of SQLite's special names, such as `:memory:`.
            let mut connection = Connection::open(std::path::absolute(path)?)?;
            prepare_schema(&mut connection)?;
            anyhow::Ok(connection)
        };
        let connection = open_connection()
            .with_context(|| format!("cannot open the ledger {}", path.display()))?;
        Ok(Self { connection, path: path.into() })
    }

    /// Appends all of `runs` in one transaction.
    pub fn append_runs(&mut self, origin: Origin, runs: &[RunResult]) -> Result<()> {
        let mut insert_all = || {
            let transaction = self.connection.transaction()?;
            runs.iter().try_for_each(|run| insert_run(&transaction, origin, run))?;
            transaction.commit()
        };
        insert_all().with_context(|| format!("cannot write the ledger {}", self.path.display()))
    }
}

fn prepare_schema(connection: &mut Connection) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let read_pragma = |name| transaction.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    // SQLite's own `schema_version` is 0 until the first table is created.
    let schema_version = read_pragma("schema_version")?;
    match (schema_version, read_pragma("application_id")?, read_pragma("user_version")?) {
        (0, 0, 0) => {
            transaction.execute_batch(include_str!("ledger.sql"))?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", SCHEMA_VERSION)?;
        }
        (_, APPLICATION_ID, SCHEMA_VERSION) => {}
        (_, APPLICATION_ID, version) => {
            bail!("expected schema version {SCHEMA_VERSION}, found {version}")
        }
        _ => bail!("the database is not a run ledger"),
    }
    Ok(transaction.commit()?)
}

fn format_kind(kind: Kind) -> String {
    format!("{kind:?}")
}

fn insert_run(transaction: &Transaction, origin: Origin, run: &RunResult) -> rusqlite::Result<()> {
    let (cohort, replay) = match origin {
        Origin::Cohort(name) => (Some(name), None),
        Origin::Replay(path) => (None, Some(path.to_string_lossy())),
    };
    let outcome = match run.outcome {
        Outcome::Won => "won",
        Outcome::KilledBy(_) => "died",
        Outcome::WentHome => "home",
        Outcome::Unfinished => "unfinished",
    };
    let mut statement = transaction.prepare_cached(
        "INSERT INTO runs (build, cohort, replay, seed, outcome, depth, ticks, killer_source, killer_owner)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    let run_id = statement.insert(params![
        BUILD_ID,
        cohort,
        replay,
        run.seed,
        outcome,
        run.get_depth(),
        run.get_tick_count(),
        run.get_killer().map(|killer| format_kind(killer.source)),
        run.get_killer().map(|killer| format_kind(killer.owner)),
    ])?;
    run.floors.iter().try_for_each(|floor| insert_floor(transaction, run_id, floor))?;
    let mut statement = transaction.prepare_cached("INSERT INTO cards VALUES (?, ?, ?, ?)")?;
    for (position, &(depth, card)) in (1..).zip(&run.cards) {
        statement.execute((run_id, position, depth, format_kind(card)))?;
    }
    Ok(())
}

fn insert_floor(
    transaction: &Transaction,
    run_id: i64,
    floor: &FloorResult,
) -> rusqlite::Result<()> {
    let get_sample_mean =
        |total| (floor.sample_count > 0).then(|| f64::from(total) / f64::from(floor.sample_count));
    transaction.prepare_cached("INSERT INTO floors VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.execute((
        run_id,
        floor.depth,
        floor.tick_count,
        floor.hit_count,
        floor.get_mean_fuel(),
        floor.peak_crowd,
        get_sample_mean(floor.awake_total),
        get_sample_mean(floor.idle_sample_count),
    ))?;
    let mut statement =
        transaction.prepare_cached("INSERT INTO damage VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (&(attacker, target), totals) in &floor.damage {
        statement.execute((
            run_id,
            floor.depth,
            format_kind(attacker.source),
            format_kind(attacker.owner),
            target.map_or("Hero".into(), format_kind),
            totals.hit_count,
            totals.amount,
            totals.kill_count,
        ))?;
    }
    Ok(())
}
