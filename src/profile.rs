//! The personal settings that `enable`, `init` and `setup` can store as they install.

use interlinked_config::edit::{self, Change, Operation};
use interlinked_config::{Config, Family, Mode};
use interlinked_project::Project;
use interlinked_remote::{Address, Logins};

use crate::advice::Advise;
use crate::settings::{MEND, apply, check_untracked, from_flag};
use crate::ui::{Hint, Ui};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Stored in .interlinked/config.local.json")]
pub struct Profile {
    /// The name under which agents here are recorded
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Where the record is kept
    #[arg(long, value_name = "FOLDER")]
    data_dir: Option<String>,
    /// The server's address
    #[arg(long, value_name = "URL")]
    pub server: Option<String>,
    /// When the record goes to that server: realtime, manual or local
    #[arg(long, value_name = "MODE")]
    sync_mode: Option<String>,
    #[arg(skip)]
    pub mode: Option<Mode>,
}

/// Changes that were valid, and could be made, before anything was installed.
pub struct Settings(Vec<Change>);

impl Profile {
    pub fn of_mode(mode: Option<Mode>) -> Self {
        Self { mode, ..Self::default() }
    }

    pub fn plan(self, project: &Project) -> anyhow::Result<Settings> {
        let server = self.server.as_deref().map(str::parse::<Address>);
        let given = [
            ("--agent", "agent_name", self.agent),
            ("--data-dir", "data_dir", self.data_dir),
            ("--server", "server_url", self.server),
            ("--sync-mode", "sync_mode", self.sync_mode),
        ];
        let set = |family: Family, key, text| Change {
            file: family.personal(),
            key,
            operation: Operation::Set(text),
        };
        let mut changes = Vec::new();
        for (flag, id, text) in given {
            changes.extend(text.map(|text| from_flag(flag, id, &text)).transpose()?);
        }
        server.transpose().advise()?;
        check_untracked(project, &changes)?;
        if let Some(mode) = self.mode {
            changes.extend(mode.posture_changes(false));
            let families = [Family::Guard, Family::Checks];
            changes.extend(families.map(|family| set(family, "mode", mode.to_string())));
        }
        edit::plan(project, &changes).hint(MEND)?;
        Ok(Settings(changes))
    }
}

impl Settings {
    pub fn store(self, project: &Project, dry_run: bool, ui: &mut Ui) -> anyhow::Result<()> {
        if !dry_run {
            if self.0.iter().any(|change| change.key == "server_url") {
                let config = Config::load(project);
                Logins::of(&project.env).and_then(|it| it.bind_stored_token(&config)).advise()?;
            }
            apply(project, &self.0)
                .hint("the hooks are installed; mend that and run this again")?;
        }
        for changes in self.0.chunk_by(|a, b| a.file == b.file) {
            let keys: Vec<_> = changes.iter().map(|change| change.key).collect();
            let state = if dry_run { "to store" } else { "stored" };
            let file = project.display(&changes[0].file.path(project));
            if !ui.json {
                ui.print(format_args!("{}: {state} in {file}", keys.join(", ")))?;
            }
        }
        if !dry_run {
            self.warn_of_overrides(project, ui);
        }
        Ok(())
    }

    /// A variable, or the active entry of `servers`, wins over what was just stored.
    fn warn_of_overrides(&self, project: &Project, ui: &mut Ui) {
        let config = Config::load(project);
        for change in self.0.iter().filter(|change| change.file.family == Family::Config) {
            if let (Operation::Set(text), Some(setting)) =
                (&change.operation, config.setting(change.key))
                && setting.value != **text
            {
                ui.warn(format_args!("{} has another {}, which wins", setting.source, change.key));
            }
        }
    }
}
