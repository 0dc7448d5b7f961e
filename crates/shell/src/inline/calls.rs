//! What the standard libraries' functions do, by their last name.

use interlinked_model::Hazard;
use interlinked_model::text::is_listed;

use super::{Arguments, Language, Value, Walk};
use crate::holes::{self, Origin};
use crate::programs::run_nested;

/// Where `remove`, `rename`, `replace`, `copy` and the like are about files and not about lists.
const FILE_MODULES: &str = "os shutil fs fsp fse promises Deno Bun File FileUtils Dir";
const SPAWNERS: &str = "system popen Popen run call check_call check_output getoutput getstatusoutput \
    exec execSync execFile execFileSync spawn spawnSync shell_exec passthru execa execaSync";
const SPAWNER_MODULES: &str = "os subprocess sp child_process cp Bun Kernel IO";
const SENDERS: &str = "post put patch fetch urlopen Request request sendall";

pub fn is_environment(name: &str) -> bool {
    matches!(name, "os.environ" | "environ" | "process.env" | "Bun.env" | "ENV")
}

/// What importing `name` gives.
pub fn module(name: &str) -> Value {
    Value::Named(name.rsplit([':', '/']).next().unwrap_or_default().replace("fs-extra", "fse"))
}

/// As `os.path.join`: an absolute part starts again.
pub fn join(parts: &[String]) -> String {
    let start = parts.iter().rposition(|part| part.starts_with('/')).unwrap_or(0);
    parts[start..].join("/")
}

