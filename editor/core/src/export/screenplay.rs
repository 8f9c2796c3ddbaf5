//! The whole story as one page to read.

use cartouche_formats::strings::Strings;
use cartouche_formats::yarn::{Destination, Kind, Line, Node, Script, Statement};
use cartouche_runtime::knowledge::label;
use cartouche_runtime::language::Phrasebook;
use cartouche_runtime::world::Build;

use super::markup::{escaped, page};
use crate::story::{CardKind, Source, is_arrival, phrase};
use crate::translation::readable;

struct Writer<'a> {
    build: &'a Build,
    script: &'a Script,
    language: &'a str,
    strings: Option<&'a Strings>,
    book: &'a Phrasebook,
    out: &'a mut String,
}

/// In the story's own language, or in one that it is translated into.
pub fn screenplay(build: &Build, language: Option<&str>) -> String {
    let (language, mut body) = (language.unwrap_or(build.project.language()), String::new());
    let (book, strings) =
        (Phrasebook::new(build, language), build.project.translation(language).map(|(_, own)| &**own));
    let first = build.first_node();
    let is_first = |node: &Node| Some(node.title()) == first.as_deref();
    let mut sources = Vec::from_iter(Source::all(&build.project));
    sources.sort_by_key(|source| !source.script.nodes().iter().any(is_first));
    let mut contents = indexmap::IndexSet::new();
    for Source { file, script } in sources {
        let mut nodes = Vec::from_iter(script.nodes().iter().filter(|node| CardKind::of(node).is_played()));
        nodes.sort_by_key(|node| !is_first(node));
        body.extend((!nodes.is_empty()).then(|| format!("<h2>{}</h2>\n", escaped(&label(file.stem())))));
        for node in nodes {
            let is_new = contents.insert(link(node.title()));
            Writer { build, script, language, strings, book: &book, out: &mut body }.node(node, is_new);
        }
    }
    page(&build.project.name(), language, &format!("<nav>\n{}\n</nav>\n{body}", Vec::from_iter(contents).join("\n")))
}

fn link(title: &str) -> String {
    format!("<a href=\"#{}\">{}</a>", escaped(title), escaped(&label(title)))
}

impl Writer<'_> {
    fn paragraph(&mut self, class: &str, html: &str) {
        *self.out += &format!("<p class=\"{class}\" dir=\"auto\">{html}</p>\n");
    }

    fn node(&mut self, node: &Node, has_anchor: bool) {
        let anchor = if has_anchor { format!(" id=\"{}\"", escaped(node.title())) } else { String::new() };
        *self.out += &format!("<h3{anchor}>{}</h3>\n", escaped(&label(node.title())));
        let when = node
            .conditions
            .iter()
            .map(|guard| format!("Plays {}", phrase::guard(self.script, guard, &self.build.knowledge)));
        let stakes = node.value("stakes").map(|own| format!("At stake: {}", self.book.name(own)));
        let ending = (CardKind::of(node) == CardKind::Ending).then(|| "An ending".into());
        let remarks = Vec::from_iter(
            node.value("location").map(String::from).into_iter().chain(when).chain(stakes).chain(ending),
        );
        if !remarks.is_empty() {
            self.paragraph("aside", &escaped(&remarks.join(" · ")));
        }
        self.block(&node.body);
    }

    fn line(&mut self, line: &Line, is_option: bool) {
        let (speaker, words) = readable(self.script, line, self.strings, self.language);
        let mood = self
            .script
            .tag(line, "mood:")
            .map(|mood| format!(" <small>({})</small>", escaped(mood)))
            .unwrap_or_default();
        let who =
            speaker.as_ref().map(|name| format!("<span class=\"who\">{}{mood}</span>", escaped(self.book.name(name))));
        let guard = line.guard.as_ref().map(|guard| {
            format!(
                " <span class=\"test\">{}</span>",
                escaped(&phrase::guard(self.script, guard, &self.build.knowledge))
            )
        });
        let class = if is_option {
            "option"
        } else if speaker.is_some() {
            "said"
        } else {
            "told"
        };
        self.paragraph(class, &format!("{}{}{}", who.unwrap_or_default(), escaped(&words), guard.unwrap_or_default()));
    }

    fn under(&mut self, block: &[Statement]) {
        if block.iter().any(|own| !own.is_trivia()) {
            *self.out += "<div class=\"under\">\n";
            self.block(block);
            *self.out += "</div>\n";
        }
    }

    fn block(&mut self, block: &[Statement]) {
        let (script, knowledge) = (self.script, &self.build.knowledge);
        for statement in block.iter().filter(|own| !is_arrival(script, own)) {
            match &statement.kind {
                Kind::Blank | Kind::Declare { .. } | Kind::Enum { .. } => {}
                Kind::Line(line) => self.line(line, false),
                Kind::Options(choices) | Kind::LineGroup(choices) => {
                    let is_option = matches!(statement.kind, Kind::Options(_));
                    (!is_option).then(|| self.paragraph("test", "One of these:"));
                    for choice in choices {
                        self.line(&choice.line, is_option);
                        self.under(&choice.body);
                    }
                }
                Kind::Branches { branches, .. } => {
                    for (index, branch) in branches.iter().enumerate() {
                        self.paragraph("test", &escaped(&phrase::branch(script, branch, index, knowledge)));
                        self.under(&branch.body);
                    }
                }
                Kind::Jump(Destination::Node(title)) => {
                    self.paragraph("aside", &format!("goes on to {}", link(script.slice(title))))
                }
                Kind::Detour(Destination::Node(title)) => {
                    self.paragraph("aside", &format!("plays {}, and comes back", link(script.slice(title))))
                }
                _ => self.paragraph("aside", &escaped(&phrase::statement(script, statement, knowledge))),
            }
        }
    }
}
