//! Showing where the keyboard is: a ring around the focused control, which is scrolled into view.

use egui::accesskit::{Action, ActionRequest, TreeId};
use egui::{Context, Event, Id, Stroke, StrokeKind, Vec2};

use super::theme;

#[derive(Default)]
pub struct Focus {
    /// The control that was last brought into view.
    revealed: Option<Id>,
    /// The window's size in the last frame, and in the one before.
    sizes: [Vec2; 2],
}

impl Focus {
    /// Call before the controls are shown. It asks as a screen reader would, which reaches a control
    /// in any scrolled area.
    pub fn reveal(&mut self, ctx: &Context) {
        let focused = focused(ctx);
        let has_moved = std::mem::replace(&mut self.revealed, focused) != focused;
        // As for an on-screen keyboard. Where that left the control is known a frame later.
        let [last, earlier] = self.sizes;
        self.sizes = [ctx.content_rect().size(), last];
        if (has_moved || last != earlier)
            && let Some(control) = focused.and_then(|id| ctx.read_response(id))
            && control.interact_rect != control.rect
        {
            let request = Event::AccessKitActionRequest(ActionRequest {
                action: Action::ScrollIntoView,
                target_tree: TreeId::ROOT,
                target_node: control.id.accesskit_id(),
                data: None,
            });
            ctx.input_mut(|input| input.events.push(request));
        }
    }

    /// Call after the controls are shown.
    pub fn paint(&self, ctx: &Context) {
        let focused = focused(ctx);
        if focused != self.revealed || (focused.is_some() && self.sizes[0] != self.sizes[1]) {
            ctx.request_repaint();
        }
        if let Some(control) = focused.and_then(|id| ctx.read_response(id))
            && control.interact_rect.is_positive()
        {
            // The dark edge keeps it in view on a light scene.
            for (width, color) in [(3.0, theme::WELL), (2.0, theme::FOCUS)] {
                ctx.layer_painter(control.layer_id).rect_stroke(
                    control.interact_rect,
                    theme::CORNER,
                    Stroke::new(width, color),
                    StrokeKind::Outside,
                );
            }
        }
    }

    /// Whether a control had the focus as the last frame began. Esc has already taken it away.
    pub fn was_held(&self) -> bool {
        self.revealed.is_some()
    }
}

fn focused(ctx: &Context) -> Option<Id> {
    ctx.memory(|memory| memory.focused())
}
