//! Drives both programs from outside. The suites link as one binary, to keep builds short.

mod config;
mod generated;
mod logs;
mod mode;
mod real_clients;
mod status;
mod support;
mod trust;
