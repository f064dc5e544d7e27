//! What kind of thing a link is.

use url::Url;

use super::Preview;

/// A page often states several things, and the earliest here is what it is about.
const SCHEMA_TYPES: [(&str, Option<&str>); 21] = [
    ("Recipe", Some("recipe")),
    ("Book Audiobook", Some("book")),
    ("Movie", Some("movie")),
    ("TVSeries TVSeason TVEpisode", Some("tv")),
    ("PodcastSeries PodcastEpisode", Some("podcast")),
    ("MusicAlbum MusicRecording MusicPlaylist MusicGroup", Some("music")),
    ("VideoGame Game", Some("game")),
    ("Course", Some("course")),
    ("ScholarlyArticle MedicalScholarlyArticle Thesis Dataset", Some("research")),
    ("NewsArticle ReportageNewsArticle AnalysisNewsArticle OpinionNewsArticle LiveBlogPosting", Some("news")),
    ("Product ProductGroup IndividualProduct ProductModel Vehicle Car", Some("product")),
    ("Article BlogPosting TechArticle Report Review HowTo", Some("article")),
    ("Event MusicEvent BusinessEvent EducationEvent SportsEvent TheaterEvent Festival ExhibitionEvent", Some("event")),
    ("MobileApplication WebApplication", Some("app")),
    ("SoftwareApplication", Some("software")),
    ("SoftwareSourceCode", Some("repo")),
    ("SocialMediaPosting DiscussionForumPosting", Some("social_post")),
    ("Place Restaurant CafeOrCoffeeShop BarOrPub Hotel LodgingBusiness Museum Park TouristAttraction", Some("place")),
    ("VideoObject", None),
    ("Offer", None),
    ("WebPage ItemPage AboutPage", None),
];

/// Sites that hold one kind of thing, whatever their markup says.
const SITES: [(&str, &str); 14] = [
    ("github.com gitlab.com codeberg.org bitbucket.org sr.ht", "repo"),
    ("arxiv.org doi.org biorxiv.org medrxiv.org pubmed.ncbi.nlm.nih.gov openreview.net ssrn.com", "research"),
    ("x.com twitter.com bsky.app threads.net instagram.com reddit.com mastodon.social", "social_post"),
    ("dribbble.com behance.net artstation.com", "design_portfolio"),
    ("fonts.google.com fonts.adobe.com myfonts.com fontshare.com", "typeface"),
    ("apps.apple.com play.google.com f-droid.org", "app"),
    ("podcasts.apple.com overcast.fm pca.st", "podcast"),
    ("music.apple.com bandcamp.com soundcloud.com", "music"),
    ("goodreads.com openlibrary.org gutenberg.org", "book"),
    ("letterboxd.com", "movie"),
    ("store.steampowered.com itch.io gog.com", "game"),
    ("coursera.org edx.org udemy.com", "course"),
    ("crates.io pypi.org npmjs.com", "software"),
    ("openstreetmap.org maps.apple.com maps.app.goo.gl", "place"),
];

/// The type's rank, and its category if it implies one.
pub fn of_schema(kind: &str) -> Option<(usize, Option<&'static str>)> {
    let rank =
        SCHEMA_TYPES.iter().position(|(kinds, _)| kinds.split(' ').any(|known| known.eq_ignore_ascii_case(kind)))?;
    Some((rank, SCHEMA_TYPES[rank].1))
}

pub fn of_open_graph(kind: &str) -> Option<&'static str> {
    Some(match kind.to_lowercase().trim_start_matches("og:") {
        "article" | "blog" => "article",
        "book" | "books.book" => "book",
        "movie" | "video.movie" => "movie",
        "video.tv_show" | "video.episode" => "tv",
        "place" | "restaurant.restaurant" => "place",
        kind if kind.starts_with("product") => "product",
        kind if kind.starts_with("music.") => "music",
        _ => return None,
    })
}

pub fn category_of_site(url: &Url) -> Option<&'static str> {
    let host = url.host_str()?;
    let holds = |site| host.strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    SITES.iter().find(|(sites, _)| sites.split(' ').any(holds)).map(|(_, category)| *category)
}

pub fn settle<'a>(stated: &'a Preview, url: &Url, is_prose: bool) -> &'a str {
    let guess = match stated.price {
        Some(_) => "product",
        None if is_prose => "article",
        None => "other",
    };
    category_of_site(url).or(stated.category.as_deref()).unwrap_or(guess)
}
