//! Locates the checkout, and installs and runs its Node.js tools.

use crate::cargo::{build_artifact, create_cargo_command};
use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::env;
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

const NODE_HINT: &str = "the tools need Node.js 26 or later, from https://nodejs.org";

/// Returns the checkout's root directory. A path fixed at compile time would name another checkout
/// once `target/` is copied, so this reads the variable that `cargo run` and `cargo test` set.
pub fn find_root() -> Result<PathBuf> {
    let directory = env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
    Ok(MetadataCommand::new().current_dir(directory).no_deps().exec()?.workspace_root.into())
}

#[derive(Clone)]
pub struct Workspace {
    pub root: PathBuf,
    /// Set by [`Self::build_native_wasm_opt`].
    pub native_wasm_opt_path: Option<PathBuf>,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        Ok(Self { root: find_root()?, native_wasm_opt_path: None })
    }

    /// Returns a shell whose working directory is the root.
    pub fn create_shell(&self) -> Result<Shell> {
        let shell = Shell::new()?;
        shell.change_dir(&self.root);
        Ok(shell)
    }

    /// Returns the path of a file that every build of the entry leaves behind.
    pub fn get_output_path(&self, file_name: &str) -> PathBuf {
        self.root.join("target/entry").join(file_name)
    }

    /// Installs the npm packages that `directory` lists, unless they are up to date. It is relative
    /// to the root.
    pub fn install_npm_packages(&self, directory: &str) -> Result<()> {
        let shell = self.create_shell()?;
        shell.change_dir(directory);
        let (lock, stamp_path) = (shell.read_file("package-lock.json")?, "node_modules/.installed");
        if shell.read_file(stamp_path).ok().as_ref() != Some(&lock) {
            eprintln!("installing the npm packages of {}", shell.current_dir().display());
            let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
            cmd!(shell, "{npm} ci --no-audit --engine-strict").read().context(NODE_HINT)?;
            shell.write_file(stamp_path, lock)?;
        }
        Ok(())
    }

    /// Returns this workspace with a native wasm-opt as its optimizer: the program that `WASM_OPT`
    /// names, or else the `wasm-opt` crate. That starts faster than the npm package's, which pays
    /// for compiling its C++ only over the many runs of a search.
    pub fn build_native_wasm_opt(&self) -> Result<Self> {
        let shell = self.create_shell()?;
        let path = if let Some(path) = shell.var_os("WASM_OPT") {
            fs_err::canonicalize(path)?
        } else {
            eprintln!("building wasm-opt, which takes about 15 minutes the first time");
            build_artifact(create_cargo_command(&shell).arg("build"), &["-p=xtask-wasm-opt"])
                .context("wasm-opt needs a C++ compiler, such as `apt-get install g++` installs")?
                .path
        };
        Ok(Self { native_wasm_opt_path: Some(path), ..self.clone() })
    }

    pub fn create_wasm_opt_command<'a>(&self, shell: &'a Shell) -> Result<Cmd<'a>> {
        if let Some(path) = &self.native_wasm_opt_path {
            return Ok(shell.cmd(path));
        }
        self.install_npm_packages("xtask")?;
        let script = self.root.join("xtask/node_modules/binaryen/bin/wasm-opt");
        // A run is too short for V8's optimizing compiler, which would double its processor time.
        Ok(cmd!(shell, "node --liftoff-only {script}"))
    }

    /// Runs a script of `xtask/js`, with JSON on its standard input and output.
    pub fn run_script<T: DeserializeOwned>(&self, file_name: &str, input: &Value) -> Result<T> {
        self.install_npm_packages("xtask")?;
        run_node(&[&self.root.join("xtask/js").join(file_name)], input)
    }
}

/// Runs the script that is the first of `arguments`, with JSON on its standard input and output.
pub fn run_node<T: DeserializeOwned>(arguments: &[&Path], input: &Value) -> Result<T> {
    let shell = Shell::new()?;
    let output = cmd!(shell, "node {arguments...}").stdin(input.to_string()).read()?;
    Ok(serde_json::from_str(&output)?)
}
