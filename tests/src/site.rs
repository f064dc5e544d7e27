//! A web site of our own on loopback, for Teak to fetch from.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
};

use reqwest::header::{HeaderMap, HeaderName};

/// One request to a [`Site`].
#[derive(Clone, Debug)]
pub struct Visit {
    pub method: String,
    /// With its query, if it has one.
    pub path: String,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// 1 for the first request for this path.
    pub number: usize,
}

impl Visit {
    /// A header's value, or `""`.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or("")
    }

    fn read(connection: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(connection);
        let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let (method, rest) = first.split_once(' ')?;
        let (path, _version) = rest.split_once(' ')?;
        let mut headers = HeaderMap::new();
        for line in lines {
            let (name, value) = line.split_once(':')?;
            headers.append(name.parse::<HeaderName>().ok()?, value.trim().parse().ok()?);
        }
        let mut visit = Self { method: method.into(), path: path.into(), headers, body: Vec::new(), number: 0 };
        visit.body = vec![0; visit.header("content-length").parse().unwrap_or(0)];
        reader.read_exact(&mut visit.body).ok()?;
        Some(visit)
    }
}

type WriteBody = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

/// What a [`Site`] sends back. The connection is closed after it.
pub struct Answer {
    head: String,
    body: Option<WriteBody>,
}

impl Answer {
    pub fn new(status: u16, content_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes: Vec<u8> = bytes.into();
        let length = bytes.len().to_string();
        Self::streamed(status, content_type, move |out| out.write_all(&bytes)).header("content-length", &length)
    }

    pub fn html(text: impl AsRef<str>) -> Self {
        Self::new(200, "text/html; charset=utf-8", text.as_ref())
    }

    /// An answer with an empty body.
    pub fn status(status: u16) -> Self {
        Self::new(status, "text/plain", "")
    }

    /// A body of no stated length, which ends when `write` returns. Writing fails once the visitor has hung up.
    pub fn streamed(
        status: u16,
        content_type: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) -> Self {
        let head = format!("HTTP/1.1 {status} Status\r\nconnection: close\r\ncontent-type: {content_type}\r\n");
        Self { head, body: Some(Box::new(write)) }
    }

    /// Closes the connection without a word.
    pub fn hang_up() -> Self {
        Self { head: String::new(), body: None }
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Self { head: format!("{}{name}: {value}\r\n", self.head), ..self }
    }

    fn send(self, connection: &mut TcpStream) -> io::Result<()> {
        let Some(body) = self.body else { return Ok(()) };
        connection.set_nodelay(true)?;
        connection.write_all(format!("{}\r\n", self.head).as_bytes())?;
        body(connection)
    }
}

/// Lets a test and a site's handler wait for each other. Clones share one flag.
#[derive(Clone, Default)]
pub struct Signal(Arc<AtomicBool>);

impl Signal {
    pub fn give(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_given(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    #[track_caller]
    pub fn wait(&self) {
        crate::eventually("a signal", || self.is_given().then_some(()));
    }
}

/// Stops listening when dropped.
pub struct Site {
    address: SocketAddr,
    history: Arc<Mutex<Vec<Visit>>>,
    closing: Signal,
    listening: Option<JoinHandle<()>>,
}

impl Site {
    /// Each request has a thread of its own, so `handler` may block.
    pub fn serve(handler: impl Fn(&Visit) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a free port");
        let address = listener.local_addr().expect("a listener has an address");
        let (history, closing) = (Arc::new(Mutex::new(Vec::new())), Signal::default());
        let (shared, closed) = (Arc::new((handler, history.clone())), closing.clone());
        let listening = thread::spawn(move || {
            for connection in listener.incoming().take_while(|_| !closed.is_given()).flatten() {
                let shared = shared.clone();
                thread::spawn(move || attend(connection, &shared.0, &shared.1));
            }
        });
        Self { address, history, closing, listening: Some(listening) }
    }

    /// `path` starts with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// `host:port`, as `TEAK_FETCH` takes it.
    pub fn address(&self) -> String {
        self.address.to_string()
    }

    /// How many requests for this path have arrived, answered or not.
    pub fn visits(&self, path: &str) -> usize {
        self.history().iter().filter(|visit| visit.path == path).count()
    }

    /// Every request so far, oldest first.
    pub fn history(&self) -> Vec<Visit> {
        self.history.lock().expect("nothing panics under the lock").clone()
    }
}

fn attend(mut connection: TcpStream, handler: &impl Fn(&Visit) -> Answer, history: &Mutex<Vec<Visit>>) {
    let Some(mut visit) = Visit::read(&connection) else { return };
    let mut history = history.lock().expect("nothing panics under the lock");
    visit.number = 1 + history.iter().filter(|earlier| earlier.path == visit.path).count();
    history.push(visit.clone());
    drop(history);
    // A visitor may hang up at any time.
    let _ = handler(&visit).send(&mut connection);
}

impl Drop for Site {
    fn drop(&mut self) {
        self.closing.give();
        // The listener sees the signal only when a connection wakes it.
        if let (Ok(_connection), Some(listening)) = (TcpStream::connect(self.address), self.listening.take()) {
            let _ = listening.join();
        }
    }
}
