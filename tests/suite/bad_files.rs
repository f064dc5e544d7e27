//! Files that cannot be read, programs that are missing, and a Teak that is killed while it reads.

use std::{
    env,
    fs::{self, Permissions},
    io::{Cursor, Write},
    os::unix::fs::PermissionsExt,
};

use flate2::{Compression, Crc, write::DeflateEncoder};
use serde_json::{Value, json};
use teak_tests::{Stack, eventually};
use tempfile::TempDir;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::samples::{
    BLUE, RED, add_file, assert_completed, content, docx, encrypted_pdf, failure, ffmpeg, has, pdf, pdf_of, png, read,
    reader, sign, stored, stream, wav,
};

const TIDES: &str = "The spring tide covers the causeway twice in every month.";

/// Each file fails the stage named with it and stays as it was, and a good file saved after them is read.
#[track_caller]
fn assert_fail_alone(files: &[(&str, Vec<u8>, &str)]) -> Vec<String> {
    let (_stack, user) = reader();
    let ids: Vec<_> = files.iter().map(|(name, bytes, _)| add_file(&user, name, bytes)).collect();
    let good = read(&user, "good.pdf", &pdf(&[TIDES]));

    assert_completed(&user.card(&good), &["metadata", "renderables"]);
    assert_eq!(user.find("causeway"), [good]);
    assert_eq!(user.list(&[]).len(), files.len() + 1);
    let mut reasons = Vec::new();
    for (id, (name, bytes, stage)) in ids.iter().zip(files) {
        let card = user.card(id);
        reasons.push(failure(&card, stage));
        assert!(stored(&card, "fileUrl") == *bytes, "{name} has changed");
        assert_eq!(card["thumbnailUrl"], Value::Null, "{name}");
        content(&user, id).refused(404, "NO_CONTENT");
    }
    reasons
}

/// A deflate stream of each piece as many times as it says, and the checksum of all that. It compresses each once.
pub fn deflated(pieces: &[(&[u8], usize)]) -> (Vec<u8>, Crc) {
    let (mut stream, mut whole) = (Vec::new(), Crc::new());
    for &(piece, times) in pieces {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(piece).unwrap();
        encoder.flush().unwrap();
        stream.extend(encoder.get_ref().repeat(times));
        let mut checksum = Crc::new();
        checksum.update(piece);
        (0..times).for_each(|_| whole.combine(&checksum));
    }
    // An empty last block.
    stream.extend([3, 0]);
    (stream, whole)
}

fn zip_bomb(stated_size: Option<u32>) -> Vec<u8> {
    let start = r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>"#;
    let archive = ZipWriter::new(Cursor::new(Vec::new()));
    with_bomb(archive, "word/document.xml", [start, "</w:body></w:document>"], stated_size)
}

/// Ends an archive with an entry of 3 MB that unpacks to 3 GiB, and admits to `stated_size` if that is given.
pub fn with_bomb(
    mut archive: ZipWriter<Cursor<Vec<u8>>>,
    name: &str,
    [start, end]: [&str; 2],
    stated_size: Option<u32>,
) -> Vec<u8> {
    let spaces = vec![b' '; 1 << 20];
    let (stream, checksum) = deflated(&[(start.as_bytes(), 1), (spaces.as_slice(), 3 << 10), (end.as_bytes(), 1)]);
    let as_it_is = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    archive.start_file(name, as_it_is).unwrap();
    archive.write_all(&stream).unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();

    // The entry's header and its line in the directory are made to say that it is deflated.
    let [header, directory] =
        [b"PK\x03\x04", b"PK\x01\x02"].map(|mark| bytes.windows(4).rposition(|window| window == mark).unwrap());
    for method in [header + 8, directory + 10] {
        bytes[method] = 8;
        bytes[method + 6..][..4].copy_from_slice(&checksum.sum().to_le_bytes());
        bytes[method + 14..][..4].copy_from_slice(&stated_size.unwrap_or(checksum.amount()).to_le_bytes());
    }
    bytes
}

/// A valid black PNG, one bit deep. `side` is a multiple of 200.
fn pixel_bomb(side: u32) -> Vec<u8> {
    let row = side / 8 + 1;
    let rows = vec![0; row as usize * 200];
    let (stream, _) = deflated(&[(rows.as_slice(), side as usize / 200)]);
    let adler_of_zeros = ((row * side % 65_521) << 16) + 1;
    let header = [b"IHDR".as_slice(), &side.to_be_bytes(), &side.to_be_bytes(), &[1, 0, 0, 0, 0]].concat();
    let data = [b"IDAT\x78\xda".as_slice(), &stream, &adler_of_zeros.to_be_bytes()].concat();

    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for chunk in [header, data, b"IEND".to_vec()] {
        let mut checksum = Crc::new();
        checksum.update(&chunk);
        bytes.extend((chunk.len() as u32 - 4).to_be_bytes());
        bytes.extend(chunk);
        bytes.extend(checksum.sum().to_be_bytes());
    }
    bytes
}

#[test]
fn a_corrupt_file_fails_its_own_stage_and_nothing_else() {
    let junk = b"\x01\x02 This is not what its name says. \xfe".repeat(40);
    let documents = ["a.pdf", "a.docx", "a.pptx", "a.xlsx", "a.wav", "a.mp3"].map(|name| (name, "metadata"));
    let pictures = ["a.png", "a.jpg", "a.gif", "a.svg", "a.heic", "a.mp4"].map(|name| (name, "renderables"));

    let files: Vec<_> = documents.iter().chain(&pictures).map(|&(name, stage)| (name, junk.clone(), stage)).collect();
    assert_fail_alone(&files);
}

