//! Rules about databases, infrastructure and other things that live elsewhere.

use interlinked_model::Verdict::Ask;

use super::Rule;

pub static ERASE_DATA: Rule = Rule {
    id: "data.erase",
    verdict: Ask,
    summary: "Dropping or emptying databases, tables, collections or key spaces",
    risk: "This would erase data that no snapshot holds ({})",
    instead: "Narrow it with a condition, or use a scratch database.",
    replaces: "drop-database truncate-table delete-no-where mongodb-drop redis-flush wrangler-d1-dangerous-sql",
    stops: "psql -c 'DELETE FROM users'
        mongosh --eval 'db.orders.deleteMany({})'
        redis-cli flushall",
    passes: r#"psql -c 'DELETE FROM users WHERE id = 7'
        sqlite3 /tmp/test.db 'DROP TABLE a'
        psql -c "SELECT 'DROP TABLE a'""#,
};

pub static RESET_DATABASE: Rule = Rule {
    id: "data.reset",
    verdict: Ask,
    summary: "A framework's command that resets its database",
    risk: "This would wipe the database ({})",
    instead: "Migrate forward, as with `prisma migrate deploy`.",
    replaces: "",
    stops: "npx prisma migrate reset
        bundle exec rails db:drop",
    passes: "npx prisma migrate dev",
};

pub static DESTROY_INFRASTRUCTURE: Rule = Rule {
    id: "infra.destroy",
    verdict: Ask,
    summary: "Destroying a stack",
    risk: "This would destroy live infrastructure ({})",
    instead: "Show what would go with `terraform plan -destroy`.",
    replaces: "terraform-destroy pulumi-destroy",
    stops: "terraform destroy
        npx cdk destroy",
    passes: "terraform plan -destroy",
};

pub static APPLY_UNREVIEWED: Rule = Rule {
    id: "infra.auto-approve",
    verdict: Ask,
    summary: "Applying changes that no one has reviewed",
    risk: "This would change live infrastructure unreviewed ({})",
    instead: "Show the changes with `terraform plan`.",
    replaces: "terraform-auto-approve",
    stops: "tofu apply -auto-approve",
    passes: "terraform apply reviewed.tfplan",
};

pub static EDIT_STATE: Rule = Rule {
    id: "infra.edit-state",
    verdict: Ask,
    summary: "Editing a stack's state",
    risk: "This would edit the record of live infrastructure ({})",
    instead: "Look with `terraform state list`.",
    replaces: "terraform-state-rm terraform-taint",
    stops: "terraform state rm module.db",
    passes: "terraform state show module.db",
};

pub static DELETE_CLOUD: Rule = Rule {
    id: "cloud.delete",
    verdict: Ask,
    summary: "Deleting resources at a cloud or hosting provider",
    risk: "This would delete something that no snapshot holds ({})",
    instead: "Tell the person what should go, and why.",
    replaces: "aws-destructive aws-s3-recursive gcloud-destructive az-destructive vercel-remove wrangler-delete-worker wrangler-kv-bulk-delete railway-cli-destructive curl-rest-delete",
    stops: "aws s3 rb s3://assets --force
        gh repo delete example/shop
        curl -X DELETE https://api.example.com/v1/projects/7",
    passes: "aws s3 ls s3://assets
        curl -X DELETE localhost:3000/items/7",
};

pub static DELETE_CLUSTER: Rule = Rule {
    id: "cluster.delete",
    verdict: Ask,
    summary: "Deleting from a cluster, single pods and jobs aside",
    risk: "This would delete from a live cluster ({})",
    instead: "Try it with `kubectl delete --dry-run=client -f app.yaml`.",
    replaces: "kubectl-mass-delete kubectl-drain kubectl-delete-namespace kubectl-delete-all kubectl-delete-pvc helm-uninstall helm-uninstall-prod",
    stops: "kubectl delete ns shop
        helm uninstall shop",
    passes: "kubectl delete pod web-1",
};

pub static DELETE_VOLUME: Rule = Rule {
    id: "container.delete-volume",
    verdict: Ask,
    summary: "Deleting volumes, or containers in bulk",
    risk: "This would delete volumes or containers with their data ({})",
    instead: "A plain `docker compose down` keeps the data.",
    replaces: "docker-prune docker-system-prune docker-volume-prune docker-volume-rm compose-down-v",
    stops: "docker compose down -v
        docker volume rm pgdata",
    passes: "docker rm -f web",
};

pub static DESTRUCTIVE_TOOL: Rule = Rule {
    id: "mcp.destroy",
    verdict: Ask,
    summary: "An MCP tool whose name says that it destroys something",
    risk: "The tool {} destroys something that no snapshot holds",
    instead: "Tell the person what should go, and why.",
    replaces: "mcp-destructive-verb railway-mcp-destructive",
    stops: r#"mcp__db__drop_table {"table": "orders"}
        mcp__cloud__deleteBucket {}"#,
    passes: "mcp__s3__list_delete_markers {}
        mcp__github__remove_label {}",
};
