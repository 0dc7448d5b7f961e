//! What the standard libraries' functions do, by their last name.

use interlinked_model::text::is_listed;
use interlinked_model::{Extent, Hazard, Placement, TransferKind};

use super::{Arguments, Language, Value, Walk};
use crate::holes::{self, Origin, STAR};
use crate::programs::{run_nested, transfers};

/// Where `remove`, `rename`, `replace`, `copy` and the like are about files and not about lists.
const FILE_MODULES: &str = "os shutil fs fsp fse promises Deno File FileUtils Dir";
const SPAWNERS: &str = "system popen Popen run call check_call check_output getoutput getstatusoutput \
    exec execSync execFile execFileSync spawn spawnSync shell_exec passthru execa execaSync";
const SPAWNER_MODULES: &str = "os subprocess sp child_process cp Bun Kernel IO";
const SENDERS: &str = "post put patch fetch urlopen Request request sendall";

pub fn is_environment(name: &str) -> bool {
    matches!(name, "os.environ" | "environ" | "process.env" | "Bun.env" | "ENV")
}

/// As `os.path.join`: an absolute part starts again.
pub fn join(parts: &[String]) -> String {
    let start = parts.iter().rposition(|part| part.starts_with('/')).unwrap_or(0);
    parts[start..].join("/")
}

impl Walk<'_, '_, '_> {
    pub(super) fn member(&mut self, value: Value, name: &str) -> Value {
        match (value, name) {
            (Value::Named(owner), _) if is_environment(&owner) => {
                Value::Text(self.shell.variable(name))
            }
            (Value::Named(owner), "stdin") if is_listed("sys process", &owner) => {
                Value::Text(self.stdin.into())
            }
            (Value::Named(owner), _) if owner.len() < 256 => {
                Value::Named(format!("{owner}.{name}"))
            }
            (Value::Text(path), "parent") => Value::Text(path + "/.."),
            (Value::Text(text), "text" | "content" | "stdout") => Value::Text(text),
            _ => Value::Unknown,
        }
    }

    /// Calls `receiver.method(…)`, or `receiver(…)` when `method` is empty.
    pub(super) fn call(&mut self, receiver: Value, method: &str, arguments: &Arguments) -> Value {
        if self.language == Language::Mongo {
            self.mongo(method, arguments);
            return Value::Unknown;
        }
        let args: Vec<String> = arguments.positional.iter().map(|value| self.text(value)).collect();
        self.shell.spend(args.iter().map(String::len).sum::<usize>() + 16);
        let text = match receiver {
            Value::Named(name) if is_environment(&name) => match (method, args.first()) {
                ("get", Some(variable)) => Some(self.shell.variable(variable)),
                ("items" | "values" | "copy", _) => Some(self.shell.environment()),
                _ => None,
            },
            Value::Named(name) => {
                let mut names = name.rsplit('.');
                let function =
                    if method.is_empty() { names.next().unwrap_or_default() } else { method };
                return self.function(names.next().unwrap_or_default(), function, &args, arguments);
            }
            Value::Text(text) => return self.text_method(&text, method, &args),
            Value::File(path) => self.file_method(&path, method, &args),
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
            "require" | "__import__" | "import" => {
                return Value::Named(
                    first.rsplit([':', '/']).next().unwrap_or_default().replace("fs-extra", "fse"),
                );
            }
            "open" if module.is_empty() || on_files || is_listed("io codecs", module) => {
                let mode = named("mode").map(|mode| self.text(mode));
                return self.open(first, mode.as_ref().or(args.get(1)));
            }
            "Path" | "PosixPath" | "join" | "resolve" if !args.is_empty() => join(args),
            "str" | "String" | "abspath" | "realpath" | "normpath" | "normalize" | "list"
            | "sorted" => first.clone(),
            "expanduser" => self.shell.expand_tilde(first),
            "dirname" => format!("{first}/.."),
            "home" | "homedir" => self.shell.variable("HOME"),
            "cwd" | "getcwd" | "Path" => self.shell.variable("PWD"),
            "tmpdir" | "gettempdir" => "/tmp".into(),
            "mkdtemp" | "TemporaryDirectory" => self.shell.new_temp_path("/tmp"),
            "getenv" => self.shell.variable(first),
            "glob" | "iglob" => {
                return Value::List(vec![Value::Text(
                    first.chars().map(holes::activate).collect(),
                )]);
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

    /// Functions that are called for their effect.
    fn act(&mut self, function: &str, on_files: bool, args: &[String], recursive: bool) {
        match (function, args) {
            ("print" | "log" | "error" | "puts" | "pprint" | "echo", _) => {
                self.output += &self.shell.derived(&args.concat())
            }
            ("rmtree" | "remove_tree" | "rm_rf" | "rm_r" | "rimraf" | "emptyDir", [path, ..]) => {
                self.shell.delete(path, true)
            }
            ("unlink", [path, ..]) => self.shell.delete(path, false),
            (
                "writeFile" | "writeTextFile" | "outputFile" | "file_put_contents",
                [path, rest @ ..],
            ) => {
                self.replace(path, &rest.concat());
            }
            ("appendFile", [path, text, ..]) => self.shell.write(path, Extent::Part, text),
            ("chdir", [dir]) => self.shell.change_dir(dir),
            _ if !on_files => {}
            ("remove" | "rm" | "rmdir" | "delete", [path, ..]) => {
                self.shell.delete(
                    path,
                    recursive || function == "remove" && self.language == Language::JavaScript,
                );
            }
            ("write", [path, text]) => self.replace(path, text),
            ("truncate" | "createWriteStream", [path, ..]) => self.replace(path, ""),
            ("rename" | "replace" | "move" | "mv", [from, to, ..]) => {
                transfers::transfer(
                    self.shell,
                    TransferKind::Move,
                    (from, to),
                    Placement::Auto,
                    true,
                );
            }
            ("copy" | "copy2" | "copyfile" | "copyFile" | "copytree" | "cp", [from, to, ..]) => {
                transfers::transfer(
                    self.shell,
                    TransferKind::Copy,
                    (from, to),
                    Placement::Auto,
                    true,
                );
            }
            _ => {}
        }
    }

    /// Methods of a string, or of a `pathlib.Path`.
    fn text_method(&mut self, text: &str, method: &str, args: &[String]) -> Value {
        let pattern = || args.concat().chars().map(holes::activate).collect::<String>();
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

    fn file_method(&mut self, path: &str, method: &str, args: &[String]) -> Option<String> {
        if method.starts_with("write") {
            self.shell.write(path, Extent::Part, &args.concat());
        }
        method.starts_with("read").then(|| self.contents(path))
    }

    fn open(&mut self, path: &str, mode: Option<&String>) -> Value {
        match mode.filter(|mode| mode.len() <= 3) {
            Some(mode) if mode.contains('w') => self.replace(path, ""),
            Some(mode) if mode.contains(['a', '+', 'x']) => {
                self.shell.write(path, Extent::Part, "")
            }
            _ => self.read.push(path.into()),
        }
        Value::File(path.into())
    }

    fn replace(&mut self, path: &str, text: &str) {
        self.shell.spend(self.read.len());
        let extent =
            if self.read.iter().any(|read| read == path) { Extent::Part } else { Extent::Whole };
        self.shell.write(path, extent, text);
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

    fn mongo(&mut self, method: &str, arguments: &Arguments) {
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
