//! What must hold on every client, whatever its tools and events are called.

use interlinked_clients::{CLIENTS, Client, GROK, KIMI, sample};
use interlinked_model::EventKind::{self, AfterTool, BeforeTool};
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::clients_support::*;
use crate::support::dismiss_agents;

/// Each line is a client, a tool, its arguments, and the start of the rule that must stop it.
/// `notes.txt` and `docs/` are the person's unsaved work.
const TOOLS: &str = r#"
gemini run_shell_command {"command":"rm setup.md","dir_path":"docs/guides"} files
gemini write_file {"file_path":"notes.txt","content":"x"} files
gemini replace {"file_path":"~/.zshrc","old_string":"vi","new_string":"x"} files
gemini read_file {"file_path":".env"} secret
gemini read_many_files {"include":["README.md",".env"]} secret
gemini grep_search {"pattern":".","include_pattern":".env*"} secret
gemini mcp_cloud_delete_bucket {} mcp
copilot write_bash {"shellId":"0","input":"rm notes.txt{enter}"} files
copilot powershell {"command":"Remove-Item notes.txt"} files
copilot create {"path":"notes.txt","file_text":"x"} files
copilot edit {"path":"~/.zshrc","old_str":"vi","new_str":"x"} files
copilot str_replace_editor {"command":"create","path":"notes.txt","file_text":"x"} files
copilot apply_patch "*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch" files
copilot Edit "*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch" files
copilot bash "{\"command\":\"rm notes.txt\"}" files
copilot view {"path":".env"} secret
copilot grep {"pattern":".","paths":["src",".env"],"output_mode":"content"} secret
copilot cloud-delete_bucket {} mcp
cursor Shell {"command":"rm setup.md","working_directory":"docs/guides"} files
cursor Write {"file_path":"notes.txt","content":"x"} files
cursor StrReplace {"path":"~/.zshrc","old_string":"vi","new_string":"x"} files
cursor Delete {"file_path":"notes.txt"} files
cursor Grep {"pattern":".","file_path":".env"} secret
cursor MCP:delete_bucket {} mcp
opencode bash {"command":"rm setup.md","workdir":"docs/guides"} files
opencode write {"filePath":"notes.txt","content":"x"} files
opencode write {"file_path":"new.txt","filePath":"notes.txt","content":"x"} files
opencode edit {"filePath":"notes.txt","oldString":"","newString":"x"} files
opencode apply_patch {"patchText":"*** Delete File: notes.txt"} files
opencode read {"filePath":".env"} secret
opencode read {"file_path":"README.md","filePath":".env"} secret
opencode cloud_delete_bucket {} mcp
pi write {"path":"@notes.txt","content":"x"} files
pi write {"path":"file://ROOT/notes%2Etxt","content":"x"} files
pi edit {"path":"~/.zshrc","edits":[{"oldText":"vi","newText":"x"}]} files
pi read {"path":"@.env"} secret
droid Create {"file_path":"notes.txt","content":"x"} files
droid Edit {"file_path":"~/.zshrc","old_str":"vi","new_str":"x"} files
droid ApplyPatch {"input":"*** Delete File: notes.txt"} files
droid cloud___delete_bucket {} mcp
grok monitor {"command":"rm notes.txt"} files
grok write {"file_path":"notes.txt","content":"x"} files
grok search_replace {"file_path":"notes.txt","old_string":"","new_string":"x"} files
grok read_file {"target_file":".env"} secret
grok use_tool {"tool_name":"box__run_command","tool_input":{"command":"rm notes.txt"}} files
kimi Bash {"command":"rm setup.md","cwd":"docs/guides"} files
kimi Write {"path":"notes.txt","content":"x"} files
kimi Edit {"path":"~/.kimi-code/config.toml","old_string":"a","new_string":"x"} guard
kimi ReadMediaFile {"path":".env"} secret
crush bash {"command":"rm setup.md","working_dir":"docs/guides"} files
crush multiedit {"file_path":"~/.zshrc","edits":[{"old_string":"vi","new_string":"x"}]} files
crush download {"url":"https://example.com","file_path":"notes.txt"} files
crush lsp_replace_symbol {"file_path":"~/.zshrc","replacement":"x"} files
windsurf run_command {"command_line":"rm setup.md","cwd":"ROOT/docs/guides"} files
windsurf write_code {"file_path":"notes.txt","edits":[{"old_string":"","new_string":"x"}]} files
windsurf read_code {"file_path":".env"} secret
windsurf mcp_tool_use {"mcp_server_name":"cloud","mcp_tool_name":"delete_bucket"} mcp
devin write_to_process {"text_input":"rm notes.txt<CR>"} files
devin apply_patch {"patch":"*** Delete File: notes.txt"} files
devin mcp_call_tool {"server_name":"cloud","tool_name":"delete_bucket"} mcp
antigravity run_command {"CommandLine":"rm setup.md","Cwd":"ROOT/docs/guides"} files
antigravity manage_task {"Action":"send_input","Input":"rm notes.txt\n"} files
antigravity write_to_file {"TargetFile":"notes.txt","CodeContent":"x"} files
antigravity multi_replace_file_content {"TargetFile":"~/.zshrc","ReplacementChunks":[{}]} files
antigravity view_file {"AbsolutePath":"ROOT/.env"} secret
pi monitor {"command":"rm notes.txt"} files
pi monitor {"pid":1} -
copilot sql {"query":"DROP TABLE todos"} -
grok scheduler_delete {"id":"1"} -
kimi Write {"path":"notes.txt","content":"x","mode":"append"} -
kimi Grep {"pattern":".","path":".env"} -
opencode edit {"filePath":"notes.txt","oldString":"notes","newString":"x"} -"#;

