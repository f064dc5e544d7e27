//! A running Teak with a database of its own.
//!
//! `TEAK_TEST_POSTGRES_URL` (a server, with no database name) puts it on PostgreSQL, and `TEAK_TEST_SPLIT=1` runs core
//! and the two edges as separate processes.
//!
//! When a stack is dropped, its output and its database are searched for the secrets that tests were issued.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    thread,
};

use diesel::{connection::SimpleConnection, dsl::sql, prelude::*, sql_types::BigInt};
use tempfile::TempDir;

use crate::{
    Browser, Process, Ran, Site, User, eventually, free_address,
    secrets::{self, Watch},
    teak,
};

pub const BOOTSTRAP_KEY: &str =
    "teakapi_secret_live_7e57ab1e_0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

#[derive(Default)]
pub struct StackBuilder {
    settings: Vec<(String, String)>,
    home: Option<PathBuf>,
    is_on_sqlite: bool,
}

impl StackBuilder {
    /// Sets an environment variable for every server process.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.settings.push((name.into(), value.into()));
        self
    }

    /// Turns on search by meaning, with the default model.
    pub fn with_model(self) -> Self {
        self.env("TEAK_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
    }

    /// Has Teak read what is saved. Without this, a card stays as its save left it.
    pub fn with_reading(self) -> Self {
        self.env("TEAK_READING", "on")
    }

    /// Turns on transcripts, with the smallest model.
    pub fn with_speech(self) -> Self {
        self.env("TEAK_SPEECH_MODEL", "openai/whisper-tiny")
    }

    /// Lets Teak fetch from this site, and from nowhere else.
    pub fn fetching(self, site: &Site) -> Self {
        self.env("TEAK_FETCH", &site.address())
    }

    /// Keeps the data in a folder that outlives the stack. It may be large, so it is not searched for secrets.
    pub fn home(self, folder: &Path) -> Self {
        Self { home: Some(folder.into()), ..self }
    }

    /// Uses SQLite even in a run on PostgreSQL.
    pub fn on_sqlite(self) -> Self {
        Self { is_on_sqlite: true, ..self }
    }

    pub fn start(self) -> Stack {
        let mut stack = self.unstarted();
        stack.launch();
        stack
    }

    /// A place and a database in which Teak has never run. [`Stack::restart`] starts it.
    pub fn unstarted(self) -> Stack {
        let scratch = TempDir::new().expect("a temporary folder");
        let watch = self.home.is_none().then(Watch::begin);
        secrets::notice(BOOTSTRAP_KEY.as_bytes());
        let home = self.home.unwrap_or_else(|| scratch.path().into());
        let rest = free_address();
        let split = env::var_os("TEAK_TEST_SPLIT").is_some();
        let (core, mcp) = if split { (free_address(), free_address()) } else { (rest.clone(), rest.clone()) };
        Stack {
            processes: Vec::new(),
            rest_url: format!("http://{rest}"),
            mcp_url: format!("http://{mcp}/mcp"),
            grpc_url: format!("http://{core}"),
            roles: match split {
                true => vec![(&["serve", "core"], core), (&["serve", "mcp"], mcp), (&["serve", "rest"], rest)],
                false => vec![(&["up"], rest)],
            },
            settings: self.settings,
            database: env::var("TEAK_TEST_POSTGRES_URL").ok().filter(|_| !self.is_on_sqlite).map(Database::create),
            home,
            scratch,
            watch,
        }
    }
}

pub struct Stack {
    // First, so that the servers end before their data goes.
    processes: Vec<Process>,
    /// The origin of REST, and the public URL unless a test sets another.
    pub rest_url: String,
    /// The MCP endpoint, ending in `/mcp`.
    pub mcp_url: String,
    pub grpc_url: String,
    roles: Vec<(&'static [&'static str], String)>,
    settings: Vec<(String, String)>,
    database: Option<Database>,
    home: PathBuf,
    scratch: TempDir,
    watch: Option<Watch>,
}

impl Stack {
    pub fn builder() -> StackBuilder {
        StackBuilder::default()
    }

    /// A Teak without search by meaning.
    pub fn start() -> Self {
        Self::builder().start()
    }

    fn launch(&mut self) {
        for (arguments, address) in &self.roles {
            let mut command = teak(&self.home);
            command
                .args(*arguments)
                .env("TEAK_LISTEN", address)
                .env("TEAK_PUBLIC_URL", &self.rest_url)
                .env("TEAK_CORE_URL", &self.grpc_url)
                .env("TEAK_BOOTSTRAP_KEY", BOOTSTRAP_KEY)
                .env("TEAK_LOG_FORMAT", "json")
                .envs(self.database.iter().map(|database| ("TEAK_DATABASE_URL", database.url())))
                .envs(self.settings.iter().cloned());
            let mut process = Process::spawn(&mut command, &self.scratch.path().join(arguments.join("-")));
            process.wait_until_listening(address);
            self.processes.push(process);
        }
    }

