//! A project in a temporary folder, and the ways to open it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use cartouche_editor::Editor;
use cartouche_editor::operations::{Template, create_project};
use cartouche_formats::FilePath;

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("cartouche").tempdir().unwrap());
        files.iter().for_each(|(file, text)| folder.write(file, text));
        folder
    }

    pub fn of(template: Template) -> Self {
        let folder = Self::with(&[]);
        create_project(folder.path(), template).unwrap();
        folder
    }

    pub fn starter() -> Self {
        Self::of(Template::Starter)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, file: &str) -> PathBuf {
        self.path().join(file)
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.join(file).parent().unwrap()).unwrap();
        std::fs::write(self.join(file), bytes).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.join(file)).unwrap()
    }

    /// Replaces text in a file, as another program would.
    pub fn change(&self, file: &str, old: &str, new: &str) {
        assert!(self.read(file).contains(old), "{file} has no {old:?}");
        self.write(file, self.read(file).replacen(old, new, 1));
    }

    /// Every file that is not hidden.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let files = cartouche_formats::disk::list(self.path(), self.path()).into_iter();
        files.map(|file| (file.to_string(), std::fs::read(file.under(self.path())).unwrap())).collect()
    }

    pub fn open(&self) -> Editor {
        let mut editor = Editor::open(self.path(), Default::default(), || {}).unwrap();
        editor.settle();
        editor
    }

    /// Waits until an editor's copy of its unsaved edits holds these words.
    #[track_caller]
    pub fn wait_for_journal(&self, words: &str) {
        eventually(|| {
            let paths = self.join(".cartouche").read_dir().unwrap().flatten().map(|entry| entry.path());
            let mut journals = paths.filter(|path| path.extension().is_some_and(|own| own == "unsaved"));
            journals.any(|path| std::fs::read_to_string(path).is_ok_and(|kept| kept.contains(words)))
        })
    }

    /// The program, set to run in this folder with no display.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cartouche-tested"));
        command.args(arguments).env("XDG_DATA_HOME", self.join(".data")).current_dir(self.path()).stdin(Stdio::null());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// As [`Self::command`], at the end of a line of shell such as `ulimit -t 5; exec`.
    pub fn command_after(&self, shell: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{shell} \"$@\""), "sh", env!("CARGO_BIN_EXE_cartouche-tested")]).args(arguments);
        command.env("LC_ALL", "C").current_dir(self.path()).stdin(Stdio::null());
        command
    }

    /// Runs git in a folder of this one, with words parted by spaces.
    pub fn git(&self, within: &str, words: &str) -> Ran {
        let mut git = Command::new("git");
        git.current_dir(self.join(within)).env("GIT_CONFIG_GLOBAL", "/dev/null");
        Ran::of(git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]).args(words.split(' ')))
    }

    /// Runs the program with arguments parted by spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(&arguments.split(' ').collect::<Vec<_>>()))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn failed(self, status: i32, message: &str) {
        assert!(
            self.status == status && self.err.contains(message),
            "status {}: {}{}",
            self.status,
            self.out,
            self.err
        );
    }
}

/// A file as the editor holds it.
pub fn text(editor: &Editor, file: &str) -> String {
    editor.project().document(&FilePath::new(file)).unwrap().text().into()
}

pub fn texts(editor: &Editor) -> BTreeMap<String, String> {
    editor.project().documents().map(|(file, document)| (file.to_string(), document.text().into())).collect()
}

/// A script without the ids of its lines, which are random.
pub fn without_ids(script: &str) -> String {
    let mut parts = script.split(" #line:");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + part.trim_start_matches(char::is_alphanumeric))
}

/// Waits for another thread. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(90), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// How many cases to try, for a test of which each case costs `weight` cheap ones.
pub fn cases(weight: u64) -> u64 {
    (std::env::var("CARTOUCHE_CASES").map_or(300, |count| count.parse().unwrap()) / weight).max(1)
}
