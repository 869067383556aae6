//! One button of the toolbar: a picture, with its name under it if there is room.

use egui::accesskit::Role;
use egui::{Align2, FontId, Response, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};

use super::icons::{self, Icon};
use crate::ui::screen::Screen;
use crate::ui::theme;
use crate::ui::widgets::Tip;

/// A lower tile has no room for its name.
const NAMED_HEIGHT: f32 = 40.0;

pub struct Tile<'a> {
    pub icon: Icon,
    pub name: &'a str,
    pub tip: &'a str,
    pub is_chosen: Option<bool>,
    pub is_enabled: bool,
}

impl<'a> Tile<'a> {
    pub fn switch(icon: Icon, name: &'a str, tip: &'a str, is_on: bool) -> Self {
        Self {
            icon,
            name,
            tip,
            is_chosen: Some(is_on),
            is_enabled: true,
        }
    }

    pub fn show(&self, ui: &mut Ui, size: Vec2) -> Response {
        let sense = if self.is_enabled {
            Sense::click()
        } else {
            Sense::hover()
        };
        let (rect, response) = ui.allocate_exact_size(size, sense);
        response.widget_info(|| WidgetInfo {
            selected: self.is_chosen,
            ..WidgetInfo::labeled(Role::Button, self.is_enabled, self.name)
        });
        let is_chosen = self.is_chosen == Some(true);
        let look = match self.is_enabled {
            true => ui.style().interact_selectable(&response, is_chosen),
            false => ui.visuals().widgets.noninteractive,
        };
        let ink = if self.is_enabled {
            look.text_color()
        } else {
            theme::TRACK
        };
        let painter = ui.painter();
        painter.rect_filled(rect, theme::CORNER, look.weak_bg_fill);
        if is_chosen {
            let line = rect.shrink2(vec2(theme::CORNER.into(), 1.0));
            painter.hline(line.x_range(), line.bottom(), Stroke::new(2.0, ink));
        }
        let tip = Screen::of(ui).worded(self.tip);
        if size.y < NAMED_HEIGHT {
            icons::paint(painter, self.icon, rect.center(), ink);
            return response.tip(format!("{}: {tip}", self.name));
        }
        icons::paint(painter, self.icon, rect.center_top() + vec2(0.0, 14.0), ink);
        let foot = rect.center_bottom() - vec2(0.0, 3.0);
        painter.text(
            foot,
            Align2::CENTER_BOTTOM,
            self.name,
            FontId::proportional(12.0),
            ink,
        );
        response.tip(tip)
    }
}
