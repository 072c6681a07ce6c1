//! Screenshots and PDFs, with the frames of sites that are not granted painted over.

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::Binary;
use chromiumoxide::cdp::browser_protocol::dom::Rgba;
use chromiumoxide::cdp::browser_protocol::emulation::SetDefaultBackgroundColorOverrideParams;
use chromiumoxide::cdp::browser_protocol::page::{
    CaptureScreenshotFormat, CaptureScreenshotParams, PrintToPdfParams, Viewport,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::connection::{Fault, Link};
use super::job::{Job, Setback, Try};
use super::locate::Locator;
use super::world::{Document, ElementId};
use crate::command::{Bytes, Code, Error, Id, ImageType, PdfOptions, Rect, Result, ScreenshotOptions, Target};

/// Larger pictures exhaust the browser's memory.
const MOST_PIXELS: f64 = 200e6;

/// Width and height in inches.
const PAPERS: [(&str, f64, f64); 11] = [
    ("letter", 8.5, 11.0),
    ("legal", 8.5, 14.0),
    ("tabloid", 11.0, 17.0),
    ("ledger", 17.0, 11.0),
    ("a0", 33.1, 46.8),
    ("a1", 23.4, 33.1),
    ("a2", 16.54, 23.4),
    ("a3", 11.7, 16.54),
    ("a4", 8.27, 11.7),
    ("a5", 5.83, 8.27),
    ("a6", 4.13, 5.83),
];

#[derive(Clone, Copy, Default, Deserialize)]
struct Layout {
    viewport: Rect,
    width: f64,
    height: f64,
}

/// A page that is dressed for a capture, until this is dropped.
struct Masked {
    link: Link,
    documents: Vec<Document>,
    layout: Layout,
    /// The tab's frames and their sites, when the masks went on.
    frames: Vec<(Id, url::Url)>,
    is_transparent: bool,
    _camera: tokio::sync::OwnedMutexGuard<()>,
}

impl Drop for Masked {
    fn drop(&mut self) {
        self.documents.iter().for_each(|document| drop(document.call::<()>("unmask", json!([]))));
        if self.is_transparent {
            self.link.send(SetDefaultBackgroundColorOverrideParams::default());
        }
    }
}

/// Whether an option that takes one of two words has the first.
fn is_first(name: &str, value: &Option<String>, words: [&str; 2], default: bool) -> Result<bool> {
    match value.as_deref() {
        None => Ok(default),
        Some(word) if words.contains(&word) => Ok(word == words[0]),
        Some(word) => Err(Error::invalid(format!("{name} is {word:?}, and must be {} or {}", words[0], words[1]))),
    }
}

fn inches(length: &Value) -> Result<f64> {
    let text = length.as_str().map_or_else(|| length.to_string(), str::to_lowercase);
    let units = [("px", 96.0), ("in", 1.0), ("cm", 2.54), ("mm", 25.4), ("", 96.0)];
    let parse = |(unit, per_inch): (&str, f64)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? / per_inch);
    units
        .into_iter()
        .find_map(parse)
        .ok_or_else(|| Error::invalid(format!("{length} is not a length in px, in, cm or mm")))
}

fn print_parameters(options: &PdfOptions) -> Result<PrintToPdfParams> {
    let format = options.format.as_deref().unwrap_or("letter");
    let paper = PAPERS.iter().find(|paper| paper.0.eq_ignore_ascii_case(format));
    let &(_, width, height) = paper.ok_or_else(|| Error::invalid(format!("{format:?} is not a paper format")))?;
    let side = |given: &Option<Value>, of_format| {
        given.as_ref().filter(|_| options.format.is_none()).map_or(Ok(of_format), inches)
    };
    let margin = |side: &str| options.margin.get(side).map_or(Ok(0.0), inches).map(Some);
    Ok(PrintToPdfParams {
        paper_width: Some(side(&options.width, width)?),
        paper_height: Some(side(&options.height, height)?),
        margin_top: margin("top")?,
        margin_right: margin("right")?,
        margin_bottom: margin("bottom")?,
        margin_left: margin("left")?,
        landscape: Some(options.landscape),
        print_background: Some(options.print_background),
        scale: options.scale,
        page_ranges: options.page_ranges.clone(),
        prefer_css_page_size: Some(options.prefer_css_page_size),
        generate_document_outline: Some(options.outline),
        generate_tagged_pdf: Some(options.tagged),
        ..PrintToPdfParams::default()
    })
}

