//! The palette, the fonts and the spacing.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::style::{HandleShape, ScrollStyle, WidgetVisuals};
use egui::{Color32, Context, FontData, FontFamily, FontId, Stroke, Style, TextStyle, Theme, vec2};

/// The window around the world.
pub const SURROUND: Color32 = Color32::from_rgb(0x1b, 0x1f, 0x27);
/// The workbench and dialogs.
pub const PANEL: Color32 = Color32::from_rgb(0x23, 0x28, 0x32);
/// Behind plots and text fields.
pub const WELL: Color32 = Color32::from_rgb(0x17, 0x1a, 0x21);
pub const RULE: Color32 = Color32::from_rgb(0x36, 0x3d, 0x4b);
const CONTROL: Color32 = Color32::from_rgb(0x33, 0x3a, 0x48);
const HOVERED: Color32 = Color32::from_rgb(0x42, 0x4b, 0x5d);
/// An empty box to tick.
pub const TRACK: Color32 = Color32::from_rgb(0x4a, 0x54, 0x68);
/// Behind white text: the main button, and whatever is chosen.
pub const CHOSEN: Color32 = Color32::from_rgb(0x33, 0x68, 0xc2);

pub const TEXT: Color32 = Color32::from_rgb(0xe6, 0xe9, 0xef);
pub const MUTED: Color32 = Color32::from_rgb(0xa3, 0xac, 0xbc);
pub const ACCENT: Color32 = Color32::from_rgb(0x6f, 0xa8, 0xff);
pub const GOOD: Color32 = Color32::from_rgb(0x6f, 0xd1, 0x9b);
pub const WARN: Color32 = Color32::from_rgb(0xf2, 0xbd, 0x62);
pub const BAD: Color32 = Color32::from_rgb(0xff, 0x85, 0x7f);
/// Around the control that has the keyboard.
pub const FOCUS: Color32 = Color32::from_rgb(0xff, 0xe0, 0x8a);
/// For the series of a plot, in order.
pub const SERIES: [Color32; 6] = [
    ACCENT,
    WARN,
    GOOD,
    Color32::from_rgb(0xe8, 0x93, 0xd4),
    TEXT,
    BAD,
];

/// Between the window's edge and anything in it.
pub const MARGIN: i8 = 20;
pub const PHONE_MARGIN: i8 = 8;
pub const CORNER: u8 = 6;
pub const BUTTON_HEIGHT: f32 = 30.0;
/// The least side of a control for a finger: with the gap to the next, about 7 mm on a phone.
pub const FINGER: f32 = 36.0;
const CONTROL_HEIGHT: f32 = 24.0;
const TOOLTIP_WIDTH: f32 = 360.0;
const PHONE_TOOLTIP_WIDTH: f32 = 280.0;

/// For arrows, Greek letters and the like, which egui's own text font lacks.
pub fn add_signs(ctx: &Context) {
    let Some(fonts) = crate::render::fonts::get() else {
        return;
    };
    ctx.add_font(FontInsert::new(
        "DejaVu Sans",
        FontData::from_static(fonts.regular),
        vec![InsertFontFamily {
            family: FontFamily::Proportional,
            priority: FontPriority::Lowest,
        }],
    ));
}

pub fn install(ctx: &Context) {
    add_signs(ctx);
    // A value that is being typed is then set before the same press selects something else.
    ctx.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses
    });
    ctx.set_theme(Theme::Dark);
    ctx.all_styles_mut(|style| {
        set_sizes(style);
        set_colors(style);
    });
}

/// Sizes egui's own controls for fingers, or else for a mouse.
pub fn size_targets(ctx: &Context, are_large: bool) {
    let (height, tooltip_width) = match are_large {
        true => (FINGER, PHONE_TOOLTIP_WIDTH),
        false => (CONTROL_HEIGHT, TOOLTIP_WIDTH),
    };
    ctx.all_styles_mut(|style| {
        style.spacing.interact_size.y = height;
        style.spacing.tooltip_width = tooltip_width;
    });
}

fn set_sizes(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(19.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Small, FontId::proportional(12.5)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size.y = CONTROL_HEIGHT;
    spacing.slider_rail_height = 4.0;
    spacing.icon_width = 16.0;
    spacing.icon_spacing = 8.0;
    spacing.tooltip_width = TOOLTIP_WIDTH;
    // Always in sight, since it is what tells that there is more below.
    spacing.scroll = ScrollStyle {
        floating_allocated_width: 0.0,
        floating_width: 4.0,
        bar_width: 8.0,
        bar_outer_margin: 3.0,
        foreground_color: true,
        dormant_background_opacity: 0.0,
        active_background_opacity: 0.0,
        dormant_handle_opacity: 0.25,
        active_handle_opacity: 0.4,
        ..ScrollStyle::thin()
    };
}

fn set_colors(style: &mut Style) {
    let visuals = &mut style.visuals;
    visuals.panel_fill = SURROUND;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, RULE);
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(MUTED);
    visuals.warn_fg_color = WARN;
    visuals.error_fg_color = BAD;
    visuals.hyperlink_color = ACCENT;
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.5 };
    // A blinking cursor would keep a paused window drawing.
    visuals.text_cursor.blink = false;

    let look = |fill, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: CORNER.into(),
        fg_stroke: Stroke::new(1.5, text),
        expansion: 0.0,
    };
    let widgets = &mut visuals.widgets;
    widgets.noninteractive = look(PANEL, TEXT);
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RULE);
    widgets.inactive = look(CONTROL, TEXT);
    widgets.hovered = look(HOVERED, Color32::WHITE);
    widgets.open = widgets.hovered;
    widgets.active = look(HOVERED, Color32::WHITE);
    widgets.active.bg_stroke = Stroke::new(1.0, ACCENT);
}
