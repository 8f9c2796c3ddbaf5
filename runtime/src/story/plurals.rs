//! The plural category of a number in a language, by the rules of the CLDR.

/// `None` if `number` is not one, or `language` is no language tag.
#[cfg(feature = "plurals")]
pub(super) fn category(number: &str, is_ordinal: bool, language: &str) -> Option<&'static str> {
    use icu_plurals::{PluralCategory, PluralRules};

    let number: fixed_decimal::Decimal = number.parse().ok()?;
    let locale = icu_locale_core::Locale::try_from_str(&language.replace('_', "-")).ok()?.into();
    let rules = if is_ordinal { PluralRules::try_new_ordinal(locale) } else { PluralRules::try_new_cardinal(locale) };
    Some(match rules.ok()?.category_for(&number) {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    })
}

#[cfg(not(feature = "plurals"))]
pub(super) fn category(_number: &str, _is_ordinal: bool, _language: &str) -> Option<&'static str> {
    None
}
