//! A package index on the loopback interface. The first part of a path says how it behaves.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

pub const WHEEL: &str = "git_a2a-9.9-py3-none-any.whl";
/// The password of the user `me`. Every other credential in a URL is this word too.
pub const SECRET: &str = "s3cret";

pub struct Index {
    port: u16,
}

impl Index {
    /// It answers until the process ends.
    pub fn start(wheel: Vec<u8>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // An installer may hang up at any time.
                let _ = answer(&stream, &wheel);
            }
        });
        Self { port }
    }

    /// `user` is empty, or ends in `@`.
    pub fn url(&self, user: &str, behaviour: &str) -> String {
        format!(
            "http://{user}127.0.0.1:{}/{behaviour}/{SECRET}/simple/",
            self.port
        )
    }
}

/// Runs `test` with the URL of a port on which nothing listens.
pub fn with_closed_port(test: impl FnOnce(&str)) {
    // A connection's own port refuses others, and nothing else can take it meanwhile.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connection = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let address = connection.local_addr().unwrap();
    test(&format!("http://me:{SECRET}@{address}/{SECRET}/"));
}

fn answer(mut stream: &TcpStream, wheel: &[u8]) -> io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let mut words = request.iter().flat_map(|line| line.split(' '));
    let (method, path) = (words.next(), words.next().unwrap_or_default());
    let credentials = BASE64_STANDARD.encode(format!("me:{SECRET}"));
    let is_known = words.any(|word| word == credentials);

    let page = |file: &str| {
        format!(r#"<!DOCTYPE html><a href="{file}?key={SECRET}">{file}</a>"#).into_bytes()
    };
    let is_download = path.contains(".whl");
    let (status, body) = match path.split('/').nth(1).unwrap_or_default() {
        status @ ("401" | "403" | "404" | "500") => (status, Vec::new()),
        "private" if !is_known => ("401", Vec::new()),
        "no-download" if is_download => ("403", Vec::new()),
        "older" => ("200", page("git_a2a-1.0-py3-none-any.whl")),
        "other-platform" => ("200", page("git_a2a-9.9-py3-none-win_arm64.whl")),
        _ if is_download => ("200", wheel.to_vec()),
        _ => ("200", page(WHEEL)),
    };
    let length = body.len();
    let headers =
        format!("Content-Type: text/html\r\nContent-Length: {length}\r\nConnection: close");
    write!(stream, "HTTP/1.1 {status} \r\n{headers}\r\n\r\n")?;
    if method == Some("GET") {
        stream.write_all(&body)?;
    }
    Ok(())
}
