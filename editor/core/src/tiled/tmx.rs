//! Tiled's XML to the tree of its JSON, and back.

use std::fmt::Write;

use cartouche_formats::map::tiling::Rest;
use roxmltree::Node;
use serde_json::{Value, json};

use super::{Table, cells, number};
use crate::export::markup::escaped;

/// The key under which a layer or a tileset has its place in the file, in bytes.
pub const OFFSET: &str = "\0offset";

/// Each list's key, the element around it if there is one, and its items' element, in the order that they are written.
const LISTS: [(&str, &str, &str); 9] = [
    ("properties", "properties", "property"),
    ("tilesets", "", "tileset"),
    ("terrains", "terraintypes", "terrain"),
    ("tiles", "", "tile"),
    ("animation", "animation", "frame"),
    ("wangsets", "wangsets", "wangset"),
    ("colors", "", "wangcolor"),
    ("wangtiles", "", "wangtile"),
    ("objects", "", "object"),
];
/// Each layer's element and type.
const LAYERS: [(&str, &str); 4] =
    [("layer", "tilelayer"), ("objectgroup", "objectgroup"), ("imagelayer", "imagelayer"), ("group", "group")];
const SINGLES: [&str; 5] = ["tileoffset", "grid", "transformations", "objectgroup", "text"];
const SHAPES: [&str; 3] = ["ellipse", "point", "capsule"];
/// Each attribute of an `<image>`, and its key.
const IMAGE: [(&str, &str); 4] =
    [("source", "image"), ("trans", "transparentcolor"), ("width", "imagewidth"), ("height", "imageheight")];
#[rustfmt::skip]
const TRUTHS: [&str; 16] = [
    "visible", "locked", "infinite", "repeatx", "repeaty", "wrap", "bold", "italic", "underline", "strikeout", "kerning",
    "hflip", "vflip", "dflip", "rotate", "preferuntransformed",
];
/// These stay text even where they look like a number.
#[rustfmt::skip]
const TEXTS: [&str; 13] = [
    "name", "type", "class", "source", "template", "color", "backgroundcolor", "tintcolor", "trans", "version", "tiledversion",
    "fontfamily", "propertytype",
];

fn attribute(name: &str, text: &str) -> Value {
    let numbers = || {
        text.split(',')
            .map(|own| if own.is_empty() { Some(-1) } else { own.parse::<i64>().ok() })
            .collect::<Option<Value>>()
    };
    match name {
        _ if TRUTHS.contains(&name) => (!["0", "false"].contains(&text)).into(),
        "wangid" | "terrain" => numbers().unwrap_or(text.into()),
        _ if TEXTS.contains(&name) => text.into(),
        _ => text.trim().parse().ok().filter(|own: &f64| own.is_finite()).map_or(text.into(), number),
    }
}

/// `unknown` is told of each element that has no place in the tree.
pub fn read(node: Node<'_, '_>, unknown: &mut impl FnMut(Node<'_, '_>)) -> Rest {
    let mut own: Rest = node.attributes().map(|own| (own.name().into(), attribute(own.name(), own.value()))).collect();
    let parent = node.tag_name().name();
    if ["property", "item"].contains(&parent) {
        return property(node, own);
    }
    for child in node.children().filter(Node::is_element) {
        let name = child.tag_name().name();
        let mut push = |key: &str, mut item: Rest| {
            item.extend(["layers", "tilesets"].contains(&key).then(|| (OFFSET.into(), child.range().start.into())));
            own.entry(key).or_insert(json!([])).as_array_mut().map(|list| list.push(item.into()))
        };
        if let Some((_, sort)) =
            LAYERS.iter().find(|(element, _)| *element == name && ["map", "group"].contains(&parent))
        {
            let mut layer = read(child, unknown);
            layer.insert("type".into(), (*sort).into());
            push("layers", layer);
        } else if let Some((key, ..)) =
            LISTS.iter().find(|(_, around, item)| around.is_empty() && *item == name && parent != "template")
        {
            push(key, read(child, unknown));
        } else if let Some((key, ..)) = LISTS.iter().find(|(_, around, _)| *around == name) {
            child.children().filter(Node::is_element).for_each(|item| _ = push(key, read(item, unknown)));
        } else if SINGLES.contains(&name) || parent == "template" {
            let mut single = read(child, unknown);
            single.extend((name == "text").then(|| ("text".into(), child.text().unwrap_or_default().into())));
            own.insert(name.into(), single.into());
        } else if SHAPES.contains(&name) {
            own.insert(name.into(), true.into());
        } else if ["polygon", "polyline"].contains(&name) {
            let points =
                child.attribute("points").unwrap_or_default().split_whitespace().filter_map(|own| own.split_once(','));
            own.insert(
                name.into(),
                points.map(|(x, y)| json!({ "x": attribute("x", x), "y": attribute("y", y) })).collect(),
            );
        } else if name == "image" {
            own.extend(
                IMAGE
                    .iter()
                    .filter_map(|(name, key)| Some((String::from(*key), attribute(name, child.attribute(*name)?)))),
            );
            child.children().filter(Node::is_element).for_each(&mut *unknown);
        } else if name == "data" {
            own.extend(child.attributes().map(|own| (own.name().into(), own.value().into())));
            let chunks = child.children().filter(|own| own.has_tag_name("chunk")).map(|chunk| {
                let frame = chunk.attributes().map(|own| (own.name().into(), attribute(own.name(), own.value())));
                Value::Object(frame.chain([("data".into(), data(chunk))]).collect())
            });
            match Vec::from_iter(chunks) {
                chunks if chunks.is_empty() => own.insert("data".into(), data(child)),
                chunks => own.insert("chunks".into(), chunks.into()),
            };
        } else {
            unknown(child);
        }
    }
    own
}

