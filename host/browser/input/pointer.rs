//! Pointer actions: where each one goes, and whether it may.

use chromiumoxide::cdp::browser_protocol::input::{DispatchMouseEventParams, DispatchMouseEventType};
use futures_util::FutureExt;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Aim;
use super::keys::Key;
use super::mouse::Spot;
use super::turn::{Turn, irreversible};
use crate::browser::job::{Job, Setback, Try};
use crate::browser::locate::Place;
use crate::browser::world::ElementId;
use crate::command::{Button, DragOptions, Error, Id, MouseInput, Point, PointerOptions, Result, Target};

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
