//! The mouse: clicks, hovers and drags on elements, and raw moves and presses.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchDragEventParams, DispatchDragEventType, DispatchMouseEventParams, DispatchMouseEventType, MouseButton,
    SetInterceptDragsParams,
};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Aim;
use super::keys::Key;
use super::turn::Turn;
use crate::browser::connection::{Fault, Link, Untyped};
use crate::browser::job::{Job, Setback, Try};
use crate::browser::locate::Place;
use crate::browser::world::{Document, ElementId};
use crate::command::{
    Button, Code, DragOptions, Error, Id, MouseInput, Outcome, Point, PointerOptions, Result, Target,
};

/// The tangential pressure on the host's pointer events, by which the guard tells them from a person's.
/// It is too small to matter to a page, and exact as a 32-bit float.
pub(in crate::browser) const MARK: f64 = 1.0 / 1_048_576.0;

pub(super) type Ack = BoxFuture<'static, Result<IgnoredAny, Fault>>;

/// A point that input can be sent to.
///
/// A frame in a process of its own gets its input directly: sent by way of the tab, it would miss until the next
/// frames had been drawn.
#[derive(Clone)]
struct Spot {
    document: Document,
    /// In the viewport of the outermost frame that shares the document's process.
    local: Point,
    /// In the tab's viewport.
    at: Point,
}

pub(super) async fn hold(milliseconds: f64) {
    if let Ok(duration) = Duration::try_from_secs_f64(milliseconds / 1000.0)
        && !duration.is_zero()
    {
        tokio::time::sleep(duration).await;
    }
}

fn protocol_button(button: Button) -> (MouseButton, i64) {
    match button {
        Button::Left => (MouseButton::Left, 1),
        Button::Right => (MouseButton::Right, 2),
        Button::Middle => (MouseButton::Middle, 4),
    }
}

