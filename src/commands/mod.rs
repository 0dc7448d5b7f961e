//! One module for each command, with its arguments, its help and its body.

mod activity;
mod agents;
mod allow;
mod attach;
mod audit;
pub mod bootstrap;
mod checkpoint;
mod ci_status;
mod clean;
mod cloud;
mod collect;
mod compact;
mod completions;
mod context;
mod cowork;
mod data;
mod disable;
mod doctor;
mod enable;
mod env;
mod explain;
mod git;
mod guard;
mod handoff;
mod harness;
mod impact;
mod inbox;
mod init;
mod install_hooks;
mod login;
mod logout;
mod logs;
mod man;
mod mcp;
mod metrics;
mod mode;
mod notify;
mod query;
mod recurrence;
mod reload;
mod reminder;
mod reservations;
mod reset;
mod resume;
mod rewind;
mod rules;
mod search;
mod semantic;
mod send;
mod serve;
mod setup;
mod status;
mod statusline;
mod sync;
mod tasks;
mod telemetry;
mod tests;
mod trace;
mod trust;
mod uninstall_hooks;
mod verify;
mod viz;
mod warm_up;
mod watch;
mod workspace;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_clients::wrapper::MANIFEST;
use interlinked_project::Project;

use crate::ui::Ui;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    Init(init::Args),
    Enable(enable::Args),
    Setup(setup::Args),
    Disable(disable::Args),
    Doctor(doctor::Args),
    InstallHooks(install_hooks::Args),
    UninstallHooks(uninstall_hooks::Args),
    Guard(guard::Args),
    Notify(notify::Args),
    WarmUp(warm_up::Args),
    Statusline(statusline::Args),
    Reload(reload::Args),
    Reminder(reminder::Args),
    Bootstrap(bootstrap::Args),
    CiStatus(ci_status::Args),
    Clean(clean::Args),
    Reset(reset::Args),
    Allow(allow::Args),
    Checkpoint(checkpoint::Args),
    Rewind(rewind::Args),
    Resume(resume::Args),
    Git(git::Args),
    Agents(agents::Args),
    Reservations(reservations::Args),
    Logs(logs::Args),
    Data(data::Args),
    Tasks(tasks::Args),
    Send(send::Args),
    Inbox(inbox::Args),
    Handoff(handoff::Args),
    Watch(watch::Args),
    Mcp(mcp::Args),
    Serve(serve::Args),
    Login(login::Args),
    Logout(logout::Args),
    Attach(attach::Args),
    Workspace(workspace::Args),
    Sync(sync::Args),
    Cloud(cloud::Args),
    Status(status::Args),
    Activity(activity::Args),
    Explain(explain::Args),
    Viz(viz::Args),
    Query(query::Args),
    Recurrence(recurrence::Args),
    Tests(tests::Args),
    Impact(impact::Args),
    Verify(verify::Args),
    Adopt(verify::adopt::Args),
    Metrics(metrics::Args),
    Search(search::Args),
    Semantic(semantic::Args),
    Trace(trace::Args),
    Telemetry(telemetry::Args),
    Collect(collect::Args),
    Compact(compact::Args),
    Audit(audit::Args),
    Context(context::Args),
    Cowork(cowork::Args),
    Env(env::Args),
    Harness(harness::Args),
    Mode(mode::Args),
    Rules(rules::Args),
    Trust(trust::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Man(man::Args),
}

impl Command {
    /// What `interlinked` alone does for a person at a terminal, in a project.
    pub fn unnamed(project: &Project, ui: &Ui) -> Option<Self> {
        let is_project = project.repository.is_some() || project.is_set_up();
        if !ui.can_ask() || !is_project || project.is_home() {
            None
        } else if project.config_dir.join(MANIFEST).exists() {
            Some(Self::Status(status::Args::default()))
        } else {
            Some(Self::Init(init::Args::default()))
        }
    }

    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self {
            Self::Init(args) => args.run(project, ui),
            Self::Enable(args) => args.run(project, ui),
            Self::Setup(args) => args.run(project, ui),
            Self::Disable(args) => args.run(project, ui),
            Self::Doctor(args) => args.run(project, ui),
            Self::InstallHooks(args) => args.run(project, ui),
            Self::UninstallHooks(args) => args.run(project, ui),
            Self::Guard(args) => args.run(project, ui),
            Self::Notify(args) => args.run(project, ui),
            Self::WarmUp(args) => args.run(project, ui),
            Self::Statusline(args) => args.run(project, ui),
            Self::Reload(args) => args.run(project, ui),
            Self::Reminder(args) => args.run(project, ui),
            Self::Bootstrap(args) => args.run(project, ui),
            Self::CiStatus(args) => args.run(project, ui),
            Self::Clean(args) => args.run(project, ui),
            Self::Reset(args) => args.run(project, ui),
            Self::Allow(args) => args.run(project, ui),
            Self::Checkpoint(args) => args.run(project, ui),
            Self::Rewind(args) => args.run(project, ui),
            Self::Resume(args) => args.run(project, ui),
            Self::Git(args) => args.run(project, ui),
            Self::Agents(args) => args.run(project, ui),
            Self::Reservations(args) => args.run(project, ui),
            Self::Logs(args) => args.run(project, ui),
            Self::Data(args) => args.run(project, ui),
            Self::Tasks(args) => args.run(project, ui),
            Self::Send(args) => args.run(project, ui),
            Self::Inbox(args) => args.run(project, ui),
            Self::Handoff(args) => args.run(project, ui),
            Self::Watch(args) => args.run(project, ui),
            Self::Mcp(args) => args.run(project, ui),
            Self::Serve(args) => args.run(project, ui),
            Self::Login(args) => args.run(project, ui),
            Self::Logout(args) => args.run(project, ui),
            Self::Attach(args) => args.run(project, ui),
            Self::Workspace(args) => args.run(project, ui),
            Self::Sync(args) => args.run(project, ui),
            Self::Cloud(args) => args.run(project, ui),
            Self::Status(args) => args.run(project, ui),
            Self::Activity(args) => args.run(project, ui),
            Self::Explain(args) => args.run(project, ui),
            Self::Viz(args) => args.run(project, ui),
            Self::Query(args) => args.run(project, ui),
            Self::Recurrence(args) => args.run(project, ui),
            Self::Tests(args) => args.run(project, ui),
            Self::Impact(args) => args.run(project, ui),
            Self::Verify(args) => args.run(project, ui),
            Self::Adopt(args) => args.run(project, ui),
            Self::Metrics(args) => args.run(project, ui),
            Self::Search(args) => args.run(project, ui),
            Self::Semantic(args) => args.run(project, ui),
            Self::Trace(args) => args.run(project, ui),
            Self::Telemetry(args) => args.run(project, ui),
            Self::Collect(args) => args.run(project, ui),
            Self::Compact(args) => args.run(project, ui),
            Self::Audit(args) => args.run(project, ui),
            Self::Context(args) => args.run(project, ui),
            Self::Cowork(args) => args.run(project, ui),
            Self::Env(args) => args.run(project, ui),
            Self::Harness(args) => args.run(project, ui),
            Self::Mode(args) => args.run(project, ui),
            Self::Rules(args) => args.run(project, ui),
            Self::Trust(args) => args.run(project, ui),
            Self::Completions(args) => args.run(ui),
            Self::Man(args) => args.run(ui),
        }
    }
}
