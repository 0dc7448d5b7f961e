//! Database administration, and frameworks that reset their database.

use interlinked_model::Hazard::*;

use super::Does::{Harm, Sql};
use super::Tool;
use crate::options::Syntax::{Gnu, Words};

pub static TOOLS: &[Tool] = &[
    Tool {
        names: "dropdb pg_dropcluster pg_resetwal",
        syntax: Gnu("-h= -p= -U="),
        forms: &[(Harm(EraseData), "*")],
        stops: "dropdb --if-exists shop",
        passes: "dropdb --help",
    },
    Tool {
        names: "mysqladmin mariadb-admin pg_restore mongorestore",
        syntax: Gnu("-h= -u= -P= -d= -U= -f=? -p=?"),
        forms: &[(Harm(EraseData), ".. drop; -c|--clean|--drop")],
        stops: "mysqladmin -u root drop shop\npg_restore --clean -d shop dump",
        passes: "mysqladmin status\npg_restore --list dump",
    },
    Tool {
        names: "prisma",
        syntax: Gnu("--schema= --url="),
        forms: &[
            (Harm(ResetDatabase), "migrate reset; db push --force-reset|--accept-data-loss"),
            (Sql, "db execute"),
        ],
        stops: "prisma migrate reset --force\necho 'DROP TABLE a' | prisma db execute --stdin",
        passes: "prisma migrate dev --name reset\nprisma db push",
    },
    Tool {
        names: "drizzle-kit",
        syntax: Gnu("--config="),
        forms: &[(Harm(ResetDatabase), "drop; push* --force")],
        stops: "drizzle-kit push --force",
        passes: "drizzle-kit generate",
    },
    Tool {
        names: "rails rake sequelize sequelize-cli typeorm mikro-orm mix ace console",
        syntax: Gnu("-d= -e="),
        forms: &[
            (
                Harm(ResetDatabase),
                ".. db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load|db:structure:load|db:migrate:reset\
                 |db:seed:replant|db:migrate:undo:all|schema:drop|schema:fresh|migration:fresh|ecto.drop|ecto.reset\
                 |db:wipe|doctrine:*:drop !rails_env=test",
            ),
            (Sql, "dbconsole|db|query"),
        ],
        stops: "bin/rails db:drop db:create\nmix ecto.reset",
        passes: "rails db:migrate\nrake db:reset RAILS_ENV=test",
    },
    Tool {
        names: "manage.py django-admin django",
        syntax: Gnu("--settings= --database="),
        forms: &[
            (Harm(ResetDatabase), "flush|reset_db|reset_schema; migrate * zero !--plan|--fake"),
            (Sql, "dbshell"),
        ],
        stops: "python manage.py migrate shop zero\npython3 -m django flush",
        passes: "./manage.py sqlflush\npython manage.py test flush",
    },
    Tool {
        names: "artisan",
        syntax: Gnu("--env="),
        forms: &[(
            Harm(ResetDatabase),
            "db:wipe|migrate:fresh|migrate:refresh|migrate:reset !--env=testing",
        )],
        stops: "php artisan migrate:fresh --seed\nvendor/bin/sail artisan db:wipe",
        passes: "php artisan migrate",
    },
    Tool {
        names: "supabase",
        syntax: Gnu("--workdir= --project-ref="),
        forms: &[
            (Harm(ResetDatabase), "db reset; stop --no-backup"),
            (Harm(DeleteCloudResource), "projects|branches|functions delete; storage rm"),
        ],
        stops: "supabase db reset",
        passes: "supabase db diff",
    },
    Tool {
        names: "alembic flask knex diesel sqlx dbmate goose flyway liquibase atlas dotnet",
        syntax: Words("-c= -dir= -url="),
        forms: &[(
            Harm(ResetDatabase),
            ".. downgrade base; migrate:rollback -all; .. database|db drop|reset; drop|drop-all|dropall; schema clean",
        )],
        stops: "alembic downgrade base\nsqlx database drop -y\ndotnet ef database drop",
        passes: "alembic upgrade head\ndotnet clean",
    },
    Tool {
        names: "turso pscale neonctl neon",
        syntax: Gnu(""),
        forms: &[
            (Harm(EraseData), "db|database|databases|projects|branch|branches destroy|delete"),
            (Sql, "db shell"),
        ],
        stops: "turso db destroy shop\nturso db shell shop 'DELETE FROM a'",
        passes: "turso db list",
    },
];
