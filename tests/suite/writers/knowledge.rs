//! Facts, tiers, accents, the pattern of a hard choice, hubs and the story map.

use cartouche_editor::operations::Template;
use cartouche_editor::story::{self, Accent, Pattern, Source, StopKind};

use super::{change, codes};
use crate::folder::{Folder, text};
use crate::story_edits::{edited, line};

const TOPIC: &str = "title: Ford\nkind: topic\ntiers: rumour 1, informed 3\n---\n<<declare $heard = false>>\n\
    <<declare $waded = false>>\n<<declare $ford = number($heard) + 2 * number($waded)>>\n===\n";

fn with_topic(body: &str) -> String {
    format!("title: Start\n---\n{body}===\n{TOPIC}")
}

#[test]
fn facts_that_are_never_learned_or_used_and_tiers_out_of_reach_are_warned_of() {
    let warnings = |body: &str| {
        let folder = Folder::with(&[("a.yarn", &with_topic(body))]);
        let editor = folder.open();
        let script = editor.project().scripts().next().unwrap().1;
        let found = editor.analysis().diagnostics.iter();
        found.map(|own| format!("{} {}", own.code, script.slice(own.span.as_ref().unwrap()))).collect::<Vec<_>>()
    };
    let (heard, waded) = ("<<set $heard to true>>\n", "<<set $waded to true>>\n");
    assert_eq!(warnings(&format!("{heard}{waded}Deep. <<if $ford >= 1>>\n")), [""; 0]);
    assert_eq!(warnings(&format!("{heard}{waded}Deep. <<if $heard>>\n")), ["fact-never-used $waded"]);
    assert_eq!(
        warnings(&format!("{heard}<<set $waded to false>>\nDeep. <<if $ford >= 1>>\n")),
        ["tier-unreachable informed", "fact-never-learned $waded"]
    );
}

#[test]
fn an_accent_has_a_variant_for_each_tier_and_can_become_one_line_again() {
    let plain = with_topic("Ann: Cross here. #mood:sad\n");
    let varied = edited(&plain, |editor, source, node| {
        vec![source.make_accent(&node.body[0], &editor.knowledge().topics[0]).unwrap()]
    });
    let row = "    Ann: Cross here. #mood:sad\n";
    assert_eq!(
        varied,
        with_topic(&format!("<<if $ford >= 3>>\n{row}<<elseif $ford >= 1>>\n{row}<<else>>\n{row}<<endif>>\n"))
    );
    let kept = edited(&varied, |editor, source, node| {
        let accent = Accent::of(&node.body[0], editor.knowledge()).unwrap();
        let tiers: Vec<_> = accent.variants.iter().map(|variant| variant.tier).collect();
        assert_eq!(tiers, [None, Some("rumour"), Some("informed")]);
        vec![source.keep_variant(&node.body[0], &accent.variants[1])]
    });
    assert_eq!(kept, plain);
}

#[test]
fn moving_a_tier_moves_its_tests_and_a_weight_changes_the_total() {
    let script = with_topic("Deep. <<if $ford >= 3>>\nDry. <<if $ford < 3 and $ford >= 1>>\n");
    let after = edited(&script, |editor, source, _| {
        let (node, tiers) = (&source.script.nodes()[1], [("rumour".into(), 1.0), ("informed".into(), 5.0)]);
        let weight = story::set_weight(&source, node, "$heard", 4.0).unwrap();
        story::set_tiers(editor.project(), &source, node, &tiers).into_iter().chain(weight).collect()
    });
    assert_eq!(after, script.replace('3', "5").replace("number($heard)", "4 * number($heard)"));
}

#[test]
fn the_pattern_of_a_hard_choice_plays_and_earns_no_warning() {
    let folder = Folder::with(&[("a.yarn", "title: Start\n---\nHi.\n===\n")]);
    let pattern = Pattern {
        name: "the ferry".into(),
        companion: "Ione".into(),
        promised_goal: "The crown".into(),
        rival_goal: "village".into(),
    };
    let mut editor = folder.open();
    change(&mut editor, "Start", |editor, source, _| {
        let cards = pattern.cards(editor.project(), editor.knowledge()).unwrap();
        vec![source.paste_cards(editor.project(), &cards, None).unwrap().1]
    })
    .unwrap();
    editor.save().unwrap();
    assert_eq!((codes(&editor), editor.analysis().dilemmas.len()), (vec![], 2));
    let played = folder.run("play . --text --start TheFerry --choose 1,2").succeeded();
    assert!(
        played.contains("Ione: You gave your word.") && played.ends_with("the broken word comes back.\n"),
        "{played}"
    );
    assert!(pattern.cards(editor.project(), editor.knowledge()).is_err());
}

#[test]
fn a_condition_can_ask_which_hub_the_party_came_from() {
    let script = "title: Start\n---\n-> Inn\n    <<jump Inn>>\n-> Mill\n    <<jump Mill>>\n===\n\
        title: Inn\nkind: hub\nstatus: locked\n---\n<<jump Camp>>\n===\ntitle: Mill\nkind: hub\n---\n<<jump Camp>>\n===\n\
        title: Camp\nkind: hub\n---\nYou smell of ale.\n-> Stay\n    <<jump Camp>>\n===\n";
    let folder = Folder::with(&[("a.yarn", script)]);
    let mut editor = folder.open();
    change(&mut editor, "Camp", |_, source, node| {
        vec![source.set_guard(line(node, 0), false, Some("$last_hub == \"Inn\""))]
    })
    .unwrap();
    editor.save().unwrap();
    let smells =
        |choices: &str| folder.run(&format!("play . --text --choose {choices}")).succeeded().matches("ale").count();
    assert_eq!((codes(&editor), smells("1,1"), smells("2,1")), (vec![], 2, 0));
    editor.undo();
    assert_eq!(text(&editor, "a.yarn"), script);

    folder.write("b.yarn", "title: Typed\nkind: hub\n---\nHi.\n===\n");
    assert_eq!(codes(&folder.open()), ["hub-unmarked"]);
}

