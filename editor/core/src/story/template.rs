//! The pattern of a hard choice: the player commits, learns more, and a companion asks for the opposite.

use cartouche_formats::{Id, Project};
use cartouche_runtime::knowledge::{Knowledge, label, words};

use super::rows::written_line;
use super::topics::claim;
use super::{Source, fresh_title, title_from, variable_from};
use crate::EditError;

/// What a writer typed for each part.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub name: String,
    pub companion: String,
    /// The goal that keeping the promise serves.
    pub promised_goal: String,
    /// The goal that the companion speaks for.
    pub rival_goal: String,
}

impl Pattern {
    /// The pattern's cards as Yarn, to be pasted. Each line says what to write in its place.
    pub fn cards(&self, project: &Project, knowledge: &Knowledge) -> Result<String, EditError> {
        let title = title_from(&self.name);
        let (kept, rival) = (variable_from(&self.promised_goal), variable_from(&self.rival_goal));
        let refusal = match () {
            () if title.is_empty() => Some("Type a few words as a name.".into()),
            () if Source::find(project, &title).is_some() => Some(format!("There is already a card called {title}.")),
            () if kept == "$" || rival == "$" || kept == rival => {
                Some("Name two different goals that pull against each other.".into())
            }
            () => None,
        };
        refusal.map_or(Ok(()), |reason| Err(EditError::Refused(reason)))?;
        let [promised, broke, truth, total] = ["promised", "broke word on", "truth of", "insight into"]
            .map(|verb| claim(project, &format!("{verb} {}", words(&title))));
        let (promised, broke, truth, total) = (promised?, broke?, truth?, total?);
        let [learn, asked, later, topic] =
            ["Learn", "Asked", "Later", "Topic"].map(|part| fresh_title(project, &format!("{title}{part}")));
        let line = |words: &str| format!("{} #line:{}", written_line(None, words), Id::random());
        let companion = Some(self.companion.trim()).filter(|name| !name.is_empty());
        companion.map_or(Ok(()), crate::settings::check_name)?;
        let said = |words: &str| format!("{} #line:{}", written_line(companion, words), Id::random());
        let (for_kept, for_rival) = (words(&kept), words(&rival));
        let stakes = format!("{} against {for_rival}", label(&kept));
        let card = |title: &str, headers: &str, [x, y]: [u32; 2], rows: &[String]| {
            format!("title: {title}\n{headers}position: {x},{y}\n---\n{}\n===\n\n", rows.join("\n"))
        };
        let option = |words: &str, flag: Option<&str>, [served, cost]: [&str; 2], amount: u32, next: &str| {
            let flag = flag.map(|flag| format!("    <<set {flag} to true>>\n")).unwrap_or_default();
            format!(
                "-> {}\n{flag}    <<set {served} += {amount}>>\n    <<set {cost} -= {amount}>>\n    <<jump {next}>>",
                line(words)
            )
        };
        let (cluster, dilemma) = (
            format!("cluster: {}\n", label(&title)),
            format!("kind: dilemma\nstakes: {stakes}\ncluster: {}\n", label(&title)),
        );
        let mut text = card(
            &title,
            &dilemma,
            [0, 0],
            &[
                format!("<<declare {promised} = false>>"),
                line(&format!("Someone asks for the party's word, for the sake of {for_kept}.")),
                option("Give your word.", Some(&promised), [&kept, &rival], 1, &learn),
                option("Promise nothing.", None, [&rival, &kept], 1, &learn),
            ],
        );
        text += &card(
            &learn,
            &cluster,
            [380, 0],
            &[
                line("The party learns what the promise would really cost."),
                format!(
                    "<<set {truth} to true>>\n<<if {promised}>>\n    <<jump {asked}>>\n<<endif>>\n<<jump {later}>>"
                ),
            ],
        );
        text += &card(
            &asked,
            &dilemma,
            [760, 0],
            &[
                format!("<<declare {broke} = false>>"),
                said(&format!(
                    "You gave your word. Now that we know, I ask you to break it, for the sake of {for_rival}."
                )),
                option("Keep your word.", None, [&kept, &rival], 2, &later),
                option("Break it.", Some(&broke), [&rival, &kept], 2, &later),
            ],
        );
        text += &card(
            &later,
            &cluster,
            [1140, 200],
            &[
                format!("<<if {broke}>>\n    {}", line("Much later, the broken word comes back.")),
                format!("<<elseif {promised}>>\n    {}", said("Much later, I remind you what keeping it cost.")),
                format!("<<elseif {truth}>>\n    {}\n<<endif>>", line("Much later, the refusal is remembered.")),
            ],
        );
        text += &card(
            &topic,
            "kind: topic\ntiers: informed 1\n",
            [0, 380],
            &[format!("<<declare {truth} = false>>\n<<declare {total} = number({truth})>>")],
        );
        for (column, goal) in (1..).zip([&kept, &rival].into_iter().filter(|goal| !knowledge.is_goal(goal))) {
            let title = fresh_title(project, &title_from(&label(&claim(project, goal)?)));
            text += &card(&title, "kind: goal\n", [column * 380, 380], &[format!("<<declare {goal} = 0>>")]);
        }
        Ok(text)
    }
}
