//! Checks that what the manifest and the cast name exists.

use cartouche_formats::{Diagnostic, FilePath, did_you_mean};
use cartouche_runtime::art::Shelf;
use cartouche_runtime::world::Build;

use super::missing_picture;

pub(super) fn check(Build { project, art, program }: &Build, diagnostics: &mut Vec<Diagnostic>) {
    if let Some(manifest) = project.manifest() {
        let (file, start) = (FilePath::manifest(), project.start());
        let mut report =
            |key: &str, diagnostic: Diagnostic| diagnostics.push(manifest.locate(diagnostic, &["start", key]));
        if let Some(map) = start.map.filter(|map| project.map(map).is_none()) {
            let guess = did_you_mean(&map, project.maps().map(|(name, _)| name));
            report(
                "map",
                Diagnostic::error(
                    &file,
                    "unknown-map",
                    format!("Play starts on the map “{map}”, which does not exist.{guess}"),
                ),
            );
        }
        if let Some(node) = start.node.filter(|node| !program.has_node(node)) {
            let guess = did_you_mean(&node, program.titles());
            report(
                "node",
                Diagnostic::error(
                    &file,
                    "unknown-node",
                    format!("Play starts at the node “{node}”, which no script has.{guess}"),
                ),
            );
        }
        if let Some(leader) = start.leader.filter(|leader| project.character(leader).is_none()) {
            report(
                "leader",
                Diagnostic::warning(
                    &file,
                    "unknown-character",
                    format!("The party's leader, {leader}, is not in the cast."),
                ),
            );
        }
    }
    let Some(cast) = project.cast() else { return };
    for (name, character) in cast.value() {
        for (key, shelf, picture) in
            [("portrait", Shelf::Portraits, &character.portrait), ("figure", Shelf::Sprites, &character.figure)]
        {
            let message = picture.as_ref().and_then(|picture| missing_picture(art, shelf, picture));
            let warning = message.map(|message| Diagnostic::warning(&FilePath::cast(), "missing-picture", message));
            diagnostics.extend(warning.map(|warning| cast.locate(warning, &[name, key])));
        }
    }
}
