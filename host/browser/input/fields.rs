//! Form fields: filling, choosing and uploading, and the other actions that the page code carries out.

use std::path::Path;

use chromiumoxide::cdp::browser_protocol::dom::SetFileInputFilesParams;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Aim;
use super::keys::Key;

use super::turn::{Turn, irreversible};
use crate::browser::downloads::over_file_limit;
use crate::browser::job::{Job, Setback, Try};
use crate::browser::world::{Document, ElementId};
use crate::command::{Code, Error, Outcome, Result, Upload};

/// What a file and its folder take on disk, however small it is.
const FILE_OVERHEAD: u64 = 8192;

#[derive(Deserialize)]
struct Plan {
    method: Method,
    id: ElementId,
    secret: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    Insert,
    Delete,
    /// For inputs that cannot be typed into, such as dates.
    Assign,
    None,
}

impl Job<'_> {
    pub(super) async fn fill(&self, aim: &Aim, text: &str, append: bool, force: bool) -> Result<()> {
        self.retry(|| async {
            let (place, mut turn) = self.begin(aim).await?;
            let document = &place.document;
            let plan: Plan = document.call("prepareFill", json!([place.spec, text, append, force])).await?;
            turn.armed(document);
            if plan.secret {
                self.permit.conceal();
            }
            self.proceed(&document.site)?;
            match plan.method {
                Method::Insert => turn.delivered(vec![turn.insert(text)]).await?,
                Method::Delete => turn.strike(&[Key::named("Delete")?], 0.0).await?,
                Method::Assign => {
                    return self.perform_on(turn, document, plan.id, &json!({ "kind": "fill", "text": text })).await;
                }
                Method::None => return Ok(()),
            }
            turn.judge(document, true).await?;
            turn.finish(document, true).await
        })
        .await
    }

    pub(super) async fn perform<T: DeserializeOwned>(&self, aim: &Aim, action: &Value) -> Result<T> {
        self.retry(|| async {
            let (place, turn) = self.begin(aim).await?;
            let element = place.document.call("ready", json!([place.spec, action])).await?;
            self.proceed(&place.document.site)?;
            self.perform_on(turn, &place.document, element, action).await
        })
        .await
    }

    async fn perform_on<T: DeserializeOwned>(
        &self,
        mut turn: Turn<'_>,
        document: &Document,
        element: ElementId,
        action: &Value,
    ) -> Try<T> {
        let performed = document.call("perform", json!([element, action]));
        let judged = turn.judge(document, false).await;
        let value = performed.await.map_err(|setback| match setback {
            // The page code said no before it touched anything.
            Setback::NotYet { document: Some(_), .. } | Setback::Failed(Error { code: Code::Invalid, .. }) => {
                self.reached(Outcome::NotStarted);
                setback
            }
            other => irreversible(other),
        })?;
        judged?;
        turn.finish(document, true).await?;
        Ok(value)
    }

    pub(super) async fn upload(&self, aim: &Aim, uploads: &[Upload]) -> Result<()> {
        let action = json!({ "kind": "upload", "count": uploads.len() });
        if uploads.is_empty() {
            return self.perform(aim, &action).await;
        }
        let folder = {
            let mut state = self.driver.state.lock();
            let context = state.tab(aim.locator.tab)?.context;
            let context = state.context(context)?;
            let size = |upload: &Upload| {
                if let Upload::Content { content, .. } = upload { content.0.len() as u64 + FILE_OVERHEAD } else { 0 }
            };
            let (total, limit) =
                (context.uploaded + uploads.iter().map(size).sum::<u64>(), self.driver.caps.file_bytes);
            if total > limit {
                return Err(over_file_limit("uploads", limit));
            }
            context.uploaded = total;
            context.folder.clone()
        };
        let stage = |upload| stage(&folder.join(self.driver.ids.other().to_string()), upload);
        let files = uploads.iter().map(stage).collect::<Result<Vec<_>>>()?;
        self.retry(|| async {
            let (place, mut turn) = self.begin(aim).await?;
            let document = &place.document;
            let input = document.world.handle(document.call("ready", json!([place.spec, action])).await?).await?;
            self.proceed(&document.site)?;
            let set = SetFileInputFilesParams { object_id: Some(input), ..SetFileInputFilesParams::new(files.clone()) };
            document.world.link.call(set).await.map_err(Error::from)?;
            turn.judge(document, false).await?;
            turn.finish(document, true).await
        })
        .await
    }
}

/// Writes an upload where the browser can read it, so that the browser never follows a path of the script's.
fn stage(folder: &Path, upload: &Upload) -> Result<String> {
    let Upload::Content { name, content, .. } = upload else {
        return Err(Error::invalid("an upload must be read before it reaches the browser"));
    };
    let name = Path::new(name).file_name().ok_or_else(|| Error::invalid(format!("{name:?} is not a file name")))?;
    let file = folder.join(name);
    let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&file, &content.0));
    written.map_err(|error| Error::new(Code::File, format!("cannot stage {name:?} for upload: {error}")))?;
    Ok(file.display().to_string())
}
