use interlinked_coordination::LIFETIME;
use interlinked_mcp::tools::Reserve;
use interlinked_store::{Holder, LeaseChanges};
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::Visit;
use crate::refusal::{Refusal, Result};

impl Visit {
    pub(super) fn holder(&self, agent_name: String) -> Holder {
        let (checkout, machine) = (self.scope.checkout.clone(), self.scope.machine.clone());
        Holder { agent_name, owner: self.user.clone(), checkout, machine }
    }

    pub(super) async fn list_reservations(&self) -> Result<Value> {
        let LeaseChanges { mut changed, has_more, .. } =
            self.store.lease_changes(self.repository(), None).await?;
        changed.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(json!({ "reservations": changed, "has_more": has_more }))
    }

    pub(super) async fn reserve(
        &self,
        name: String,
        Reserve { paths, ttl_seconds }: Reserve,
    ) -> Result<Value> {
        paths.iter().try_for_each(|path| self.check_can_match(path))?;
        let term =
            ttl_seconds.map_or(LIFETIME, |seconds| SignedDuration::from_secs(seconds.into()));
        let (store, holder) = (&self.store, self.holder(name));
        let mut reservation =
            json!(store.once(store.reserve(self.repository(), &holder, &paths, term)).await?);
        if self.scope.repository.is_none() && self.project_key.is_none() {
            let warning = "no hook enforces this, since the server's address names no ?repository=";
            reservation["warnings"] = json!([warning]);
        }
        Ok(reservation)
    }

    /// A lease that no checkout could match would protect nothing.
    fn check_can_match(&self, path: &str) -> Result<()> {
        // The TypeScript client does send absolute paths, and a checkout has seen its files.
        let problem = if path.starts_with('/') && self.project_key.is_none() {
            "is absolute; give it from the top of the repository"
        } else if path.contains('*') && self.scope.checkout.is_none() {
            "is a glob; name the files, or their folder"
        } else {
            return Ok(());
        };
        Err(Refusal::invalid(format!("{path:?} {problem}")))
    }
}
