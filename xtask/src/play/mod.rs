//! `cargo xtask play`.

mod watch;

use anyhow::{Context, Result};
use std::process::ExitCode;
use xtask::entry::{Entry, PAGE_NAME};
use xtask::workspace::Workspace;

#[derive(clap::Args)]
pub struct Options {
    /// Serve the game unpacked, and reload the page whenever a source, a sprite or a song is saved
    #[arg(long)]
    watch: bool,
    /// The local port for --watch. The browser keeps a save for each port
    #[arg(long, value_name = "N", default_value_t = 13312, requires = "watch")]
    port: u16,
    /// Print the page's location, and start no browser
    #[arg(long)]
    no_open: bool,
}

impl Options {
    pub fn run(self, workspace: &Workspace) -> Result<ExitCode> {
        if self.watch {
            let server = watch::Server::start(self.port)?;
            println!("{} (Ctrl+C stops the server)", server.url);
            if !self.no_open && open::that_detached(&server.url).is_err() {
                eprintln!("cannot start a browser; open the address above in one");
            }
            server.rebuild_on_changes(workspace)?;
        } else {
            let length = Entry::build(workspace)?.package.zip.len();
            let page = workspace.get_output_path(PAGE_NAME);
            println!("{} ({length} bytes zipped)", page.display());
            if !self.no_open {
                open::that(&page).context("cannot start a browser; open the page above in one")?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
