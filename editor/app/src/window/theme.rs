//! The named colours and measures of the window, dark and light. No other file spells out a colour.

use cartouche_formats::Colour;
use egui::{Color32, CornerRadius, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, Ui, vec2};

pub const GAP: f32 = 8.0;
pub const PADDING: f32 = 12.0;
pub const ROW: f32 = 24.0;
pub const RADIUS: u8 = 6;
pub const BODY: f32 = 13.0;
pub const SMALL: f32 = 11.5;
pub const PROSE: f32 = 14.5;
pub const HEADING: f32 = 17.0;
/// The opacity of what no playthrough reaches.
pub const DEAD: f32 = 0.55;

pub struct Tokens {
    /// The bars, and the seams between panels.
    pub chrome: Color32,
    pub canvas: Color32,
    pub panel: Color32,
    /// Cards, menus and dialogs.
    pub raised: Color32,
    pub field: Color32,
    /// A wash that sets a group off from whatever it lies on.
    pub shade: Color32,
    pub hover: Color32,
    pub selected: Color32,
    pub line: Color32,
    pub shadow: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub good: Color32,
    pub knowledge: Color32,
    pub dilemma: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

const DARK: Tokens = Tokens {
    chrome: hex(0x12141a),
    canvas: hex(0x171a21),
    panel: hex(0x1e212a),
    raised: hex(0x292d39),
    field: hex(0x14161d),
    shade: Color32::from_rgba_premultiplied(8, 9, 11, 11),
    hover: Color32::from_rgba_premultiplied(18, 19, 23, 23),
    selected: Color32::from_rgba_premultiplied(42, 32, 16, 46),
    line: hex(0x3b4150),
    shadow: Color32::from_black_alpha(110),
    strong: hex(0xf1efe9),
    text: hex(0xc6c9d2),
    faint: hex(0x9298a8),
    accent: hex(0xe8b05a),
    on_accent: hex(0x231905),
    error: hex(0xf58a7e),
    warning: hex(0xe9c46a),
    good: hex(0x8ccd8c),
    knowledge: hex(0x80bef0),
    dilemma: hex(0xc9a0f0),
};

const LIGHT: Tokens = Tokens {
    chrome: hex(0xdfdcd5),
    canvas: hex(0xebe8e1),
    panel: hex(0xf6f4ef),
    raised: hex(0xffffff),
    field: hex(0xe9e6de),
    shade: Color32::from_rgba_premultiplied(2, 2, 0, 11),
    hover: Color32::from_rgba_premultiplied(4, 3, 0, 22),
    selected: Color32::from_rgba_premultiplied(46, 29, 4, 52),
    line: hex(0xc9c5bb),
    shadow: Color32::from_black_alpha(40),
    strong: hex(0x1a1b20),
    text: hex(0x3a3d46),
    faint: hex(0x666a76),
    accent: hex(0xa35f08),
    on_accent: hex(0xffffff),
    error: hex(0xbb3226),
    warning: hex(0x8a6500),
    good: hex(0x27753a),
    knowledge: hex(0x1d66a8),
    dilemma: hex(0x7845b0),
};

/// Marks drawn on a map, whose colours are the same in both themes.
pub const ON_MAP: &Tokens = &DARK;
/// The colours on offer for a character's name.
pub const NAME_COLOURS: [(&str, Colour); 8] = [
    ("Gold", Colour([0xe8, 0xc0, 0x6a])),
    ("Copper", Colour([0xea, 0x9c, 0x68])),
    ("Rose", Colour([0xee, 0x94, 0x9e])),
    ("Heather", Colour([0xc6, 0xa4, 0xe8])),
    ("Sky", Colour([0x8a, 0xbc, 0xec])),
    ("Teal", Colour([0x78, 0xcc, 0xc0])),
    ("Moss", Colour([0xa4, 0xcc, 0x82])),
    ("Ash", Colour([0xc2, 0xc2, 0xc8])),
];

/// The values of a `color:` header that Yarn's own editor knows.
pub const CARD_COLOURS: [(&str, Color32); 6] = [
    ("red", hex(0xe0605a)),
    ("orange", hex(0xe8913f)),
    ("yellow", hex(0xdcbc3c)),
    ("green", hex(0x55b068)),
    ("blue", hex(0x4f96e0)),
    ("purple", hex(0xa070dc)),
];

/// The heights of a map, from the lowest, as an atlas tints them.
pub const HEIGHT_COLOURS: [Color32; 8] = [
    hex(0x27518f),
    hex(0x2f8f8a),
    hex(0x5cb85c),
    hex(0xc4d455),
    hex(0xf0c04a),
    hex(0xe8873a),
    hex(0xc9504a),
    hex(0xf6ecec),
];

/// The teams that the asset viewer and the inspector offer.
pub const TEAM_COLOURS: [(&str, Colour); 6] = [
    ("Red", Colour([0xc8, 0x3c, 0x38])),
    ("Blue", Colour([0x3a, 0x6c, 0xc8])),
    ("Green", Colour([0x3f, 0x9a, 0x4e])),
    ("Gold", Colour([0xe2, 0xb0, 0x38])),
    ("Purple", Colour([0x8a, 0x52, 0xc0])),
    ("White", Colour([0xe8, 0xe6, 0xe0])),
];

impl Tokens {
    /// The colour of none, some or all.
    pub fn of_share(&self, part: usize, whole: usize) -> Color32 {
        match part {
            _ if part >= whole => self.good,
            0 => self.error,
            _ => self.warning,
        }
    }
}

pub fn from_colour(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn to_colour(colour: Color32) -> Colour {
    Colour([colour.r(), colour.g(), colour.b()])
}

pub fn card_colour(name: &str) -> Option<Color32> {
    CARD_COLOURS.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, colour)| colour)
}

