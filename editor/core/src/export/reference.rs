//! The schema of the JSON export, and the reference page that is made from it.

use schemars::generate::SchemaSettings;
use serde_json::Value;

pub fn schema() -> Value {
    SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<super::model::Project>()
        .to_value()
}

/// In Markdown.
pub fn reference() -> String {
    let (schema, mut page) = (
        schema(),
        String::from(
            "# The JSON export\n\n`cartouche schema --markdown` writes this page from the schema, which `cartouche schema` prints.\n\
         A key that is marked ? may be absent.\n",
        ),
    );
    let others = schema["$defs"].as_object().into_iter().flatten().map(|(name, own)| (name.as_str(), own));
    for (name, own) in [("Project", &schema)].into_iter().chain(others) {
        page += &format!("\n## {name}\n");
        page.extend(own["description"].as_str().map(|text| format!("\n{text}\n")));
        if let Some(variants) = own["oneOf"].as_array() {
            page += "\n| `type` | Other keys | Meaning |\n|---|---|---|\n";
            for variant in variants {
                let fields = || keys(variant).filter(|(key, _)| key != "`type`");
                let listed = Vec::from_iter(fields().map(|(key, own)| format!("{key}: {}", sort(own))));
                let remarks = fields()
                    .filter(|(_, own)| !meaning(own).is_empty())
                    .map(|(key, own)| format!("{key}: {}", meaning(own)));
                let meanings =
                    Vec::from_iter([meaning(variant)].into_iter().filter(|own| !own.is_empty()).chain(remarks));
                let tag = variant["properties"]["type"]["const"].as_str().unwrap_or_default();
                page += &format!("| `{tag}` | {} | {} |\n", listed.join("; "), meanings.join(". "));
            }
        } else if own["properties"].is_object() {
            page += "\n| Key | Type | Meaning |\n|---|---|---|\n";
            keys(own).for_each(|(key, own)| page += &format!("| {key} | {} | {} |\n", sort(own), meaning(own)));
        }
    }
    page
}

fn keys(table: &Value) -> impl Iterator<Item = (String, &Value)> {
    let is_required = |key: &str| table["required"].as_array().is_some_and(|all| all.iter().any(|own| own == key));
    let properties = table["properties"].as_object().into_iter().flatten();
    properties.map(move |(key, own)| (format!("`{key}`{}", if is_required(key) { "" } else { "?" }), own))
}

fn meaning(own: &Value) -> String {
    own["description"].as_str().unwrap_or_default().trim_end_matches('.').replace('\n', " ")
}

fn sort(own: &Value) -> String {
    let either = |sorts: &mut dyn Iterator<Item = String>| Vec::from_iter(sorts).join(" or ");
    let simple = |name: &str| match name {
        "array" => format!("list of {}", sort(&own["items"])),
        "object" if own["additionalProperties"].is_object() => {
            format!("table of {}", sort(&own["additionalProperties"]))
        }
        "object" => "table".into(),
        other => other.into(),
    };
    match (own["$ref"].as_str().and_then(|path| path.rsplit('/').next()), &own["anyOf"], &own["type"]) {
        (Some(name), ..) => format!("[{name}](#{})", name.to_lowercase()),
        (_, Value::Array(sorts), _) => either(&mut sorts.iter().map(sort)),
        (.., Value::Array(names)) => either(&mut names.iter().filter_map(Value::as_str).map(simple)),
        (.., name) => name.as_str().map_or("table".into(), simple),
    }
}
