//! The mouse events of a turn: moves, presses, and native drags.

use super::keys::Key;
use super::turn::{Ack, Turn, hold};
use crate::browser::connection::{Link, Untyped};
use crate::browser::job::Try;
use crate::browser::world::Document;
use crate::command::{Button, Point, Result};
use chromiumoxide::cdp::browser_protocol::input::{
    DispatchDragEventParams, DispatchDragEventType, DispatchMouseEventParams, DispatchMouseEventType, MouseButton,
    SetInterceptDragsParams,
};
use futures_util::FutureExt;
use serde_json::json;
use std::time::Duration;

/// The tangential pressure on the host's pointer events, by which the guard tells them from a person's.
/// It is too small to matter to a page, and exact as a 32-bit float.
pub(in crate::browser) const MARK: f64 = 1.0 / 1_048_576.0;

/// A point that input can be sent to.
///
/// A frame in a process of its own gets its input directly: sent by way of the tab, it would miss until the next
/// frames had been drawn.
#[derive(Clone)]
pub(super) struct Spot {
    pub document: Document,
    /// In the viewport of the outermost frame that shares the document's process.
    pub local: Point,
    /// In the tab's viewport.
    pub at: Point,
}

fn protocol_button(button: Button) -> (MouseButton, i64) {
    match button {
        Button::Left => (MouseButton::Left, 1),
        Button::Right => (MouseButton::Right, 2),
        Button::Middle => (MouseButton::Middle, 4),
    }
}

impl Turn<'_> {
    pub fn mouse_event(&self, kind: DispatchMouseEventType, button: Option<Button>) -> DispatchMouseEventParams {
        let held = &self.hands.buttons;
        DispatchMouseEventParams {
            button: Some(
                button.or(held.first().copied()).map_or(MouseButton::None, |button| protocol_button(button).0),
            ),
            buttons: Some(held.iter().map(|button| protocol_button(*button).1).sum()),
            modifiers: Some(self.modifiers()),
            force: Some(if held.is_empty() { 0.0 } else { 0.5 }),
            tangential_pressure: Some(MARK),
            ..DispatchMouseEventParams::new(kind, self.local.x, self.local.y)
        }
    }

    fn drag_event(&self, kind: DispatchDragEventType) -> Option<Ack> {
        let Point { x, y } = self.local;
        let event =
            json!({ "type": kind, "x": x, "y": y, "data": self.hands.drag.as_ref()?, "modifiers": self.modifiers() });
        Some(self.link.call(Untyped(DispatchDragEventParams::IDENTIFIER, event)).boxed())
    }

    pub fn place(&mut self, spot: &Spot) {
        self.link = spot.document.world.link.clone();
        (self.local, self.hands.at) = (spot.local, spot.at);
    }

    fn move_here(&self) -> Ack {
        let plain = || self.link.call_as(self.mouse_event(DispatchMouseEventType::MouseMoved, None)).boxed();
        self.drag_event(DispatchDragEventType::DragOver).unwrap_or_else(plain)
    }

    /// Moves to `spot` in `steps`. The last move is sent and not waited for, as a press that follows delivers it sooner.
    pub async fn travel(&mut self, from: Option<&Document>, spot: &Spot, steps: u16) -> Try<Ack> {
        let start = self.hands.at;
        for step in (1..=steps.max(1)).rev() {
            let short = f64::from(step - 1) / f64::from(steps.max(1));
            let back =
                |to: Point| Point { x: to.x - (spot.at.x - start.x) * short, y: to.y - (spot.at.y - start.y) * short };
            self.place(&Spot { local: back(spot.local), at: back(spot.at), ..spot.clone() });
            if self.hands.buttons.contains(&Button::Left) && self.hands.drag.is_none() {
                self.move_and_catch_drag(from.unwrap_or(&spot.document)).await?;
            } else if step > 1 {
                self.delivered(vec![self.move_here()]).await?;
            }
        }
        Ok(self.move_here())
    }

    /// A native drag would be the operating system's to run, so it is caught and carried on by protocol events.
    async fn move_and_catch_drag(&mut self, source: &Document) -> Try<()> {
        let links: Vec<Link> = self.job.driver.state.lock().tab(self.tab)?.links.clone();
        let intercept = |on| links.iter().for_each(|link| link.send(SetInterceptDragsParams::new(on)));
        intercept(true);
        self.delivered(vec![self.move_here()]).await?;
        if source.call::<bool>("dragStarted", json!([])).await.unwrap_or(false) {
            let caught = self.job.driver.until(|state| Ok(state.tab(self.tab)?.watch.drag.take()));
            self.hands.drag = self.job.spare(Duration::from_secs(5), caught).await.transpose()?;
        }
        intercept(false);
        Ok(self.delivered(self.drag_event(DispatchDragEventType::DragEnter).into_iter().collect()).await?)
    }

    pub fn press_button(&mut self, button: Button, count: u8) -> Ack {
        self.hands.buttons.retain(|held| *held != button);
        self.hands.buttons.push(button);
        let event = self.mouse_event(DispatchMouseEventType::MousePressed, Some(button));
        self.link.call_as(DispatchMouseEventParams { click_count: Some(count.into()), ..event }).boxed()
    }

    pub fn release_button(&mut self, button: Button, count: u8) -> Ack {
        self.hands.buttons.retain(|held| *held != button);
        let dropped = self.drag_event(DispatchDragEventType::Drop);
        self.hands.drag = None;
        let event = self.mouse_event(DispatchMouseEventType::MouseReleased, Some(button));
        dropped.unwrap_or_else(|| {
            self.link.call_as(DispatchMouseEventParams { click_count: Some(count.into()), ..event }).boxed()
        })
    }

    pub fn let_go_of_buttons(&mut self) {
        while let Some(&button) = self.hands.buttons.get(self.kept.0) {
            // A drag that was given up must not drop.
            drop(self.drag_event(DispatchDragEventType::DragCancel));
            self.hands.drag = None;
            drop(self.release_button(button, 0));
        }
    }

    /// Sends the presses and releases of a click right behind `moved`, with no wait unless `delay` asks for one.
    pub async fn click(&mut self, moved: Ack, button: Button, count: u8, delay: f64) -> Result<()> {
        let mut acks = vec![moved];
        for click in 1..=count {
            acks.push(self.press_button(button, click));
            hold(delay).await;
            acks.push(self.release_button(button, click));
        }
        self.delivered(acks).await
    }

    pub fn hold_modifiers(&mut self, modifiers: &[Key]) {
        modifiers.iter().for_each(|key| drop(self.key_down(*key)));
    }
}
