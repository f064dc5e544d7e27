//! A copy of a page that is safe to open from a disk.

use dom_query::Document;
use url::Url;

use super::absolute;

const MAX_STYLESHEETS: usize = 10;

/// The HTML, and the stylesheets that it names.
pub fn of(page: Document, base: &Url) -> (String, Vec<String>) {
    page.select("script, iframe, object, embed, base, picture > source, meta[charset], meta[http-equiv]").remove();
    page.select("link:not([rel~=stylesheet i])").remove();
    for image in page.select("img").nodes() {
        // With no script to load it lazily, a picture needs its real address.
        let written = ["data-src", "src"].into_iter().find_map(|name| absolute(base, &image.attr(name)?));
        if let Some(source) = written {
            image.set_attr("src", &source);
            image.remove_attrs(&["srcset", "sizes", "loading"]);
        }
    }
    let mut stylesheets = Vec::new();
    for link in page.select("link").nodes() {
        if let Some(address) = link.attr("href").and_then(|address| absolute(base, &address)) {
            link.set_attr("href", &address);
            link.remove_attrs(&["integrity", "crossorigin"]);
            stylesheets.push(address);
        }
    }
    stylesheets.truncate(MAX_STYLESHEETS);
    page.select("head").prepend_html(format!(
        r#"<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="script-src 'none'; form-action 'none'"><base href="{}">"#,
        html_escape::encode_double_quoted_attribute(base.as_str())
    ));
    (page.html().into(), stylesheets)
}
