//! The editor's own window, on a virtual X desktop, killed at random moments while it is typed in and saved.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use cartouche_formats::{FilePath, Project};

use crate::folder::{Folder, cases, eventually};

/// Each is the one line of a script, to which digits are added. Typing goes from one to the other.
const NAMES: [&str; 2] = ["fig", "oak"];

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop(String, #[expect(dead_code, reason = "it is kept to be dropped")] Killed);

impl Desktop {
    fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24".split(' '));
        let mut server = Killed(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self(format!(":{number}"), server)
    }

    fn act(&self, words: &str) -> bool {
        Command::new("xdotool").env("DISPLAY", &self.0).args(words.split(' ')).output().unwrap().status.success()
    }

    /// Returns once its first frame has named the window.
    fn open(&self, folder: &Folder) -> Killed {
        let mut command = folder.command(&["."]);
        let command = command.env("DISPLAY", &self.0).env("XDG_CONFIG_HOME", folder.join(".config"));
        let editor = Killed(command.stderr(Stdio::null()).spawn().unwrap());
        eventually(|| self.act("search --onlyvisible --name .+Cartouche$ windowfocus --sync"));
        editor
    }
}

/// How many of the typed letters a project holds. Any but the first so many are a torn state.
#[track_caller]
fn count(project: &Project, typed: &[(usize, char, Instant)]) -> usize {
    let held = NAMES.map(|name| {
        let script = project.script(&FilePath::new(&format!("{}.yarn", &name[..1]))).unwrap();
        script.slice(&script.nodes()[0].lines().next().unwrap().text).strip_prefix(name).unwrap().to_owned()
    });
    let first = &typed[..held.concat().len()];
    assert_eq!(held, [0, 1].map(|side| String::from_iter(first.iter().filter(|own| own.0 == side).map(|own| own.1))));
    first.len()
}

#[test]
#[ignore = "needs Xvfb and xdotool: run tests/desktop"]
fn no_kill_of_the_window_tears_or_loses_what_was_typed() {
    let (desktop, mut random) = (Desktop::start(), fastrand::Rng::with_seed(1));
    let (mut saved, mut restored, mut longest_loss) = (0, 0, Duration::ZERO);
    for _ in 0..cases(12) {
        let folder = Folder::with(&[]);
        for name in NAMES {
            folder.write(
                &format!("{}.yarn", &name[..1]),
                format!("title: Card{}\n---\n{name} #line:{name}\n===\n", &name[..1]),
            );
        }
        let (mut editor, mut typed) = (desktop.open(&folder), Vec::new());
        let end = Instant::now() + Duration::from_millis(random.u64(..2500));
        'typing: for side in [0, 1].into_iter().cycle() {
            let sought = Vec::from_iter(NAMES[side].chars().map(String::from)).join(" ");
            desktop.act(&format!("key ctrl+p {sought} Return"));
            for _ in 0..random.u32(2..12) {
                let letter = random.digit(10);
                typed.push((side, letter, Instant::now()));
                desktop.act(&format!("key {letter}{}", if random.u32(..8) == 0 { " ctrl+s" } else { "" }));
                std::thread::sleep(Duration::from_millis(random.u64(..150)));
                if Instant::now() > end {
                    break 'typing;
                }
            }
        }
        assert_eq!(editor.0.try_wait().unwrap(), None);
        let killed = Instant::now();
        drop(editor);

        let mut editor = folder.open();
        let on_disk = count(editor.project(), &typed);
        editor.resolve_recovery(true).unwrap();
        let now = count(editor.project(), &typed);
        assert!(now >= on_disk, "{now} letters came back, with {on_disk} on disk");
        assert_eq!(folder.files().len(), NAMES.len(), "spare files");
        longest_loss = longest_loss.max(typed.get(now).map_or(Duration::ZERO, |lost| killed - lost.2));
        (saved, restored) = (saved + u32::from(on_disk > 0), restored + u32::from(now > on_disk));
    }
    println!("{} kills: {saved} after a save, and {restored} with edits offered back.", cases(12));
    println!("The oldest letter to be lost had been typed {longest_loss:.2?} before its kill.");
    assert!(saved > 0 && restored > 0);
}
