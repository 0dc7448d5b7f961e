//! Drives both programs from outside. The suites link as one binary, to keep builds short.

mod authorship;
mod authorship_support;
mod checkpoint;
mod checkpoint_git;
mod checkpoint_ledger;
mod checkpoint_support;
mod config;
mod doctor;
mod generated;
mod guard;
mod install;
mod install_manifest;
mod install_settings;
mod install_support;
mod logs;
mod mode;
mod payloads;
mod real_clients;
mod rewind;
mod rewind_random;
mod rules;
mod snapshots;
mod status;
mod support;
mod trust;
mod wrapper;