impl Turn<'_> {
    fn mouse_event(&self, kind: DispatchMouseEventType, button: Option<Button>) -> DispatchMouseEventParams {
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

    fn place(&mut self, spot: &Spot) {
        self.link = spot.document.world.link.clone();
        (self.local, self.hands.at) = (spot.local, spot.at);
    }

    fn move_here(&self) -> Ack {
        let plain = || self.link.call_as(self.mouse_event(DispatchMouseEventType::MouseMoved, None)).boxed();
        self.drag_event(DispatchDragEventType::DragOver).unwrap_or_else(plain)
    }

    /// Moves to `spot` in `steps`. The last move is sent and not waited for, as a press that follows delivers it sooner.
    async fn travel(&mut self, from: Option<&Document>, spot: &Spot, steps: u16) -> Try<Ack> {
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

    fn press_button(&mut self, button: Button, count: u8) -> Ack {
        self.hands.buttons.retain(|held| *held != button);
        self.hands.buttons.push(button);
        let event = self.mouse_event(DispatchMouseEventType::MousePressed, Some(button));
        self.link.call_as(DispatchMouseEventParams { click_count: Some(count.into()), ..event }).boxed()
    }

    fn release_button(&mut self, button: Button, count: u8) -> Ack {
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
    async fn click(&mut self, moved: Ack, button: Button, count: u8, delay: f64) -> Result<()> {
        let mut acks = vec![moved];
        for click in 1..=count {
            acks.push(self.press_button(button, click));
            hold(delay).await;
            acks.push(self.release_button(button, click));
        }
        self.delivered(acks).await
    }

    fn hold_modifiers(&mut self, modifiers: &[Key]) {
        modifiers.iter().for_each(|key| drop(self.key_down(*key)));
    }
}

impl Job<'_> {
    /// Aims at the element and hit-tests in every frame around it. None if there is nothing to do.
    async fn aim_at(&self, aim: &Aim, place: &Place, turn: &mut Turn<'_>, mut how: Value) -> Try<Option<Spot>> {
        let document = &place.document;
        let ancestors = self.ancestors(document).await?;
        how["suspect"] = json!(*aim.has_missed.lock());
        let aimed: Option<(Point, bool)> = document.call("aim", json!([place.spec, how])).await?;
        let Some((mut at, is_on_frame)) = aimed else { return Ok(None) };
        turn.armed(document);
        let (mut local, mut is_local) = (at, true);
        for (outer, owner) in ancestors {
            at = outer.call("project", json!([owner, at, how["force"], how["suspect"]])).await?;
            is_local &= outer.world.link == document.world.link;
            local = if is_local { at } else { local };
        }
        if is_on_frame {
            return self.spot_under(turn, at, &how["gesture"]).await.map(Some);
        }
        Ok(Some(Spot { document: document.clone(), local, at }))
    }

    fn checked_options(&self, options: &PointerOptions) -> Result<Vec<Key>> {
        self.allow_button(options.button)?;
        options.modifiers.iter().map(|name| Key::modifier(name)).collect()
    }

    /// On Linux the middle button pastes.
    fn allow_button(&self, button: Button) -> Result<()> {
        if button == Button::Middle && self.driver.browser.headed { self.driver.gate.clipboard() } else { Ok(()) }
    }

    pub(super) async fn click(&self, aim: &Aim, options: &PointerOptions, checked: Option<bool>) -> Result<()> {
        let how =
            json!({ "gesture": "press", "position": options.position, "force": options.force, "checked": checked });
        self.gesture(aim, options, how, options.click_count.unwrap_or(1).max(1)).await
    }

    pub(super) async fn hover(&self, aim: &Aim, options: &PointerOptions) -> Result<()> {
        let how = json!({ "gesture": "hover", "position": options.position, "force": options.force, "checked": null });
        self.gesture(aim, options, how, 0).await
    }

    async fn gesture(&self, aim: &Aim, options: &PointerOptions, how: Value, clicks: u8) -> Result<()> {
        let modifiers = self.checked_options(options)?;
        self.retry(|| async {
            let (place, mut turn) = self.begin(aim).await?;
            let spot = self.aim_at(aim, &place, &mut turn, how.clone()).await?;
            let Some(spot) = spot.filter(|_| !options.trial) else { return Ok(()) };
            self.proceed(&spot.document.site)?;
            turn.hold_modifiers(&modifiers);
            let moved = turn.travel(None, &spot, options.steps.unwrap_or(1)).await?;
            turn.click(moved, options.button, clicks, options.delay).await?;
            let released = turn.let_go_of_keys();
            turn.delivered(released).await?;
            // A forced click may be on a disabled control, and a move may be part of a drag: neither raises an event.
            let is_guarded = !options.force && (clicks > 0 || turn.hands.buttons.is_empty());
            turn.judge(&spot.document, is_guarded).await.inspect_err(|_| *aim.has_missed.lock() = true)?;
            turn.finish(&spot.document, !options.no_wait_after).await
        })
        .await
    }

    pub(super) async fn drag(&self, aim: &Aim, to: &str, options: &DragOptions) -> Result<()> {
        let goal = Aim::new(&Target::new(aim.locator.tab, to))?;
        let how = |gesture, position| json!({ "gesture": gesture, "position": position, "force": options.force, "checked": null });
        self.retry(|| async {
            // The place to drop may appear only once the drag has begun.
            if let Err(Setback::Failed(error)) = self.approach(&goal).await {
                return Err(error.into());
            }
            let (place, mut turn) = self.begin(aim).await?;
            let spot = self.aim_at(aim, &place, &mut turn, how("press", options.source_position)).await?;
            let Some(source) = spot.filter(|_| !options.trial) else { return Ok(()) };
            self.proceed(&source.document.site)?;
            let acks = vec![turn.travel(None, &source, 1).await?, turn.press_button(Button::Left, 1)];
            turn.delivered(acks).await?;
            turn.judge(&source.document, true).await.inspect_err(|_| *aim.has_missed.lock() = true)?;

            let turn = tokio::sync::Mutex::new(turn);
            let target = self.retry(|| async {
                let place = self.approach(&goal).await?;
                let mut turn = turn.lock().await;
                let spot = self.aim_at(&goal, &place, &mut turn, how("drop", options.target_position)).await?;
                spot.ok_or(Setback::Again)
            });
            let target = target.await?;
            let mut turn = turn.into_inner();
            self.proceed(&target.document.site)?;
            let moved = turn.travel(Some(&source.document), &target, options.steps.unwrap_or(1)).await?;
            turn.delivered(vec![moved]).await?;
            let released = turn.release_button(Button::Left, 1);
            turn.delivered(vec![released]).await?;
            turn.judge(&target.document, false).await.map_err(irreversible)?;
            turn.finish(&target.document, true).await
        })
        .await
    }

    /// Finds the innermost document under a point of the tab's viewport, clears the input for its site, and arms its guard.
    async fn spot_under(&self, turn: &mut Turn<'_>, at: Point, gesture: &Value) -> Try<Spot> {
        let tab = turn.tab;
        let main = self.driver.state.lock().tab(tab)?.main().id;
        let mut spot = Spot { document: self.document(tab, main).await?, local: at, at };
        let mut point = at;
        while let Some((owner, inner)) =
            spot.document.call::<Option<(ElementId, Point)>>("frameAt", json!([point])).await?
        {
            let Some(frame) = self.child_in(&spot.document, owner).await? else { break };
            let document = self.document(tab, frame).await?;
            if document.world.link != spot.document.world.link {
                spot.local = inner;
            }
            (spot.document, point) = (document, inner);
        }
        self.refuse_error_page(&spot.document)?;
        self.clear(&spot.document.site, None).await?;
        spot.document.call::<()>("pointerAnywhere", json!([gesture])).await?;
        turn.armed(&spot.document);
        Ok(spot)
    }

    pub(in crate::browser) async fn mouse(&self, tab: Id, input: &MouseInput) -> Result<()> {
        self.retry(|| async {
            let mut turn = self.take_turn(tab).await?;
            let at = match input {
                MouseInput::Move { to: at, .. } | MouseInput::Click { at, .. } => *at,
                _ => turn.hands.at,
            };
            if !(at.x.is_finite() && at.y.is_finite()) {
                return Err(Error::invalid("a point must be two finite numbers").into());
            }
            let spot = self.spot_under(&mut turn, at, &json!("press")).await?;
            let document = &spot.document;
            self.proceed(&document.site)?;
            let ack = match *input {
                MouseInput::Move { steps, .. } => turn.travel(None, &spot, steps).await?,
                MouseInput::Click { button, click_count, delay, .. } => {
                    self.allow_button(button)?;
                    let moved = turn.travel(None, &spot, 1).await?;
                    turn.click(moved, button, click_count, delay).await?;
                    std::future::ready(Ok(IgnoredAny)).boxed()
                }
                MouseInput::Down { button, click_count } => {
                    self.allow_button(button)?;
                    turn.place(&spot);
                    turn.press_button(button, click_count)
                }
                MouseInput::Up { button, click_count } => {
                    turn.place(&spot);
                    turn.release_button(button, click_count)
                }
                MouseInput::Wheel { by } => {
                    turn.place(&spot);
                    let event = turn.mouse_event(DispatchMouseEventType::MouseWheel, None);
                    turn.link
                        .call_as(DispatchMouseEventParams { delta_x: Some(by.x), delta_y: Some(by.y), ..event })
                        .boxed()
                }
            };
            turn.delivered(vec![ack]).await?;
            turn.judge(document, false).await?;
            turn.kept.0 = turn.hands.buttons.len();
            turn.finish(document, true).await
        })
        .await
    }
}

/// Past its first event an action cannot be tried again.
pub(super) fn irreversible(setback: Setback) -> Setback {
    match setback {
        Setback::NotYet { reason, .. } => Error::new(Code::Rejected, reason).with_outcome(Outcome::Unknown).into(),
        other => other,
    }
}
