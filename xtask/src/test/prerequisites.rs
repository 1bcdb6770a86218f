//! Installs what the stages need and the machine lacks.

use super::Stage::{self, Browser, Install, Lint, Native, Rust};
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use std::process::Command;
use xtask::{install_npm_packages, run_program};

const MIN_NODE_VERSION: u32 = 26;

/// Debian packages. Each has a shell command that succeeds if it or an equivalent is installed, and
/// the stages that need it.
const PACKAGES: &[(&str, &str, &[Stage])] = &[
    ("g++", "command -v c++", &[Lint, Rust, Browser]),
    ("git", "command -v git", &[Install]),
    ("unzip", "command -v unzip", &[Rust, Install]),
    (
        "chromium",
        "command -v chromium || command -v chromium-browser || command -v google-chrome",
        &[Browser],
    ),
    ("firefox-esr", "command -v firefox-esr || command -v firefox", &[Browser]),
    ("xvfb", "command -v Xvfb", WINDOWED),
    ("openbox", "command -v openbox", WINDOWED),
    ("xdotool", "command -v xdotool", WINDOWED),
    ("imagemagick", "command -v import", WINDOWED),
    ("pulseaudio", "command -v pulseaudio", WINDOWED),
    ("pulseaudio-utils", "command -v parec", WINDOWED),
    ("libfaketime", "ls /usr/lib/*/faketime/libfaketimeMT.so.1", WINDOWED),
    ("libgl1-mesa-dri", "ls /usr/lib/*/dri/swrast_dri.so", WINDOWED),
    // miniquad loads these three at startup.
    ("libgl1", "ls /usr/lib/*/libGL.so.1", WINDOWED),
    ("libxi6", "ls /usr/lib/*/libXi.so.6", WINDOWED),
    ("libxkbcommon0", "ls /usr/lib/*/libxkbcommon.so.0", WINDOWED),
    // The `gamepad` feature needs these two.
    ("pkg-config", "command -v pkg-config", &[Lint]),
    ("libudev-dev", "pkg-config --exists libudev", &[Lint]),
];
/// The stages that open a window.
const WINDOWED: &[Stage] = &[Browser, Native, Install];

pub fn install_prerequisites(workspace: &Workspace, stages: &[Stage]) -> Result<()> {
    let create_command = |script: &str| {
        let mut shell = Command::new("sh");
        shell.current_dir(&workspace.root).args(["-c", script]);
        shell
    };
    let succeeds =
        |script: &str| create_command(script).output().is_ok_and(|run| run.status.success());
    let run_script = |script: &str| {
        eprintln!("$ {script}");
        run_program(create_command(script).env("DEBIAN_FRONTEND", "noninteractive"))
    };

    if !succeeds("cargo clippy --version && cargo fmt --version") {
        run_script("rustup component add clippy rustfmt")?;
    }
    if stages.iter().all(|&stage| stage == Stage::Quick) {
        return Ok(());
    }

    let missing_names: Vec<_> = (PACKAGES.iter())
        .filter(|(_, check, users)| {
            stages.iter().any(|stage| users.contains(stage)) && !succeeds(check)
        })
        .map(|(name, ..)| *name)
        .collect();
    if !missing_names.is_empty() {
        let names = missing_names.join(" ");
        let script =
            format!("apt-get update && apt-get install -y --no-install-recommends {names}");
        ensure!(
            succeeds("[ $(id -u) = 0 ] && command -v apt-get"),
            "the tests need Debian packages that are missing. Run:\n\n    sudo sh -c '{script}'"
        );
        run_script(&script)?;
    }
    if !succeeds("ls \"$(rustc --print target-libdir --target wasm32-unknown-unknown)\"") {
        run_script("rustup target add wasm32-unknown-unknown")?;
    }

    ensure!(
        succeeds(&format!(
            "[ $(node -p 'parseInt(process.versions.node)') -ge {MIN_NODE_VERSION} ]"
        )),
        "the tests need Node.js {MIN_NODE_VERSION} or later, from https://nodejs.org"
    );
    for directory in [&workspace.root, &workspace.xtask_directory] {
        install_npm_packages(directory)
            .with_context(|| format!("cannot install the packages of {}", directory.display()))?;
    }
    Ok(())
}
