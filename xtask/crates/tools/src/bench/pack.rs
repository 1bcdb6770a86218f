//! `cargo xtask bench pack`: the same bytes through zopfli alone, Roadroller and pack13k.

use anyhow::Result;
use pack13k::cli::{InputPaths, print_output};
use pack13k::tune::{Budget, tune_config};
use pack13k::{Input, ModelConfig, zip};
use serde::Serialize;
use serde_json::json;
use std::path::PathBuf;
use xtask::entry::tuning::Tuning;
use xtask::entry::{Program, unpack_page};
use xtask::workspace::Workspace;

/// The two unpackers alternate this many times, and the median counts.
const TIMED_RUN_COUNT: usize = 7;

/// Compares zopfli alone, Roadroller -O2 and pack13k: zipped bytes with the decoder, and the time to
/// unpack under Node.js. Roadroller's search takes some minutes.
#[derive(clap::Args)]
pub struct Options {
    /// Pack this module in place of the game
    #[arg(long, value_name = "FILE")]
    wasm: Option<PathBuf>,
    /// Pack this script in place of the game, alone or with --wasm
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// How many changes to the model to try on --wasm and --script. Roadroller also tunes itself
    #[arg(long, value_name = "N", default_value_t = 1000)]
    tries: u64,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    bytes: usize,
    milliseconds: Option<f64>,
}

impl Options {
    pub fn run(&self, workspace: &Workspace) -> Result<()> {
        let (input, config) = self.prepare_input(workspace)?;
        let package = pack13k::pack(&input, &config)?;
        let raw_bytes = [&input.module[..], input.script.as_bytes()].concat();

        eprintln!("Roadroller is searching its parameters");
        // A script alone goes through Roadroller's JavaScript model, which rewrites its spacing.
        let (text, text_type) = match input.module.is_empty() {
            true => (input.script.clone(), "js"),
            false => (raw_bytes.iter().copied().map(char::from).collect(), "text"),
        };
        let request = json!({ "data": text, "type": text_type });
        let [digits, decoder, script]: [String; 3] =
            workspace.run_script("roadroller.js", &request)?;
        let pieces = [format!("<script>{digits}"), format!("{decoder}</script>")];
        let peer_zip = zip::create_archive(&pieces.each_ref().map(String::as_bytes));
        let peer_input = Input { script, ..Input::default() };

        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..TIMED_RUN_COUNT {
            times[0].push(unpack_page(workspace, &pieces.concat(), &peer_input)?);
            times[1].push(unpack_page(workspace, &package.html, &input)?);
        }
        let [peer_time, time] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[TIMED_RUN_COUNT / 2]
        });
        let rows = [
            ("zopfli alone", zip::create_archive(&[&raw_bytes]).len(), None),
            ("Roadroller -O2", peer_zip.len(), Some(peer_time)),
            ("ours", package.zip.len(), Some(time)),
        ];
        let rows = rows.map(|(name, bytes, milliseconds)| Row { name, bytes, milliseconds });
        let saving = 100.0 * (1.0 - package.zip.len() as f64 / peer_zip.len() as f64);
        print_output(self.format_results(raw_bytes.len(), &rows, saving, peer_time / time))
    }

    fn prepare_input(&self, workspace: &Workspace) -> Result<(Input, ModelConfig)> {
        if self.wasm.is_none() && self.script.is_none() {
            let tuning = Tuning::read(workspace)?;
            return Ok((Program::build(workspace, &tuning)?.create_input(), tuning.model));
        }
        let paths = InputPaths { wasm: self.wasm.clone(), script: self.script.clone() };
        let input = paths.read_input()?.0;
        input.check_length()?;
        let budget = Budget::Trials(self.tries);
        let preset = ModelConfig::for_script_length(input.script.len());
        let config = tune_config(&input, preset, budget, 13, |_| Ok(()))?;
        Ok((input, config))
    }

    fn format_results(&self, raw_length: usize, rows: &[Row], saving: f64, speedup: f64) -> String {
        if self.json {
            let results = json!({
                "raw": raw_length, "packers": rows, "percent_smaller": saving, "times_as_fast": speedup
            });
            return format!("{results:#}\n");
        }
        let mut text =
            format!("{:<16}{:>8}{:>14}\n", format!("{raw_length} bytes"), "zip", "ms to unpack");
        for Row { name, bytes, milliseconds } in rows {
            let time = milliseconds.map(|time| format!("{time:.0}")).unwrap_or_default();
            text += &format!("{name:<16}{bytes:>8}{time:>14}\n");
        }
        text + &format!(
            "Against Roadroller: {saving:.1}% smaller, and {speedup:.1} times as fast to unpack.\n"
        )
    }
}
