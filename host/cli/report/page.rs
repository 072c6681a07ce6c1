//! The report's markup. It has no script, and may load nothing.

use std::time::{Duration, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::html::{Html, html};
use super::story::{Entry, Kind, State, Step, Story};
use super::wording::{self, pretty, text, time};

const STYLE: &str = include_str!("style.css");
const COLUMNS: &str = r#"<div class="row columns"><time>at (s)</time><span>class</span><span>step</span><span>decision</span><time>took</time></div>"#;
/// This many reads in a row are shown as one line that opens.
const FOLD_FROM: usize = 2;
/// The start of the year 10,000, which RFC 3339 cannot spell.
const LAST_DATE: u64 = 253_402_300_800_000;
/// The width of the whole run, in a bar's own units.
const BAR: f64 = 200.0;

pub fn render(name: &str, story: &Story) -> String {
    let page = html!(
        r#"<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'sha256-{}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · tabwarden</title><style>{}</style>
<main>{}<div class="panels">{}{}{}</div><h2>Timeline</h2><div class="timeline">{}{}</div></main></html>
"#,
        BASE64_STANDARD.encode(Sha256::digest(STYLE)),
        name,
        Html(STYLE.into()),
        header(name, story),
        ending(story),
        denied(story),
        blocked(story),
        Html(COLUMNS.into()),
        timeline(story),
    );
    page.0
}

fn header(name: &str, story: &Story) -> Html {
    let (class, verdict) = match &story.end {
        Some(end) if end.get("error").is_some() => ("failed", "Failed"),
        Some(_) => ("allowed", "Done"),
        None => ("unknown", "No end on record"),
    };
    let started = story.header["started"].as_u64().filter(|started| *started < LAST_DATE).unwrap_or_default();
    let started = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(started)).to_string();
    let count = |wanted: fn(&Step) -> bool| story.steps().filter(|step| wanted(step)).count().to_string();
    let figures = [
        ("time", time(story.milliseconds)),
        ("steps", count(|_| true)),
        ("external", count(|step| step.effect != "read")),
        ("denied", count(|step| step.state == State::Denied)),
        ("failed", count(|step| step.state == State::Failed)),
        ("sites blocked", story.blocked.len().to_string()),
    ];
    html!(
        r#"<header><h1>{} <span class="verdict {}">{}</span></h1><p>{} · tabwarden {} {}</p></header><dl class="figures">{}</dl>"#,
        name,
        class,
        verdict,
        started.replace('T', " ").replace('Z', " UTC"),
        text(&story.header["tabwarden"]),
        Html::from_iter(
            wording::flags(&story.header["policy"]).into_iter().map(|flag| html!("<code>{}</code> ", flag))
        ),
        Html::from_iter(figures.map(|(label, figure)| html!("<div><dt>{}</dt><dd>{}</dd></div>", label, figure))),
    )
}

