//! Checks that what the manifest and the cast name exists.

use cartouche_formats::{Diagnostic, FilePath, did_you_mean};
use cartouche_runtime::art::Shelf;
use cartouche_runtime::story::stand_in_fault;
use cartouche_runtime::world::Build;

use super::missing_picture;

pub(super) fn check(Build { project, art, program, .. }: &Build, diagnostics: &mut Vec<Diagnostic>) {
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
    if let Some(manifest) = project.manifest() {
        for (name, function) in &manifest.value().stand_ins.functions {
            let fault = stand_in_fault(name, function)
                .map(|message| Diagnostic::error(&FilePath::manifest(), "bad-stand-in", message));
            diagnostics.extend(fault.map(|fault| manifest.locate(fault, &["stand-ins", "functions", name])));
        }
    }
    let warning = |file: FilePath, shelf: Shelf, picture: Option<&String>| {
        Some(Diagnostic::warning(
            &file,
            "missing-picture",
            missing_picture(art, shelf, picture.filter(|name| !name.is_empty())?)?,
        ))
    };
    if let Some(locations) = project.location_settings() {
        for (name, location) in locations.value() {
            let missing = warning(FilePath::locations(), Shelf::Backdrops, location.backdrop.as_ref());
            diagnostics.extend(missing.map(|missing| locations.locate(missing, &[name, "backdrop"])));
        }
    }
    let Some(cast) = project.cast() else { return };
    for (name, character) in cast.value() {
        let moods = character
            .moods
            .iter()
            .map(|(mood, picture)| (vec![name.as_str(), "moods", mood], Shelf::Portraits, Some(picture)));
        let own = [
            (vec![name, "portrait"], Shelf::Portraits, character.portrait.as_ref()),
            (vec![name, "figure"], Shelf::Sprites, character.figure.as_ref()),
        ];
        for (path, shelf, picture) in moods.chain(own) {
            diagnostics.extend(warning(FilePath::cast(), shelf, picture).map(|missing| cast.locate(missing, &path)));
        }
    }
}
