//! The tool that takes pictures.

use schemars::JsonSchema;
use serde::Deserialize;

use super::target::{Element, name_of};
use crate::command::{Code, Command, Effect, Error, Result, ScreenshotOptions, SnapshotOptions, Target};
use crate::serve::agent::{Agent, payload};
use crate::serve::parts::whole_lines;
use crate::serve::report::Report;
use crate::serve::tool::Operation;

const MOST_IMAGE_BYTES: usize = 20 << 20;
/// The outlines only go with the picture, so they are kept short.
const CAPTION_LIMIT: u32 = 8_000;

/// Take a picture of the viewport, the full page or one element. To read or act, browser_snapshot is better.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Screenshot {
    #[serde(default)]
    full_page: bool,
    #[serde(flatten)]
    element: Element,
}

impl Operation for Screenshot {
    const NAME: &str = "browser_screenshot";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let target = self.element.or_page(agent).await?;
        if self.full_page && !target.selector.is_empty() {
            return Err(Error::invalid("give fullPage or an element, and not both"));
        }
        let options = ScreenshotOptions { full_page: self.full_page, ..ScreenshotOptions::default() };
        let png = payload!(Bytes, agent.execute(Command::Screenshot { target: target.clone(), options }).await?).0;
        let (width, height) = size_of(&png).ok_or_else(|| Error::new(Code::Browser, "the screenshot is not a PNG"))?;
        let mut report = Report::new(format!("Took a picture of {}.", name_of(&target)))
            .with("imagePath", agent.session.keep_file("screenshot.png", &png)?.to_string_lossy())
            .with("width", width)
            .with("height", height)
            .quoting("domSnapshot", caption(agent, &target, false).await?)
            .quoting("a11yTree", caption(agent, &target, true).await?);
        if png.len() > MOST_IMAGE_BYTES {
            return Ok(report.advise("The picture is over 20 MiB, so it is in the file alone."));
        }
        report.image = Some(png);
        Ok(report)
    }
}

async fn caption(agent: &Agent, target: &Target, aria: bool) -> Result<String> {
    let options = SnapshotOptions { aria, peek: true, limit: Some(CAPTION_LIMIT), ..SnapshotOptions::default() };
    let outline = payload!(Excerpt, agent.execute(Command::Snapshot { target: target.clone(), options }).await?);
    let ending = if outline.next_offset.is_some() { "(cut here: browser_snapshot has all of it)" } else { "" };
    Ok(whole_lines(outline).text + ending)
}

/// A PNG's width and height follow its signature and the head of its first chunk.
fn size_of(png: &[u8]) -> Option<(u32, u32)> {
    let number_at = |at: usize| Some(u32::from_be_bytes(*png.get(at..)?.first_chunk()?));
    Some((number_at(16)?, number_at(20)?))
}
