//! The program that clients run on every hook event.
//!
//! With glibc it leaves out Rust's own start-up, which reads `/proc/self/maps` and maps a signal
//! stack, only so that it can name a stack overflow. With musl, that start-up is how `std` learns
//! the arguments.

#![cfg_attr(target_env = "gnu", no_main)]

#[cfg(target_env = "gnu")]
#[expect(unsafe_code, reason = "libc calls it by this name, which nothing else has")]
#[unsafe(no_mangle)]
extern "C" fn main() -> std::ffi::c_int {
    interlinked_hook::main().into()
}

#[cfg(not(target_env = "gnu"))]
fn main() -> std::process::ExitCode {
    interlinked_hook::main().into()
}
