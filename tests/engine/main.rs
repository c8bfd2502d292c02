//! The engine, through its public surface and in virtual time.
#![cfg(not(target_arch = "wasm32"))]

mod auto_limit;
mod budget;
mod cadence;
mod capacity;
mod coarse_clock;
mod deadlines;
mod event_loop;
mod feeding;
mod instant_steps;
mod learned_limits;
mod leases;
mod lending;
mod line_order;
mod map_window;
mod model;
mod partitions;
mod random_operations;
mod random_workers;
mod rates;
mod refusals;
mod retry;
mod server;
mod stalls;
mod support;
mod sweeper;
mod weight;
mod workers;
