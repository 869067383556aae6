//! How large the controls and their text are drawn.

use egui::{Context, Ui, Vec2, vec2};

use super::widgets::{self, item};

const STEPS: [f32; 5] = [1.0, 1.25, 1.5, 1.75, 2.0];
/// Points. The controls are never enlarged so far that the window has less room than this.
const LEAST_ROOM: Vec2 = vec2(480.0, 320.0);
pub const NO_ROOM: &str = "The text is as large as this window allows.";

#[derive(Default)]
pub struct TextSize {
    /// A place in `STEPS`. It is kept while the window is too small for it.
    wanted: usize,
}

impl TextSize {
    /// Takes effect in the next frame.
    pub fn apply(&self, ctx: &Context) {
        ctx.set_zoom_factor(STEPS[self.in_force(ctx)]);
    }

    /// Returns false if it is the window that stops it.
    pub fn enlarge(&mut self, ctx: &Context) -> bool {
        let next = (self.in_force(ctx) + 1).min(STEPS.len() - 1);
        let fits = next <= largest(ctx);
        if fits {
            self.wanted = next;
        }
        fits
    }

    pub fn reduce(&mut self, ctx: &Context) {
        self.wanted = self.in_force(ctx).saturating_sub(1);
    }

    pub fn reset(&mut self) {
        self.wanted = 0;
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let step = self.in_force(ui);
        ui.label("Text size");
        let smaller = item("A−", "Smaller text").enabled(step > 0);
        if smaller.show(ui, vec2(34.0, 26.0)).clicked() {
            self.reduce(ui);
        }
        let tip = match step == largest(ui) && step + 1 < STEPS.len() {
            true => NO_ROOM,
            false => "Larger text, as for a projector",
        };
        let larger = item("A+", tip).enabled(step < largest(ui));
        if larger.show(ui, vec2(34.0, 26.0)).clicked() {
            self.enlarge(ui);
        }
        widgets::note(ui, format!("{}%", 100.0 * STEPS[step]));
    }

    fn in_force(&self, ctx: &Context) -> usize {
        self.wanted.min(largest(ctx))
    }
}

/// The window's size in logical pixels, which the text size does not change.
pub fn window_size(ctx: &Context) -> Vec2 {
    (ctx.content_rect().size() * ctx.zoom_factor()).round()
}

/// Whether the window has room for any size but the usual one.
pub fn has_choice(ctx: &Context) -> bool {
    largest(ctx) > 0
}

fn largest(ctx: &Context) -> usize {
    let most = (window_size(ctx) / LEAST_ROOM).min_elem();
    STEPS.iter().rposition(|&step| step <= most).unwrap_or(0)
}