#[test]
fn a_truncated_file_fails_its_own_stage_and_nothing_else() {
    assert_fail_alone(&[
        ("a.pdf", pdf(&[TIDES])[..40].to_vec(), "metadata"),
        ("a.docx", docx(&[TIDES], &["Flour"])[..300].to_vec(), "metadata"),
        ("a.png", png(&[RED, BLUE])[..60].to_vec(), "renderables"),
        ("a.wav", wav(0.9)[..30].to_vec(), "metadata"),
    ]);
}

#[test]
fn an_encrypted_pdf_says_that_it_is_locked() {
    let reasons = assert_fail_alone(&[("locked.pdf", encrypted_pdf(), "metadata")]);
    let reason = reasons[0].to_lowercase();
    assert!(reason.contains("password") || reason.contains("encrypted"), "{reason}");
}

#[test]
fn a_zip_bomb_is_stopped_whatever_size_it_admits_to() {
    assert_fail_alone(&[("honest.docx", zip_bomb(None), "metadata"), ("sly.docx", zip_bomb(Some(4000)), "metadata")]);
}

#[test]
fn a_pdf_that_takes_too_much_memory_fails_alone() {
    let (spaces, _) = deflated(&[(&vec![b' '; 1 << 20], 1025)]);
    let objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>".to_vec(),
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 360 100] /Contents 4 0 R >>".to_vec(),
        stream("/Filter /FlateDecode", &[b"\x78\xda".as_slice(), &spaces].concat()),
    ];
    let reasons = assert_fail_alone(&[("vast.pdf", pdf_of(&objects, ""), "metadata")]);
    assert!(reasons[0].contains("memory"), "{reasons:?}");
}

#[test]
fn an_archive_is_counted_without_being_unpacked() {
    let (_stack, user) = reader();
    let card = user.card(&read(&user, "bomb.zip", &zip_bomb(None)));
    assert_eq!(card["filePreview"]["archiveFileCount"], 1, "{card}");
}

#[test]
fn an_image_of_over_100_megapixels_is_not_drawn() {
    assert_fail_alone(&[("a.png", pixel_bomb(10_200), "renderables"), ("b.png", pixel_bomb(60_000), "renderables")]);
}

#[test]
fn a_stage_that_lacks_its_program_names_it_and_the_others_complete() {
    let empty = TempDir::new().unwrap();
    let stack = Stack::builder().with_reading().env("PATH", empty.path().to_str().unwrap()).start();
    let user = stack.user();
    let card = |name: &str, bytes: &[u8]| user.card(&read(&user, name, bytes));

    let image = card("flag.png", &png(&[RED, BLUE]));
    assert!(failure(&image, "metadata").contains("tesseract"), "{image}");
    assert_completed(&image, &["renderables"]);
    let video = card("clip.mp4", b"\0\0\0\x14ftypisom\0\0\x02\0isom");
    assert!(failure(&video, "renderables").contains("ffmpeg"), "{video}");
    assert_completed(&card("tides.pdf", &pdf(&[TIDES])), &["metadata", "renderables"]);
    assert_completed(&card("tone.wav", &wav(0.9)), &["metadata"]);
}

#[test]
fn a_refresh_reads_what_a_missing_program_had_left_unread() {
    if !has(&["tesseract", "ffmpeg"]) {
        return;
    }
    let empty = TempDir::new().unwrap();
    let mut stack = Stack::builder().with_reading().env("PATH", empty.path().to_str().unwrap()).start();
    let user = stack.user();
    let image = add_file(&user, "a.png", &sign("Total due on Friday", "png"));
    let voice = read(&user, "b.opus", &ffmpeg(&[], &["-f", "lavfi", "-i", "sine=duration=1", "b.opus"]));
    assert!(failure(&user.card(&voice), "metadata").contains("ffmpeg"));

    stack.restart(&[("PATH", &env::var("PATH").unwrap())]);
    let user = stack.with_key(user.key.as_deref().unwrap());
    for id in [&image, &voice] {
        user.post(&format!("/v1/cards/{id}/refresh"), json!({})).status(202);
        user.settle();
        assert_completed(&user.card(id), &["metadata"]);
    }

    assert_eq!(user.find("text:friday"), [image]);
}

#[test]
fn killing_teak_in_the_middle_of_a_job_loses_nothing() {
    if !has(&["tesseract", "ffmpeg"]) {
        return;
    }
    // A stand-in for `tesseract` that says when it has been given work, and stalls until the test is over.
    let programs = TempDir::new().unwrap();
    let (folder, path) = (programs.path().display(), env::var("PATH").unwrap());
    let script = format!(
        "#!/bin/sh\ncase $1 in -v | --version | --list-langs) exit 0 ;; esac\n\
        : >'{folder}/started'\nwhile [ -d '{folder}' ]; do sleep 1; done\n"
    );
    fs::write(programs.path().join("tesseract"), script).unwrap();
    fs::set_permissions(programs.path().join("tesseract"), Permissions::from_mode(0o755)).unwrap();
    let mut stack = Stack::builder().with_reading().env("PATH", &format!("{folder}:{path}")).start();
    let user = stack.user();
    let receipt = sign("Total due on Friday", "png");
    let image = add_file(&user, "a.png", &receipt);
    eventually("the reading to start", || programs.path().join("started").exists().then_some(()));
    let document = add_file(&user, "b.pdf", &pdf(&[TIDES]));

    stack.restart(&[("PATH", &path)]);

    let user = stack.with_key(user.key.as_deref().unwrap());
    user.settle();
    for id in [&image, &document] {
        assert_completed(&user.card(id), &["metadata", "renderables"]);
    }
    assert!(stored(&user.card(&image), "fileUrl") == receipt, "the original has changed");
    assert_eq!(user.find("text:friday"), [image]);
    assert_eq!(user.find("causeway"), [document]);
}
