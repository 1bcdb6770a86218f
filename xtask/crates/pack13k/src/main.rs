use clap::Parser;
use pack13k::cli::{self, Command};
use std::process::ExitCode;

fn main() -> ExitCode {
    cli::convert_to_exit_code(Command::parse().run())
}