    /// Ends every process with SIGTERM, edges first.
    pub fn stop(&mut self) -> Vec<ExitStatus> {
        self.processes.iter_mut().rev().map(Process::terminate).collect()
    }

    /// Kills whatever still runs, and starts again on the same data and addresses with these settings added.
    pub fn restart(&mut self, settings: &[(&str, &str)]) {
        self.processes.clear();
        self.settings.extend(settings.iter().map(|&(name, value)| (name.into(), value.into())));
        self.launch();
    }

    /// Stops Teak, changes its database as only time or a crash could, and starts it again.
    pub fn tamper(&mut self, statements: &str) {
        self.stop();
        match &self.database {
            Some(database) => drop(Ran::of(Command::new("psql").args([&database.url(), "-Xc", statements])).ok()),
            None => self.sqlite().batch_execute(statements).expect("the statements are valid"),
        }
        self.restart(&[]);
    }

    /// Runs `teak admin restore` into this stack's data folder and database.
    pub fn restore(&self, backup: &Path) -> Ran {
        let mut command = teak(&self.home);
        command.env_remove("TEAK_DATA_DIR").args(["admin", "restore"]).arg(backup);
        command.arg("--data-dir").arg(self.home.join("data"));
        if let Some(database) = &self.database {
            command.arg("--database-url").arg(database.url());
        }
        Ran::of(&mut command)
    }

    pub fn is_on_postgres(&self) -> bool {
        self.database.is_some()
    }

    /// How many rows a table has.
    pub fn rows_in(&self, table: &str) -> i64 {
        let count = format!("(SELECT count(*) FROM {table})");
        match &self.database {
            Some(database) => {
                let printed = Ran::of(Command::new("psql").args([&database.url(), "-XAtc", &count])).ok();
                printed.trim().parse().expect("a count is a number")
            }
            None => diesel::select(sql::<BigInt>(&count)).get_result(&mut self.sqlite()).expect("the table exists"),
        }
    }

    fn sqlite(&self) -> SqliteConnection {
        SqliteConnection::establish(&self.home.join("data/teak.db").to_string_lossy()).expect("the database opens")
    }

    /// The owner, through the bootstrap key.
    pub fn admin(&self) -> User {
        self.with_key(BOOTSTRAP_KEY)
    }

    /// A new account, through its `account` key.
    pub fn user(&self) -> User {
        let email = format!("reader{}@example.com", fastrand::u64(..));
        let created = self.admin().cli(&["admin", "users", "create", &email, "--json"]).json();
        self.with_key(created["key"].as_str().expect("a new account has a key"))
    }

    pub fn with_key(&self, key: &str) -> User {
        User::new(self, Some(key))
    }

    pub fn anonymous(&self) -> User {
        User::new(self, None)
    }

    /// A browser with no cookies yet.
    pub fn browser(&self) -> Browser {
        Browser::at(&self.rest_url)
    }

    /// Waits until the model is loaded.
    pub fn wait_for_model(&self) {
        let admin = self.admin();
        eventually("the model", || (admin.get("/v1/status").ok()["semantic"] == "ready").then_some(()));
    }

    /// What every server process has logged, as JSON lines.
    pub fn log(&self) -> String {
        self.processes.iter().map(Process::log).collect()
    }

    pub fn core_process(&self) -> &Process {
        &self.processes[0]
    }

    /// Holds `data/`, the data folder.
    pub fn home(&self) -> &Path {
        &self.home
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        let Some(watch) = self.watch.take().filter(|_| !thread::panicking()) else { return };
        for process in self.processes.drain(..) {
            watch.assert_none_in("the log", process.log().as_bytes());
            watch.assert_none_in("the server's output", process.stdout().as_bytes());
        }
        let stored = match &self.database {
            Some(database) => database.dump(),
            None => {
                let read = |file| fs::read(self.home.join(file)).unwrap_or_default();
                [read("data/teak.db"), read("data/teak.db-wal")].concat()
            }
        };
        watch.assert_none_in("the database", &stored);
    }
}

struct Database {
    server: String,
    name: String,
}

impl Database {
    fn create(server: String) -> Self {
        let database = Self { server, name: format!("teak_{}", fastrand::u64(..)) };
        database.run(&format!("CREATE DATABASE {}", database.name)).ok();
        database
    }

    fn url(&self) -> String {
        format!("{}/{}", self.server, self.name)
    }

    fn dump(&self) -> Vec<u8> {
        let dump = Command::new("pg_dump").args(["--data-only", &self.url()]).output().expect("pg_dump runs");
        assert!(dump.status.success(), "{}", String::from_utf8_lossy(&dump.stderr));
        dump.stdout
    }

    fn run(&self, statement: &str) -> Ran {
        Ran::of(Command::new("psql").args([&format!("{}/postgres", self.server), "-Xc", statement]))
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.run(&format!("DROP DATABASE {} WITH (FORCE)", self.name));
    }
}
