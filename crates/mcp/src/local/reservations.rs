use std::path::{Component, Path};

use interlinked_coordination::{Board, Holder, LIFETIME, Lease, Reservation};
use interlinked_desk::share_leases;
use interlinked_project::{Project, files};
use interlinked_store::{MAX_PAGE, MAX_TERM};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::Failure;
use crate::tools::{Release, Reserve};

pub fn list(project: &Project, board: &Board) -> Result<Value, Failure> {
    let warning = share_leases(project, board);
    Ok(warned(json!({ "reservations": describe(&board.leases(Timestamp::now())?) }), warning))
}

pub fn reserve(
    project: &Project,
    board: &Board,
    holder: &Holder,
    Reserve { paths, ttl_seconds }: Reserve,
) -> Result<Value, Failure> {
    let term = ttl_seconds.map_or(LIFETIME, |seconds| SignedDuration::from_secs(seconds.into()));
    if term.is_zero() || term > MAX_TERM {
        return Err(format!("ttl_seconds is not from 1 to {}", MAX_TERM.as_secs()).into());
    }
    let paths = names(project, board, &paths)?;
    let was_cut_off = share_leases(project, board);
    let mut reservation = board.reserve(holder, &paths, term, Timestamp::now())?;
    let warning = was_cut_off.or_else(|| share_leases(project, board));

    // A teammate may have got there between the two exchanges.
    let mut conflicts = board.conflicts(holder, &reservation.taken, Timestamp::now())?;
    conflicts.retain(|conflict| !conflict.lease.is_local());
    if !conflicts.is_empty() {
        let is_taken = |it: &Lease| it.holder.is(holder) && reservation.taken.contains(&it.path);
        board.release(Timestamp::now(), is_taken)?;
        reservation = Reservation { taken: Vec::new(), conflicts };
    }
    let answer = json!({
        "ok": !reservation.is_blocked(),
        "reserved": reservation.taken,
        "conflicts": describe(reservation.conflicts.iter().map(|conflict| &conflict.lease)),
    });
    Ok(warned(answer, warning))
}

pub fn release(
    project: &Project,
    board: &Board,
    holder: &Holder,
    Release { paths }: Release,
) -> Result<Value, Failure> {
    let paths = paths.map(|paths| names(project, board, &paths)).transpose()?;
    let is_named = |lease: &Lease| {
        let is_in = |folder: &String| Path::new(&lease.path).starts_with(folder);
        paths.as_ref().is_none_or(|paths| paths.iter().any(is_in))
    };
    let released = board.release(Timestamp::now(), |it| it.holder.is(holder) && is_named(it))?;
    let released: Value = released.into_iter().map(|lease| lease.path).collect();
    Ok(warned(json!({ "released": released }), share_leases(project, board)))
}

fn warned(mut answer: Value, warning: Option<String>) -> Value {
    if let Some(warning) = warning {
        answer["warnings"] = json!([warning]);
    }
    answer
}

/// The paths as leases spell them.
fn names(project: &Project, board: &Board, paths: &[String]) -> Result<Vec<String>, Failure> {
    if !(1..=MAX_PAGE as usize).contains(&paths.len()) {
        return Err(format!("give 1 to {MAX_PAGE} paths").into());
    }
    let top = project.top();
    let name = |path: &String| {
        let resolved = files::resolve(&top.join(path));
        if path.contains('*') && !resolved.exists() {
            return Err(format!("{path:?} is a glob; name the files, or their folder").into());
        }
        let is_plain = !resolved.components().any(|part| part == Component::ParentDir);
        let name = board.name_of(&resolved).filter(|name| is_plain && !name.is_empty());
        name.ok_or_else(|| format!("{path:?} is not a file or folder inside the repository").into())
    };
    paths.iter().map(name).collect()
}

fn describe<'a>(leases: impl IntoIterator<Item = &'a Lease>) -> Value {
    let describe = |Lease { path, holder, since, expires_at, .. }: &Lease| {
        let name = &holder.name;
        json!({ "path_pattern": path, "agent_name": name, "since": since, "expires_at": expires_at })
    };
    leases.into_iter().map(describe).collect()
}
