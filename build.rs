//! Links `interlinked-hook` statically and with its hot path in one piece, where it can.
//!
//! The hook is a new process on every tool call, and loading libc and applying relocations take
//! longer than judging the call. Rust's own switch for this, `crt-static`, cannot be set for one
//! program or by `cargo install --git`. So the linker gets a folder in which the shared libraries
//! that rustc names are scripts that name the static ones.
//!
//! The kernel maps a program 64 KiB at a time. Left where the compiler puts them, the functions of
//! an everyday call touch nearly every such piece.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// For packagers, whose policy may forbid static linking.
const OPT_OUT: &str = "INTERLINKED_DYNAMIC_HOOK";

/// Written by `benches/hot-functions.sh`. A name that no longer matches costs only speed.
const HOT_FUNCTIONS: &str = include_str!("benches/hot-functions.txt");

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={OPT_OUT}");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc =
        variable("TARGET").ends_with("-linux-gnu") && variable("HOST") == variable("TARGET");
    if !is_native_glibc {
        return Ok(());
    }
    let dir = PathBuf::from(variable("OUT_DIR"));
    let wishes = [
        variable(OPT_OUT).is_empty().then(|| static_libc(&dir)),
        (variable("PROFILE") == "release").then(|| hot_first(&dir)),
    ];
    let mut flags = Vec::new();
    for wish in wishes.into_iter().flatten() {
        let both = [flags.clone(), wish?].concat();
        if links_and_unwinds(&dir, &both)? {
            flags = both;
        }
    }
    for flag in flags {
        println!("cargo::rustc-link-arg-bin=interlinked-hook={flag}");
    }
    Ok(())
}

fn static_libc(dir: &Path) -> io::Result<Vec<String>> {
    for library in ["c", "m", "gcc_s"] {
        let script = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)\n";
        fs::write(dir.join(format!("lib{library}.so")), script)?;
    }
    Ok(vec![format!("-L{}", dir.display()), "-static".into(), "-no-pie".into()])
}

fn hot_first(dir: &Path) -> io::Result<Vec<String>> {
    let sections: String =
        HOT_FUNCTIONS.lines().flat_map(|name| ["*(.text*.", name, ")\n"]).collect();
    let script = dir.join("hot.ld");
    fs::write(
        &script,
        format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;\n"),
    )?;
    Ok(vec![format!("-T{}", script.display())])
}

/// Some systems ship no static libc and some linkers read no scripts, so a small program is tried
/// first.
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