fn data(node: Node<'_, '_>) -> Value {
    let tiles = Vec::from_iter(
        node.children()
            .filter(|own| own.has_tag_name("tile"))
            .map(|own| attribute("gid", own.attribute("gid").unwrap_or("0"))),
    );
    if tiles.is_empty() {
        node.children().filter(Node::is_text).filter_map(|own| own.text()).collect::<String>().into()
    } else {
        tiles.into()
    }
}

fn property(node: Node<'_, '_>, mut own: Rest) -> Rest {
    let (sort, text) =
        (node.attribute("type").unwrap_or("string"), node.attribute("value").or(node.text()).unwrap_or_default());
    let inner = |node: Node<'_, '_>| {
        property(node, node.attributes().map(|own| (own.name().into(), own.value().into())).collect())
    };
    let value = match sort {
        "bool" => (text == "true" || text == "1").into(),
        "int" | "float" | "object" => attribute("value", text),
        "class" => {
            let members = node.children().flat_map(|list| list.children()).filter(Node::is_element).map(inner);
            members.map(|mut member| (member.take_text("name"), member.take("value"))).collect::<Rest>().into()
        }
        "list" => node.children().filter(Node::is_element).map(inner).map(Value::Object).collect(),
        _ => text.into(),
    };
    own.extend([("type".into(), sort.into()), ("value".into(), value)]);
    own
}

fn plain(key: &str, value: &Value) -> Option<String> {
    Some(match value {
        Value::String(text) => text.clone(),
        Value::Bool(truth) if key == "value" => truth.to_string(),
        Value::Bool(truth) if !SHAPES.contains(&key) => u8::from(*truth).to_string(),
        Value::Number(number) => number.to_string(),
        Value::Array(items) if ["wangid", "terrain"].contains(&key) => {
            Vec::from_iter(items.iter().map(|own| if own == -1 { String::new() } else { own.to_string() })).join(",")
        }
        _ => return None,
    })
}

/// A whole file. A `data` of the tree is an index into `blocks`.
pub fn print(element: &str, root: &Rest, blocks: &[cells::Block]) -> String {
    let mut writer = Writer { out: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".into(), blocks };
    writer.write(0, element, root);
    writer.out
}

struct Writer<'a> {
    out: String,
    blocks: &'a [cells::Block],
}

