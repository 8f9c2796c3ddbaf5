//! Checks the headers that Cartouche adds to Yarn.

use cartouche_formats::Diagnostic;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::Topic;
use cartouche_runtime::world::Build;

use super::missing_picture;

pub(super) fn check(build: &Build, diagnostics: &mut Vec<Diagnostic>) {
    for (file, script) in build.project.scripts() {
        for header in script.nodes().iter().flat_map(|node| &node.headers).filter(|header| !header.value.is_empty()) {
            let value = script.slice(&header.value);
            let fault = match header.key.as_str() {
                "backdrop" => {
                    missing_picture(&build.art, Shelf::Backdrops, value).map(|message| ("missing-picture", message))
                }
                "tiers" => value
                    .split(',')
                    .find(|item| !item.trim().is_empty() && Topic::parse_tier(item).is_none())
                    .map(|item| {
                        (
                            "bad-tier",
                            format!(
                                "“{}” is not a tier. Write names with totals, as in “rumour 1, informed 3”.",
                                item.trim()
                            ),
                        )
                    }),
                _ => None,
            };
            diagnostics.extend(
                fault.map(|(code, message)| script.locate(Diagnostic::warning(file, code, message), &header.value)),
            );
        }
    }
}
