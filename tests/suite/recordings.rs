//! Audio and video: waveforms, transcripts and posters.

use std::{fs, process::Command};

use serde_json::{Value, json};
use teak_tests::{Ran, Stack, eventually};
use tempfile::TempDir;

use crate::{
    passages::passages,
    samples::{BLUE, add_file, assert_completed, content, failure, ffmpeg, has, is_near, read, reader, rendition, wav},
};

const SENTENCE: &str = "Please remember to water the garden tomorrow morning.";
/// A filter source, which takes a size and a duration.
const BLUE_SCREEN: &str = "color=0x1E50C8:rate=25";

#[track_caller]
fn bars(card: &Value, name: &str) -> Vec<f64> {
    let Some(bars) = card["audioWaveform"][name].as_array() else { panic!("no waveform in {card}") };
    bars.iter().map(|bar| bar.as_f64().unwrap()).collect()
}

/// The waveform is that of [`wav`]: loud, and then quiet.
#[track_caller]
fn assert_waveform(card: &Value) {
    for (name, count) in [("grid", 45), ("detail", 200)] {
        let bars = bars(card, name);
        let is_in_range = bars.len() == count && bars.iter().all(|bar| (0.0..=100.0).contains(bar));
        assert!(is_in_range && bars[count / 4] > 40.0 && bars[count * 3 / 4] < 10.0, "{}: {bars:?}", card["fileName"]);
    }
}

/// `SENTENCE` as a WAV file.
fn speech() -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("speech.wav");
    Ran::of(Command::new("espeak-ng").args(["-v", "en-us", "-s", "140", SENTENCE, "-w"]).arg(&file)).ok();
    fs::read(file).unwrap()
}

/// A blue video with this WAV file as its sound.
fn video_of(sound: &[u8]) -> Vec<u8> {
    let screen = format!("{BLUE_SCREEN}:size=160x120");
    ffmpeg(&[("sound.wav", sound)], &["-f", "lavfi", "-i", &screen, "-i", "sound.wav", "-shortest", "clip.mp4"])
}

#[test]
fn without_a_speech_model_a_recording_has_a_waveform_and_no_transcript() {
    let (_stack, user) = reader();

    let id = read(&user, "tone.wav", &wav(0.9));

    let card = user.card(&id);
    assert_completed(&card, &["metadata"]);
    assert_waveform(&card);
    assert_eq!(card["aiTranscript"], Value::Null);
    content(&user, &id).refused(404, "NO_CONTENT");
}

#[test]
fn every_kind_of_recording_has_a_waveform() {
    if !has(&["ffmpeg"]) {
        return;
    }
    let (_stack, user) = reader();
    let tone = wav(0.9);
    let convert = |name: &str| ffmpeg(&[("tone.wav", tone.as_slice())], &["-i", "tone.wav", "-ar", "16000", name]);

    let names = ["a.mp3", "a.m4a", "a.aac", "a.flac", "a.ogg", "a.opus"];
    let mut ids = names.map(|name| add_file(&user, name, &convert(name))).to_vec();
    // What a browser records.
    ids.push(user.upload("a.webm", "audio/webm", &convert("a.webm")));
    ids.push(add_file(&user, "clip.mp4", &video_of(&tone)));
    user.settle();

    ids.iter().for_each(|id| assert_waveform(&user.card(id)));
}

#[test]
fn a_spoken_sentence_is_found_by_its_words() {
    if !has(&["espeak-ng"]) {
        return;
    }
    let stack = Stack::builder().with_reading().with_speech().start();
    let user = stack.user();

    let id = read(&user, "memo.wav", &speech());

    let (card, given) = (user.card(&id), content(&user, &id).ok());
    assert_completed(&card, &["metadata"]);
    assert_eq!(user.find("remember garden tomorrow"), [id.as_str()], "{given}");
    assert_eq!((&given["kind"], &given["text"]), (&json!("transcript"), &card["aiTranscript"]));
    assert!(card["aiSummary"].as_str().is_some_and(|summary| summary.to_lowercase().contains("garden")), "{card}");
    assert!(user.find("text:garden").is_empty());
    assert_eq!(passages(&user, "garden", &[])[0]["kind"], "transcript");
}

