use std::io::{self, Write};

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage: cargo xtask dist
       cargo xtask fuzz <patch|payload|shell> [SECONDS]";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["dist"] => Ok(writeln!(io::stdout(), "{}", xtask::dist::build()?.display())?),
        ["fuzz", target] => xtask::fuzz::fuzz(target, 600),
        ["fuzz", target, seconds] => xtask::fuzz::fuzz(target, seconds.parse().context(USAGE)?),
        _ => bail!(USAGE),
    }
}
