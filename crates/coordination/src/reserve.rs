//! Taking and releasing leases.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use crate::board::State;
use crate::{AgentId, Board, Conflict, Error, Holder, IDLE, Lease};

/// A call with more paths than this leases their folders.
const MAX_PATHS: usize = 1000;

/// What came of asking for some paths.
#[derive(Debug, Default)]
pub struct Reservation {
    /// Empty when any conflict blocks.
    pub taken: Vec<String>,
    pub conflicts: Vec<Conflict>,
}

impl Reservation {
    pub fn is_blocked(&self) -> bool {
        self.conflicts.iter().any(|conflict| conflict.blocks)
    }
}

impl Board {
    /// Those in force, sorted by path.
    pub fn leases(&self, now: Timestamp) -> Result<Vec<Lease>, Error> {
        let mut leases = self.read(now)?.leases;
        leases.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(leases)
    }

    /// The leases that stand in the way of `holder` writing `paths`.
    pub fn conflicts(
        &self,
        holder: &Holder,
        paths: &[String],
        now: Timestamp,
    ) -> Result<Vec<Conflict>, Error> {
        Ok(self.read(now)?.conflicts(holder, paths))
    }

    /// Takes or renews `paths` for `term`, or none of them if a conflict blocks. Paths are as
    /// [`Self::name_of`] gives them.
    pub fn reserve(
        &self,
        holder: &Holder,
        paths: &[String],
        term: SignedDuration,
        now: Timestamp,
    ) -> Result<Reservation, Error> {
        let end = now.saturating_add(term).unwrap_or(now);
        self.change(now, |state| {
            let mut reservation =
                Reservation { conflicts: state.conflicts(holder, paths), taken: Vec::new() };
            if !reservation.is_blocked() {
                reservation.taken = state.grant(holder, paths, now, |lease| {
                    (lease.kept_until, lease.expires_at) = (Some(end), end);
                });
            }
            reservation
        })
    }

    /// Ends the chosen leases, whoever holds them, and returns them.
    pub fn release(
        &self,
        now: Timestamp,
        is_chosen: impl Fn(&Lease) -> bool,
    ) -> Result<Vec<Lease>, Error> {
        self.change(now, |state| state.leases.extract_if(.., |lease| is_chosen(lease)).collect())
    }

    /// Replaces the copies of other checkouts' leases, whose holders name their machines, and
    /// marks those of this one that a server has not confirmed.
    pub fn mirror(
        &self,
        mut others: Vec<Lease>,
        is_confirmed: impl Fn(&Lease) -> bool,
        now: Timestamp,
    ) -> Result<(), Error> {
        self.change(now, |state| {
            state.leases.retain(Lease::is_local);
            state.leases.iter_mut().for_each(|lease| lease.is_unconfirmed = !is_confirmed(lease));
            state.leases.append(&mut others);
        })
    }
}

impl State {
    /// Those that block come first.
    pub fn conflicts(&self, holder: &Holder, paths: &[String]) -> Vec<Conflict> {
        let wanted = Paths::of(paths);
        let in_the_way = |lease: &&Lease| {
            wanted.overlap(&lease.path) && !lease.holder.is(holder) && !self.is_left(lease, holder)
        };
        let conflict =
            |lease: &Lease| Conflict { blocks: lease.holder.blocks(holder), lease: lease.clone() };
        let mut conflicts: Vec<_> = self.leases.iter().filter(in_the_way).map(conflict).collect();
        conflicts.sort_by_key(|conflict| !conflict.blocks);
        conflicts
    }

    /// Whether the lease is what `heir`'s own earlier session left behind.
    fn is_left(&self, lease: &Lease, heir: &Holder) -> bool {
        let agent = |holder: &Holder| self.agent(holder.id.as_ref()?);
        agent(&lease.holder).zip(agent(heir)).is_some_and(|(old, new)| old.gave_way_to(new))
    }

    /// Gives `holder` those of `paths` that nobody else holds, and lets `renew` set their terms.
    pub fn grant(
        &mut self,
        holder: &Holder,
        paths: &[String],
        now: Timestamp,
        renew: impl Fn(&mut Lease),
    ) -> Vec<String> {
        let paths = fewer(paths);
        let held: Vec<_> =
            self.conflicts(holder, &paths).into_iter().map(|it| it.lease.path).collect();
        let held = Paths::of(&held);
        let taken: Vec<_> = paths.into_iter().filter(|path| !held.overlap(path)).collect();

        let mut new: BTreeSet<_> = taken.iter().collect();
        let all = Paths::of(&taken);
        self.leases.retain(|lease| lease.holder.is(holder) || !all.overlap(&lease.path));
        for lease in &mut self.leases {
            if new.remove(&lease.path) {
                renew(lease);
            }
        }
        for path in new {
            let mut lease = Lease::new(path.clone(), holder.clone(), now, now);
            renew(&mut lease);
            self.leases.push(lease);
        }
        taken
    }

    /// Starts the last half minute of the agent's leases for the calls that are over.
    pub fn wind_down(&mut self, agent: &AgentId, is_over: impl Fn(&str) -> bool, now: Timestamp) {
        for lease in self.leases.iter_mut().filter(|it| it.holder.id.as_ref() == Some(agent)) {
            if lease.call.take_if(|call| is_over(call)).is_some() {
                lease.last_until(now + IDLE);
            }
        }
    }
}

struct Paths<'a>(BTreeSet<&'a Path>);

impl<'a> Paths<'a> {
    fn of(paths: &'a [String]) -> Self {
        Self(paths.iter().map(Path::new).collect())
    }

    /// Whether any of them is `path`, holds it, or lies in it.
    fn overlap(&self, path: &str) -> bool {
        let path = Path::new(path);
        // A folder sorts right before all that is in it.
        let next = self.0.range::<Path, _>((Bound::Included(path), Bound::Unbounded)).next();
        next.is_some_and(|next| next.starts_with(path))
            || path.ancestors().any(|folder| self.0.contains(folder))
    }
}

/// At most [`MAX_PATHS`], and never the whole work tree, which would stop everyone.
pub(crate) fn fewer(paths: &[String]) -> Vec<String> {
    let mut paths: BTreeSet<&str> =
        paths.iter().map(String::as_str).filter(|path| !path.is_empty()).collect();
    while paths.len() > MAX_PATHS && paths.iter().any(|path| path.contains('/')) {
        let depth = |path: &str| path.matches('/').count();
        let deepest = paths.iter().map(|path| depth(path)).max();
        let lifted = paths.into_iter().map(|path| match path.rsplit_once('/') {
            Some((folder, _)) if Some(depth(path)) == deepest => folder,
            _ => path,
        });
        paths = lifted.collect();
    }
    paths.into_iter().take(MAX_PATHS).map(Into::into).collect()
}