fn ending(story: &Story) -> Option<Html> {
    let end = story.end.as_ref()?;
    let Some(error) = end.get("error") else {
        let value = wording::cut(&end["value"].to_string(), wording::LONG);
        return panel("result", "Result", value.into());
    };
    let last_trouble = story.steps().filter(|step| step.state != State::Allowed).last();
    let link =
        last_trouble.map(|step| html!(r##" <a href="#step-{}">last step that failed</a>"##, step.number.to_string()));
    Some(html!(
        r#"<section id="error"><h2>Error{}</h2><pre class="failed">{}</pre></section>"#,
        link,
        pretty(&error["message"])
    ))
}

fn denied(story: &Story) -> Option<Html> {
    let denials = story.steps().filter(|step| step.state == State::Denied).map(|step| {
        let denial = step.error.as_deref().unwrap_or_default().trim_start_matches("denied: ");
        html!("<a class=\"denied\" href=\"#step-{}\">{}</a>\n", step.number.to_string(), denial)
    });
    panel("denied", "Denied steps", denials.collect())
}

fn blocked(story: &Story) -> Option<Html> {
    let sites = story.blocked.iter().map(|(site, (times, reason))| {
        html!("<b>{}</b> ×{}\n{}\n", site.as_str(), times.to_string(), wording::cut(reason, wording::LONG))
    });
    panel("blocked", "Blocked requests", sites.collect())
}

fn panel(id: &str, title: &str, content: Html) -> Option<Html> {
    (!content.0.is_empty()).then(|| html!(r#"<section id="{}"><h2>{}</h2><pre>{}</pre></section>"#, id, title, content))
}

fn timeline(story: &Story) -> Html {
    let is_quiet =
        |entry: &Entry| entry.step().is_some_and(|step| step.effect == "read" && step.state == State::Allowed);
    let groups = story.entries.chunk_by(|a, b| is_quiet(a) && is_quiet(b)).map(|entries| {
        let rows = Html::from_iter(entries.iter().map(|entry| row(story, entry)));
        if entries.len() < FOLD_FROM {
            return rows;
        }
        let milliseconds = entries.iter().filter_map(Entry::step).map(|step| step.milliseconds).sum();
        let words = html!("<i>{} reads</i>", entries.len().to_string());
        let line = cells(story, entries[0].at, "read", words, Some((State::Allowed, milliseconds)));
        html!(r#"<details class="fold"><summary class="row">{}</summary>{}</details>"#, line, rows)
    });
    groups.collect()
}

fn row(story: &Story, entry: &Entry) -> Html {
    let step = match &entry.kind {
        Kind::Step(step) => step,
        Kind::Remark { label, text } => {
            let line = cells(story, entry.at, label, html!("<samp>{}</samp>", text.as_str()), None);
            return html!("<div class=\"row remark\">{}</div>\n", line);
        }
    };
    let words = html!(
        "<b>{}</b> <code>{}</code>{}{}",
        step.verb.as_str(),
        step.object.as_str(),
        (!step.gist.is_empty()).then(|| html!(" <samp>→ {}</samp>", step.gist.as_str())),
        step.error.as_deref().map(|error| html!(r#"<span class="error {}">{}</span>"#, name_of(step.state), error)),
    );
    let number = step.number.to_string();
    let picture = story.pictures.get(&step.number).map(|image| {
        let image = BASE64_STANDARD.encode(&image.0);
        html!(
            r#"<img loading="lazy" alt="The page after step {}" src="data:image/jpeg;base64,{}">"#,
            number.as_str(),
            image
        )
    });
    let details = step.details.iter().map(|(label, value)| html!("<dt>{}</dt><dd>{}</dd>", *label, value.as_str()));
    html!(
        "<details class=\"step\" id=\"step-{}\"><summary class=\"row\">{}{}</summary><dl>{}</dl></details>\n",
        number,
        cells(story, entry.at, &step.effect, words, Some((step.state, step.milliseconds))),
        picture,
        Html::from_iter(details),
    )
}

/// A row's columns: when, the class, the words, and for a step its decision, time and place in the run.
fn cells(story: &Story, at: f64, class: &str, words: Html, step: Option<(State, f64)>) -> Html {
    let scale = BAR / story.milliseconds.max(1.0);
    let rest = step.map(|(state, milliseconds)| {
        html!(
            r#"<span class="{}">{}</span><time>{}</time><svg class="{}" viewBox="0 0 202 1" preserveAspectRatio="none"><rect x="{}" width="{}" height="1"/></svg>"#,
            name_of(state),
            name_of(state),
            time(milliseconds),
            name_of(state),
            format!("{:.1}", at * scale),
            format!("{:.1}", (milliseconds * scale).max(2.0)),
        )
    });
    let at = format!("{:.2}", at / 1000.0);
    html!(
        r#"<time>{}</time><span data-class="{}">{}</span><span class="words">{}</span>{}"#,
        at,
        class,
        class,
        words,
        rest
    )
}

fn name_of(state: State) -> &'static str {
    match state {
        State::Allowed => "allowed",
        State::Denied => "denied",
        State::Failed => "failed",
        State::Unknown => "unknown",
    }
}
