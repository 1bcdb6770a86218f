//! Tests of the library and the command line. Pages and modules run under Node.js.

mod commands;
mod harness;
mod pages;
mod report;
mod tuning;
