//! Tests of the tracker, the synth and the shipped songs.

mod balance;
mod harness;
mod mix;
mod songs;
mod timing;
mod tracker;