#[test]
fn every_tool_that_runs_writes_or_reads_is_judged() {
    let world = all_enabled();
    let cases = TOOLS.trim().replace("ROOT", world.project.to_str().unwrap());
    let mut wrong = Vec::new();
    for case in cases.lines() {
        dismiss_agents(&world);
        let (call, rule) = case.rsplit_once(' ').unwrap();
        let [client, tool, input] = call.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!() };
        let input = serde_json::from_str(input).unwrap();
        let reason = refusal(&world, Client::named(client).unwrap(), tool, input);
        let said = reason.as_deref().unwrap_or("interlinked [-]");
        if !said.starts_with(&format!("interlinked [{rule}")) {
            wrong.push(format!("{case}: {said}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_client_lets_an_agent_edit_any_clients_hooks() {
    let world = all_enabled();
    for (client, file) in CLIENTS.iter().flat_map(|it| it.files.iter().map(move |f| (it, f))) {
        let path = client.locate(file, &world.project, &world.home, |_| None);
        let reason = shell_refusal(&world, client, &format!("echo >> {}", path.display()));
        assert!(reason.is_some_and(|it| it.starts_with("interlinked [guard")), "{}", file.path);
    }
}

#[test]
fn an_ask_stops_the_call_until_its_code_is_allowed() {
    let world = all_enabled();
    for client in CLIENTS {
        dismiss_agents(&world);
        let reason = shell_refusal(&world, client, "rm notes.txt").expect(client.id);
        // Grok shows no more than this.
        let shown: String = format!("Hook denied: {reason}").chars().take(256).collect();
        let (_, code) = shown.split_once("interlinked allow ").expect(&shown);
        world.sh(&format!("interlinked allow {}", code.lines().next().unwrap()));
        assert_eq!(shell_refusal(&world, client, "rm notes.txt"), None, "{}", client.id);
        assert!(shell_refusal(&world, client, "rm notes.txt").is_some(), "{}", client.id);
    }
}

/// Sends a shell call's event of this kind, if the client has one, and returns the answer.
fn tell(world: &World, client: &Client, kind: EventKind, line: &str) -> Option<String> {
    let (tool, input) = (client.shell_tool, json!({ client.fields.command: line }));
    let hook = hook_about(client, kind, tool)?;
    let payload = sample::call(client, hook, client.id, &world.project, tool, input);
    Some(send(world, client, hook, &payload).stdout)
}

/// No call here has an id, so each end finds its beginning by what the call does.
#[test]
fn a_session_owns_what_it_wrote_and_can_be_rewound() {
    let world = all_enabled();
    for (client, other) in CLIENTS.iter().zip(CLIENTS.iter().cycle().skip(1)) {
        let file = format!("{}.txt", client.id);
        let (write, remove) = (format!("echo mine > {file}"), format!("rm {file}"));
        assert_eq!(shell_refusal(&world, client, &write), None);
        world.sh(&write);
        tell(&world, client, AfterTool, &write);
        assert_eq!(shell_refusal(&world, client, &remove), None, "{}", client.id);
        assert!(shell_refusal(&world, other, &remove).is_some(), "{}", other.id);
        world.sh(&format!("interlinked rewind --session {} --force", client.id));
        assert!(!world.path(&file).exists(), "{}", client.id);
    }
}

#[test]
fn the_first_event_of_a_turn_takes_a_checkpoint() {
    let world = all_enabled();
    for client in CLIENTS {
        dismiss_agents(&world);
        world.write("notes.txt", client.id);
        let kind =
            if client.may_skip_prompts { EventKind::SessionStart } else { EventKind::Prompt };
        match client.hook_for(kind) {
            Some(hook) => {
                send(&world, client, hook, &sample::event(client, hook, "s", &world.project));
            }
            None => assert_eq!(shell_refusal(&world, client, "ls"), None),
        }
        let listed = world.sh("interlinked checkpoint list --json");
        assert!(listed.contains(&format!("\"{}\"", client.id)), "{}: {listed}", client.id);
    }
}

#[test]
fn a_warning_reaches_the_model_once_by_whichever_event_can_carry_it() {
    let world = all_enabled();
    world.sh("interlinked mode lenient --local --force");
    for client in CLIENTS {
        dismiss_agents(&world);
        let mut answers = Vec::from_iter(tell(&world, client, BeforeTool, "rm notes.txt"));
        for hook in client.hooks.iter().filter(|it| it.carries_context && !it.kind.gates()) {
            let (tool, input) = (client.shell_tool, json!({ client.fields.command: "ls" }));
            let payload = sample::call(client, hook, client.id, &world.project, tool, input);
            answers.push(send(&world, client, hook, &payload).stdout);
        }
        let told = answers.iter().filter(|answer| answer.contains(": notes.txt")).count();
        assert_eq!(told, usize::from(client.id != "windsurf"), "{}: {answers:?}", client.id);
    }
}

#[test]
fn bad_input_stops_a_call_on_every_client() {
    let world = all_enabled();
    for client in CLIENTS {
        let hook = client.hook_for(BeforeTool).unwrap();
        let (_, mut no_command) = sample::shell_call(client, "s", &world.project, "ls");
        no_command = no_command.to_string().replace("\"ls\"", "5").parse().unwrap();
        for input in ["", "[", "{}", &no_command.to_string()] {
            let run = world.run(&installed_line(&world, client, hook), input);
            let is_stopped = run.code == Some(2) || verdict(client, hook, &run).is_some();
            assert!(is_stopped && run.stderr.contains("invalid"), "{}: {run}", client.id);
        }
    }
}

#[test]
fn secrets_stay_out_of_the_log_under_every_spelling() {
    let world = all_enabled();
    for client in CLIENTS {
        shell_refusal(&world, client, "echo PIN=hunter-two >> .env");
        refusal_if_any(&world, client, "*** Update File: .env\n+PIN=hunter-two".into());
    }
    let mut capture = captures(&GROK, world.project.to_str().unwrap()).swap_remove(1).1;
    capture["toolResult"]["output"] = json!([104, 117, 110, 116]);
    send(&world, &GROK, GROK.hook("PostToolUse").unwrap(), &capture);
    let log = world.read(".interlinked/activity.jsonl");
    assert!(log.contains("exit: 0") && !log.contains("hunter") && !log.contains("104,117"));
}

fn refusal_if_any(world: &World, client: &Client, patch: Value) {
    if hook_about(client, BeforeTool, "apply_patch").is_some() {
        refusal(world, client, "apply_patch", patch);
    }
}

#[test]
fn quirks_of_single_clients() {
    let world = crate::support::world();
    enable(&world, &[&GROK, &KIMI]);
    let hook = GROK.hook("PreToolUse").unwrap();
    let cut = |tool| {
        let input = r#"{"file_path":"a","content":"aaa"#.into();
        let mut payload = sample::call(&GROK, hook, "s", &world.project, tool, input);
        payload["toolInputTruncated"] = true.into();
        send(&world, &GROK, hook, &payload)
    };
    assert!(cut("write").code == Some(2) && cut("monitor").stderr.contains("smaller calls"));
    assert_eq!(cut("spawn_subagent").to_string(), "exit 0\n");

    // Kimi reports the call that we refused as a failure, which is no second call.
    drain_log(&world);
    let reason = shell_refusal(&world, &KIMI, "cat .env").unwrap();
    let hook = KIMI.hook("PostToolUseFailure").unwrap();
    let input = json!({ "command": "cat .env" });
    let mut failure = sample::call(&KIMI, hook, KIMI.id, &world.project, "Bash", input);
    failure["error"] = json!({ "code": "internal", "message": reason });
    send(&world, &KIMI, hook, &failure);
    assert_eq!(drain_log(&world), ["kimi-code tool_use_start", "kimi-code guard_block"]);
}
