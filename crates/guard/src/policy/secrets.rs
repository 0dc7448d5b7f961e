//! Secret files and variables that would be shown, sent or copied.

use std::path::Path;

use interlinked_config::Operation;
use interlinked_model::{Audience, Target, Test};
use interlinked_secrets::disk::{is_secret, is_secret_by_name};
use interlinked_secrets::{Secrecy, is_secret_name, secrecy};

use super::Policy;
use crate::rules;

impl Policy<'_> {
    pub(super) fn expose(&mut self, target: &Target, to: &Audience) {
        let rule = match to {
            Audience::Agent => &rules::REVEAL,
            Audience::Network => &rules::SEND,
            // Under another secret name it is as well kept as before.
            Audience::File(copy) if secrecy(copy.to_string().as_ref()) != Secrecy::Plain => return,
            Audience::File(_) => &rules::COPY_SECRET,
        };
        let paths = match target {
            Target::Remote { path: name, .. } | Target::Unknown { shown: name, .. }
                if is_secret_by_name(name.as_ref()) =>
            {
                return self.object(rule, target.to_string());
            }
            Target::Unknown { within: Some(within), .. }
                if matches!(**within, Target::Found(_)) =>
            {
                return self.expose(within, to);
            }
            Target::Found(search) if !may_select_secret(&search.test) => return,
            _ => self.paths(target).unwrap_or_default(),
        };
        for path in paths {
            let real = self.facts.resolve(&path);
            let mut names = self.journal.sources(&real);
            names.retain(|name| *name == real || !real.is_dir());
            names.push(path);
            if let Some(secret) =
                names.iter().find(|name| is_secret(name) || self.is_home_login(name))
            {
                self.object_to(rule, &self.facts.resolve_entry(secret));
            }
            if !matches!(to, Audience::File(_)) {
                self.check_protected(&real, Operation::Read, &[]);
            }
            if *to == Audience::Agent && real.starts_with(&self.facts.project.root) {
                self.tally.reads.push(real);
            }
        }
    }

    /// The home's `.npmrc` exists to hold a login, while a project's mostly holds settings.
    fn is_home_login(&self, path: &Path) -> bool {
        path.ends_with(".npmrc") && path.parent() == self.facts.project.env.home() && !path.exists()
    }

    /// The agent's shell inherits the environment that the hook does, so we can look.
    pub(super) fn show_environment(&mut self, matching: &[String]) {
        let is_shown = |name: &str| {
            matching.is_empty()
                || matching.iter().any(|word| name.to_lowercase().contains(&word.to_lowercase()))
        };
        let env = &self.facts.project.env;
        for (name, _) in env
            .iter()
            .filter(|(name, value)| !value.is_empty() && is_shown(name) && is_secret_name(name))
        {
            self.object(&rules::SHOW_VARIABLE, format!("${name}"));
        }
    }
}

/// Spares the walk for the usual `-name '*.go'`.
fn may_select_secret(test: &Test) -> bool {
    let may_be_secret = |pattern: &&str| {
        let name = pattern.replace('*', "");
        name.is_empty() || name.contains("env") || secrecy(name.as_ref()) != Secrecy::Plain
    };
    let names = test.names();
    names.is_empty() || names.iter().any(may_be_secret)
}
