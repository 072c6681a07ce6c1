//! `--serve DIR`: a folder as a site on loopback.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tower_http::services::ServeFile;
use url::Url;

use crate::unix::file_identity;

struct Folder {
    root: PathBuf,
    root_url: Url,
    host: String,
    protected: Vec<PathBuf>,
}

/// Serves `folder`, but for the `protected` files and folders, for as long as the runtime lasts. Gives the site's URL.
pub async fn serve(folder: &Path, protected: Vec<PathBuf>) -> Result<Url> {
    let root = folder.canonicalize().with_context(|| format!("cannot serve {}", folder.display()))?;
    ensure!(root.is_dir(), "cannot serve {}: it is not a folder", folder.display());
    let root_url = Url::from_directory_path(&root).map_err(|()| anyhow!("cannot serve {}", folder.display()))?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot listen on loopback")?;
    let host = listener.local_addr()?.to_string();
    let url = format!("http://{host}/").parse()?;
    let router = Router::new().fallback(respond).with_state(Arc::new(Folder { root, root_url, host, protected }));
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(url)
}

async fn respond(State(folder): State<Arc<Folder>>, request: Request) -> Response {
    // A page in the user's everyday browser could point a name of its own at this port.
    if request.headers().get(header::HOST).is_none_or(|host| *host != *folder.host) {
        return StatusCode::MISDIRECTED_REQUEST.into_response();
    }
    let uri = request.uri();
    match folder.locate(uri.path()) {
        Some(path) if path.is_dir() => {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            Redirect::temporary(&format!("http://{}{}/{query}", folder.host, uri.path())).into_response()
        }
        Some(path) if path.is_file() => match ServeFile::new(path).try_call(request).await {
            Ok(response) => response.into_response(),
            Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        },
        _ => (StatusCode::NOT_FOUND, "Not found").into_response(),
    }
}

impl Folder {
    /// What the path of a URL names, unless a link takes it out of the folder or it is protected.
    fn locate(&self, url_path: &str) -> Option<PathBuf> {
        let index = if url_path.ends_with('/') { "index.html" } else { "" };
        let path = self.root_url.join(&format!(".{url_path}{index}")).ok()?.to_file_path().ok()?.canonicalize().ok()?;
        let is_protected =
            |part| self.protected.iter().any(|protected| file_identity(protected) == file_identity(part));
        (path.starts_with(&self.root) && !path.ancestors().any(is_protected)).then_some(path)
    }
}
