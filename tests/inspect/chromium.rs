//! Headless Chromium, driven as a person would: by key presses, clicks and the wheel.
//!
//! Scripts only read the page. The DevTools protocol goes over pipes, so no port is opened.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::skip;
use crate::{Site, folder};

const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-smooth-scrolling",
    "--remote-debugging-pipe",
];

/// After this long, what has not happened will not.
const PATIENCE: Duration = Duration::from_secs(15);

/// Names and Windows key codes.
const KEYS: [(&str, u32); 10] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
];

/// The browser lives while any test has a tab in it.
static SHARED: Mutex<Weak<Mutex<Browser>>> = Mutex::new(Weak::new());

struct Browser {
    process: Child,
    messages: Receiver<Value>,
    calls: u64,
    /// Exceptions and console messages, each with its session.
    complaints: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    fn start(program: PathBuf) -> Browser {
        let profile = folder(&[]);
        // Chromium reads the protocol from descriptor 3, and writes it to 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh"]).arg(program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        // It refuses to sandbox itself for root.
        if profile.path().metadata().unwrap().uid() == 0 {
            command.arg("--no-sandbox");
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let (sender, messages) = channel();
        let output = BufReader::new(process.stdout.take().unwrap()).split(0);
        std::thread::spawn(move || {
            let mut parsed = output.map_while(|bytes| serde_json::from_slice(&bytes.ok()?).ok());
            _ = parsed.try_for_each(|message| sender.send(message));
        });
        Browser { process, messages, calls: 0, complaints: Vec::new(), _profile: profile }
    }

    fn call(&mut self, mut request: Value) -> Value {
        self.calls += 1;
        request["id"] = self.calls.into();
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("Chromium answers");
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{request}: {message}");
                return message["result"].take();
            }
            if let Some("Runtime.exceptionThrown" | "Runtime.consoleAPICalled") =
                message["method"].as_str()
            {
                self.complaints.push(message);
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends, with its children, when the pipe closes.
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}

/// A window that shows a site.
pub struct Tab {
    browser: Arc<Mutex<Browser>>,
    session: Value,
    site: Site,
}

impl Tab {
    /// `None` if the test should be skipped.
    pub fn open(site: Site, width: u32) -> Option<Tab> {
        let path = env::var_os("PATH").unwrap_or_default();
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let mut programs = env::split_paths(&path).flat_map(|dir| names.map(|name| dir.join(name)));
        let Some(program) = programs.find(|program| program.is_file()) else {
            skip("there is no chromium on PATH");
            return None;
        };
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let browser = shared.upgrade().unwrap_or_else(|| Arc::new(Browser::start(program).into()));
        *shared = Arc::downgrade(&browser);
        drop(shared);

        let mut tab = Tab { browser, session: Value::Null, site };
        let made =
            tab.call("Target.createTarget", json!({ "url": "about:blank", "newWindow": true }));
        let target = json!({ "targetId": made["targetId"], "flatten": true });
        tab.session = tab.call("Target.attachToTarget", target)["sessionId"].take();
        tab.call("Runtime.enable", json!({}));
        tab.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        tab.resize(width);
        tab.go("");
        tab.see("h1", "");
        Some(tab)
    }

    fn call(&self, method: &str, params: Value) -> Value {
        let mut request = json!({ "method": method, "params": params });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        let mut browser = self.browser.lock().unwrap_or_else(PoisonError::into_inner);
        let result = browser.call(request);
        let complaint = browser.complaints.iter().find(|c| c["sessionId"] == self.session).cloned();
        drop(browser);
        assert_eq!(complaint, None);
        result
    }

    pub fn resize(&self, width: u32) {
        let size =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    pub fn theme(&self, theme: &str) {
        let feature = json!({ "name": "prefers-color-scheme", "value": theme });
        self.call("Emulation.setEmulatedMedia", json!({ "features": [feature] }));
    }

    /// Enters an address, of which this is the part after `#`.
    pub fn go(&self, place: &str) {
        let url = format!("file://{}/index.html#{place}", self.site.0.path().display());
        self.call("Page.navigate", json!({ "url": url }));
    }

    /// The browser's Back button.
    pub fn back(&self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let entry = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.call("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] }));
    }

    /// The value of an expression, which may use the functions of `reading.js`.
    pub fn read(&self, expression: &str) -> Value {
        let expression = format!("{{ {}; ({expression}) }}", include_str!("reading.js"));
        let request = json!({ "expression": expression, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{answer}");
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub fn until(&self, condition: &str) {
        let began = Instant::now();
        while self.read(&format!("Boolean({condition})")) != true {
            let state =
                || self.read("[location.hash, document.activeElement.outerHTML.slice(0, 200)]");
            assert!(began.elapsed() < PATIENCE, "never true: {condition}\n{}", state());
            std::thread::sleep(Duration::from_millis(15));
        }
    }

    /// Waits until an element with this text is in view.
    #[track_caller]
    pub fn see(&self, selector: &str, text: &str) {
        self.until(&format!("inView({selector:?}, {text:?})"));
    }

    #[track_caller]
    pub fn has_focus(&self, selector: &str, text: &str) {
        self.until(&format!("isFocused({selector:?}, {text:?})"));
    }

    /// A letter, or a name from `KEYS`.
    pub fn press(&self, key: &str) {
        let (text, code) = match KEYS.iter().find(|entry| entry.0 == key) {
            Some(&(_, code)) => (if key == "Enter" { "\r" } else { "" }, code),
            None => (key, 0),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn type_text(&self, text: &str) {
        text.chars().for_each(|letter| self.press(&letter.to_string()));
    }

    /// Presses Tab until the focus is on such an element.
    #[track_caller]
    pub fn tab_to(&self, selector: &str, text: &str) {
        let arrived = (0..60).any(|_| {
            self.press("Tab");
            self.read(&format!("isFocused({selector:?}, {text:?})")) == true
        });
        assert!(arrived, "Tab does not lead to {selector} with {text:?}");
    }

    #[track_caller]
    fn mouse(&self, selector: &str, text: &str, events: &[Value]) {
        self.see(selector, text);
        let point = self.read(&format!("inView({selector:?}, {text:?})"));
        for mut event in events.iter().cloned() {
            (event["x"], event["y"]) = (point["x"].clone(), point["y"].clone());
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    #[track_caller]
    pub fn click(&self, selector: &str, text: &str) {
        let event = |kind| json!({ "type": kind, "button": "left", "clickCount": 1 });
        self.mouse(selector, text, &[event("mousePressed"), event("mouseReleased")]);
    }

    /// Turns the wheel over a pane of code until such an element of it is in view.
    #[track_caller]
    pub fn scroll_to(&self, pane: &str, selector: &str, text: &str) {
        let code = format!("{pane} .code");
        self.see(&code, "");
        let top = format!("one({code:?}).scrollTop");
        let mut pixels = -self.read(&top).as_i64().unwrap() as i32;
        while self.read(&format!("!inView('{pane} {selector}', {text:?})")) == true {
            if pixels != 0 {
                let before = self.read(&top);
                self.wheel(&code, pixels);
                self.until(&format!("{top} !== {before}"));
            }
            pixels = 300;
        }
    }

    #[track_caller]
    pub fn wheel(&self, selector: &str, pixels: i32) {
        self.mouse(selector, "", &[json!({ "type": "mouseWheel", "deltaX": 0, "deltaY": pixels })]);
    }
}
