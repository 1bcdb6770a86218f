//! Installs what the stages need and the machine lacks.

use super::Stage::{self, Browser, Install, Lint, Native, Platforms, Rust, Tune, Wine};
use super::{CROSS_TARGETS, WINDOWS_TARGET};
use anyhow::{Result, ensure};
use xshell::cmd;
use xtask::cargo::{WASM_TARGET, install_target};
use xtask::workspace::Workspace;

/// Debian packages. Each has a shell command that succeeds if it or an equivalent is installed, and
/// the stages that need it.
const PACKAGES: &[(&str, &str, &[Stage])] = &[
    ("g++", "command -v c++", &[Tune]),
    ("git", "command -v git", &[Install]),
    ("unzip", "command -v unzip", &[Rust, Install]),
    (
        "chromium",
        "command -v chromium || command -v chromium-browser || command -v google-chrome",
        &[Browser],
    ),
    ("firefox-esr", "command -v firefox-esr || command -v firefox", &[Browser]),
    ("webkit2gtk-driver", "command -v WebKitWebDriver", &[Browser]),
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
    ("wine", "command -v wine", &[Wine]),
    ("wine64", "wineserver --version", &[Wine]),
    ("gcc-mingw-w64-x86-64-win32", "command -v x86_64-w64-mingw32-gcc", &[Wine]),
    // The `gamepad` feature needs these two.
    ("pkg-config", "command -v pkg-config", &[Lint]),
    ("libudev-dev", "pkg-config --exists libudev", &[Lint]),
];
/// The stages that open a window.
const WINDOWED: &[Stage] = &[Browser, Native, Install, Wine];

pub fn install_prerequisites(workspace: &Workspace, stages: &[Stage]) -> Result<()> {
    let shell = workspace.create_shell()?;
    let succeeds = |script: &str| cmd!(shell, "sh -c {script}").output().is_ok();

    if !succeeds("cargo clippy --version && cargo fmt --version") {
        cmd!(shell, "rustup component add clippy rustfmt").run()?;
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
        cmd!(shell, "sh -c {script}").env("DEBIAN_FRONTEND", "noninteractive").run()?;
    }
    install_target(&shell, WASM_TARGET)?;
    if stages.contains(&Platforms) {
        CROSS_TARGETS.iter().try_for_each(|target| install_target(&shell, target))?;
    }
    if stages.contains(&Wine) {
        install_target(&shell, WINDOWS_TARGET)?;
    }
    workspace.install_npm_packages(".")?;
    workspace.install_npm_packages("xtask")?;
    Ok(())
}
