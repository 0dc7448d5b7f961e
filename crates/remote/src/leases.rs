//! Makes the server's leases for this checkout equal the board's, and copies the others' to it.
//!
//! What is to be done follows from comparing the two, and not from a queue, so there is nothing
//! that a crash could lose.

use std::collections::BTreeMap;

use interlinked_coordination::{Board, Holder, Lease, Letter};
use interlinked_protocol::{Code, Polled};
use interlinked_store::{self as store, MAX_PAGE, MAX_TERM, Reservation};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::link::State;
use crate::{Remote, Result, key};

/// Ends that differ by less are the same end.
const SLACK: SignedDuration = SignedDuration::from_secs(5);

/// Takes in what a poll brought, on this machine's clock.
pub fn apply(state: &mut State, Polled { leases, now, .. }: &Polled) {
    let skew = Timestamp::now().duration_since(*now);
    let here = |time: Timestamp| time.checked_add(skew).unwrap_or(time);
    if leases.starts_over {
        state.leases.clear();
    }
    for lease in &leases.changed {
        state.leases.remove(&lease.path);
        if lease.expires_at > *now {
            let (since, expires_at) = (here(lease.since), here(lease.expires_at));
            let lease = store::Lease { since, expires_at, ..lease.clone() };
            state.leases.insert(lease.path.clone(), lease);
        }
    }
    state.cursor = Some(leases.cursor);
}

/// Gives whether it changed anything on the server. An agent whose name was refused holds its
/// files under the person's.
pub fn reconcile(remote: &Remote, board: &Board, state: &State) -> Result<bool> {
    let now = Timestamp::now();
    let mut local = board.leases(now)?;
    local.retain(Lease::is_local);

    let mut ended: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for held in state.leases.values().filter(|it| is_own(remote, it) && it.expires_at > now) {
        if local.iter().all(|lease| lease.path != held.path) {
            ended.entry(&held.holder.agent_name).or_default().push(&held.path);
        }
    }
    for (name, paths) in &ended {
        for paths in paths.chunks(MAX_PAGE as usize) {
            let arguments = json!({ "agent_name": name, "paths": paths });
            unless_refused(remote.call::<Value>("release_file_reservations", arguments))?;
        }
    }

    let mut wanted: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for lease in &local {
        let name = Some(&lease.holder.name).filter(|name| !state.standing.refused.contains(name));
        let term = lease.expires_at.duration_since(now).min(MAX_TERM);
        let is_current = |held: &store::Lease| {
            (held.expires_at.duration_since(now) - term).abs() < SLACK
                && (name.is_none_or(|name| *name == held.holder.agent_name)
                    || held.holder.agent_name == held.holder.owner)
        };
        // A folder's release takes with it what its holder had in it.
        let was_released = ended.values().flatten().any(|path| lease.overlaps(path));
        if was_released || !confirmation(remote, state, lease).is_some_and(is_current) {
            wanted.entry((name, term.as_secs().max(1))).or_default().push(lease);
        }
    }
    for (&(name, seconds), leases) in &wanted {
        for leases in leases.chunks(MAX_PAGE as usize) {
            confirm(remote, board, name, seconds, leases)?;
        }
    }
    Ok(!ended.is_empty() || !wanted.is_empty())
}

/// The server takes all paths or none, so it is asked again without those that it refused.
fn confirm(
    remote: &Remote,
    board: &Board,
    name: Option<&String>,
    seconds: i64,
    leases: &[&Lease],
) -> Result<()> {
    let paths: Vec<_> = leases.iter().map(|lease| &lease.path).collect();
    let arguments = json!({ "agent_name": name, "paths": paths, "ttl_seconds": seconds });
    let answer = remote.call("file_reservation_paths", arguments);
    // No poll has tried the name of an agent that has no hooks.
    if name.is_some() && answer.as_ref().is_err_and(|error| error.code() == Some(Code::NotYours)) {
        return confirm(remote, board, None, seconds, leases);
    }
    let Some(Reservation { conflicts, .. }) = unless_refused(answer)? else {
        // One path that the server cannot take must not cost the others.
        let mut halves =
            leases.chunks(leases.len().div_ceil(2)).filter(|it| it.len() < leases.len());
        return halves.try_for_each(|half| confirm(remote, board, name, seconds, half));
    };
    let mut rest = Vec::new();
    for &lease in leases {
        match conflicts.iter().find(|winner| lease.overlaps(&winner.path)) {
            Some(winner) => roll_back(board, lease, winner)?,
            None => rest.push(lease),
        }
    }
    if rest.is_empty() || rest.len() == leases.len() {
        return Ok(());
    }
    confirm(remote, board, name, seconds, &rest)
}

fn roll_back(board: &Board, lease: &Lease, winner: &store::Lease) -> Result<()> {
    let (now, name) = (Timestamp::now(), &winner.holder.agent_name);
    board.post(&Letter {
        id: format!("lease-{}", &key(&lease.path)[..8]),
        from: "interlinked".into(),
        to: lease.holder.name.clone(),
        body: format!(
            "Your reservation of {} is withdrawn: {name}, in another checkout, had {} first. Your \
             changes are still there, and may collide with theirs. Agree with {name} before you go on.",
            lease.path, winner.path
        ),
        is_urgent: true,
        sent_at: now,
    })?;
    board.release(now, |it| it.path == lease.path && it.holder == lease.holder)?;
    Ok(())
}

/// Puts the other checkouts' leases on the board, and marks ours that the server does not have.
pub fn show(remote: &Remote, board: &Board, state: &State) -> Result<()> {
    let copy = |lease: &store::Lease| {
        let machine = lease.holder.machine.clone().or_else(|| Some("another machine".into()));
        let holder = Holder { machine, ..Holder::named(&lease.holder.agent_name) };
        Lease::new(lease.path.clone(), holder, lease.since, lease.expires_at)
    };
    let others = state.leases.values().filter(|lease| !is_own(remote, lease)).map(copy).collect();
    let is_confirmed = |lease: &Lease| confirmation(remote, state, lease).is_some();
    Ok(board.mirror(others, is_confirmed, Timestamp::now())?)
}

fn confirmation<'a>(remote: &Remote, state: &'a State, lease: &Lease) -> Option<&'a store::Lease> {
    let held = state.leases.get(&lease.path);
    held.filter(|held| is_own(remote, held) && held.expires_at > Timestamp::now())
}

fn is_own(remote: &Remote, lease: &store::Lease) -> bool {
    lease.holder.checkout == remote.scope.checkout
}

/// One bad name or path must not stop the whole exchange.
fn unless_refused<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.code(), Some(Code::NotYours | Code::Invalid)) => Ok(None),
        result => result.map(Some),
    }
}