impl Job<'_> {
    pub async fn screenshot(&self, target: &Target, options: &ScreenshotOptions) -> Result<Bytes> {
        let locator = Locator::new(target)?;
        if options.quality.is_some_and(|quality| quality > 100 || options.format == ImageType::Png) {
            return Err(Error::invalid("quality is from 0 to 100, and for JPEG alone"));
        }
        self.retry(|| self.try_screenshot(&locator, options)).await
    }

    async fn try_screenshot(&self, locator: &Locator, options: &ScreenshotOptions) -> Try<Bytes> {
        let element = if locator.is_document() { None } else { self.try_bounds(locator, true).await? };
        let masked = self.mask(locator.tab, options).await?;
        let Layout { viewport, width, height } = masked.layout;
        let whole = if options.full_page { Rect { x: 0.0, y: 0.0, width, height } } else { viewport };
        let area = match (element, options.clip) {
            (Some(part), _) => whole_pixels(Rect { x: part.x + viewport.x, y: part.y + viewport.y, ..part }),
            (None, Some(clip)) => overlap(Rect { x: clip.x + whole.x, y: clip.y + whole.y, ..clip }, whole),
            (None, None) => whole,
        };
        let density = {
            let mut state = self.driver.state.lock();
            let context = state.tab(locator.tab)?.context;
            state.context(context)?.options.device_scale_factor.unwrap_or(1.0)
        };
        if area.width <= 0.0 || area.height <= 0.0 {
            return Err(Error::invalid("the area to capture is empty, or outside the page").into());
        } else if area.width * area.height * density * density > MOST_PIXELS {
            let message =
                format!("a picture of {} by {} is over the limit of {MOST_PIXELS} pixels", area.width, area.height);
            return Err(Error::new(Code::Limit, message).into());
        }
        let scale = if is_first("scale", &options.scale, ["css", "device"], false)? { 1.0 / density } else { 1.0 };
        let is_png = options.format == ImageType::Png;
        let capture = CaptureScreenshotParams {
            format: Some(if is_png { CaptureScreenshotFormat::Png } else { CaptureScreenshotFormat::Jpeg }),
            quality: (!is_png).then(|| options.quality.unwrap_or(80).into()),
            clip: Some(Viewport { x: area.x, y: area.y, width: area.width, height: area.height, scale }),
            capture_beyond_viewport: Some(overlap(area, viewport) != area),
            optimize_for_speed: Some(true),
            from_surface: None,
        };
        let picture = masked.link.call(capture).await.map_err(|fault| match fault {
            Fault::Refused(why) if why.contains("Unable to capture") => Fault::Gone,
            other => other,
        })?;
        self.develop(locator.tab, &masked, &picture.data)
    }

    pub async fn pdf(&self, tab: Id, options: &PdfOptions) -> Result<Bytes> {
        let print = print_parameters(options)?;
        self.retry(|| async {
            let masked = self.mask(tab, &ScreenshotOptions::default()).await?;
            let printed = masked.link.call(print.clone()).await?;
            self.develop(tab, &masked, &printed.data)
        })
        .await
    }

    fn frame_sites(&self, tab: Id) -> Result<Vec<(Id, url::Url)>> {
        Ok(self.driver.state.lock().tab(tab)?.frames.iter().map(|frame| (frame.id, frame.site.clone())).collect())
    }

    async fn mask(&self, tab: Id, options: &ScreenshotOptions) -> Try<Masked> {
        let (link, main, camera) =
            self.driver.state.lock().tab(tab).map(|tab| (tab.link().clone(), tab.main().id, tab.camera.clone()))?;
        let finish_animations = is_first("animations", &options.animations, ["disabled", "allow"], false)?;
        let hide_caret = is_first("caret", &options.caret, ["hide", "initial"], true)?;
        let mut covered: Vec<(Document, Vec<ElementId>)> = Vec::new();
        for selector in &options.mask {
            match self.locate(&Locator::new(&Target::new(tab, selector))?).await {
                Ok(place) => covered
                    .push((place.document.clone(), place.document.call("identifyAll", json!([place.spec])).await?)),
                Err(setback) if setback.is_absence() => {}
                Err(setback) => return Err(setback),
            }
        }

        let _camera = camera.lock_owned().await;
        let mut unmasked = vec![self.document(tab, main).await?];
        let frames = self.frame_sites(tab)?;
        let is_transparent = options.omit_background;
        let mut masked =
            Masked { link, documents: Vec::new(), layout: Layout::default(), frames, is_transparent, _camera };
        if is_transparent {
            masked
                .link
                .send(SetDefaultBackgroundColorOverrideParams { color: Some(Rgba { r: 0, g: 0, b: 0, a: Some(0.0) }) });
        }
        while let Some(document) = unmasked.pop() {
            let children = self.children(&document).await?;
            let mut hidden = Vec::new();
            {
                let mut state = self.driver.state.lock();
                let tab = state.tab(tab)?;
                for child in tab.children(document.frame) {
                    let owner = children.iter().find(|known| known.0 == child.id);
                    let owner = owner.ok_or_else(|| Setback::not_yet("its frames keep changing"))?.1;
                    match tab.document(child).filter(|inner| self.driver.gate.read(&inner.site).is_ok()) {
                        // A frame that is still loading answers no call, and shows nothing yet.
                        Some(_) if child.is_navigating() && tab.children(child.id).next().is_none() => {}
                        Some(inner) if !child.is_navigating() => unmasked.push(inner),
                        _ => hidden.push(owner),
                    }
                }
            }
            let elements: Vec<_> =
                covered.iter().filter(|(of, _)| *of == document).flat_map(|(_, elements)| elements).collect();
            let masks = json!({
                "frames": hidden,
                "elements": elements,
                "color": options.mask_color.as_deref().unwrap_or("#ff00ff"),
                "finishAnimations": finish_animations,
                "hideCaret": hide_caret,
            });
            masked.documents.push(document.clone());
            let layout = document.call("mask", json!([masks])).await?;
            if document.frame == main {
                masked.layout = layout;
            }
        }
        Ok(masked)
    }

    /// Decodes a capture, unless a site that is not granted has come into the page since the masks went on.
    fn develop(&self, tab: Id, masked: &Masked, data: &Binary) -> Try<Bytes> {
        let is_intruder =
            |frame: &(Id, url::Url)| self.driver.gate.read(&frame.1).is_err() && !masked.frames.contains(frame);
        if self.frame_sites(tab)?.iter().any(is_intruder) {
            return Err(Setback::not_yet("frames of sites that are not granted keep appearing"));
        }
        let decoded = BASE64_STANDARD.decode(AsRef::<str>::as_ref(data));
        Ok(Bytes(decoded.map_err(|error| Fault::Refused(error.to_string()))?))
    }
}

fn overlap(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    Rect { x, y, width: (a.x + a.width).min(b.x + b.width) - x, height: (a.y + a.height).min(b.y + b.height) - y }
}

fn whole_pixels(area: Rect) -> Rect {
    const SLACK: f64 = 1e-3;
    let (x, y) = ((area.x + SLACK).floor(), (area.y + SLACK).floor());
    Rect { x, y, width: (area.x + area.width - SLACK).ceil() - x, height: (area.y + area.height - SLACK).ceil() - y }
}
