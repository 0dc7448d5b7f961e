//! The status in words.

use std::fmt;

use interlinked_clients::Client;
use interlinked_evidence::Losses;
use interlinked_install::health::Check;
use interlinked_model::text::{printable, shorten};

use super::{Evidence, Guard, Report};
use crate::record::headline;
use crate::ui::{count, local_time, size};

impl Report {
    pub fn guard_line(&self) -> String {
        let mode = self.mode;
        match (self.guard, &self.stand_down) {
            (_, Some(marker)) => {
                let parts = [
                    marker.by.as_ref().map(|by| format!(" by {by}")),
                    marker.expires_at.map(|end| format!(" until {}", local_time(end))),
                    marker.reason.as_ref().map(|reason| format!(" ({reason})")),
                ];
                let details: String = parts.into_iter().flatten().collect();
                format!("stood down{}; to resume, run: interlinked enable", printable(&details))
            }
            (Guard::InForce, _) => format!("in force ({mode})"),
            (Guard::PartlyInForce, _) => format!("in force for some clients only ({mode})"),
            (Guard::SwitchedOff, _) => format!(
                "switched off by `enabled` in {}",
                self.switched_off_by.as_deref().unwrap_or_default()
            ),
            (Guard::NotEnabled, _) => "not enabled; to start, run: interlinked enable".into(),
            _ => "NOT in force; run: interlinked doctor".into(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let titles = self.clients.iter().filter_map(|state| Client::named(state.client));
        let width = titles.map(|client| client.title.len() + 2).fold(13, usize::max);
        writeln!(f, "{:width$}{}", "Guard", self.guard_line())?;
        for state in &self.clients {
            let title = Client::named(state.client).map_or(state.client, |client| client.title);
            let seen = state.last_seen.map(|time| format!("last seen {}", local_time(time)));
            let seen = seen.as_deref().unwrap_or("not yet seen firing");
            writeln!(f, "{title:width$}installed ({}), {seen}", state.scope)?;
            for Check { message, fix, .. } in &state.problems {
                writeln!(f, "{:width$}{message}; fix: {}", "", fix.as_deref().unwrap_or_default())?;
            }
        }
        writeln!(f, "{:width$}{}, {}", "Log", self.log.path, size(self.log.bytes))?;
        if let Some(fault) = &self.log.fault {
            writeln!(f, "{:width$}NOT recording: {}", "", fault.cause)?;
        }
        if let Some(Losses { events, last_at }) = self.log.losses {
            let last = last_at.map(|at| format!(", the last at {}", local_time(at)));
            let (events, last) = (count(events, "event"), last.unwrap_or_default());
            writeln!(f, "{:width$}{events} could not be recorded{last}", "")?;
        }
        let Evidence { bytes, files, archive_bytes, archives, maintenance_fault } = &self.evidence;
        if *bytes > self.log.bytes {
            write!(f, "{:width$}{} in {}", "Evidence", size(*bytes), count(*files, "file"))?;
            if *archives > 0 {
                write!(
                    f,
                    ", of which {} in {}",
                    size(*archive_bytes),
                    count(*archives, "archive")
                )?;
            }
            writeln!(f)?;
        }
        if let Some(fault) = maintenance_fault {
            let fix = "interlinked data maintain --apply";
            writeln!(
                f,
                "{:width$}FAILED: {}; fix that and run: {fix}",
                "Maintenance", fault.cause
            )?;
        }

        if !self.recent.sessions.is_empty() {
            writeln!(f, "\nRecent sessions")?;
        }
        for session in &self.recent.sessions {
            let line = format!(
                "{:19}  {:11}  {:9}  {}{}, {} stopped{}",
                session.last_at.map(local_time).unwrap_or_default(),
                session.agent,
                shorten(&session.id, 9),
                if self.recent.is_complete { "" } else { "at least " },
                count(session.calls, "call"),
                session.stops,
                if session.has_ended { ", ended" } else { "" },
            );
            writeln!(f, "  {}", printable(&line))?;
        }
        if !self.recent.stops.is_empty() {
            writeln!(f, "\nRecent stops")?;
        }
        self.recent
            .stops
            .iter()
            .try_for_each(|row| writeln!(f, "  {}", headline(row, &self.root, 60)))
    }
}
