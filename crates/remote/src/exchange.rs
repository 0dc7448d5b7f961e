//! Keeps the board, from which hooks decide, in step with the server.
//!
//! A message goes into the spool before the server hears that it has arrived, and a receipt is
//! saved before it leaves the board. So whatever a crash or an outage interrupts is done later.

use interlinked_coordination::{Agent, Board, Letter, Receipt};
use interlinked_protocol::{Delivery, MAX_AGENTS, Poll, Polled, Present, route};
use interlinked_store::{Importance, Inbox, InboxQuery, MAX_PAGE, Message};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::link::Link;
use crate::{Error, Remote, Result, leases};

/// For how long the end of a session is reported.
const FAREWELL: SignedDuration = SignedDuration::from_mins(1);
/// What is left after so many polls waits for the next exchange.
const MAX_POLLS: usize = 20;

impl Remote<'_> {
    /// Signs the board's agents in, brings their mail and the team's leases, and has the server
    /// confirm this checkout's. After a failure every lease stays, and is marked if unconfirmed.
    ///
    /// No request is repeated, since the next exchange does whatever this one could not.
    pub fn exchange(mut self, board: &Board) -> Result<()> {
        self.pauses = &[];
        let mut link = Link::open(&self)?;
        let agents = present(&board.agents(Timestamp::now())?);
        link.state.standing.refused.clear();
        let mut talk = || {
            self.poll(board, &mut link, &agents)?;
            if leases::reconcile(&self, board, &link.state)? {
                self.poll(board, &mut link, &agents)?;
            }
            Ok(())
        };
        let outcome = talk();
        link.state.standing.fault = outcome.as_ref().err().map(Error::to_string);
        link.state.leases.retain(|_, lease| lease.expires_at > Timestamp::now());
        link.save()?;
        leases::show(&self, board, &link.state)?;
        outcome
    }

    /// Tells the server what the hooks have delivered, so that it counts as read.
    pub fn report_deliveries(&self, board: &Board) -> Result<()> {
        self.report(board, &mut Link::open(self)?)
    }

    /// Takes mail for its recipient, so that no hook delivers it too.
    pub fn fetch(&self, board: &Board, name: &str, query: &InboxQuery) -> Result<Inbox> {
        let mut link = Link::open(self)?;
        self.report(board, &mut link)?;
        let InboxQuery { with_read, since, limit } = query;
        let arguments = json!({ "agent_name": name, "unread_only": !with_read, "since": since, "limit": limit });
        let inbox: Inbox = self.call("fetch_inbox", arguments)?;
        for Message { to, id, .. } in &inbox.messages {
            // It is read on the server, so failing now would hide it. At worst it comes twice.
            let _ = board.withdraw(to, &format!("{id}{}", self.postmark()));
        }
        Ok(inbox)
    }

    fn report(&self, board: &Board, link: &mut Link) -> Result<()> {
        self.file_receipts(board, link)?;
        if !link.state.unreported.is_empty() {
            self.poll(board, link, &[])?;
        }
        Ok(())
    }

    fn poll(&self, board: &Board, link: &mut Link, agents: &[Present]) -> Result<()> {
        for _ in 0..MAX_POLLS {
            self.file_receipts(board, link)?;
            let state = &mut link.state;
            let delivered = state.unreported.iter().take(MAX_PAGE as usize).cloned().collect();
            let (cursor, scope) = (state.cursor, self.scope.clone());
            let poll = Poll { agents: agents.into(), cursor, delivered, scope };
            let polled: Polled = self.post(route::POLL, &poll)?;

            state.unreported.drain(..poll.delivered.len());
            leases::apply(state, &polled);
            for message in &polled.mail {
                let is_it = |it: &Delivery| it.id == message.id && it.to == message.to;
                if !state.unreported.iter().any(is_it) {
                    board.post(&self.letter(message))?;
                    let (to, id) = (message.to.clone(), message.id);
                    state.unreported.push(Delivery { to, id, read_at: None });
                }
            }
            if !polled.refused.is_empty() {
                state.standing.refused = polled.refused;
            }
            link.save()?;
            if !polled.leases.has_more && link.state.unreported.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Those with a bare number are for the embedded store.
    fn file_receipts(&self, board: &Board, link: &mut Link) -> Result<()> {
        let postmark = self.postmark();
        let delivery = |receipt: &Receipt| {
            let id = receipt.id.strip_suffix(&postmark)?.parse().ok()?;
            let read_at = receipt.is_whole.then_some(receipt.at);
            Some(Delivery { to: receipt.to.clone(), id, read_at })
        };
        board.take_chosen_receipts(
            |receipt| receipt.id.parse::<i64>().is_err(),
            |receipts| {
                link.state.unreported.extend(receipts.iter().filter_map(delivery));
                link.save()
            },
        )
    }

    /// What follows a message's number in the spool, where other stores' messages lie too.
    fn postmark(&self) -> String {
        format!("@{}", &self.destination()[..6])
    }

    fn letter(&self, message: &Message) -> Letter {
        Letter {
            id: format!("{}{}", message.id, self.postmark()),
            from: message.from.clone(),
            to: message.to.clone(),
            body: message.body_md.clone(),
            is_urgent: message.importance == Importance::Urgent,
            sent_at: message.created_at,
        }
    }
}

/// A subagent's mail is wanted while its session is active, since that gets it once it has ended.
fn present(agents: &[Agent]) -> Vec<Present> {
    let is_wanted = |agent: &&Agent| {
        Timestamp::now().duration_since(agent.last_seen) < FAREWELL
            || agents.iter().any(|it| it.is_active() && agent.id.is_within(&it.id))
    };
    let present = |agent: &Agent| Present {
        name: agent.name.clone(),
        client: Some(agent.id.client.clone()),
        status: Some(agent.status.to_string()),
    };
    let mut wanted: Vec<_> = agents.iter().filter(is_wanted).collect();
    // Of the sessions that were given one name, an active one speaks for it.
    wanted.sort_by_key(|&agent| (&agent.name, !agent.is_active()));
    wanted.dedup_by_key(|agent| agent.name.clone());
    wanted.into_iter().take(MAX_AGENTS).map(present).collect()
}
