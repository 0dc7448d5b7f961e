//! What a new container shares with this machine.

use crate::machine::{Mount, Shell};
use crate::options::Options;

/// The writable and the read-only mounts of `docker run` alike, since either can reveal a secret.
pub fn mounts(shell: &Shell, options: &Options) -> Vec<Mount> {
    let short = options.values("-v --volume").into_iter().filter_map(|volume| {
        let (source, rest) = volume.split_once(':')?;
        Some((source, rest.split(':').next()?))
    });
    let long = options.values("--mount").into_iter().filter_map(|mount| {
        let field = |names: &[&str]| {
            let mut fields = mount.split(',').filter_map(|field| field.split_once('='));
            fields.find_map(|(name, value)| names.contains(&name).then_some(value))
        };
        field(&["source", "src"]).zip(field(&["target", "destination", "dst"]))
    });
    let borrowed = options.values("--volumes-from").into_iter().map(|container| (container, "/"));
    let mount = |(source, inside): (&str, &str)| Mount {
        inside: inside.into(),
        source: if source.starts_with('.') { shell.absolute(source) } else { source.into() },
    };
    short.chain(long).chain(borrowed).map(mount).collect()
}
