//! The rows of one session, with the fields that the hook writes.

use fastrand::Rng;
use interlinked_evidence::ROW_VERSION;
use interlinked_model::text::shorten;
use serde_json::{Value, json};

use super::calls::{Call, ROOT, Work};
use super::material::Material;

/// A client, and a model that it runs.
const CLIENTS: &[(&str, &str)] = &[
    ("claude-code", "claude-sonnet-4-5"),
    ("claude-code", "claude-opus-4-5"),
    ("claude-code", "claude-opus-4-5"),
    ("codex", "gpt-5-codex"),
];
const REQUESTS: &[&str] = &[
    "Fix the failing test of {}.",
    "Why does {} panic on empty input?",
    "Rename {} and update its callers, please.",
    "Add a doc comment to `{}`, and keep it short.",
    "Can you make {} faster without changing the API?",
    "Vérifie que {} gère les entrées vides, s’il te plaît.",
    "Bitte prüfe, ob {} für große Dateien funktioniert.",
    "{} のテストが失敗する理由を調べてください。",
    "请检查 {} 的边界情况，并补充单元测试。",
    "Проверь, почему {} возвращает ошибку 🙏",
];

pub struct Session<'a> {
    work: Work<'a>,
    id: String,
    client: &'static str,
    model: &'static str,
    steps: usize,
    steps_left: usize,
}

impl<'a> Session<'a> {
    pub fn new(material: &'a Material, mut rng: Rng) -> Self {
        let (client, model) = CLIENTS[rng.usize(..CLIENTS.len())];
        let steps = rng.usize(5..400);
        let mut work = Work { files: material.working_set(&mut rng), rng };
        Self { id: work.uuid(), work, client, model, steps, steps_left: steps }
    }

    fn row(&self, kind: &str, hook: &str, summary: Option<&str>, parts: &[&Value]) -> Value {
        let Self { id, client, .. } = self;
        let mut row = json!({
            "schema_version": 5, "row_version": ROW_VERSION, "ts": null, "agent": client,
            "workspace_key": "main", "project_key": "main", "client": client, "type": kind,
            "tool": null, "summary": summary.map(|text| shorten(text, 200)), "session": id,
            "hook": hook, "cwd": ROOT,
        });
        if !kind.starts_with("guard_") {
            row["model"] = self.model.into();
            row["transcript_path"] = format!("/home/dev/.{client}/projects/shop/{id}.jsonl").into();
        }
        for (name, value) in parts.iter().filter_map(|part| part.as_object()).flatten() {
            row[name] = value.clone();
        }
        row
    }

    fn turn(&mut self) -> Vec<Value> {
        let work = &mut self.work;
        let reply = format!("{}\n\n✓ {}", work.prose(500), work.prose(120));
        let request = REQUESTS[work.rng.usize(..REQUESTS.len())].replace("{}", work.word());
        let prompt = format!("{request} {}", work.prose(100));
        vec![
            self.row(
                "agent_stop",
                "Stop",
                Some(&reply),
                &[&json!({ "last_assistant_message": reply })],
            ),
            self.row(
                "user_prompt",
                "UserPromptSubmit",
                Some(&prompt),
                &[&json!({ "prompt": prompt })],
            ),
        ]
    }

    fn call(&mut self) -> Vec<Value> {
        let is_codex = self.client == "codex";
        let Call { tool, summary, input, output, rule } = self.work.call(is_codex);
        let id = format!("{}{}", if is_codex { "call_" } else { "toolu_01" }, self.work.token(22));
        let call = json!({ "tool": tool, "tool_use_id": id });
        let verdict = match rule {
            None => json!({ "guard_decision": "allow" }),
            Some(rule) => json!({
                "type": "guard_block", "guard_decision": "ask", "guard_rule_id": rule,
                "guard_reason": format!("interlinked [{rule}] This would lose changes to {}.", self.work.file().path),
                "guard_code": self.work.hex(6), "checkpoint_id": self.work.hex(12),
            }),
        };
        let took = json!({ "duration_ms": self.work.size(900) });
        let row = |kind, hook, parts: &[&Value]| self.row(kind, hook, Some(&summary), parts);
        let mut rows = vec![
            row("tool_use_start", "PreToolUse", &[&call, &input]),
            row("guard_allow", "PreToolUse", &[&call, &verdict]),
        ];
        rows.extend(
            rule.is_none()
                .then(|| row("tool_use", "PostToolUse", &[&call, &input, &took, &output])),
        );
        rows
    }
}

impl Iterator for Session<'_> {
    type Item = Vec<Value>;

    fn next(&mut self) -> Option<Vec<Value>> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(match self.steps_left {
            0 => vec![self.row("session_end", "SessionEnd", None, &[&json!({ "reason": "exit" })])],
            left if left + 1 == self.steps => {
                vec![self.row("session_start", "SessionStart", None, &[])]
            }
            _ if self.work.rng.u8(..12) == 0 => self.turn(),
            _ => self.call(),
        })
    }
}
