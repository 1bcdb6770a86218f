//! `cargo xtask play --watch`: rebuilds the game when its sources change, and serves the last good
//! build to a page that polls for a newer one.

use anyhow::{Result, anyhow, ensure};
use notify_debouncer_mini::{new_debouncer, notify::RecursiveMode};
use pack13k::wasm;
use serde_json::json;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};
use tiny_http::{Header, Request, Response};
use xshell::cmd;
use xtask::entry::compile::{GAME_ARGUMENTS, compile_module};
use xtask::entry::tuning::Flags;
use xtask::files;
use xtask::workspace::Workspace;

const SOURCE_DIRECTORIES: [&str; 3] = ["src", "glyphs", "music"];
const SHELL_PATH: &str = "src/web/shell.js";
const CLIENT: &str = include_str!("../../js/watch-client.js");
/// An editor's save is several events. A build starts once none has arrived for this long.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(40);

#[derive(Default)]
struct State {
    /// The module and the shell of the last good build, as one script. Empty before the first.
    script: String,
    /// Identifies `script`, also across restarts of the server.
    build_id: u32,
    /// The diagnostics of the latest build, if it failed.
    error: Option<String>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    /// Listens on the loopback interface. With `port` 0, the system chooses one.
    pub fn start(port: u16) -> Result<Self> {
        let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            anyhow!("cannot listen on port {port}: {error}; choose another with --port")
        })?;
        let url = format!("http://{}/", server.server_addr());
        let state = Arc::<Mutex<State>>::default();
        let shared_state = Arc::clone(&state);
        thread::spawn(move || {
            server.incoming_requests().for_each(|request| send_response(request, &shared_state));
        });
        Ok(Self { url, state })
    }

    /// Builds now and after every change. Returns only if the file watcher fails.
    pub fn rebuild_on_changes(&self, workspace: &Workspace) -> Result<()> {
        let (sender, changes) = mpsc::channel();
        let mut debouncer = new_debouncer(DEBOUNCE_INTERVAL, sender)?;
        for directory in SOURCE_DIRECTORIES {
            debouncer.watcher().watch(&workspace.root.join(directory), RecursiveMode::Recursive)?;
        }
        loop {
            self.rebuild(workspace);
            changes.recv()??;
            // One build covers every change that was saved during the previous one.
            changes.try_iter().for_each(drop);
        }
    }

    fn rebuild(&self, workspace: &Workspace) {
        let start = Instant::now();
        let result = build_script(workspace);
        let mut state = self.state.lock().expect("no thread panics with the lock");
        match result {
            Ok(script) => {
                eprintln!("built in {:.1} s", start.elapsed().as_secs_f32());
                *state =
                    State { build_id: crc32fast::hash(script.as_bytes()), script, error: None };
            }
            Err(error) => eprintln!("error: {}", state.error.insert(format!("{error:#}"))),
        }
    }
}

/// Builds without wasm-opt, the minifier or the packer. Unlike the entry, it keeps bounds checks.
fn build_script(workspace: &Workspace) -> Result<String> {
    let script = files::read_text(&workspace.root.join(SHELL_PATH))?;
    let shell = workspace.create_shell()?;
    let check = cmd!(shell, "node --check {SHELL_PATH}").ignore_status().output()?;
    let diagnostic = String::from_utf8_lossy(&check.stderr);
    ensure!(check.status.success(), "{}", diagnostic.split("\n    at ").next().unwrap_or_default());

    let artifact = compile_module(workspace, &GAME_ARGUMENTS, &Flags::default())?;
    let module = wasm::strip_custom_sections(&fs_err::read(&artifact.path)?, &["name"])?;
    // The shell starts on the first line, so the browser reports its true line numbers.
    Ok(format!("const GAME_WASM = new Uint8Array({}); {script}", json!(module)))
}

fn send_response(request: Request, state: &Mutex<State>) {
    let state = state.lock().expect("no thread panics with the lock");
    let State { script, build_id, error } = &*state;
    let (status, content_type, body) = match request.url() {
        "/" => {
            let page = format!(
                "<script src=watch-client.js data-build-id={build_id}></script>\
                 <script src=shell.js></script>"
            );
            (200, "text/html", page)
        }
        "/watch-client.js" => (200, "text/javascript", CLIENT.into()),
        "/shell.js" => (200, "text/javascript", script.clone()),
        "/status" => {
            (200, "application/json", json!({ "buildId": build_id, "error": error }).to_string())
        }
        _ => (404, "text/plain", "not found".into()),
    };
    drop(state);
    let mut response = Response::from_data(body).with_status_code(status);
    for header in
        [format!("Content-Type: {content_type}; charset=utf-8"), "Cache-Control: no-store".into()]
    {
        response.add_header(header.parse::<Header>().expect("a valid header"));
    }
    // A page that has closed needs no response.
    request.respond(response).ok();
}
