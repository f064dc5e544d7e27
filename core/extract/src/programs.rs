//! The two programs that Teak uses when they are installed.

use std::{
    io::{BufReader, Read, Seek, Write},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail};

#[derive(Clone, Copy)]
pub enum Program {
    Tesseract,
    Ffmpeg,
}

/// Containers that cannot name another file or an address, as a playlist does.
const SAFE_FORMATS: &str = "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,wav,mp3,aac,flac,aiff,caf,amr";

impl Program {
    pub const ALL: [Self; 2] = [Self::Tesseract, Self::Ffmpeg];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tesseract => "tesseract",
            Self::Ffmpeg => "ffmpeg",
        }
    }

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Tesseract => "text in pictures and scans",
            Self::Ffmpeg => "video, and rarer kinds of sound and image",
        }
    }

    pub fn is_installed(self) -> bool {
        which::which(self.name()).is_ok()
    }

    /// Why a card could not be read without it.
    pub fn missing(self) -> String {
        format!("{} is not installed on the server, and Teak needs it for {}", self.name(), self.purpose())
    }

    /// Hands the program `input`, and `consume` its output as that comes. A failure has the program's own words.
    pub(crate) fn run<T>(
        self,
        arguments: &[&str],
        input: &[u8],
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let program = which::which(self.name()).ok().with_context(|| self.missing())?;
        // A file, since the index of a video may be at its end.
        let (mut file, mut complaints) = (tempfile::tempfile()?, tempfile::tempfile()?);
        file.write_all(input)?;
        file.rewind()?;
        let mut command = Command::new(program);
        let mut child =
            command.args(arguments).stdin(file).stdout(Stdio::piped()).stderr(complaints.try_clone()?).spawn()?;
        let consumed = consume(&mut BufReader::new(child.stdout.take().context("the program has no output")?))?;
        let status = child.wait()?;
        if !status.success() {
            let mut words = Vec::new();
            complaints.rewind()?;
            complaints.take(4096).read_to_end(&mut words)?;
            #[cfg(unix)]
            share_a_lack_of_time(status, words.is_empty());
            let words = String::from_utf8_lossy(&words);
            let first = words.lines().next().unwrap_or("it gave no reason");
            // Without ffmpeg's `[mov @ 0x55…] `.
            bail!("{} cannot read it: {}", self.name(), first.split_once("] ").map_or(first, |(_, reason)| reason));
        }
        Ok(consumed)
    }
}

/// If the program ran out of processor time, this process ends as if it had, and the server names that cause.
#[cfg(unix)]
fn share_a_lack_of_time(status: std::process::ExitStatus, was_silent: bool) {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Signal, getpid, kill_process};
    // ffmpeg catches the signal, and leaves with 255.
    if status.signal() == Some(Signal::XCPU.as_raw()) || (was_silent && status.code() == Some(255)) {
        let _ = kill_process(getpid(), Signal::XCPU);
    }
}

pub fn read_all(output: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    output.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Converts `input` from a time on. `None` if it lacks the kind of stream that `output` maps.
pub fn ffmpeg<T>(
    input: &[u8],
    from_seconds: f64,
    output: &str,
    consume: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<Option<T>> {
    // Seeking in a still image passes its only frame.
    let seek = if from_seconds > 0.0 { format!("-ss {from_seconds}") } else { String::new() };
    let line = format!(
        "-nostdin -loglevel error -threads 1 -filter_threads 1 -protocol_whitelist file \
         -format_whitelist {SAFE_FORMATS} {seek} -i /dev/stdin -threads 1 {output} pipe:1"
    );
    match Program::Ffmpeg.run(&line.split_whitespace().collect::<Vec<_>>(), input, consume) {
        Err(fault) if fault.to_string().contains("matches no streams") => Ok(None),
        outcome => outcome.map(Some),
    }
}