#[test]
fn the_story_map_joins_hubs_choices_battles_and_endings_across_the_cards_between() {
    let script = "title: Start\n---\n<<jump Road>>\n===\ntitle: Road\n---\n<<jump Inn>>\n===\n\
        title: Inn\nkind: hub\n---\n<<detour Chat>>\n<<jump Toll>>\n===\ntitle: Chat\n---\nHi.\n===\n\
        title: Toll\nkind: dilemma\n---\n-> Pay\n    <<jump Home>>\n-> Fight\n    <<jump Brawl>>\n===\n\
        title: Brawl\n---\n<<battle ford>>\n<<jump Inn>>\n===\ntitle: Home\ntags: ending\n---\nEnd.\n===\n";
    let folder = Folder::with(&[("a.yarn", script)]);
    let map = folder.open().analysis().story_map.clone();
    let name = |stop: usize| format!("{:?} {}", map.stops[stop].kind, map.stops[stop].name);
    let routes = map.routes.iter().map(|own| format!("{} -{}- {}", name(own.from), own.cards_between, name(own.to)));
    assert_eq!(
        routes.collect::<Vec<_>>(),
        [
            "Start Start -1- Hub Inn",
            "Hub Inn -0- Dilemma Toll",
            "Dilemma Toll -0- Battle Brawl",
            "Dilemma Toll -0- Ending Home",
            "Battle Brawl -0- Hub Inn"
        ]
    );
}

#[test]
fn the_sample_is_a_whole_story_whose_every_stop_is_on_a_route() {
    let folder = Folder::of(Template::Sample);
    let editor = folder.open();
    let (analysis, map) = (editor.analysis(), &editor.analysis().story_map);
    let count = |kind: StopKind| map.stops.iter().filter(|stop| stop.kind == kind).count();
    assert!(count(StopKind::Hub) >= 5 && count(StopKind::Dilemma) >= 4 && count(StopKind::Ending) >= 3);
    assert!(editor.project().characters().count() >= 6 && analysis.build.knowledge.topics.len() >= 3);
    assert!(analysis.tally.total.lines >= 300 && Source::all(editor.project()).count() > 1);
    for (index, stop) in map.stops.iter().enumerate().filter(|(_, stop)| stop.name != "Start") {
        assert!(map.routes.iter().any(|route| route.to == index), "{}", stop.name);
    }
}

#[test]
fn a_moral_choice_shows_what_each_option_costs_even_where_they_share_a_way_out() {
    let script = "title: Toll\nkind: dilemma\n---\n-> Pay\n    <<set $purse -= 2>>\n-> Run\n    <<set $purse += 1>>\n    <<jump Toll>>\nSo.\n===\n\
        title: Purse\nkind: goal\n---\n<<declare $purse = 0>>\n===\n";
    let folder = Folder::with(&[("a.yarn", script)]);
    let editor = folder.open();
    let card = Source::all(editor.project()).next().unwrap().card(0, editor.knowledge());
    let shown = card.weighed.iter().chain(&card.exits).filter_map(|own| Some((own.option.as_deref()?, own.goals[0].1)));
    assert_eq!(shown.collect::<Vec<_>>(), [("Pay", -2.0), ("Run", 1.0)]);
}

#[test]
fn an_accent_gains_a_variant_for_a_tier_that_it_lacks() {
    let added = |had: u32, from: f32| {
        edited(
            &with_topic(&format!("<<if $ford >= {had}>>\n    Yes.\n<<else>>\n    No.\n<<endif>>\n")),
            |editor, source, node| {
                vec![
                    source
                        .add_variant(&node.body[0], &Accent::of(&node.body[0], editor.knowledge()).unwrap(), from)
                        .unwrap(),
                ]
            },
        )
    };
    let whole = |rumour: &str| {
        with_topic(&format!(
            "<<if $ford >= 3>>\n    Yes.\n<<elseif $ford >= 1>>\n    {rumour}\n<<else>>\n    No.\n<<endif>>\n"
        ))
    };
    assert_eq!([added(1, 3.0), added(3, 1.0)], [whole("Yes."), whole("No.")]);
}

#[test]
fn a_quest_that_is_retitled_takes_its_variable_along_and_an_empty_line_is_pointed_out() {
    let folder = Folder::starter();
    folder.write(
        "story/more.yarn",
        "title: Quest\nkind: quest\n---\n<<declare $quest = 0>>\nIt has begun.\n===\n\
         title: Talk\n---\n<<set $quest to 1>>\nGo.\n-> …\n===\ntitle: New\n---\n…\n===\n",
    );
    let mut editor = folder.open();
    let blanks = editor.analysis().diagnostics.iter().filter(|own| own.code == "no-words");
    assert_eq!(Vec::from_iter(blanks.map(|own| own.position.line)), [11]);
    let old = cartouche_editor::story::Symbol::Card("Quest".into());
    let edits = cartouche_editor::story::retitle(editor.project(), editor.art(), &old, "TheGrain").unwrap();
    editor.perform_through_locks("Rename", edits).unwrap();
    let (source, talk) = Source::find(editor.project(), "Talk").unwrap();
    let phrase = cartouche_editor::story::phrase::statement(source.script, &talk.body[0], editor.knowledge());
    assert_eq!(phrase, "the grain: It has begun.");
}
