//! Small files for Teak to read, and the questions that tests ask of a card that it has read.

use std::{
    env, fs,
    io::{Cursor, Write},
    process::Command,
};

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use serde_json::Value;
use teak_tests::{Ran, Reply, Stack, User, download};
use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

/// The name picks the type of an upload that is sent as this.
const GENERIC: &str = "application/octet-stream";
const OOXML: &str = "http://schemas.openxmlformats.org";

pub const RED: [u8; 3] = [0xE6, 0x1E, 0x1E];
pub const BLUE: [u8; 3] = [0x1E, 0x50, 0xC8];
/// Samples a second of [`wav`].
pub const RATE: u32 = 8000;

/// Whether these programs are on `PATH`. If not the test is skipped, which CI does not allow.
pub fn has(programs: &[&str]) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_installed = |program: &str| env::split_paths(&path).any(|folder| folder.join(program).is_file());
    let Some(missing) = programs.iter().find(|program| !is_installed(program)) else { return true };
    teak_tests::skip(missing);
    false
}

/// A Teak that reads what is saved, and an account on it.
pub fn reader() -> (Stack, User) {
    let stack = Stack::builder().with_reading().start();
    let user = stack.user();
    (stack, user)
}

#[track_caller]
pub fn add_file(user: &User, name: &str, bytes: &[u8]) -> String {
    user.upload(name, GENERIC, bytes)
}

/// Uploads a file, and gives its card's id once it has been read.
#[track_caller]
pub fn read(user: &User, name: &str, bytes: &[u8]) -> String {
    let id = add_file(user, name, bytes);
    user.settle();
    id
}

/// A card's text, of the default kind.
pub fn content(user: &User, id: &str) -> Reply {
    user.get(&format!("/v1/cards/{id}/content"))
}

#[track_caller]
pub fn assert_completed(card: &Value, stages: &[&str]) {
    let status = &card["processingStatus"];
    for stage in stages {
        assert_eq!(status[stage]["status"], "completed", "{stage} of {}: {status}", card["fileName"]);
    }
}

/// The reason that a stage gives for its failure.
#[track_caller]
pub fn failure(card: &Value, stage: &str) -> String {
    let status = &card["processingStatus"];
    assert_eq!(status[stage]["status"], "failed", "{stage} of {}: {status}", card["fileName"]);
    let reason = status[stage]["error"].as_str().unwrap_or_default();
    assert!(reason.contains(' ') && !reason.contains("panicked"), "no reason for people: {status}");
    reason.into()
}

/// The bytes behind one of a card's URLs.
#[track_caller]
pub fn stored(card: &Value, field: &str) -> Vec<u8> {
    let Some(url) = card[field].as_str() else { panic!("no {field} in {card}") };
    download(url)
}

#[track_caller]
pub fn rendition(card: &Value, field: &str) -> RgbImage {
    image::load_from_memory(&stored(card, field)).unwrap().to_rgb8()
}

/// Whether two colours are the same but for lossy compression.
pub fn is_near(pixel: &Rgb<u8>, colour: [u8; 3]) -> bool {
    pixel.0.iter().zip(colour).all(|(one, other)| one.abs_diff(other) < 32)
}

/// Upright stripes of equal width.
pub fn stripes(width: u32, height: u32, colours: &[[u8; 3]]) -> RgbImage {
    RgbImage::from_fn(width, height, |x, _| Rgb(colours[x as usize * colours.len() / width as usize]))
}

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let (image, mut bytes): (DynamicImage, _) = (image.into(), Cursor::new(Vec::new()));
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(colours: &[[u8; 3]]) -> Vec<u8> {
    encoded(stripes(120, 80, colours), ImageFormat::Png)
}

/// Runs `ffmpeg` beside these files, and gives the file that the last argument names.
#[track_caller]
pub fn ffmpeg(files: &[(&str, &[u8])], arguments: &[&str]) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    Ran::of(Command::new("ffmpeg").current_dir(folder.path()).args(["-v", "error"]).args(arguments)).ok();
    fs::read(folder.path().join(arguments[arguments.len() - 1])).unwrap()
}

/// A picture of a few words, 720 by 200. Needs `ffmpeg`.
pub fn sign(words: &str, extension: &str) -> Vec<u8> {
    let source = format!("color=white:size=720x200,drawtext=text='{words}':fontsize=48:x=40:y=80");
    ffmpeg(&[], &["-f", "lavfi", "-i", &source, "-frames:v", "1", &format!("sign.{extension}")])
}