impl Walk<'_, '_, '_> {
    /// Calls `receiver.method(…)`, or `receiver(…)` when `method` is empty.
    pub(super) fn call(&mut self, receiver: Value, method: &str, arguments: &Arguments) -> Value {
        if self.language == Language::Mongo {
            self.mongo(method, arguments);
            return Value::Unknown;
        }
        let is_path = |name: &str| is_listed("path file src dst", name);
        let paths =
            arguments.named.iter().filter(|(name, _)| is_path(name)).map(|(_, value)| value);
        let args: Vec<String> =
            arguments.positional.iter().chain(paths).map(|value| self.text(value)).collect();
        self.shell.spend(args.iter().map(String::len).sum::<usize>() + 16);
        // `cp.exec` is given shell, in which `truncate` is a program.
        let spawns =
            |name: &str| name.rsplit('.').take(2).any(|name| is_listed(SPAWNER_MODULES, name));
        if !matches!(&receiver, Value::Named(name) if spawns(name)) {
            self.database_method(method, &args);
        }
        let text = match receiver {
            Value::Named(name) if is_environment(&name) => match (method, args.first()) {
                ("get", Some(variable)) => Some(self.shell.variable(variable)),
                ("items" | "values" | "copy", _) => Some(self.shell.environment()),
                _ => None,
            },
            Value::Named(name) => {
                let mut names = name.rsplit('.');
                let is_callee = method.is_empty() || method == "sync";
                let function = if is_callee { names.next().unwrap_or_default() } else { method };
                return self.function(names.next().unwrap_or_default(), function, &args, arguments);
            }
            Value::Text(text) => return self.text_method(&text, method, &args),
            Value::File(path) => self.file_method(&path, method, &args),
            Value::List(items) if method == "slice" => {
                let skipped = args.first().and_then(|count| count.parse().ok()).unwrap_or(0);
                return Value::List(items.into_iter().skip(skipped).collect());
            }
            Value::List(_) | Value::Unknown => None,
        };
        text.map_or(Value::Unknown, Value::Text)
    }

    fn function(
        &mut self,
        module: &str,
        function: &str,
        args: &[String],
        arguments: &Arguments,
    ) -> Value {
        let unknown = holes::UNKNOWN.to_string();
        let first = args.first().unwrap_or(&unknown);
        let on_files = is_listed(FILE_MODULES, module);
        let named = |name: &str| {
            arguments.named.iter().find(|(key, _)| key == name).map(|(_, value)| value)
        };
        let mentions = |name: &str| {
            let has = |items: &[Value]| {
                items.iter().any(|item| matches!(item, Value::Named(key) if key == name))
            };
            arguments
                .positional
                .iter()
                .any(|value| matches!(value, Value::List(items) if has(items)))
        };
        let function = function
            .strip_suffix("Sync")
            .filter(|name| !is_listed(SPAWNERS, name))
            .unwrap_or(function);
        let text = match function {
            "require" | "__import__" | "import" => return self::module(first),
            "connect" | "Database" | "better-sqlite3"
                if function != "connect" || is_listed("sqlite3 sqlite duckdb", module) =>
            {
                self.database =
                    Some(if first == ":memory:" { "/tmp/memory" } else { first }.into());
                return Value::Unknown;
            }
            "write" if is_listed("stdout stderr STDOUT", module) => {
                self.act("print", false, args, false);
                return Value::Unknown;
            }
            "NamedTemporaryFile" => return Value::File(self.shell.new_temp_path("/tmp")),
            "dotenv_values" => self.contents(args.first().map_or(".env", String::as_str)),
            "open" if module.is_empty() || on_files || is_listed("io codecs", module) => {
                let mode = named("mode").map(|mode| self.text(mode));
                return self.open(first, mode.as_ref().or(args.get(1)));
            }
            "Path" | "PosixPath" | "join" | "resolve" if !args.is_empty() => join(args),
            "str" | "String" | "text" | "abspath" | "realpath" | "normpath" | "normalize"
            | "list" | "sorted" => first.clone(),
            "expanduser" => self.shell.expand_tilde(first),
            "dirname" => format!("{first}/.."),
            "home" | "homedir" => self.shell.variable("HOME"),
            "cwd" | "getcwd" | "Path" => self.shell.variable("PWD"),
            "tmpdir" | "gettempdir" => "/tmp".into(),
            "mkdtemp" | "mkstemp" | "mktemp" | "TemporaryDirectory" => {
                self.shell.new_temp_path("/tmp")
            }
            "getenv" => self.shell.variable(first),
            "glob" | "iglob" => {
                return Value::List(vec![Value::Text(holes::live(first))]);
            }
            "readFile" | "readTextFile" | "file_get_contents" | "read"
                if function != "read" || on_files =>
            {
                self.contents(first)
            }
            "dumps" | "stringify" | "load" | "loads" | "parse" | "dict" | "b64encode" | "repr"
            | "entries" => self.shell.derived(first),
            _ if is_listed(SENDERS, function)
                || function == "get" && is_listed("requests httpx axios https", module) =>
            {
                let values =
                    arguments.named.iter().filter(|(key, _)| key != "headers" && key != "auth");
                let sent =
                    args.concat() + &values.map(|(_, value)| self.text(value)).collect::<String>();
                self.shell.send(&sent);
                self.shell.hole(&[first], Origin::Download)
            }
            "exec" | "eval" if self.shell.has_origin(first, &Origin::Download) => {
                self.shell.hazard(Hazard::RunDownload, &[first]);
                unknown
            }
            _ if is_listed(SPAWNERS, function)
                && (module.is_empty() || is_listed(SPAWNER_MODULES, module)) =>
            {
                let dir = named("cwd").map(|dir| self.text(dir));
                self.spawn(function, &arguments.positional, dir.as_deref())
            }
            _ => {
                self.act(function, on_files || module.is_empty(), args, mentions("recursive"));
                return Value::Unknown;
            }
        };
        Value::Text(text)
    }

    /// A list is a program and its arguments, and so is a string that a list follows.
    fn spawn(&mut self, function: &str, values: &[Value], dir: Option<&str>) -> String {
        let words: Vec<&Value> = match values {
            [Value::List(argv), ..] => argv.iter().collect(),
            [program, Value::List(args), ..]
                if !function.starts_with("exec") || function.contains("File") =>
            {
                [program].into_iter().chain(args).collect()
            }
            [Value::Text(_), Value::Text(_), ..] if self.language == Language::Other => {
                values.iter().collect()
            }
            // Python's own `exec` runs Python.
            [Value::Text(line), ..] if function != "exec" || self.language != Language::Python => {
                return self.run(&["sh", "-c", line], dir);
            }
            _ => return holes::UNKNOWN.into(),
        };
        let argv: Vec<String> = words.into_iter().map(|word| self.text(word)).collect();
        self.run(&argv.iter().map(String::as_str).collect::<Vec<_>>(), dir)
    }

    /// The child may share our output, so what it prints counts as printed.
    fn run(&mut self, argv: &[&str], dir: Option<&str>) -> String {
        let printed = self.shell.in_dir(dir, |shell| run_nested(shell, argv, ""));
        self.output += &printed;
        printed
    }
}
