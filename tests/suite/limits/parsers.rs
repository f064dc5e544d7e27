//! A parser's time. Each test reads the limit that the kernel was given, and then shortens it so as not to sit through it.

use std::{
    env,
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    ptr, thread,
};

use teak_tests::{Stack, eventually};
use tempfile::TempDir;

use crate::samples::{BLUE, RED, failure, has, png, read};

/// The start of a picture that only ffmpeg can read.
pub const HEIC: &[u8] = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic";

/// A Teak that runs these scripts in place of the programs that they are named for. `$FOLDER` is the one returned.
pub fn reader_with(programs: &[(&str, &str)]) -> (Stack, TempDir) {
    let (folder, path) = (TempDir::new().unwrap(), env::var("PATH").unwrap());
    let place = folder.path().display();
    for (name, script) in programs {
        let file = folder.path().join(name);
        fs::write(&file, format!("#!/bin/sh\nFOLDER='{place}' PATH='{path}'\n{script}\n")).unwrap();
        fs::set_permissions(file, Permissions::from_mode(0o755)).unwrap();
    }
    (Stack::builder().with_reading().env("PATH", &format!("{place}:{path}")).start(), folder)
}

/// Gives the server's child one second of processor time, and says how many it had.
fn cut_short(server: u32) -> u64 {
    eventually("a parser to be confined", || {
        let threads = fs::read_dir(format!("/proc/{server}/task")).unwrap().flatten();
        let children = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
        let child = children.collect::<String>().split_whitespace().next()?.parse().ok()?;
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the call only writes to `limit`.
        let is_known = unsafe { libc::prlimit(child, libc::RLIMIT_CPU, ptr::null(), &raw mut limit) } == 0;
        (is_known && limit.rlim_max != libc::RLIM_INFINITY).then(|| {
            let shorter = libc::rlimit { rlim_cur: 1, ..limit };
            // SAFETY: the call only reads `shorter`.
            assert_eq!(unsafe { libc::prlimit(child, libc::RLIMIT_CPU, &raw const shorter, ptr::null_mut()) }, 0);
            limit.rlim_cur
        })
    })
}

#[test]
fn a_parser_that_runs_out_of_processor_time_is_ended_and_says_so() {
    let stack = Stack::builder().with_one_core().with_reading().start();
    let (user, server) = (stack.user(), stack.core_process().id());
    let noise = r#"<filter id="noise"><feTurbulence baseFrequency="0.9" numOctaves="8"/></filter>"#;
    let shapes = r#"<rect width="99" height="99" filter="url(#noise)"/>"#.repeat(1000);
    let drawing = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99">{noise}{shapes}</svg>"#);

    thread::scope(|scope| {
        let import = scope.spawn(|| user.import(&[], "http://a.example\n".repeat(1_000_000)));
        assert_eq!(cut_short(server), 30 * 60);
        let message = import.join().unwrap().refused(400, "INVALID_INPUT");
        assert!(message.contains("more than 1800 seconds") && user.list(&[]).is_empty(), "{message}");

        let id = scope.spawn(|| read(&user, "noise.svg", drawing.as_bytes()));
        assert_eq!(cut_short(server), 30);
        let reason = failure(&user.card(&id.join().unwrap()), "renderables");
        assert!(reason.contains("more than 30 seconds"), "{reason}");
    });
}

#[test]
fn a_program_that_runs_out_of_processor_time_is_ended_and_says_so() {
    if !has(&["ffmpeg"]) {
        return;
    }
    let shortened = "ulimit -St >>\"$FOLDER/seconds\"\nulimit -St 1";
    let (stack, folder) = reader_with(&[
        ("ffmpeg", &format!("{shortened}\nexec ffmpeg -nostdin -loglevel error -f lavfi -i anoisesrc -f null -")),
        ("tesseract", &format!("[ \"$1\" != --list-langs ] || exit 0\n{shortened}\nwhile :; do :; done")),
    ]);
    let user = stack.user();

    for (name, bytes, stage, seconds) in [
        ("a.heic", HEIC, "renderables", "30"),
        ("a.png", &png(&[RED, BLUE]), "metadata", "120"),
        ("a.aac", b"Not for the built-in decoder", "metadata", "300"),
    ] {
        fs::write(folder.path().join("seconds"), "").unwrap();

        let reason = failure(&user.card(&read(&user, name, bytes)), stage);

        assert!(reason.contains(&format!("more than {seconds} seconds")), "{name}: {reason}");
        assert_eq!(fs::read_to_string(folder.path().join("seconds")).unwrap().lines().next(), Some(seconds));
    }
}
