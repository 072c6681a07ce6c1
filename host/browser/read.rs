//! Reads of elements and documents. The page code does the reading; this adds refs and frames.

use std::fmt::Write;

use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::changes::changes;
use super::job::{Job, Setback, Try};
use super::locate::{Locator, Place, spec};
use super::world::{Document, ElementId};
use crate::command::{Code, Excerpt, Matches, Property, Range, Rect, Result, SnapshotOptions, State, Target};

/// The page code writes `REF id END` for an element's ref, and `FRAME id END` for the content of a frame.
const REF: char = '\u{1}';
const END: char = '\u{2}';
const FRAME: char = '\u{3}';

/// A list of changes of this many bytes is never too long.
const SHORT: usize = 1000;

impl Job<'_> {
    async fn try_read<T: DeserializeOwned>(
        &self,
        locator: &Locator,
        operation: &str,
        rest: &[Value],
    ) -> Try<(T, Document)> {
        let Place { document, spec } = self.locate(locator).await?;
        let arguments = std::iter::once(spec).chain(rest.iter().cloned()).collect();
        Ok((document.call(operation, arguments).await?, document))
    }

    /// Waits for the target, and gives what an operation of the page code says of it.
    pub async fn read<T: DeserializeOwned>(&self, target: &Target, operation: &str, argument: Value) -> Result<T> {
        let (locator, rest) = (Locator::new(target)?, [argument]);
        Ok(self.retry(|| self.try_read(&locator, operation, &rest)).await?.0)
    }

    pub async fn get(&self, target: &Target, property: &Property) -> Result<Option<String>> {
        let (locator, rest) = (Locator::new(target)?, [json!(property)]);
        let (value, document) = self.retry(|| self.try_read(&locator, "get", &rest)).await?;
        Ok(self.finish_property(&document, property, value))
    }

    pub async fn query(&self, target: &Target, property: &Property, limit: Option<u32>) -> Result<Matches> {
        let (locator, rest) = (Locator::new(target)?, [json!(property), json!(limit)]);
        self.retry(|| async {
            match self.try_read::<Matches>(&locator, "query", &rest).await {
                Ok((Matches { count, values }, document)) => {
                    let values = values.into_iter().map(|value| self.finish_property(&document, property, value));
                    Ok(Matches { count, values: values.collect() })
                }
                Err(Setback::NotYet { absent: true, .. }) => Ok(Matches { count: 0, values: Vec::new() }),
                Err(setback) => Err(setback),
            }
        })
        .await
    }

    fn finish_property(&self, document: &Document, property: &Property, value: Option<String>) -> Option<String> {
        if *property != Property::Ref {
            return value;
        }
        Some(format!("e{}", document.world.ref_of(value?.parse().ok()?, &self.driver.ids)))
    }

    pub async fn is(&self, target: &Target, state: State) -> Result<bool> {
        let (locator, rest) = (Locator::new(target)?, [json!(state)]);
        self.retry(|| async {
            match (self.try_read(&locator, "is", &rest).await, state) {
                (Err(setback), State::Visible | State::Attached) if setback.is_absence() => Ok(false),
                (Err(setback), State::Hidden | State::Detached) if setback.is_absence() => Ok(true),
                (result, _) => Ok(result?.0),
            }
        })
        .await
    }

    pub async fn wait_for(&self, target: &Target, state: State) -> Result<()> {
        let (locator, rest) = (Locator::new(target)?, [json!(state)]);
        self.retry(|| async {
            match (self.try_read(&locator, "waitFor", &rest).await, state) {
                (Err(setback), State::Hidden | State::Detached) if setback.is_absence() => Ok(()),
                (result, _) => result.map(|((), _)| ()),
            }
        })
        .await
    }

    pub async fn bounds(&self, target: &Target) -> Result<Option<Rect>> {
        let locator = Locator::new(target)?;
        self.retry(|| self.try_bounds(&locator, false)).await
    }

    /// An element's box in the tab's viewport. `for_picture` first waits for it to be still, and scrolls to it.
    pub async fn try_bounds(&self, locator: &Locator, for_picture: bool) -> Try<Option<Rect>> {
        let (Some(mut bounds), document) = self.try_read(locator, "boundsOf", &[json!(for_picture)]).await? else {
            return Ok(None);
        };
        for (outer, owner) in self.ancestors(&document).await? {
            bounds = outer.call::<Rect>("boundsInParent", json!([owner, bounds, for_picture])).await?;
        }
        Ok(Some(bounds))
    }

    pub async fn text(&self, target: &Target, range: Range) -> Result<Excerpt> {
        Ok(Excerpt::of(self.read(target, "text", Value::Null).await?, range))
    }

    pub async fn markdown(&self, target: &Target, range: Range) -> Result<Excerpt> {
        Ok(Excerpt::of(self.outline(target, "markdown", Value::Null).await?, range))
    }

    pub async fn snapshot(&self, target: &Target, options: &SnapshotOptions) -> Result<Excerpt> {
        let range = Range { offset: options.offset, limit: options.limit };
        let enough = options.limit.filter(|_| options.peek).map(|limit| limit.saturating_add(options.offset));
        let extent = json!({ "interactive": options.interactive, "enough": enough });
        if options.aria {
            return Ok(Excerpt::of(self.read(target, "ariaSnapshot", extent).await?, range));
        } else if options.peek {
            return Ok(Excerpt::of(self.outline(target, "snapshot", extent).await?, range));
        }
        let key = format!("{} {}", options.interactive, target.selector);
        // Later parts come from the snapshot that the first part did, so that they fit together.
        let is_sequel = options.offset > 0 && self.driver.state.lock().tab(target.tab)?.last_snapshot.key == key;
        let fresh = if is_sequel { None } else { Some(self.outline(target, "snapshot", extent).await?) };
        let (previous, latest) = {
            let mut state = self.driver.state.lock();
            let kept = &mut state.tab(target.tab)?.last_snapshot;
            if let Some(fresh) = fresh {
                let older = std::mem::replace(&mut kept.latest, fresh.into());
                kept.previous = (kept.key == key).then_some(older);
                kept.key = key;
            }
            (kept.previous.clone(), kept.latest.clone())
        };
        let previous = previous.filter(|_| options.changes);
        // When most of a page has changed, the page itself is the shorter account.
        let changed = previous
            .map(|previous| changes(&previous, &latest))
            .filter(|changed| changed.len() <= latest.len().max(SHORT));
        Ok(Excerpt::of(changed.unwrap_or_else(|| latest.to_string()), range))
    }

    async fn outline(&self, target: &Target, operation: &str, argument: Value) -> Result<String> {
        let (locator, rest) = (Locator::new(target)?, [argument]);
        let (text, document) = self.retry(|| self.try_read(&locator, operation, &rest)).await?;
        self.expand(text, &document, operation, &rest[0]).await
    }

    /// Puts refs and the outlines of frames in place of their marks.
    fn expand<'a>(
        &'a self,
        text: String,
        document: &'a Document,
        operation: &'a str,
        argument: &'a Value,
    ) -> BoxFuture<'a, Result<String>> {
        Box::pin(async move {
            let mut expanded = String::with_capacity(text.len());
            for piece in text.split_inclusive(END) {
                let marked =
                    piece.strip_suffix(END).and_then(|piece| piece.rfind([REF, FRAME]).map(|at| piece.split_at(at)));
                let Some((before, mark)) = marked else {
                    expanded.push_str(piece);
                    continue;
                };
                expanded.push_str(before);
                let element: ElementId = mark[1..].parse().unwrap_or_default();
                if mark.starts_with(REF) {
                    write!(expanded, "e{}", document.world.ref_of(element, &self.driver.ids)).ok();
                    continue;
                }
                let inner = self.frame_outline(document, element, operation, argument).await?;
                let new_line = format!("\n{}", before.rsplit('\n').next().unwrap_or_default());
                expanded.push_str(&inner.trim_end().replace('\n', &new_line));
            }
            Ok(expanded)
        })
    }

    async fn frame_outline(
        &self,
        outer: &Document,
        owner: ElementId,
        operation: &str,
        argument: &Value,
    ) -> Result<String> {
        let read = async {
            let frame = self.child_in(outer, owner).await?.ok_or(Setback::Again)?;
            let document = self.document(outer.tab, frame).await?;
            let whole = spec(&json!([]), None);
            Try::Ok((document.call(operation, json!([whole, argument])).await?, document))
        };
        // One slow frame must not cost the whole page.
        match self.spare(std::time::Duration::from_secs(3), read).await {
            Some(Ok((text, document))) => self.expand(text, &document, operation, argument).await,
            Some(Err(Setback::Failed(error))) if error.code == Code::Denied => {
                Ok("(not shown: its site is not granted)".into())
            }
            Some(Err(Setback::Failed(error))) => Err(error),
            _ => Ok("(not shown: it has not loaded)".into()),
        }
    }
}
