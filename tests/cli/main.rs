//! Drives both programs from outside. The suites link as one binary, to keep builds short.

mod logs;
mod real_clients;
mod support;
