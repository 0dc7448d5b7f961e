//! The dashboard of each workspace, at `/w/<name>/`. A cookie opens it, and opens nothing else.

mod data;
mod login;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use interlinked_dashboard::Data;
use interlinked_protocol::Code;
use interlinked_store::Purpose;
use interlinked_store::accounts::WorkspaceName;

use self::data::Team;
pub use self::login::login_routes;
use crate::App;
use crate::access::Caller;
use crate::cache::Cache;
use crate::pages::{self, Text};
use crate::refusal::Refusal;

/// The latest events of the workspaces that somebody has just looked at, by id.
pub type Dashboards = Cache<String, Arc<Team>, 300>;

pub fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    let dashboard =
        interlinked_dashboard::router().route_layer(from_fn_with_state(app.clone(), open));
    Router::new().route("/", get(choose)).nest("/w/{workspace}/", dashboard.with_state(()))
}

async fn choose(State(app): State<Arc<App>>, request: Parts) -> Result<Response, Response> {
    let Caller(caller) = Caller::of(&app, &request, Purpose::Dashboard).await.map_err(turn_away)?;
    let link = |it: &WorkspaceName| format!(r#"<a href="/w/{0}/">{0}</a>"#, Text(&it.name));
    let links: String = caller.workspaces.iter().map(link).collect();
    let links = if links.is_empty() { "You are in none yet." } else { &links };
    let log_out = caller.user.map_or(String::new(), |user| {
        format!(r#"<form method="post" action="/logout"><button class="quiet">Log out {}</button></form>"#, Text(&user))
    });
    Ok(pages::page(StatusCode::OK, "Workspaces", &format!("<nav>{links}</nav>{log_out}")))
}

async fn open(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    request: Request,
    next: Next,
) -> Response {
    let (mut request, body) = request.into_parts();
    let caller = Caller::of(&app, &request, Purpose::Dashboard).await;
    match caller.and_then(|caller| Ok(data_of(&app, caller.workspace(Some(&name))?))) {
        Ok(data) => {
            request.extensions.insert(data);
            next.run(Request::from_parts(request, body)).await
        }
        Err(refusal) if request.uri.path().ends_with('/') => turn_away(refusal),
        // The page shows this text as it is.
        Err(refusal) => (refusal.status(), refusal.failure.message).into_response(),
    }
}

fn data_of(app: &App, WorkspaceName { id, name }: &WorkspaceName) -> Arc<dyn Data> {
    let new = || Arc::new(Team::new(name, app.database.workspace(id)));
    let team = app.dashboards.get(id).unwrap_or_else(new);
    app.dashboards.put(id.clone(), team.clone());
    team
}

fn turn_away(refusal: Refusal) -> Response {
    match refusal.failure.code {
        Code::NoLogin => Redirect::to("/login").into_response(),
        _ => pages::failure(refusal),
    }
}
