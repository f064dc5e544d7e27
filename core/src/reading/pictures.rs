//! A page's second step: Teak's own copies of its pictures and styles, so that it outlives its site.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    io::Write,
    pin::pin,
    sync::LazyLock,
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::{StreamExt, stream};
use regex::{Captures, Regex};
use teak_extract::{Source, image_type, markdown};

use super::Work;
use crate::{
    cards::{
        findings::{Picture, image_name},
        stages::{ARCHIVE, ARTICLE, METADATA, Step},
        texts::{self, NewText, TextKind},
    },
    error::Result,
    fetch::{Fault, Limit},
    files::made::Made,
};

const MAX_IMAGES: usize = 40;
const EACH: Limit = Limit { bytes: 10 << 20, ..Limit::PAGE };
const IN_ALL: Limit = Limit { bytes: 20 << 20, time: Duration::from_secs(60) };
const AT_ONCE: usize = 4;
const CSS: &str = "text/css";

struct Asset {
    mime_type: &'static str,
    bytes: Vec<u8>,
}

/// By address.
type Assets = HashMap<String, Asset>;

pub async fn run(
    work: &Work<'_>,
    image: Option<String>,
    icon: Option<String>,
    stylesheets: Option<Vec<String>>,
) -> Result<()> {
    let (files, found) = (&work.library.files, &work.card.details.found);
    let in_article = if stylesheets.is_some() { images_of_article(work).await? } else { Vec::new() };
    let mut assets = Assets::new();
    // A picture that was copied before may be gone from its site by now.
    for address in &in_article {
        if let Some(key) = found.images.get(&image_name(address)) {
            assets.extend(picture_in(files.bytes(key).await?.into()).map(|asset| (address.clone(), asset)));
        }
    }
    let pictures = image.iter().chain(&icon).chain(&in_article).map(|address| (address.clone(), false));
    let wanted = pictures.chain(stylesheets.iter().flatten().map(|address| (address.clone(), true))).collect();
    let passing = fetch_all(work, wanted, &mut assets).await;
    // Not for long, since the card waits for this.
    if let Some(fault) =
        passing.as_ref().filter(|fault| fault.wait(work.job.attempts + 1).is_some_and(|wait| wait <= IN_ALL.time))
        && work.put_off(fault).await?
    {
        return Ok(());
    }

    let mut made = work.no_files();
    let mut keep =
        |stem, address: &String| assets.get(address).map(|asset| made.add(stem, asset.mime_type, asset.bytes.clone()));
    let icon = icon.and_then(|address| keep("icon", &address));
    let mut images = BTreeMap::new();
    for address in &in_article {
        let name = image_name(address);
        images.extend(found.images.get(&name).cloned().or_else(|| keep("image", address)).map(|key| (name, key)));
    }
    let preview = match image.as_ref().and_then(|address| assets.get(address)) {
        Some(asset) => read_preview(work, asset, &mut made).await?,
        None => None,
    };
    let mut is_full = stylesheets.as_ref().is_some_and(Vec::is_empty) && in_article.is_empty();
    let mut fuller = None;
    let has_any = in_article.iter().chain(stylesheets.iter().flatten()).any(|address| assets.contains_key(address));
    if let Some(copy) = found.copy.as_ref().filter(|_| has_any) {
        let html = files.bytes(&copy.key).await?;
        let html = tokio::task::block_in_place(|| embed(&String::from_utf8_lossy(&html), &assets));
        (is_full, fuller) = (true, Some((html.len() as u64, made.add("page", "text/html", html.into_bytes()))));
    }

    let stored = work.finish(made, async |tx, card| {
        let found = &mut card.details.found;
        found.icon = icon.or(found.icon.take());
        if let Some(copy) = found.copy.as_mut().filter(|_| stylesheets.is_some()) {
            (copy.bytes, copy.key) = fuller.unwrap_or((copy.bytes, copy.key.clone()));
            (copy.is_full, found.images) = (is_full, images);
        }
        if let Some((picture, words)) = preview {
            found.picture = Some(picture);
            match words {
                Ok(words) => tx.put_text(card, &words).await?,
                Err(reason) => {
                    card.details.stages.remark(METADATA, &format!("its image's words were not read: {reason}"))
                }
            }
        }
        if let Some(fault) = passing {
            card.details.stages.remark(ARCHIVE, &format!("some pictures or styles were not copied: {fault}"));
        }
        [ARTICLE, ARCHIVE].into_iter().for_each(|stage| card.details.stages.end(stage, None, tx.now));
        Ok(Some(Step::Summarise))
    });
    stored.await
}

