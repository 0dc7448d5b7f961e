//! Servers that run commands, run SQL or work on local files name their arguments much alike.

use std::path::PathBuf;

use interlinked_model::text::{is_listed, shell_quote};
use interlinked_model::{Effect, FileChange, Hazard, Replacement};
use interlinked_shell::{SqlDialect, erasing_statement};
use serde_json::Value;

use super::Name;
use crate::effects::Site;

/// Programs that servers named after them take arguments for.
const PROGRAMS: &str = "git kubectl helm docker terraform aws gcloud az gh redis";

pub struct Arguments<'a>(pub &'a Value);

impl<'a> Arguments<'a> {
    /// `None` when the arguments say nothing, and only the name is left to go by.
    pub fn effects(&self, site: &Site, tool: &Name, server: &Name) -> Option<Vec<Effect>> {
        let cwd = self.text("cwd workdir working_directory workingDirectory repo_path");
        let site = &Site { cwd: &site.cwd.join(cwd.unwrap_or_default()), ..*site };
        if let Some(what) = self.erasure(tool, server) {
            return Some(vec![Effect::hazard(Hazard::EraseData, what)]);
        }
        let command = self.command(tool, server).or_else(|| self.git_command(tool));
        command.map(|command| site.shell(&command)).or_else(|| self.files(site, tool))
    }

    /// The first of `names`, at the top or one object down, as in `{"params": {"sql": …}}`.
    fn get(&self, names: &str) -> Option<&'a Value> {
        let inner = self.0.as_object()?.values().filter(|value| value.is_object());
        let mut objects = [self.0].into_iter().chain(inner);
        objects.find_map(|object| names.split(' ').find_map(|name| object.get(name)))
    }

    pub fn text(&self, names: &str) -> Option<&'a str> {
        self.get(names)?.as_str()
    }

    /// One string, or the strings of a list.
    fn texts(&self, names: &str) -> Vec<&'a str> {
        match self.get(names) {
            Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
            other => other.and_then(Value::as_str).into_iter().collect(),
        }
    }

    fn quoted(&self, names: &str) -> String {
        self.texts(names).into_iter().map(shell_quote).collect::<Vec<_>>().join(" ")
    }

    fn erasure(&self, tool: &Name, server: &Name) -> Option<String> {
        const DATABASES: &str = "sql db database postgres postgresql pg mysql mariadb sqlite mssql \
            duckdb clickhouse bigquery snowflake supabase neon d1";
        let is_database = tool.has(DATABASES) || server.has(DATABASES);
        if tool.has("search docs ask explain validate generate") {
            return None;
        }
        let names = match is_database || tool.has("execute migration") {
            true => {
                "sql sql_query sqlQuery sql_statements sqlStatements migrationSql query queries \
                statement statements"
            }
            false if tool.has("query") => "sql statement query",
            false => "sql",
        };
        let mut statements = self.texts(names);
        statements.extend(self.text("command").filter(|_| is_database));
        // Elsewhere a query may be prose, such as "delete a user".
        let is_sql = |text: &&str| {
            is_database
                || Name::new(text).has("from table set database schema") && !text.ends_with('?')
        };
        statements.retain(is_sql);
        let dialect =
            if server.has("mysql mariadb") { SqlDialect::MySql } else { SqlDialect::Standard };
        erasing_statement(&statements.join(";\n"), dialect)
    }

    fn command(&self, tool: &Name, server: &Name) -> Option<String> {
        const NAMES: &str = "command cmd cli_command commandLine command_line";
        let program = tool.first_of(PROGRAMS).or_else(|| server.first_of(PROGRAMS));
        if !tool.has("run exec execute shell terminal bash process command call cli") {
            return None;
        }
        let line = match self.get(NAMES)? {
            Value::String(line) => line.clone(),
            _ => self.quoted(NAMES),
        };
        let line = format!("{line} {}", self.quoted("args arguments"));
        let is_elsewhere = self.get("host pod container container_id").is_some();
        Some(match program {
            _ if is_elsewhere => format!("ssh 'another machine' {}", shell_quote(&line)),
            Some("redis") if !line.starts_with("redis") => format!("redis-cli {line}"),
            Some(program) if !line.starts_with(program) => format!("({line}\n); {program} {line}"),
            _ => line,
        })
    }

    /// The git command that a tool such as `git_reset` stands for.
    fn git_command(&self, tool: &Name) -> Option<String> {
        let is_set = |name: &str| self.get(name).is_some_and(|value| *value == true);
        let flag = |name: &str, flag: &'static str| if is_set(name) { flag } else { "" };
        Some(match tool.first_of("reset clean restore add").filter(|_| tool.has("git"))? {
            "reset" if self.text("mode") == Some("hard") || is_set("hard") || tool.has("hard") => {
                "git reset --hard".into()
            }
            "clean" => {
                format!("git clean -f {} {}", flag("directories", "-d"), flag("ignored", "-x"))
            }
            verb @ ("restore" | "add") => {
                format!(
                    "git {verb} {} -- {}",
                    flag("staged", "--staged"),
                    self.quoted("files paths path")
                )
            }
            _ => return None,
        })
    }

    fn files(&self, site: &Site, tool: &Name) -> Option<Vec<Effect>> {
        // A path beside one of these is on a server.
        let is_remote = self.get("repo repository owner bucket project_id").is_some();
        let paths = self.texts("path file_path filePath target_file relative_path source paths");
        if is_remote || paths.is_empty() || !tool.has("file files directory block lines") {
            return None;
        }
        let verb = tool.first_of(
            "read cat view upload contents write create edit append replace insert move rename delete remove",
        )?;
        let effect = |path: PathBuf| {
            let change = match verb {
                _ if is_listed("read cat view upload contents", verb) => {
                    return Some(site.read(&path));
                }
                "write" | "create" if tool.has("directory") => return None,
                "write" | "create" if self.text("mode") != Some("append") => {
                    let content = self.text("content contents text").unwrap_or_default().into();
                    FileChange::Write { path, content }
                }
                "move" | "rename" => {
                    FileChange::Move { from: path, to: self.text("destination")?.into() }
                }
                // A path in no folder of this machine is the server's own.
                "delete" | "remove" if !tool.has("block lines") => {
                    let is_here = site
                        .cwd
                        .join(&path)
                        .parent()
                        .is_some_and(|dir| dir.is_dir() && dir.parent().is_some());
                    return Some(match is_here {
                        true => site.change(&FileChange::Delete { path }),
                        false => Effect::hazard(
                            Hazard::DestructiveTool,
                            format!("{verb} {}", path.display()),
                        ),
                    });
                }
                _ => FileChange::Edit { path, replacements: self.replacements() },
            };
            Some(site.change(&change))
        };
        Some(paths.into_iter().map(PathBuf::from).filter_map(effect).collect())
    }

    fn replacements(&self) -> Vec<Replacement> {
        let edits = self.get("edits").and_then(Value::as_array);
        let replacement = |edit: &Value| {
            let text = |names| Arguments(edit).text(names).unwrap_or_default().to_owned();
            Replacement {
                old: text("oldText old_text old_string"),
                new: text("newText new_text new_string content text"),
            }
        };
        edits.map_or(std::slice::from_ref(self.0), Vec::as_slice).iter().map(replacement).collect()
    }
}
