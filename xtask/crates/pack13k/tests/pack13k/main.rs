//! Tests of the library and the command line. Pages and modules run under Node.js.

mod commands;
mod games;
mod harness;
mod pages;
mod report;
mod script_report;
mod scripts;
mod tuning;
