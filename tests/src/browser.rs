//! What a browser does with cookies and forms, without the browser.

use std::{cell::RefCell, collections::BTreeMap};

use reqwest::{
    Method,
    blocking::{Client, RequestBuilder},
};

use crate::{
    Reply,
    user::{new_address, with_form},
};

/// Comes from an address of its own, talks to one origin, and follows no redirect.
pub struct Browser {
    pub origin: String,
    pub cookies: RefCell<BTreeMap<String, String>>,
    address: String,
    http: Client,
}

impl Browser {
    pub fn at(origin: &str) -> Self {
        Self { origin: origin.into(), cookies: RefCell::default(), address: new_address(), http: crate::http() }
    }

    /// A request with the cookies and no `Origin`, to finish by hand and pass to [`Self::send`].
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let cookies: Vec<_> = self.cookies.borrow().iter().map(|(name, value)| format!("{name}={value}")).collect();
        let request = self.http.request(method, format!("{}{path}", self.origin));
        // With no connection kept, a browser outlives a restart.
        let request = request.header("connection", "close").header("x-forwarded-for", &self.address);
        let request = request.header("accept", "text/html");
        if cookies.is_empty() { request } else { request.header("cookie", cookies.join("; ")) }
    }

    /// Sends a request, and keeps the cookies of the answer.
    pub fn send(&self, request: RequestBuilder) -> Reply {
        let reply = Reply::to(request);
        let mut cookies = self.cookies.borrow_mut();
        for line in reply.set_cookies() {
            let pair = line.split(';').next().unwrap_or_default();
            let (name, value) = pair.split_once('=').expect("a cookie has a name");
            if value.is_empty() || line.contains("Max-Age=0") {
                cookies.remove(name);
            } else {
                cookies.insert(name.into(), value.into());
            }
        }
        reply
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(self.request(Method::GET, path))
    }

    /// Posts a form of one of Teak's own pages.
    pub fn submit(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        self.submit_from(Some(self.origin.as_str()), path, fields)
    }

    /// Posts a form of a page at `origin`.
    pub fn submit_from(&self, origin: Option<&str>, path: &str, fields: &[(&str, &str)]) -> Reply {
        let request = with_form(self.request(Method::POST, path), fields);
        self.send(origin.into_iter().fold(request, |request, origin| request.header("origin", origin)))
    }

    /// Where a redirect leads: a path if it stays at this origin, and otherwise the whole URL.
    #[track_caller]
    pub fn destination(&self, reply: Reply) -> String {
        let location = reply.redirect();
        location.strip_prefix(&self.origin).filter(|path| path.starts_with('/')).unwrap_or(&location).into()
    }

    /// The e-mail address of whoever is signed in.
    #[track_caller]
    pub fn person(&self) -> Option<String> {
        let reply = self.get("/me/profile");
        if reply.status == 401 {
            return None;
        }
        Some(reply.ok()["email"].as_str().expect("a profile has an address").into())
    }
}
