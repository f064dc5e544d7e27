//! Runs one task in a child process, so that a bad file can hang, crash or fill only that.

use std::{
    env,
    fs::File,
    io::{self, Seek, Write},
    path::PathBuf,
    process::Stdio,
    thread,
    time::Duration,
};

use serde::de::DeserializeOwned;
use tokio::{process::Command, sync::Semaphore};

use crate::{
    Book, Document, Format, Page, Picture, Source, Waveform,
    book::pdf::Leaves,
    child::{MAX_MEMORY, TASK_VARIABLE, Task},
    import,
};

/// How many times its processor time a task may take on the clock.
const PATIENCE: u32 = 10;

/// Why some bytes could not be read, in words for the person who saved them.
pub type Unreadable = String;

/// The outer error is ours, and the inner one the file's.
type Outcome<T> = io::Result<Result<T, Unreadable>>;

pub struct Extractor {
    program: PathBuf,
    argument: &'static str,
    /// Turns for quick tasks and for slow ones, so that a page never waits behind a scan.
    turns: [Semaphore; 2],
}

impl Extractor {
    /// `program` calls [`crate::serve`] when it is given `argument`.
    pub fn new(program: PathBuf, argument: &'static str) -> Self {
        Self { program, argument, turns: [(); 2].map(|()| Semaphore::new(Self::at_once())) }
    }

    /// How many quick tasks run at once, and how many slow ones. They yield to the server, so they can have every core.
    pub fn at_once() -> usize {
        thread::available_parallelism().map_or(2, |cores| cores.get().clamp(2, 8))
    }

    /// `charset` is the one that came with the bytes. A snapshot is gzipped UTF-8.
    pub async fn page(&self, input: &File, url: &str, charset: Option<&str>, is_snapshot: bool) -> Outcome<Page> {
        let mut url = url.to_owned();
        // It only resolves relative addresses, and has to fit in a variable.
        crate::truncate(&mut url, 8192);
        self.run(input, Task::Page { url, charset: charset.map(Into::into), is_snapshot }).await
    }

    /// A long scan comes in parts: pass each one's `next_page` as `from_page`.
    pub async fn document(&self, input: &File, format: Format, from_page: u32) -> Outcome<Document> {
        self.run(input, Task::Document { format, from_page }).await
    }

    /// `extension` is in lower case. A long scan takes many turns.
    pub async fn book(&self, input: &File, extension: &str) -> Outcome<Book> {
        if extension != "pdf" {
            return self.run(input, Task::Book { extension: extension.into() }).await;
        }
        let mut leaves: Option<Leaves> = None;
        while let Some(from_page) = leaves.as_ref().map_or(Some(0), |leaves| leaves.next_page) {
            match (self.run(input, Task::BookPages { from_page }).await?, &mut leaves) {
                (Err(reason), _) => return Ok(Err(reason)),
                (Ok(part), Some(leaves)) => leaves.append(part),
                (Ok(part), None) => leaves = Some(part),
            }
        }
        let mut gathered = tempfile::tempfile()?;
        gathered.write_all(&postcard::to_stdvec(&leaves.unwrap_or_default()).map_err(io::Error::other)?)?;
        self.run(&gathered, Task::BindPages).await
    }

    /// `None` for a video that has only sound.
    pub async fn picture(&self, input: &File, source: Source) -> Outcome<Option<Picture>> {
        self.run(input, Task::Picture(source)).await
    }

    pub async fn text_in_picture(&self, input: &File, source: Source) -> Outcome<String> {
        self.run(input, Task::TextInPicture(source)).await
    }

    /// `None` for a video that has no sound.
    pub async fn waveform(&self, input: &File) -> Outcome<Option<Waveform>> {
        self.run(input, Task::Waveform).await
    }

    /// One channel at [`crate::SAMPLE_RATE`]. It is shorter than `length` only at the end of the recording.
    pub async fn samples(&self, input: &File, from: Duration, length: Duration) -> Outcome<Vec<i16>> {
        self.run(input, Task::Samples { from, length }).await
    }

    /// The file that comes back is rewound, and has an [`import::Entry`] as JSON on each line.
    pub async fn import(&self, input: &File, options: import::Options) -> Outcome<(import::Summary, File)> {
        let mut entries = tempfile::tempfile()?;
        let outcome = self.run_into(input, Task::Import(options), entries.try_clone()?.into()).await?;
        entries.rewind()?;
        Ok(outcome.map(|summary| (summary, entries)))
    }

    async fn run<T: DeserializeOwned>(&self, input: &File, task: Task) -> Outcome<T> {
        self.run_into(input, task, Stdio::null()).await
    }

    async fn run_into<T: DeserializeOwned>(&self, mut input: &File, task: Task, stderr: Stdio) -> Outcome<T> {
        let is_slow = !matches!(task, Task::Page { .. } | Task::Picture(_));
        let _turn = self.turns[usize::from(is_slow)].acquire().await;
        input.rewind()?;
        let mut command = Command::new(&self.program);
        // The server's own environment holds secrets.
        let harmless = ["PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "TESSDATA_PREFIX"];
        command
            .arg(self.argument)
            .env_clear()
            .envs(harmless.into_iter().filter_map(|name| Some((name, env::var_os(name)?))))
            .envs([("RAYON_NUM_THREADS", "1"), ("OMP_THREAD_LIMIT", "1")])
            .env(TASK_VARIABLE, serde_json::to_string(&task)?)
            .stdin(input.try_clone()?)
            .stdout(Stdio::piped())
            .stderr(stderr)
            .kill_on_drop(true);
        #[cfg(unix)]
        command.process_group(0);
        let child = command.spawn()?;
        let mut group = Group(child.id());
        let too_slow = |limit: Duration| Ok(Err(format!("reading it took more than {} seconds", limit.as_secs())));
        let on_the_clock = task.time_limit() * PATIENCE;
        let Ok(output) = tokio::time::timeout(on_the_clock, child.wait_with_output()).await else {
            return too_slow(on_the_clock);
        };
        group.0 = None;
        let output = output?;
        #[cfg(unix)]
        {
            use std::os::unix::process::ExitStatusExt;

            use rustix::process::Signal;
            match output.status.signal().and_then(Signal::from_named_raw) {
                // Such as a service manager that is stopping Teak. The file is not to blame.
                Some(Signal::TERM) => return Err(io::Error::other("the parser was told to stop")),
                Some(Signal::XCPU) => return too_slow(task.time_limit()),
                _ => {}
            }
        }
        let gave_out = |_| format!("it is damaged, or needs more than {} MiB of memory to read", MAX_MEMORY >> 20);
        Ok(postcard::from_bytes(&output.stdout).map_err(gave_out).flatten())
    }
}

/// Ends a child that is given up on, together with the programs that it started.
struct Group(Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(leader) = self.0.and_then(|id| rustix::process::Pid::from_raw(id as i32)) {
            let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
        }
    }
}
