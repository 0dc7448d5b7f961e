//! Members and methods of strings, paths, lists, files and database connections.

use interlinked_model::text::is_listed;
use interlinked_model::{Extent, Hazard};

use super::calls::{is_environment, join};
use super::{Arguments, Value, Walk};
use crate::holes::{self, STAR};
use crate::machine::fuel;
use crate::programs::databases;
use crate::programs::sql::SqlDialect;

impl Walk<'_, '_, '_> {
    pub(super) fn member(&mut self, value: Value, name: &str) -> Value {
        match (value, name) {
            (Value::Named(owner), _) if is_environment(&owner) => {
                Value::Text(self.shell.variable(name))
            }
            (Value::Named(owner), "stdin")
                if is_listed("sys process", &owner) && self.shell.spend(self.stdin.len()) =>
            {
                Value::Text(self.stdin.into())
            }
            (Value::Named(owner), "argv")
                if is_listed("sys process", &owner)
                    && self.shell.spend(fuel::of_list(self.argv)) =>
            {
                self.arguments_from(0)
            }
            (Value::Named(owner), _) if owner.len() < 256 => {
                Value::Named(format!("{owner}.{name}"))
            }
            (Value::List(items), _) if name.starts_with(|c: char| c.is_ascii_digit()) => {
                name.parse().ok().and_then(|at| items.into_iter().nth(at)).unwrap_or_default()
            }
            (Value::File(path), "name") => Value::Text(path),
            (Value::Text(path), "parent") => Value::Text(path + "/.."),
            (Value::Text(text), "text" | "content" | "stdout") => Value::Text(text),
            _ => Value::Unknown,
        }
    }

    /// Methods of a string, or of a `pathlib.Path`.
    pub(super) fn text_method(&mut self, text: &str, method: &str, args: &[String]) -> Value {
        let pattern = || holes::live(&args.concat());
        let each = |pattern: String| Value::List(vec![Value::Text(format!("{text}/{pattern}"))]);
        Value::Text(match (method, args) {
            ("open", _) => return self.open(text, args.first()),
            ("glob", _) => return each(pattern()),
            ("rglob", _) => return each(format!("{STAR}{STAR}/{}", pattern())),
            ("iterdir", _) => return each(STAR.into()),
            ("split", []) if holes::is_known(text) => {
                return Value::List(
                    text.split_whitespace().map(|word| Value::Text(word.into())).collect(),
                );
            }
            ("read_text" | "read_bytes", _) => self.contents(text),
            (
                "resolve" | "absolute" | "as_posix" | "toString" | "strip" | "trim" | "read"
                | "decode" | "encode",
                _,
            ) => text.into(),
            ("expanduser", _) => self.shell.expand_tilde(text),
            ("joinpath", _) => join(&[&[text.to_owned()], args].concat()),
            ("format", [value]) => text.replacen("{}", value, 1),
            ("write_text" | "write_bytes" | "unlink" | "rename", _) | ("replace", [_]) => {
                let function = if method.starts_with("write") { "write" } else { method };
                self.act(
                    function,
                    true,
                    &[&[text.to_owned()], args.get(..1).unwrap_or_default()].concat(),
                    false,
                );
                return Value::Unknown;
            }
            ("replace" | "split" | "splitlines" | "slice" | "json" | "items" | "join", _) => {
                self.shell.derived(text)
            }
            _ => return Value::Unknown,
        })
    }

    pub(super) fn file_method(
        &mut self,
        path: &str,
        method: &str,
        args: &[String],
    ) -> Option<String> {
        if method.starts_with("write") {
            self.shell.write(path, Extent::Part, &args.concat());
        }
        method.starts_with("read").then(|| self.contents(path))
    }

    /// A connection's methods, which are known by name alone.
    pub(super) fn database_method(&mut self, method: &str, args: &[String]) {
        const RUNS_SQL: &str = "execute executescript executemany exec query prepare raw sql \
            $executeRawUnsafe $queryRawUnsafe";
        let what = match args.first() {
            _ if is_listed(
                "flushall flushdb flushAll flushDb drop_all drop_database dropDatabase",
                method,
            ) =>
            {
                Some(format!("{method}()"))
            }
            Some(sql) if is_listed(RUNS_SQL, method) => {
                databases::erasure(self.shell, &[sql], SqlDialect::Standard)
            }
            _ => None,
        };
        if let Some(what) = what {
            databases::erase(self.shell, self.database.as_deref(), what);
        }
    }

    pub(super) fn mongo(&mut self, method: &str, arguments: &Arguments) {
        let has_filter = match arguments.positional.first() {
            Some(Value::List(members)) => !members.is_empty(),
            other => other.is_some(),
        };
        if is_listed("drop dropDatabase", method)
            || is_listed("deleteMany remove updateMany", method) && !has_filter
        {
            self.shell.hazard(Hazard::EraseData, &[&format!("{method}()")]);
        }
    }
}
