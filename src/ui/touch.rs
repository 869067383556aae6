//! Fingers: how many are down, and whether one that lands on a slider means to scroll.
//!
//! The first finger also works egui's pointer, so controls need not know of any of this.

use egui::{Context, Event, Id, Popup, Pos2, Response, Sense, TouchDeviceId, TouchId, TouchPhase};

/// Points. A finger that moves less than this has tapped.
pub const TAP_SLACK: f32 = 10.0;
/// Points. How far from a thing a finger still catches it.
pub const REACH: f64 = 14.0;
/// A finger is held only once this many frames have seen it down. egui times a press by its frames,
/// so on a phone that is struggling to draw, every tap would be a hold.
const FRAMES_TO_HOLD: u8 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pointer {
    #[default]
    Mouse,
    Finger,
    /// A second finger has come down, or the system has taken the touch for itself. Until all are
    /// lifted, the first finger's press means nothing.
    Fingers,
}

#[derive(Default)]
pub struct Touches {
    down: Vec<(TouchDeviceId, TouchId)>,
    pointer: Pointer,
    has_been_used: bool,
    /// The first finger landed while a menu or the on-screen keyboard was up.
    is_dismissing: bool,
    claim: Claim,
    /// Since the first finger landed.
    frames_down: u8,
    /// egui's own limits on a click's distance and time, while those for a tap are in their place.
    click_limits: Option<(f32, f64)>,
}

/// Who has the drag of a finger in a scrolled panel.
#[derive(Clone, Copy, Default)]
enum Claim {
    #[default]
    Open,
    /// The panel holds it for this control, until the finger's direction is known.
    Waiting {
        control: Id,
        from: Pos2,
    },
    Settled,
}

impl Touches {
    /// Call before any control is shown.
    pub fn update(&mut self, ctx: &Context, was_typing: bool) -> Pointer {
        let was_idle = self.down.is_empty();
        let (is_touched, is_pointed) = ctx.input(|input| self.read(&input.events));
        if was_idle && !is_touched {
            // Controls that grew under the first finger would move away from it.
            self.has_been_used |= self.pointer != Pointer::Mouse;
            if is_pointed {
                self.pointer = Pointer::Mouse;
            }
        }
        if was_idle && is_touched {
            self.is_dismissing = was_typing || Popup::is_any_open(ctx);
        }
        self.limit_taps(ctx);
        if self.pointer != Pointer::Mouse {
            self.share_drag(ctx);
        }
        self.pointer
    }

    /// Whether the press is not to add, carry or draw anything. A tap on the stage is the usual way
    /// to put a menu or the keyboard away.
    pub fn spares_the_stage(&self) -> bool {
        match self.pointer {
            Pointer::Mouse => false,
            Pointer::Finger => self.is_dismissing,
            Pointer::Fingers => true,
        }
    }

    pub fn has_been_used(&self) -> bool {
        self.has_been_used
    }

    /// Returns whether any event was a finger's, and whether any was the pointer's.
    fn read(&mut self, events: &[Event]) -> (bool, bool) {
        let (mut is_touched, mut is_pointed) = (false, false);
        for event in events {
            match *event {
                Event::Touch {
                    device_id,
                    id,
                    phase,
                    ..
                } => {
                    is_touched = true;
                    self.follow((device_id, id), phase);
                }
                Event::PointerMoved(_) | Event::PointerButton { .. } => is_pointed = true,
                _ => {}
            }
        }
        (is_touched, is_pointed)
    }

    fn follow(&mut self, finger: (TouchDeviceId, TouchId), phase: TouchPhase) {
        if phase != TouchPhase::Move {
            self.down.retain(|&it| it != finger);
        }
        match phase {
            TouchPhase::Start if self.down.is_empty() => {
                (self.pointer, self.claim, self.frames_down) = (Pointer::Finger, Claim::Open, 0);
            }
            TouchPhase::Start | TouchPhase::Cancel => self.pointer = Pointer::Fingers,
            TouchPhase::Move | TouchPhase::End => {}
        }
        self.down
            .extend((phase == TouchPhase::Start).then_some(finger));
    }

    /// Takes effect in the next frame.
    fn limit_taps(&mut self, ctx: &Context) {
        let (distance, time) = match (self.pointer, self.click_limits) {
            (Pointer::Mouse, None) => return,
            (Pointer::Mouse, Some(usual)) => {
                self.click_limits = None;
                usual
            }
            _ => {
                let options = ctx.options(|options| options.input_options);
                let usual = (options.max_click_dist, options.max_click_duration);
                let (_, time) = *self.click_limits.get_or_insert(usual);
                self.frames_down = self.frames_down.saturating_add(1);
                let may_be_held = self.frames_down >= FRAMES_TO_HOLD;
                // One frame more, so that egui knows of the limit and wakes for it.
                if self.frames_down <= FRAMES_TO_HOLD && !self.down.is_empty() {
                    ctx.request_repaint();
                }
                (TAP_SLACK, if may_be_held { time } else { f64::INFINITY })
            }
        };
        ctx.options_mut(|options| {
            options.input_options.max_click_dist = distance;
            options.input_options.max_click_duration = time;
        });
    }

    /// egui gives a drag to the slider that it starts on, so a panel of sliders could not be
    /// scrolled without setting one. Here a control gets only a tap or a sideways drag.
    fn share_drag(&mut self, ctx: &Context) {
        let (origin, at, is_down) = ctx.input(|input| {
            let pointer = &input.pointer;
            let is_down = pointer.primary_down();
            (pointer.press_origin(), pointer.interact_pos(), is_down)
        });
        if let (Claim::Open, Some(control), Some(from)) = (self.claim, ctx.dragged_id(), origin) {
            self.claim = Claim::Settled;
            if let Some(panel) = panel_around(ctx, control) {
                // By way of nobody, since a slider that is told its drag has ended takes a value.
                ctx.set_dragged_id(Id::NULL);
                ctx.set_dragged_id(panel);
                self.claim = Claim::Waiting { control, from };
            }
        }
        if let (Claim::Waiting { control, from }, Some(at)) = (self.claim, at) {
            let moved = at - from;
            let is_near = moved.length() < TAP_SLACK;
            if is_near && is_down {
                return;
            }
            self.claim = Claim::Settled;
            if self.pointer == Pointer::Finger && (is_near || moved.x.abs() > moved.y.abs()) {
                ctx.set_dragged_id(control);
                if !is_down {
                    ctx.stop_dragging();
                }
            }
        }
    }
}

/// The scrolled area that `control` lies in. A scroll bar, which is tall, keeps its own drag.
fn panel_around(ctx: &Context, control: Id) -> Option<Id> {
    let own = ctx.read_response(control)?.interact_rect;
    let under = ctx.interaction_snapshot(|snapshot| snapshot.contains_pointer.clone());
    let is_around = |it: &Response| {
        it.id != control && it.sense == Sense::DRAG && it.rect.contains(own.center())
    };
    let responses = under.into_iter().filter_map(|id| ctx.read_response(id));
    let panel = (responses.filter(is_around)).find(|it| it.rect.height() >= own.height())?;
    (own.width() >= own.height()).then_some(panel.id)
}