#[test]
fn a_transcript_is_cut_at_the_limit_in_characters_and_says_so() {
    if !has(&["espeak-ng"]) {
        return;
    }
    // Without a model the job waits, and can be given the hours of speech that came before.
    let no_model = TempDir::new().unwrap();
    let builder = Stack::builder().on_sqlite().with_reading();
    let mut stack = builder.env("TEAK_SPEECH_MODEL", no_model.path().to_str().unwrap()).start();
    let user = stack.user();
    let id = add_file(&user, "lecture.wav", &speech());
    eventually("its turn", || (stack.rows_in("card_bodies WHERE details LIKE '%from_sample%'") == 1).then_some(()));
    let earlier = "é".repeat(524_288 - " Please ".len());
    stack.stop();
    stack.change_database(&format!(
        "UPDATE card_bodies SET details =
             json_set(details, '$.reading.step.transcribe.from_sample', 1, '$.found.transcript', '{earlier}')"
    ));

    stack.restart(&[("TEAK_SPEECH_MODEL", "openai/whisper-tiny")]);
    user.settle();

    let given = content(&user, &id).ok();
    let added = given["text"].as_str().unwrap().strip_prefix(&earlier).map(str::to_lowercase);
    assert_eq!((added.as_deref(), &given["truncated"]), (Some(" please "), &json!(true)));
}

#[test]
fn the_speech_in_a_video_is_its_transcript() {
    if !has(&["espeak-ng", "ffmpeg"]) {
        return;
    }
    let stack = Stack::builder().with_reading().with_speech().start();
    let user = stack.user();

    let id = read(&user, "clip.mp4", &video_of(&speech()));

    let transcript = user.text(&id, "transcript");
    assert_eq!(user.find("remember tomorrow"), [id], "{transcript}");
}

#[test]
fn silence_is_given_no_words() {
    let stack = Stack::builder().with_reading().with_speech().start();
    let user = stack.user();

    let id = read(&user, "silence.wav", &wav(0.0));

    let card = user.card(&id);
    assert_completed(&card, &["metadata"]);
    assert_eq!(bars(&card, "grid"), [0.0; 45]);
    assert_eq!(card["aiTranscript"], Value::Null);
    content(&user, &id).refused(404, "NO_CONTENT");
}

#[test]
fn a_video_is_found_by_the_colours_and_words_of_its_poster() {
    if !has(&["ffmpeg", "tesseract"]) {
        return;
    }
    let (_stack, user) = reader();
    let title = "drawtext=text='Harbour tour':fontsize=64:fontcolor=white:x=60:y=150";
    let source = format!("{BLUE_SCREEN}:size=640x360:duration=2,{title}");

    let id = read(&user, "clip.mp4", &ffmpeg(&[], &["-f", "lavfi", "-i", &source, "clip.mp4"]));

    let card = user.card(&id);
    assert_completed(&card, &["metadata", "renderables"]);
    assert_eq!(rendition(&card, "compactUrl").dimensions(), (256, 144));
    let described = json!([card["fileWidth"], card["fileHeight"], card["audioWaveform"], card["videoScrub"]]);
    assert_eq!(described, json!([640, 360, null, null]));
    assert_eq!(user.list(&[("hue", "blue")]), [id.as_str()]);
    assert_eq!(user.find(r#"text:"harbour tour""#), [id]);
}

#[test]
fn every_kind_of_video_has_a_poster_however_short_it_is() {
    if !has(&["ffmpeg"]) {
        return;
    }
    let (_stack, user) = reader();
    let source = format!("{BLUE_SCREEN}:size=160x120:duration=0.4");

    for name in ["a.mp4", "a.webm", "a.mov", "a.mkv", "a.avi", "a.mpg", "a.wmv"] {
        let card = user.card(&read(&user, name, &ffmpeg(&[], &["-f", "lavfi", "-i", &source, name])));

        assert_completed(&card, &["renderables"]);
        assert!(is_near(rendition(&card, "thumbnailUrl").get_pixel(80, 60), BLUE), "{name}");
    }
}

#[test]
fn a_playlist_disguised_as_a_recording_is_not_followed() {
    if !has(&["ffmpeg"]) {
        return;
    }
    let (_stack, user) = reader();
    let folder = TempDir::new().unwrap();
    let private = folder.path().join("private.ts");
    let clip = video_of(&wav(0.9));
    fs::write(&private, ffmpeg(&[("clip.mp4", clip.as_slice())], &["-i", "clip.mp4", "clip.ts"])).unwrap();
    let entry = format!("#EXTINF:2,\n{}", private.display());
    let playlist = format!("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n{entry}\n#EXT-X-ENDLIST\n");

    for (name, stage) in
        [("a.mp4", "renderables"), ("a.avi", "renderables"), ("a.avif", "renderables"), ("a.opus", "metadata")]
    {
        let card = user.card(&read(&user, name, playlist.as_bytes()));

        failure(&card, stage);
        let shown = json!([card["thumbnailUrl"], card["audioWaveform"], card["colors"]]);
        assert_eq!(shown, json!([null, null, []]), "{name}");
    }
}
