//! The child process: a task in its environment, the bytes on standard input, and the result on standard output.

use std::{
    env,
    fs::File,
    io::{self, BufWriter, Read, Write},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::{Format, Source, book, document, import, page, picture, sound};

/// Not an argument, since a page's address is nobody else's business.
pub const TASK_VARIABLE: &str = "TEAK_EXTRACT_TASK";
pub const MAX_MEMORY: u64 = 1 << 30;
/// Parsers recurse as deep as a page nests.
const STACK: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
pub enum Task {
    Page {
        url: String,
        charset: Option<String>,
        is_snapshot: bool,
    },
    Document {
        format: Format,
        from_page: u32,
    },
    Book {
        extension: String,
    },
    BookPages {
        from_page: u32,
    },
    /// Its input is what the parts of `BookPages` gave.
    BindPages,
    Picture(Source),
    TextInPicture(Source),
    Waveform,
    Samples {
        from: Duration,
        length: Duration,
    },
    /// Its entries are too many for memory, and go to the file that stands in for standard error.
    Import(import::Options),
}

impl Task {
    /// In processor time, since a parser yields to all else and on a busy machine may wait long.
    pub fn time_limit(&self) -> Duration {
        Duration::from_secs(match self {
            Self::Page { .. } | Self::Picture(_) => 30,
            Self::Waveform => 300,
            Self::Import(_) => 30 * 60,
            _ => 120,
        })
    }

    fn run(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if !matches!(self, Self::Import(_)) {
            io::stdin().read_to_end(&mut bytes)?;
        }
        match self {
            Self::Page { url, is_snapshot: true, .. } => encode(page::read_snapshot(&bytes, &url)),
            Self::Page { url, charset, .. } => encode(page::read(&page::decode(&bytes, charset.as_deref()), &url)),
            Self::Document { format, from_page } => encode(document::read(bytes, &format, from_page)),
            Self::Book { extension } => encode(book::read(bytes, &extension)),
            Self::BookPages { from_page } => encode(book::pdf::read(bytes, from_page)),
            Self::BindPages => encode(book::pdf::bind(postcard::from_bytes(&bytes)?)),
            Self::Picture(source) => encode(picture::describe(bytes, source)),
            Self::TextInPicture(source) => encode(picture::text_in(bytes, source)),
            Self::Waveform => encode(sound::waveform(&bytes.into())),
            Self::Samples { from, length } => encode(sound::samples(&bytes.into(), from, length)),
            Self::Import(options) => encode(import::read(input_file()?, &options, &mut BufWriter::new(io::stderr()))),
        }
    }
}

/// Standard input as the file that it is, so that a reader can seek in it.
fn input_file() -> io::Result<File> {
    #[cfg(unix)]
    let input = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let input = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    input.map(File::from)
}

fn encode<T: Serialize>(outcome: Result<T>) -> Result<Vec<u8>> {
    Ok(postcard::to_stdvec(&outcome.map_err(|fault| format!("{fault:#}")))?)
}

/// The whole life of the child process.
pub fn serve() -> Result<()> {
    let task: Task = serde_json::from_str(&env::var(TASK_VARIABLE).context("only Teak's server runs this command")?)?;
    #[cfg(unix)]
    confine(task.time_limit());
    let worker = thread::Builder::new().stack_size(STACK).spawn(move || task.run())?;
    let result = worker.join().unwrap_or_else(|_| encode::<()>(Err(anyhow!("it is damaged"))))?;
    io::stdout().write_all(&result)?;
    Ok(io::stdout().flush()?)
}

/// The limits pass on to the programs that this process starts, and hold even if the server is killed. One that the
/// system refuses is already lower, or unknown to it.
#[cfg(unix)]
fn confine(time: Duration) {
    use rustix::process::{Resource, Rlimit, nice, setrlimit};
    // At the lower of its two limits of time, a process gets a signal that names the cause.
    for (resource, most, grace) in
        [(Resource::Data, MAX_MEMORY, 0), (Resource::Cpu, time.as_secs(), 5), (Resource::Core, 0, 0)]
    {
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most + grace) });
    }
    // Requests go first.
    let _ = nice(10);
}
