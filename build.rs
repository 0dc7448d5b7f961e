//! Links `interlinked-hook` statically, where the toolchain can.
//!
//! The hook is a new process on every tool call, and loading libc and applying relocations take
//! longer than judging the call. Rust's own switch for this, `crt-static`, cannot be set for one
//! program or by `cargo install --git`. So the linker gets a folder in which the shared libraries
//! that rustc names are scripts that name the static ones.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// For packagers, whose policy may forbid static linking.
const OPT_OUT: &str = "INTERLINKED_DYNAMIC_HOOK";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={OPT_OUT}");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc =
        variable("TARGET").ends_with("-linux-gnu") && variable("HOST") == variable("TARGET");
    if !is_native_glibc || !variable(OPT_OUT).is_empty() {
        return Ok(());
    }
    let dir = PathBuf::from(variable("OUT_DIR"));
    for library in ["c", "m", "gcc_s"] {
        let script = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)\n";
        fs::write(dir.join(format!("lib{library}.so")), script)?;
    }
    let flags = [format!("-L{}", dir.display()), "-static".into(), "-no-pie".into()];
    if links_and_unwinds(&dir, &flags)? {
        for flag in flags {
            println!("cargo::rustc-link-arg-bin=interlinked-hook={flag}");
        }
    }
    Ok(())
}

/// Some systems ship no static libc, so a small program is tried first.
fn links_and_unwinds(dir: &Path, flags: &[String]) -> io::Result<bool> {
    let (source, probe) = (dir.join("probe.rs"), dir.join("probe"));
    fs::write(&source, "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()) }")?;
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.arg(&source).arg("-o").arg(&probe);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(flags.iter().map(|flag| format!("-Clink-arg={flag}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|run| run.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(probe)))
}
