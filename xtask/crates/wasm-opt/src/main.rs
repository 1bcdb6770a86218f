//! Runs Binaryen's optimiser with the arguments of the `wasm-opt` command.

use std::env;
use wasm_opt::integration::{Command, run_from_command_args};

fn main() -> anyhow::Result<()> {
    let mut arguments = Command::new("wasm-opt");
    arguments.args(env::args_os().skip(1));
    Ok(run_from_command_args(arguments)?)
}
