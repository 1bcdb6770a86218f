//! A host and a guest in one process, on a simulated clock and network.

mod connection;
mod harness;
mod menus;
mod rollback;
mod simulated_network;
