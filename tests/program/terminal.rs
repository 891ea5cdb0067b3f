//! The built program on a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{CASEBOOK, Project, eventually};

const ROWS: u16 = 35;
const COLUMNS: u16 = 140;

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    parser: Arc<Mutex<vt100::Parser>>,
    first_settings: String,
}

impl Terminal {
    /// Runs a shell script in which `$0` is Casebook.
    pub fn open(project: &Project, script: &str) -> Self {
        let size = PtySize {
            rows: ROWS,
            cols: COLUMNS,
            ..PtySize::default()
        };
        let pty = native_pty_system().openpty(size).unwrap();
        let first_settings = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new("bash");
        command.args(["-c", script, CASEBOOK]);
        command.cwd(&project.root);
        command.env_clear();
        for (name, value) in project.environment() {
            command.env(name, value);
        }
        let child = pty.slave.spawn_command(command).unwrap();
        let mut reader = pty.master.try_clone_reader().unwrap();
        let parser = vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
        let parser = Arc::new(Mutex::new(parser));
        let shared = Arc::clone(&parser);
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                shared.lock().unwrap().process(&buffer[..length]);
            }
        });
        Self {
            keyboard: pty.master.take_writer().unwrap(),
            master: pty.master,
            child,
            parser,
            first_settings,
        }
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        let contents = || self.parser.lock().unwrap().screen().contents();
        assert!(
            eventually(|| contents().contains(text)),
            "no {text:?} in\n{}",
            contents()
        );
        self
    }

    /// Asserts whether the terminal now sends the mouse to the program.
    #[track_caller]
    pub fn has_mouse(&mut self, is_captured: bool) -> &mut Self {
        let mode = self.parser.lock().unwrap().screen().mouse_protocol_mode();
        assert_eq!(mode != vt100::MouseProtocolMode::None, is_captured);
        self
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    #[track_caller]
    pub fn is_restored(&mut self) -> &mut Self {
        let is_plain = || {
            let parser = self.parser.lock().unwrap();
            let screen = parser.screen();
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && !screen.bracketed_paste()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        };
        assert!(eventually(is_plain));
        assert_eq!(
            format!("{:?}", self.master.get_termios()),
            self.first_settings
        );
        self
    }

    #[track_caller]
    pub fn exits(&mut self, code: u32) {
        assert!(eventually(|| self.child.try_wait().unwrap().is_some()));
        assert_eq!(self.child.wait().unwrap().exit_code(), code);
        self.is_restored();
    }
}

/// What a user does. The keys are written out here, so that a change to one is noticed.
impl Terminal {
    pub fn enter(&mut self, line: &str) -> &mut Self {
        self.keys(line).confirm()
    }

    pub fn run_case(&mut self) -> &mut Self {
        self.keys("r")
    }

    pub fn run_all(&mut self) -> &mut Self {
        self.keys("R")
    }

    pub fn cancel_run(&mut self) -> &mut Self {
        self.keys("x")
    }

    pub fn next_mismatch(&mut self) -> &mut Self {
        self.keys("n")
    }

    pub fn previous_step(&mut self) -> &mut Self {
        self.keys("[")
    }

    pub fn next_binary(&mut self) -> &mut Self {
        self.keys("b")
    }

    pub fn bless(&mut self) -> &mut Self {
        self.keys("a")
    }

    pub fn confirm(&mut self) -> &mut Self {
        self.keys("\r")
    }

    pub fn dismiss_preview(&mut self) -> &mut Self {
        self.keys("n")
    }

    pub fn undo(&mut self) -> &mut Self {
        self.keys("u")
    }

    pub fn open_editor(&mut self) -> &mut Self {
        self.keys("e")
    }

    pub fn open_shell(&mut self) -> &mut Self {
        self.keys("s")
    }

    pub fn copy(&mut self) -> &mut Self {
        self.keys("y")
    }

    pub fn suspend(&mut self) -> &mut Self {
        self.keys("\x1a")
    }

    pub fn interrupt(&mut self) -> &mut Self {
        self.keys("\x03")
    }

    pub fn quit(&mut self) -> &mut Self {
        self.keys("q")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            let _ = self.child.kill();
        }
    }
}
