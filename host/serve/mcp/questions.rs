//! Carries a session's questions to the user, by way of a call that is under way.

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use rmcp::model::{ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction};
use serde_json::json;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use crate::command::{Code, Error, Outcome};
use crate::serve::report::Report;
use crate::serve::roster::Lease;
use crate::serve::tool::{Arguments, Tool};
use crate::{Answer, Approver, Question};

/// A session's approver. MCP lets a server ask only while the client waits for a result.
#[derive(Clone, Default)]
pub(in crate::serve) struct Switchboard {
    /// A line to each call that is under way, with the likeliest cause of a question last.
    lines: Arc<Mutex<Vec<mpsc::WeakUnboundedSender<Ask>>>>,
}

impl Switchboard {
    /// Opens a line, which closes when its sender is dropped.
    fn open(&self, is_external: bool) -> (mpsc::UnboundedSender<Ask>, mpsc::UnboundedReceiver<Ask>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        let mut lines = self.lines.lock();
        lines.retain(|line| line.strong_count() > 0);
        let place = if is_external { lines.len() } else { 0 };
        lines.insert(place, sender.downgrade());
        (sender, receiver)
    }

    fn put(&self, question: &Question) -> Option<oneshot::Receiver<Answer>> {
        let lines = self.lines.lock();
        lines.iter().rev().find_map(|line| {
            let (answer, answered) = oneshot::channel();
            line.upgrade()?.send(Ask { question: question.clone(), answer }).ok().map(|()| answered)
        })
    }
}

#[async_trait]
impl Approver for Switchboard {
    async fn approve(&self, question: &Question) -> Answer {
        // A call that ends with the question unanswered may not have been the one that it was about.
        while let Some(answered) = self.put(question) {
            if let Ok(answer) = answered.await {
                return answer;
            }
        }
        Answer::No
    }
}

/// A question that waits for its answer.
pub(super) struct Ask {
    question: Question,
    answer: oneshot::Sender<Answer>,
}

impl Ask {
    pub fn request(&self) -> ElicitRequest {
        let always = match &self.question.site {
            Some(site) => format!("Allow everything on {site} until this session ends"),
            None => "Do not ask about tabs again".into(),
        };
        let form = json!({
            "type": "object",
            "properties": { "always": { "type": "boolean", "title": always, "default": false } },
        });
        ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: format!("Allow tabwarden to {}?", self.question.action),
            requested_schema: serde_json::from_value(form).expect("the form has one boolean field"),
        })
    }

    /// Anything but an acceptance is a no.
    pub fn answer(self, result: Option<ElicitResult>) {
        let answer = match result.filter(|result| result.action == ElicitationAction::Accept) {
            Some(result) if result.content.as_ref().is_some_and(|form| form["always"] == true) => Answer::Always,
            Some(_) => Answer::Once,
            None => Answer::No,
        };
        self.answer.send(answer).ok();
    }

    /// Returns once the action that the question is about has been given up.
    pub async fn withdrawn(&mut self) {
        self.answer.closed().await;
    }
}

/// A tool at work, in a task of its own so that it can outlast the request that began it. Dropping this cancels it.
pub(super) struct Call {
    // Dropped first, so that a question that is given back is not put to this call again.
    questions: mpsc::UnboundedReceiver<Ask>,
    work: AbortOnDropHandle<Report>,
}

pub(super) enum Progress {
    Done(Report),
    Asking(Ask),
}

impl Call {
    /// Starts `tool`, whose report will pass through `finish`.
    pub fn start(
        tool: &'static Tool,
        agent: Lease,
        arguments: Arguments,
        finish: impl FnOnce(Report) -> Report + Send + 'static,
    ) -> Self {
        let (line, questions) = agent.switchboard.open(tool.effect.is_external());
        let work = tokio::spawn(async move {
            let _line = line;
            finish(tool.call(&agent, arguments).await)
        });
        Self { questions, work: AbortOnDropHandle::new(work) }
    }

    pub async fn next(&mut self) -> Progress {
        tokio::select! {
            biased;
            report = &mut self.work => Progress::Done(report.unwrap_or_else(|fault| {
                Error::new(Code::Browser, format!("the tool stopped: {fault}")).with_outcome(Outcome::Unknown).into()
            })),
            Some(ask) = self.questions.recv() => Progress::Asking(ask),
        }
    }
}
