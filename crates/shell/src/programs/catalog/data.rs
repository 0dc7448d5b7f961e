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
        names: "mysqladmin mariadb-admin",
        syntax: Gnu("-h= -u= -P= -c= -i= -p=?"),
        forms: &[(Harm(EraseData), ".. drop")],
        stops: "mysqladmin -f -u root drop shop",
        passes: "mysqladmin -c 3 -i 1 status",
    },
    Tool {
        names: "pg_restore mongorestore",
        syntax: Gnu("-h= -u= -d= -U= -f= -p= --file="),
        forms: &[(Harm(EraseData), "--clean|-c !-f|--file|-l|--list; --drop")],
        stops: "pg_restore --clean -d shop dump\nmongorestore --drop dump",
        passes: "pg_restore --clean -f restore.sql dump\npg_restore --list dump",
    },
    Tool {
        names: "prisma",
        syntax: Gnu("--schema= --url="),
        forms: &[
            (Harm(ResetDatabase), "migrate reset; db push --force-reset|--accept-data-loss"),
            (Sql, "db execute"),
        ],
        stops: "prisma migrate reset --force\necho 'DROP TABLE a' | prisma db execute --stdin
            yarn workspace api prisma migrate reset
            npx dotenv-cli -e .env.local -- prisma migrate reset",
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
        syntax: Gnu("-d= -e= --env="),
        forms: &[
            (
                Harm(ResetDatabase),
                ".. db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load|db:structure:load|db:migrate:reset\
                 |db:seed:replant|db:migrate:undo:all|schema:drop|schema:fresh|migration:fresh|ecto.drop|ecto.reset\
                 |db:wipe|doctrine:*:drop|d:d:d|d:s:d !rails_env=test !--env=test; .. db:migrate .. version=0",
            ),
            (Sql, "dbconsole|db|query"),
        ],
        stops: "bin/rails db:drop db:create\nmix ecto.reset\nspring rake db:migrate VERSION=0
            symfony console doctrine:database:drop --force",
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
        names: "alembic flask knex diesel sqlx dbmate liquibase atlas dotnet wp drush migrate",
        syntax: Words("-c= -dir= -url= -path= -source= -database="),
        forms: &[(
            Harm(ResetDatabase),
            ".. downgrade base; migrate:rollback|down -all; .. database|db drop|reset|clean; schema clean; \
             drop|drop-all|dropall|sql-drop|sql:drop|site-install|site:install|si; site empty; \
             .. database update 0",
        )],
        stops: "alembic downgrade base
            cargo sqlx database drop -y
            dotnet ef database drop
            migrate -path db -database $URL drop -f
            ddev wp db reset --yes",
        passes: "alembic upgrade head\ndotnet clean\nmigrate -path db -database $URL down 1",
    },
    Tool {
        names: "flyway goose",
        syntax: Words("-dir="),
        forms: &[(Harm(ResetDatabase), "..^create clean|reset; .. down-to 0")],
        stops: "flyway -url=$URL clean\ngoose -dir db postgres $URL reset",
        passes: "flyway migrate\ngoose create reset sql",
    },
    Tool {
        names: "db:reset db:drop db:wipe prisma:reset",
        syntax: Gnu(""),
        forms: &[(Harm(ResetDatabase), "..")],
        stops: "npm run db:reset\nyarn workspace api db:drop",
        passes: "npm run db:migrate",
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