pub fn tokens(ui: &Ui) -> &'static Tokens {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// A colour that the user chose, made dark enough to read in the light theme.
pub fn readable(ui: &Ui, Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::BLACK, if ui.visuals().dark_mode { 0.0 } else { 0.45 })
}

pub fn install(context: &egui::Context) {
    cartouche_runtime::hud::install_fonts(context);
    context.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    context.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
    context.options_mut(|options| options.input_options.max_double_click_delay = 0.45);
}

fn apply(style: &mut Style, tokens: &Tokens) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(SMALL)),
        (TextStyle::Body, FontId::proportional(BODY)),
        (TextStyle::Button, FontId::proportional(BODY)),
        (TextStyle::Heading, cartouche_runtime::hud::strong_font(HEADING)),
        (TextStyle::Monospace, FontId::monospace(BODY)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, GAP / 2.0);
    spacing.button_padding = vec2(GAP, 3.0);
    spacing.interact_size = vec2(ROW * 1.5, ROW);
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 340.0;
    spacing.scroll.dormant_handle_opacity = 0.35;
    spacing.scroll.floating_width = 4.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = tokens.panel;
    visuals.window_fill = tokens.raised;
    visuals.extreme_bg_color = tokens.field;
    visuals.faint_bg_color = tokens.shade;
    visuals.weak_text_color = Some(tokens.faint);
    visuals.error_fg_color = tokens.error;
    visuals.warn_fg_color = tokens.warning;
    visuals.window_stroke = Stroke::new(1.0, tokens.line.gamma_multiply(0.6));
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color: tokens.shadow };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.selection.bg_fill = tokens.accent.gamma_multiply(0.3);
    // It is the colour of selected text.
    visuals.selection.stroke = Stroke::new(1.0, tokens.strong);
    visuals.text_cursor.stroke = Stroke::new(1.5, tokens.accent);
    // A blinking cursor would keep the window drawing for ever.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, tokens.panel, tokens.text),
        (&mut widgets.inactive, tokens.field, tokens.text),
        (&mut widgets.hovered, tokens.hover, tokens.strong),
        (&mut widgets.active, tokens.selected, tokens.strong),
        (&mut widgets.open, tokens.hover, tokens.strong),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
        (widget.bg_stroke, widget.corner_radius, widget.expansion) = (Stroke::NONE, CornerRadius::same(RADIUS), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, tokens.line);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_has_a_contrast_of_at_least_four_and_a_half_on_every_surface() {
        let luminance = |colour: Color32| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        for t in [&DARK, &LIGHT] {
            for ink in [t.strong, t.text, t.faint, t.accent, t.error, t.warning, t.good, t.knowledge, t.dilemma] {
                for paper in [t.panel, t.raised] {
                    let ratio = luminance(ink) / luminance(paper);
                    assert!(ratio.max(ratio.recip()) >= 4.5, "{ink:?} on {paper:?}: {ratio}");
                }
            }
        }
    }
}