impl Writer<'_> {
    fn element<'a>(
        &mut self,
        depth: usize,
        name: &str,
        attributes: impl IntoIterator<Item = (&'a str, String)>,
        content: impl FnOnce(&mut Self),
    ) {
        let _ = write!(self.out, "{:depth$}<{name}", "");
        let is_name = |key: &str| {
            key.starts_with(|own: char| own.is_ascii_alphabetic()) && key.bytes().all(|own| own.is_ascii_alphanumeric())
        };
        for (key, value) in attributes.into_iter().filter(|(key, _)| is_name(key)) {
            let _ = write!(self.out, " {key}=\"{}\"", escaped(&value));
        }
        let open = self.out.len();
        self.out += ">\n";
        content(self);
        let _ = match self.out.len() - open {
            2 => {
                self.out.truncate(open);
                writeln!(self.out, "/>")
            }
            _ if self.out.ends_with('\n') => writeln!(self.out, "{:depth$}</{name}>", ""),
            _ => writeln!(self.out, "</{name}>"),
        };
    }

    fn write(&mut self, depth: usize, name: &str, own: &Rest) {
        let is_layer = name == "map" || LAYERS.iter().any(|(element, _)| *element == name);
        let is_inner = |key: &str| {
            IMAGE.iter().any(|(_, own)| *own == key)
                || ["data", "text"].contains(&key)
                || (is_layer && ["type", "x", "y", "startx", "starty"].contains(&key))
        };
        let attributes = own
            .iter()
            .filter(|(key, _)| !is_inner(key))
            .filter_map(|(key, value)| Some((key.as_str(), plain(key, value)?)));
        self.element(depth, name, attributes, |writer| match own.get("text").and_then(Value::as_str) {
            Some(text) if !text.is_empty() => {
                writer.out.pop();
                // Two bytes after the tag mean that it is empty.
                writer.out +=
                    &if text.len() == 1 { format!("&#{};", text.as_bytes()[0].max(9)) } else { escaped(text) };
            }
            _ => writer.content(depth + 1, own),
        });
    }

    fn content(&mut self, depth: usize, own: &Rest) {
        let tables =
            |key: &str| own.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object);
        if !own.text("image").is_empty() {
            self.element(
                depth,
                "image",
                IMAGE.iter().filter_map(|(name, key)| Some((*name, plain(key, own.get(*key)?)?))),
                |_| {},
            );
        }
        SINGLES
            .iter()
            .filter_map(|name| Some((name, own.get(*name)?.as_object()?)))
            .for_each(|(name, single)| self.write(depth, name, single));
        SHAPES
            .iter()
            .filter(|name| own.get(**name).is_some_and(|own| own == true))
            .for_each(|name| self.element(depth, name, [], |_| {}));
        for name in ["polygon", "polyline"].into_iter().filter(|name| own.contains_key(*name)) {
            let points =
                Vec::from_iter(tables(name).map(|point| format!("{},{}", point.number("x"), point.number("y"))));
            self.element(depth, name, [("points", points.join(" "))], |_| {});
        }
        for (key, around, item) in LISTS.into_iter().filter(|(key, ..)| tables(key).next().is_some()) {
            let items = |writer: &mut Self, depth: usize| {
                tables(key).for_each(|own| {
                    if item == "property" { writer.property(depth, item, own) } else { writer.write(depth, item, own) }
                })
            };
            if around.is_empty() {
                items(self, depth)
            } else {
                self.element(depth, around, [], |writer| items(writer, depth + 1))
            }
        }
        for layer in tables("layers") {
            LAYERS
                .iter()
                .filter(|(_, sort)| *sort == layer.text("type"))
                .for_each(|(name, _)| self.write(depth, name, layer));
        }
        let block = |writer: &mut Self, own: &Rest| {
            if let Some(block) = own.get("data").and_then(|index| writer.blocks.get(index.as_u64()? as usize)) {
                block.print(&mut writer.out);
                writer.out.push('\n');
            }
        };
        if own.text("type") == "tilelayer" && (own.contains_key("data") || own.contains_key("chunks")) {
            self.element(depth, "data", [("encoding", "csv".into())], |writer| {
                block(writer, own);
                for chunk in tables("chunks") {
                    let frame = ["x", "y", "width", "height"].map(|key| (key, chunk.number(key).to_string()));
                    writer.element(depth + 1, "chunk", frame, |writer| block(writer, chunk));
                }
            });
        }
    }

    fn property(&mut self, depth: usize, element: &str, own: &Rest) {
        let attributes = own.iter().filter_map(|(key, value)| Some((key.as_str(), plain(key, value)?)));
        self.element(depth, element, attributes, |writer| match own.get("value") {
            Some(Value::Object(members)) => writer.element(depth + 1, "properties", [], |writer| {
                members.iter().for_each(|(name, value)| {
                    writer.property(depth + 2, "property", &super::objects::property(name, value.clone()))
                })
            }),
            Some(Value::Array(items)) => {
                items.iter().filter_map(Value::as_object).for_each(|item| writer.property(depth + 1, "item", item))
            }
            _ => {}
        });
    }
}