async fn images_of_article(work: &Work<'_>) -> Result<Vec<String>> {
    let read = work.library.store.read(async |db| {
        let mut addresses = Vec::new();
        for (address, _) in markdown::images(&texts::stored(db, &work.card, TextKind::Article).await?) {
            if addresses.len() < MAX_IMAGES && !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        Ok(addresses)
    });
    read.await
}

/// By its bytes, so that nothing else is ever served as an image.
fn picture_in(bytes: Vec<u8>) -> Option<Asset> {
    Some(Asset { mime_type: image_type(&bytes)?, bytes })
}

/// Each address comes with whether it is a stylesheet's. One that fails is left out, and a fault that may pass is given.
async fn fetch_all(work: &Work<'_>, mut wanted: Vec<(String, bool)>, assets: &mut Assets) -> Option<Fault> {
    let mut seen: HashSet<String> = assets.keys().cloned().collect();
    wanted.retain(|(address, _)| seen.insert(address.clone()));
    let fetcher = &work.library.fetcher;
    let fetches = stream::iter(wanted).map(|(address, is_style)| async move {
        let answer = fetcher.open(&address, if is_style { CSS } else { "image/*" }, IN_ALL.time).await?;
        let (is_css, mut bytes) = (answer.mime_type == CSS, Vec::new());
        answer.copy_to(&mut bytes, EACH).await?;
        let asset = if is_style { is_css.then_some(Asset { mime_type: CSS, bytes }) } else { picture_in(bytes) };
        Ok(asset.map(|asset| (address, asset)))
    });
    let mut arrivals = pin!(fetches.buffer_unordered(AT_ONCE).take_until(tokio::time::sleep(IN_ALL.time)));
    let mut passing = None;
    while assets.values().map(|asset| asset.bytes.len() as u64).sum::<u64>() < IN_ALL.bytes {
        match arrivals.next().await {
            Some(Ok(asset)) => assets.extend(asset),
            Some(Err(Fault::Lasting(_))) => {}
            // One that counts as a try is kept before any other, or the tries might never end.
            Some(Err(fault)) => {
                passing = passing.take().filter(|first| matches!(first, Fault::Passing(..))).or(Some(fault))
            }
            None => break,
        }
    }
    passing
}

/// The picture, and the words in it or why they could not be read.
async fn read_preview(
    work: &Work<'_>,
    asset: &Asset,
    made: &mut Made,
) -> Result<Option<(Picture, Result<NewText, String>)>> {
    let mut file = tempfile::tempfile()?;
    file.write_all(&asset.bytes)?;
    let Ok(Some(drawn)) = work.extractor().picture(&file, Source::Image).await? else { return Ok(None) };
    let original = (made.add("image", asset.mime_type, asset.bytes.clone()), asset.mime_type.into());
    let words = work.extractor().text_in_picture(&file, Source::Image).await?;
    Ok(Some((kept(drawn, Some(original), made), words.map(|words| NewText::new(TextKind::Pictured, &words, false)))))
}

/// Adds a picture's renditions to `made`. An `original`, with its key and type, takes the place of the largest.
pub fn kept(drawn: teak_extract::Picture, original: Option<(String, String)>, made: &mut Made) -> Picture {
    let smaller = drawn.renditions.into_iter().skip(usize::from(original.is_some()));
    let smaller =
        smaller.map(|rendition| (made.add("image", &rendition.mime_type, rendition.bytes), rendition.mime_type));
    let all: Vec<_> = original.into_iter().chain(smaller).collect();
    let mime_type = all.first().map(|(_, mime_type)| mime_type.clone()).unwrap_or_default();
    let renditions = all.into_iter().map(|(key, _)| key).collect();
    Picture { mime_type, width: drawn.width, height: drawn.height, renditions, styles: drawn.styles }
}

/// Puts each asset in the place of its address, which the copy has in full and in double quotes.
fn embed(html: &str, assets: &Assets) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#" (src|href)="([^"]*)""#).unwrap());
    // A page may show one picture any number of times.
    let mut room = 2 * IN_ALL.bytes as usize;
    let embedded = ADDRESS.replace_all(html, |found: &Captures| {
        let asset = assets.get(&found[2].replace("&amp;", "&"));
        match asset.filter(|asset| (asset.mime_type == CSS) == (&found[1] == "href") && asset.bytes.len() <= room) {
            Some(Asset { mime_type, bytes }) => {
                room -= bytes.len();
                format!(r#" {}="data:{mime_type};base64,{}""#, &found[1], BASE64_STANDARD.encode(bytes))
            }
            None => found[0].into(),
        }
    });
    embedded.into()
}
