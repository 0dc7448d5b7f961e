//! Connects the guard to the board of agents, takes a call's leases, and brings the mail.
//!
//! A board that cannot be read or written never fails the hook: the agent then counts as alone.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};

use interlinked_authorship::{Author, Footprint, Session};
use interlinked_clients::Client;
use interlinked_coordination::{
    Board, Company, Conflict, NO_BLOCK_VARIABLE, Visit, Visitor, Writing,
};
use interlinked_guard::{self as guard, History, Judgement, Reserved, rules};
use interlinked_model::{Action, Decision, Event, EventKind, Verdict};
use interlinked_project::Project;

pub struct Team<'a, 's> {
    client: &'a Client,
    project: &'a Project,
    event: &'a Event,
    session: Option<&'a Session<'s>>,
    visit: Visit<'a>,
    /// Read when a call first needs it.
    company: OnceCell<Option<Company>>,
    /// Of each other active agent, by name.
    footprints: OnceCell<Vec<(String, Footprint)>>,
    /// Those that the guard is shown: what the board held, and what has got there first since.
    conflicts: RefCell<Option<Vec<Conflict>>>,
    /// The files of which the guard was told that they have changed.
    stale: RefCell<Vec<PathBuf>>,
}

impl<'a, 's> Team<'a, 's> {
    /// Touches no file.
    pub fn new(
        client: &'a Client,
        project: &'a Project,
        event: &'a Event,
        session: Option<&'a Session<'s>>,
    ) -> Option<Self> {
        let Client { short_name, program, .. } = *client;
        let reports_ends = client.hook_for(EventKind::AfterTool).is_some();
        let visitor = Visitor { short_name, program, reports_ends, env: &project.env };
        let visit = Visit::new(Board::of(project)?, event, visitor);
        let (company, footprints, conflicts, stale) = Default::default();
        Some(Self { client, project, event, session, visit, company, footprints, conflicts, stale })
    }

    /// Takes the leases of a call that may run. False when another agent got there while the call
    /// was being judged, which the guard is then to do again.
    pub fn reserve(&self, judgement: &Judgement, decision: &Decision) -> bool {
        let Some(writing) = self.writing(decision).filter(|_| !judgement.reserves.is_empty())
        else {
            return true;
        };
        let mut known = self.conflicts.borrow_mut();
        let known = known.get_or_insert_default();
        // The guard has let the call past those that it saw.
        let stops = |conflict: &Conflict| {
            let is_same = |it: &Conflict| {
                it.lease.path == conflict.lease.path && it.lease.holder == conflict.lease.holder
            };
            self.blocks(conflict) && !known.iter().any(is_same)
        };
        let paths = self.names(&judgement.reserves);
        let winners = self.visit.reserve(&paths, writing, stops).unwrap_or_default();
        if !winners.is_empty() {
            known.extend(winners);
            return false;
        }
        if judgement.objections.iter().any(|objection| objection.rule == rules::STALE.id) {
            let stale = self.stale.borrow();
            self.session.iter().for_each(|it| stale.iter().for_each(|file| it.catch_up(file)));
        }
        true
    }

    /// Keeps the board up with the event. Returns `said` with the agent's mail, if it has any and
    /// the event can carry it.
    pub fn follow(&self, said: &Decision) -> Option<Decision> {
        let Self { client, event, .. } = *self;
        let can_carry = client.carries_context(&event.native)
            && event.kind != EventKind::SessionStart
            && !said.verdict.stops();
        let before =
            if said.message.is_empty() { "".into() } else { format!("{}\n", said.message) };
        let room = if can_carry { client.context_limit.saturating_sub(before.len()) } else { 0 };
        let mail = self.visit.follow(room).ok()??;
        Some(Decision { verdict: Verdict::Warn, message: before + &mail, ..said.clone() })
    }

    /// The briefing's line on who else is here and what mail waits, if there is either.
    pub fn introduction(&self) -> Option<String> {
        let company = self.company()?;
        let me = &company.me().name;
        let others: Vec<_> = company.others().map(|agent| agent.name.as_str()).collect();
        interlinked_briefing::company(me, &others, self.visit.board().waiting(me).len())
    }

    fn writing(&self, decision: &Decision) -> Option<Writing> {
        let is_edit = matches!(self.event.call.as_ref()?.action, Action::Change(_));
        let has_end = self.client.hook_for(EventKind::AfterTool).is_some();
        match decision.verdict {
            _ if self.event.kind != EventKind::BeforeTool => None,
            Verdict::Ask if self.client.can_ask => Some(Writing::Asked),
            Verdict::Ask | Verdict::Deny => None,
            _ if is_edit && !has_end => Some(Writing::AsGoodAsDone),
            _ => Some(Writing::Begun),
        }
    }

    fn blocks(&self, conflict: &Conflict) -> bool {
        let is_local = conflict.lease.is_local();
        conflict.blocks && !(is_local && self.project.env.get(NO_BLOCK_VARIABLE) == Some("1"))
    }

    fn names(&self, paths: &[PathBuf]) -> Vec<String> {
        paths.iter().filter_map(|path| self.visit.board().name_of(path)).collect()
    }

    fn company(&self) -> Option<&Company> {
        self.company.get_or_init(|| self.visit.look().ok()).as_ref()
    }
}

impl guard::Team for Team<'_, '_> {
    fn reservations(&self, paths: &[PathBuf]) -> Vec<Reserved> {
        let Some(company) = self.company() else { return Vec::new() };
        let names = self.names(paths);
        let mut conflicts = self.conflicts.borrow_mut();
        let conflicts = conflicts.get_or_insert_with(|| company.conflicts(&names));
        let reserved = |conflict: &Conflict| {
            let (lease, blocks) = (&conflict.lease, self.blocks(conflict));
            let is_news = blocks || !lease.was_told_to(&company.me().id);
            (is_news && names.iter().any(|name| lease.overlaps(name))).then(|| Reserved {
                path: self.visit.board().path_of(&lease.path),
                holder: lease.holder.name.clone(),
                since: lease.since,
                expires_at: lease.expires_at,
                blocks,
            })
        };
        conflicts.iter().filter_map(reserved).collect()
    }

    fn has_others(&self) -> bool {
        self.company().is_some_and(|company| company.others().next().is_some())
    }

    fn worker_on(&self, file: &Path) -> Option<String> {
        let (session, company) = self.session.zip(self.company())?;
        let footprints = self.footprints.get_or_init(|| {
            company
                .others()
                .map(|it| {
                    (it.name.clone(), session.footprint(&it.id.session, it.id.subagent.as_deref()))
                })
                .collect()
        });
        let worker = footprints.iter().find(|(_, footprint)| session.is_unsaved(footprint, file));
        worker.map(|(name, _)| name.clone())
    }

    fn changed_by(&self, file: &Path) -> Option<String> {
        let Author { session, subagent } = self.session?.changed_by(file)?;
        self.stale.borrow_mut().push(file.into());
        let name = self.company().and_then(|it| it.name_of(&session, subagent.as_deref()));
        Some(name.unwrap_or("another agent").into())
    }
}

impl History for Team<'_, '_> {
    fn is_own(&self, file: &Path) -> bool {
        self.session.is_some_and(|session| session.is_own(file))
    }

    fn has_read(&self, file: &Path) -> bool {
        self.session.is_some_and(|session| session.has_read(file))
    }

    fn team(&self) -> Option<&dyn guard::Team> {
        Some(self)
    }
}
