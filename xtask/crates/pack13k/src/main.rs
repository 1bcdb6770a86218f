use clap::Parser;
use pack13k::cli::convert_to_exit_code;
use pack13k::command::Command;
use std::process::ExitCode;
use std::thread;

/// The JavaScript parser recurses once for each level of nesting. Unused pages cost nothing.
const STACK_SIZE: usize = 1 << 30;

fn main() -> ExitCode {
    let run_command = || convert_to_exit_code(Command::parse().run());
    match thread::Builder::new().stack_size(STACK_SIZE).spawn(run_command) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::FAILURE),
        // WASI has no threads.
        Err(_) => run_command(),
    }
}
