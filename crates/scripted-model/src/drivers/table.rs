use super::{Driver, tools};
use crate::Wire;

/// Most clients will not start without a key, though the model never looks at it.
const NO_KEY: &str = "unused";

const PLAIN: Driver = Driver {
    client: "",
    program: "",
    wire: Wire::Chat,
    arguments: &[],
    resume: &[],
    env: &[],
    settings: None,
    tools: &tools::CLAUDE,
};

pub static DRIVERS: &[Driver] = &[
    Driver {
        client: "claude-code",
        program: "claude",
        wire: Wire::Anthropic,
        // Tools are allowed by name, because root may not use `bypassPermissions`.
        arguments: &[
            "--permission-mode=acceptEdits",
            "--allowedTools=Bash,Read,Write,Edit",
            "--print",
        ],
        env: &[
            ("ANTHROPIC_BASE_URL", "{url}"),
            ("ANTHROPIC_API_KEY", NO_KEY),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ],
        tools: &tools::CLAUDE,
        ..PLAIN
    },
    Driver {
        client: "codex",
        program: "codex",
        wire: Wire::Responses,
        arguments: &[
            "exec",
            // Later profiles offer their tools only to a script that the model writes.
            "--model=gpt-5.5",
            "--config=model_provider='scripted'",
            "--config=model_providers.scripted={name='scripted',base_url='{url}/v1'}",
            "--config=approval_policy='never'",
            "--sandbox=danger-full-access",
            "--trust",
            "--dangerously-bypass-hook-trust",
        ],
        tools: &tools::CODEX,
        ..PLAIN
    },
    Driver {
        client: "gemini-cli",
        program: "gemini",
        wire: Wire::Gemini,
        // Without a model's name, it first asks the model which one to use.
        arguments: &["--model=gemini-2.5-pro", "--approval-mode=yolo", "--prompt"],
        env: &[
            ("GOOGLE_GEMINI_BASE_URL", "{url}"),
            ("GEMINI_API_KEY", NO_KEY),
            // `--skip-trust` would leave the project's hooks out.
            ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
        ],
        settings: Some((
            ".gemini/settings.json",
            r#"{
                "security": { "auth": { "selectedType": "gemini-api-key" } },
                "privacy": { "usageStatisticsEnabled": false },
                "general": { "enableAutoUpdate": false }
            }"#,
        )),
        tools: &tools::GEMINI,
        ..PLAIN
    },
    Driver {
        client: "copilot-cli",
        program: "copilot",
        wire: Wire::Chat,
        arguments: &["--allow-all", "--prompt"],
        env: &[
            ("COPILOT_PROVIDER_BASE_URL", "{url}/v1"),
            ("COPILOT_MODEL", "scripted"),
            ("COPILOT_OFFLINE", "true"),
            // From a subfolder, `--trust-folder` would leave the repository's hooks out.
            ("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS", "true"),
        ],
        tools: &tools::COPILOT,
        ..PLAIN
    },
    Driver {
        client: "opencode",
        program: "opencode",
        wire: Wire::Chat,
        arguments: &["run", "--auto"],
        env: &[
            (
                "OPENCODE_CONFIG_CONTENT",
                // `--model=scripted/gpt-5` is offered `apply_patch` in place of `write` and `edit`.
                r#"{
                    "model": "scripted/scripted",
                    "autoupdate": false,
                    "provider": { "scripted": {
                        "npm": "@ai-sdk/openai-compatible",
                        "options": { "baseURL": "{url}/v1", "apiKey": "unused" },
                        "models": { "scripted": {}, "gpt-5": {} }
                    } }
                }"#,
            ),
            ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
            // Plugins load only after an npm install, which would retry for over a minute.
            ("npm_config_fetch_retries", "0"),
        ],
        tools: &tools::OPENCODE,
        ..PLAIN
    },
    Driver {
        client: "pi",
        program: "pi",
        wire: Wire::Chat,
        arguments: &["--offline", "--approve", "--model", "scripted/scripted", "--print"],
        settings: Some((
            ".pi/agent/models.json",
            r#"{ "providers": { "scripted": {
                "api": "openai-completions", "baseUrl": "{url}/v1", "apiKey": "unused",
                "models": [{ "id": "scripted" }]
            } } }"#,
        )),
        tools: &tools::PI,
        ..PLAIN
    },
    Driver {
        client: "factory-droid",
        program: "droid",
        wire: Wire::Chat,
        arguments: &["exec", "--model=custom:scripted", "--skip-permissions-unsafe"],
        settings: Some((
            ".factory/settings.json",
            r#"{ "customModels": [{
                "model": "scripted", "provider": "generic-chat-completion-api",
                "baseUrl": "{url}/v1", "apiKey": "unused"
            }] }"#,
        )),
        tools: &tools::DROID,
        ..PLAIN
    },
    Driver {
        client: "grok-build",
        program: "grok",
        wire: Wire::Chat,
        arguments: &["--no-auto-update", "--always-approve", "--trust", "-m", "scripted", "-p"],
        env: &[("GROK_MODELS_BASE_URL", "{url}/v1"), ("XAI_API_KEY", NO_KEY)],
        tools: &tools::GROK,
        ..PLAIN
    },
    Driver {
        client: "kimi-code",
        program: "kimi",
        wire: Wire::Chat,
        // With `--prompt` it never asks for permission.
        arguments: &["--prompt"],
        resume: &["--continue"],
        env: &[
            ("KIMI_MODEL_BASE_URL", "{url}/v1"),
            ("KIMI_MODEL_PROVIDER_TYPE", "openai"),
            ("KIMI_MODEL_NAME", "scripted"),
            ("KIMI_MODEL_API_KEY", NO_KEY),
            ("KIMI_CODE_NO_AUTO_UPDATE", "1"),
            ("KIMI_DISABLE_TELEMETRY", "1"),
        ],
        tools: &tools::KIMI,
        ..PLAIN
    },
];
