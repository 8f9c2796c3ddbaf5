//! Saved sets of variables, to begin a preview with. The manifest holds them, so a team shares them.

use std::collections::BTreeMap;

use cartouche_formats::{FilePath, Project, Value};
use cartouche_runtime::story::Runner;

use crate::{Edit, EditError, settings};

pub fn names(project: &Project) -> impl Iterator<Item = &String> {
    project.manifest().into_iter().flat_map(|manifest| manifest.value().presets.keys())
}

/// With their `$`.
pub fn variables(project: &Project, name: &str) -> BTreeMap<String, Value> {
    let preset = project.manifest().and_then(|manifest| manifest.value().presets.get(name));
    preset
        .into_iter()
        .flatten()
        .map(|(name, value)| (format!("${}", name.trim_start_matches('$')), value.clone()))
        .collect()
}

/// Keeps each variable that differs from its first value.
pub fn save(project: &Project, name: &str, runner: &Runner) -> Result<Edit, EditError> {
    let changed = runner.program().variables().filter_map(|variable| {
        let (first, now) = variable.initial.as_ref().zip(runner.get(&variable.name))?;
        (first.to_string() != now.to_string()).then(|| (&variable.name[1..], now))
    });
    settings::set_value(project, &FilePath::manifest(), &["presets", name], &changed.collect::<BTreeMap<&str, Value>>())
}

pub fn remove(project: &Project, name: &str) -> Result<Edit, EditError> {
    settings::set(project, &FilePath::manifest(), &["presets", name], None)
}
