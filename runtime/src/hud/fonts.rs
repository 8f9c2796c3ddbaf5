//! The bundled typefaces and icons, with the system's fonts behind them for other scripts.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{FontData, FontDefinitions, FontFamily, FontId, FontTweak};

const STRONG: &str = "strong";
const PROSE: &str = "prose";

/// For each group of scripts, the usual families on Linux, Windows and macOS. The first one found is used.
const FALLBACKS: [&[&str]; 4] = [
    &[
        "Noto Sans CJK SC",
        "Noto Sans CJK JP",
        "Source Han Sans",
        "WenQuanYi Micro Hei",
        "Droid Sans Fallback",
        "Microsoft YaHei",
        "PingFang SC",
    ],
    &["IPAGothic", "Yu Gothic", "Hiragino Sans"],
    &["NanumGothic", "Malgun Gothic", "Apple SD Gothic Neo"],
    &["DejaVu Sans", "Segoe UI", "Arial Unicode MS"],
];

/// The semibold weight of the interface's typeface.
pub fn strong_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

/// The typeface of the story's own words.
pub fn prose_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(PROSE.into()))
}

/// Call this once, before anything is shown.
pub fn install_fonts(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let inter = |weight: f32| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let bundled = [
        ("icons", FontData::from_static(egui_phosphor::Variant::Regular.font_bytes())),
        ("regular", inter(420.0)),
        (STRONG, inter(620.0)),
        (PROSE, FontData::from_static(oxifont_bundled::NOTO_SERIF_REGULAR)),
    ];
    fonts.font_data.extend(bundled.map(|(name, data)| (name.into(), Arc::new(data))));

    let mut fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    for names in FALLBACKS {
        let families: Vec<fontdb::Family<'_>> = names.iter().map(|name| fontdb::Family::Name(name)).collect();
        let face = system.query(&fontdb::Query { families: &families, ..fontdb::Query::default() });
        let load = |bytes: &[u8], index: u32| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
        if let Some(data) = face.and_then(|face| system.with_face_data(face, load)) {
            fonts.font_data.insert(names[0].into(), Arc::new(data));
            fallbacks.push(names[0].into());
        }
    }
    fonts.families.entry(FontFamily::Monospace).or_default().extend(fallbacks.clone());
    for (family, first) in [
        (FontFamily::Proportional, &["regular", "icons"][..]),
        (FontFamily::Name(STRONG.into()), &[STRONG, "icons"]),
        (FontFamily::Name(PROSE.into()), &[PROSE, "regular"]),
    ] {
        fonts.families.insert(family, first.iter().map(|&name| name.into()).chain(fallbacks.clone()).collect());
    }
    fonts.families.insert(FontFamily::Name("icons".into()), vec!["icons".into(), "regular".into()]);
    context.set_fonts(fonts);
}

/// Inter has glyphs of its own where some icons lie, so icons are drawn from a family that puts them first.
pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}
