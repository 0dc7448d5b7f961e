//! Messages. Only the people whose agents sent or received one can read it.

use std::collections::{BTreeSet, HashMap};

use interlinked_model::text::shorten;
use interlinked_protocol::{Unread, WAS_REDACTED};
use interlinked_store::{Agent, Importance, Inbox, InboxQuery, MAX_PAGE, Message, NewMessage};

use serde_json::{Value, json};

use super::Visit;
use crate::refusal::Result;

impl Visit {
    pub(super) async fn send(&self, me: &Agent, new: &NewMessage) -> Result<Value> {
        let messages = self.store.once(self.store.send(&me.name, new)).await?;
        let mut warnings = Vec::new();
        for Message { to, .. } in &messages {
            if !self.is_known(to).await? {
                warnings.push(format!("no agent is named {to}, so the message waits"));
            }
        }
        if messages.iter().any(|message| message.body_md != new.body_md.trim_end()) {
            warnings.push(WAS_REDACTED.into());
        }
        Ok(json!({ "messages": messages, "warnings": warnings }))
    }

    pub(super) async fn peek(&self, me: &Agent, query: InboxQuery) -> Result<Inbox> {
        Ok(self.store.inbox(&me.name, &since_owned(me, query)).await?)
    }

    pub(super) async fn fetch(&self, me: &Agent, query: InboxQuery) -> Result<Value> {
        let query = since_owned(me, query);
        let mut inbox = json!(self.store.once(self.store.fetch(&me.name, &query)).await?);
        // As the TypeScript client reads them.
        for message in inbox["messages"].as_array_mut().into_iter().flatten() {
            message["recipients"] = json!([me.name]);
        }
        Ok(inbox)
    }

    /// Of one agent, or of all the caller's.
    pub(super) async fn unread(&self, name: Option<String>) -> Result<Unread> {
        let (unread_count, oldest_unread_at) = if name.is_some() {
            let me = self.act_as(name).await?;
            let oldest =
                self.peek(&me, InboxQuery { limit: Some(1), ..InboxQuery::default() }).await?;
            (
                self.store.unread_count(&me.name).await?,
                oldest.messages.first().map(|it| it.created_at),
            )
        } else {
            self.store.unread_of_owner(&self.user).await?
        };
        Ok(Unread { has_unread: unread_count > 0, unread_count, oldest_unread_at })
    }

    /// In the form that the TypeScript daemon shows its agent.
    pub async fn urgent_mail(&self, name: Option<String>) -> Result<Value> {
        let me = self.act_as(name).await?;
        let page = InboxQuery { limit: Some(MAX_PAGE), ..InboxQuery::default() };
        let unread = self.peek(&me, page).await?.messages;
        let urgent = unread.iter().filter(|it| it.importance == Importance::Urgent).take(5);
        let brief = |Message { id, from, body_md, importance, .. }: &Message| {
            let subject = shorten(body_md.lines().next().unwrap_or_default(), 80);
            let preview = shorten(body_md, 200);
            json!({ "id": id, "subject": subject, "importance": importance, "sender_name": from, "preview": preview })
        };
        Ok(json!({ "total": unread.len(), "urgent": urgent.map(brief).collect::<Value>() }))
    }

    pub(super) async fn only_own(&self, mut messages: Vec<Message>) -> Result<Vec<Message>> {
        if self.user.is_empty() {
            return Ok(messages);
        }
        let names: BTreeSet<_> = messages.iter().flat_map(|it| [&it.from, &it.to]).collect();
        let mut owned_since = HashMap::new();
        for name in names {
            let own = self.store.agent(name).await?.filter(|agent| agent.owner == self.user);
            owned_since.extend(own.map(|agent| (agent.name, agent.owned_since)));
        }
        messages.retain(|Message { from, to, created_at, .. }| {
            [from, to].iter().any(|name| owned_since.get(*name).is_some_and(|at| at <= created_at))
        });
        Ok(messages)
    }
}

fn since_owned(me: &Agent, query: InboxQuery) -> InboxQuery {
    InboxQuery { since: query.since.max(Some(me.owned_since)), ..query }
}