/// Two seconds: one of a tone of this loudness, from 0 to 1, and one of silence.
pub fn wav(loudness: f32) -> Vec<u8> {
    let size = RATE * 4;
    let mut bytes = [b"RIFF".as_slice(), &(36 + size).to_le_bytes(), b"WAVEfmt "].concat();
    // The chunk's size; PCM and one channel; samples and bytes a second; two bytes and 16 bits a sample.
    bytes.extend([16, 0x0001_0001, RATE, RATE * 2, 0x0010_0002].into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(b"data".iter().copied().chain(size.to_le_bytes()));
    let sample = |n: u32| if n < RATE { (n as f32 * 0.35).sin() * loudness * 32767.0 } else { 0.0 };
    bytes.extend((0..RATE * 2).flat_map(|n| (sample(n) as i16).to_le_bytes()));
    bytes
}

/// A PDF of these objects, numbered from 1. The first is the catalogue.
pub fn pdf_of(objects: &[Vec<u8>], trailer: &str) -> Vec<u8> {
    let (mut bytes, count) = (b"%PDF-1.4\n".to_vec(), objects.len() + 1);
    let mut table = format!("xref\n0 {count}\n0000000000 65535 f \n");
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", bytes.len());
        bytes.extend([format!("{} 0 obj\n", index + 1).as_bytes(), object.as_slice(), b"\nendobj\n"].concat());
    }
    table += &format!("trailer\n<< /Size {count} /Root 1 0 R {trailer} >>\nstartxref\n{}\n%%EOF\n", bytes.len());
    [bytes, table.into_bytes()].concat()
}

