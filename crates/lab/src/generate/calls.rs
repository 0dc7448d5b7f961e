//! Tool calls, and what they print.

use fastrand::Rng;
use serde_json::{Value, json};

use super::material::File;

pub const ROOT: &str = "/home/dev/shop";
/// Where the hook cuts a tool's output.
const LONGEST_OUTPUT: usize = 4 << 10;

/// How often a command is run, the command, and a line of what it prints. [`Work::fill`] says what
/// is put between braces.
#[rustfmt::skip]
const COMMANDS: &[(u32, &str, &str)] = &[
    (10, "rg -n '{word}' {folder} | head -{n}", "{path}:{n}:{line}"),
    (5, "grep -rn \"{word}\\|{word}\" --include='*.rs' .", "./{path}:{n}:{line}"),
    (8, "cargo test -p {word} {word} 2>&1 | tail -{n}", "test {word}::{word} ... \x1b[32mok\x1b[0m"),
    (6, "cargo check --all-targets 2>&1 | head -{n}", "error[E0{n}]: cannot find `{word}` in this scope\n  --> {path}:{n}:{n}\n   |\n{n} | {line}\n   |     ^^^^^ not found"),
    (3, "npx vitest run {folder} -t \"{word}\"", " ✓ {path} › {word} ({n} ms)"),
    (2, "python3 - <<'EOF'\n{code}\nEOF", "  File \"{path}\", line {n}, in {word}\n{line}"),
    (4, "git status --short", " M {path}"),
    (4, "git log --oneline -{n} -- {folder}", "{commit} {prose}"),
    (4, "git diff {commit} -- {path}", "@@ -{n},{n} +{n},{n} @@\n {line}\n-{line}\n+{line}"),
    (3, "git add {path} && git commit -m \"{prose}\"", "[main {commit}] {n} files changed, {n} insertions(+)"),
    (3, "ls -la {folder}", "-rw-r--r-- 1 dev dev {big} Mar {n} 09:{n} {path}"),
    (2, "find . -name '*{word}*' -not -path './target/*'", "./{path}"),
    (2, "curl -s localhost:{big}/api/{word} | jq -c '.items[]'", "{\"id\":\"{uuid}\",\"name\":\"{word}\",\"total\":{big},\"etag\":\"{token}\"}"),
    (1, "docker compose logs --tail {n} {word}", "web-1  | 2026-03-04T09:{n}:{n}.{big}Z INFO request_id={uuid} GET /{word} {n}ms"),
    (1, "grep -A2 '\"{word}\"' package-lock.json", "      \"integrity\": \"sha512-{token}{token}{token}{token}==\","),
    (1, "sha256sum {folder}/*", "{sha}  {path}"),
];

pub struct Work<'a> {
    pub files: Vec<&'a File>,
    pub rng: Rng,
}

pub struct Call {
    pub tool: &'static str,
    pub summary: String,
    /// Fields of the row.
    pub input: Value,
    pub output: Value,
    /// The rule that stops it.
    pub rule: Option<&'static str>,
}

impl<'a> Work<'a> {
    pub fn call(&mut self, is_codex: bool) -> Call {
        let file = self.file();
        let path = format!("{ROOT}/{}", file.path);
        let bytes = self.size(1500);
        let (first, code) = file.passage(&mut self.rng, bytes);
        let of_file = |tool, input: Value, modified: bool, output: &str| {
            let mut input = json!({ "tool_input": input });
            if modified {
                input["files_modified"] = json!([path]);
            }
            let output = json!({ "tool_response": cut(output) });
            Call { tool, summary: path.clone(), input, output, rule: None }
        };
        match (self.rng.u8(..100), is_codex) {
            (0..28, true) => {
                shell(format!("sed -n '{first},+{}p' {}", code.lines().count(), file.path), code)
            }
            (0..28, false) => {
                of_file("Read", json!({ "file_path": path, "offset": first }), false, code)
            }
            (28..46, true) => {
                let (old, new) =
                    (self.code(150).replace('\n', "\n-"), self.code(300).replace('\n', "\n+"));
                let patch = format!(
                    "*** Begin Patch\n*** Update File: {}\n@@\n-{old}\n+{new}\n*** End Patch",
                    file.path
                );
                of_file("apply_patch", json!({ "command": patch }), true, "Success.")
            }
            (28..43, false) => {
                let (old, new) = (self.code(150), self.code(300));
                let input = json!({ "file_path": path, "old_string": old, "new_string": new });
                of_file("Edit", input, true, "The file has been updated.")
            }
            (43..46, false) => {
                of_file("Write", json!({ "file_path": path, "content": code }), true, "Created.")
            }
            (46, _) => Call {
                rule: Some("git.discard"),
                ..shell(self.fill("git checkout {commit} -- {path}"), "")
            },
            _ => self.command(),
        }
    }

    fn command(&mut self) -> Call {
        let weighted = COMMANDS.iter().flat_map(|row| std::iter::repeat_n(row, row.0 as usize));
        let weighted: Vec<_> = weighted.collect();
        let (_, command, line) = weighted[self.rng.usize(..weighted.len())];
        let (bytes, mut output) = (self.size(700).min(LONGEST_OUTPUT), String::new());
        while output.len() < bytes {
            output += &(self.fill(line) + "\n");
        }
        shell(self.fill(command), &output)
    }

    fn fill(&mut self, template: &str) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap_or_default();
            text += &match name {
                "word" => self.word().into(),
                "path" => self.file().path.clone(),
                "folder" => {
                    self.file().path.rsplit_once('/').map_or(".", |(folder, _)| folder).into()
                }
                "line" => self.code(1).into(),
                "code" => self.code(400).into(),
                "prose" => self.prose(40),
                "n" => self.size(60).to_string(),
                "big" => self.rng.u16(1000..).to_string(),
                "commit" => self.hex(7),
                "sha" => self.hex(64),
                "uuid" => self.uuid(),
                "token" => self.token(21),
                _ => {
                    text.extend(["{", piece]);
                    continue;
                }
            };
            text += rest;
        }
        text
    }

    /// Mostly below `mean`, and now and then many times it.
    pub fn size(&mut self, mean: usize) -> usize {
        1 + (mean as f64 * -(1.0 - self.rng.f64()).ln()) as usize
    }

    pub fn file(&mut self) -> &'a File {
        self.files[self.rng.usize(..self.files.len())]
    }

    fn code(&mut self, mean: usize) -> &'a str {
        let bytes = self.size(mean);
        self.file().passage(&mut self.rng, bytes).1
    }

    pub fn word(&mut self) -> &'a str {
        self.file().word(&mut self.rng)
    }

    pub fn prose(&mut self, mean: usize) -> String {
        let bytes = self.size(mean);
        self.file().prose(&mut self.rng, bytes)
    }

    pub fn hex(&mut self, digits: usize) -> String {
        (0..digits).map(|_| self.rng.digit(16)).collect()
    }

    pub fn token(&mut self, length: usize) -> String {
        (0..length).map(|_| self.rng.alphanumeric()).collect()
    }

    pub fn uuid(&mut self) -> String {
        [8, 4, 4, 4, 12].map(|digits| self.hex(digits)).join("-")
    }
}

fn shell(command: String, printed: &str) -> Call {
    Call {
        tool: "Bash",
        input: json!({ "tool_input": { "command": command } }),
        output: json!({ "tool_response": { "stdout": cut(printed), "stderr": "", "interrupted": false } }),
        summary: command,
        rule: None,
    }
}

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_OUTPUT)]
}