pub fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    [format!("<< {entries} /Length {} >>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

/// The objects of a PDF whose pages, 360 by 100 points, are drawn by these operators. `resource` is object 3.
fn pages(drawings: &[String], resources: &str, resource: Vec<u8>) -> Vec<Vec<u8>> {
    let kids: Vec<_> = (0..drawings.len()).map(|page| format!("{} 0 R", 4 + page * 2)).collect();
    let tree = format!("<< /Type /Pages /Kids [{}] /Count {} >>", kids.join(" "), kids.len());
    let mut objects = vec![b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(), tree.into_bytes(), resource];
    for drawing in drawings {
        let parts = format!("/Resources << {resources} >> /Contents {} 0 R", objects.len() + 2);
        objects.push(format!("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 360 100] {parts} >>").into_bytes());
        objects.push(stream("", drawing.as_bytes()));
    }
    objects
}

fn text_pages(lines: &[&str]) -> Vec<Vec<u8>> {
    let font = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>";
    let drawings: Vec<_> = lines.iter().map(|line| format!("BT /F1 10 Tf 10 50 Td ({line}) Tj ET")).collect();
    pages(&drawings, "/Font << /F1 3 0 R >>", font.to_vec())
}

/// One line of up to 70 characters on each page.
pub fn pdf(lines: &[&str]) -> Vec<u8> {
    pdf_of(&text_pages(lines), "")
}

/// A PDF that no password opens.
pub fn encrypted_pdf() -> Vec<u8> {
    let (mut objects, hash) = (text_pages(&["The combination of the safe is written here."]), "5A".repeat(32));
    objects.push(format!("<< /Filter /Standard /V 2 /R 3 /Length 128 /P -44 /O <{hash}> /U <{hash}> >>").into_bytes());
    pdf_of(&objects, &format!("/Encrypt {} 0 R /ID [<{id}> <{id}>]", objects.len(), id = &hash[..32]))
}

/// A page that is only a picture of these words. Needs `ffmpeg`.
pub fn scanned_pdf(words: &str) -> Vec<u8> {
    let jpeg = encoded(image::load_from_memory(&sign(words, "png")).unwrap().to_luma8(), ImageFormat::Jpeg);
    let entries = "/Type /XObject /Subtype /Image /Width 720 /Height 200 /ColorSpace /DeviceGray /BitsPerComponent 8 \
        /Filter /DCTDecode";
    pdf_of(&pages(&["q 360 0 0 100 0 0 cm /Im1 Do Q".into()], "/XObject << /Im1 3 0 R >>", stream(entries, &jpeg)), "")
}

/// A name that ends in `/` is a folder.
pub fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        if name.ends_with('/') {
            archive.add_directory(*name, SimpleFileOptions::default()).unwrap();
        } else {
            archive.start_file(*name, SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

/// Each target is `rId` and its place, counted from 1.
fn relationships(kind: &str, targets: &[String]) -> String {
    let kind = format!("{OOXML}/officeDocument/2006/relationships/{kind}");
    let one = |(n, target)| format!(r#"<Relationship Id="rId{n}" Type="{kind}" Target="{target}"/>"#);
    let all = (1..).zip(targets).map(one).collect::<Vec<_>>().concat();
    format!(r#"<Relationships xmlns="{OOXML}/package/2006/relationships">{all}</Relationships>"#)
}

/// An Office file: its main part in `folder`, and that part's children, which are all of one `kind`.
fn office(folder: &str, (name, main): (&str, String), kind: &str, children: &[String]) -> Vec<u8> {
    let targets: Vec<_> =
        (1..=children.len()).map(|n| format!("{kind}s/{}{n}.xml", kind.replace("work", ""))).collect();
    let defaults = r#"<Default Extension="xml" ContentType="application/xml"/>"#;
    let types = format!(r#"<Types xmlns="{OOXML}/package/2006/content-types">{defaults}</Types>"#);
    let mut parts: Vec<(String, String)> = vec![
        ("[Content_Types].xml".into(), types),
        ("_rels/.rels".into(), relationships("officeDocument", &[format!("{folder}/{name}")])),
        (format!("{folder}/{name}"), main),
        (format!("{folder}/_rels/{name}.rels"), relationships(kind, &targets)),
    ];
    parts.extend(targets.iter().zip(children).map(|(target, child)| (format!("{folder}/{target}"), child.clone())));
    zipped(&parts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
}

/// Each of `items` between `before` and `after`.
fn wrapped(before: &str, items: &[&str], after: &str) -> String {
    items.iter().flat_map(|item| [before, *item, after]).collect()
}

/// A paragraph made of these runs, and a table of one row.
pub fn docx(runs: &[&str], cells: &[&str]) -> Vec<u8> {
    let runs = wrapped(r#"<w:r><w:t xml:space="preserve">"#, runs, "</w:t></w:r>");
    let cells = wrapped("<w:tc><w:p><w:r><w:t>", cells, "</w:t></w:r></w:p></w:tc>");
    let body = format!("<w:body><w:p>{runs}</w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl></w:body>");
    let main = format!(r#"<w:document xmlns:w="{OOXML}/wordprocessingml/2006/main">{body}</w:document>"#);
    office("word", ("document.xml", main), "header", &[])
}

/// One line on each slide.
pub fn pptx(lines: &[&str]) -> Vec<u8> {
    let spaces = format!(
        r#"xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main"
        xmlns:r="{OOXML}/officeDocument/2006/relationships""#
    );
    let slide = |line: &&str| {
        let shape = format!("<p:sp><p:txBody><a:p><a:r><a:t>{line}</a:t></a:r></a:p></p:txBody></p:sp>");
        format!("<p:sld {spaces}><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>")
    };
    let ids: Vec<_> = (1..=lines.len()).map(|n| format!(r#"<p:sldId id="{}" r:id="rId{n}"/>"#, 255 + n)).collect();
    let main = format!("<p:presentation {spaces}><p:sldIdLst>{}</p:sldIdLst></p:presentation>", ids.concat());
    office("ppt", ("presentation.xml", main), "slide", &lines.iter().map(slide).collect::<Vec<_>>())
}

/// On each sheet, one row of a label and a number.
pub fn xlsx(rows: &[(&str, u32)]) -> Vec<u8> {
    let spaces =
        format!(r#"xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{OOXML}/officeDocument/2006/relationships""#);
    let sheet = |(label, number): &(&str, u32)| {
        let cells = format!(r#"<c r="A1" t="inlineStr"><is><t>{label}</t></is></c><c r="B1"><v>{number}</v></c>"#);
        format!(r#"<worksheet {spaces}><sheetData><row r="1">{cells}</row></sheetData></worksheet>"#)
    };
    let ids: Vec<_> =
        (1..=rows.len()).map(|n| format!(r#"<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"/>"#)).collect();
    let main = format!("<workbook {spaces}><sheets>{}</sheets></workbook>", ids.concat());
    office("xl", ("workbook.xml", main), "worksheet", &rows.iter().map(sheet).collect::<Vec<_>>())
}
