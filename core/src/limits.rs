//! How fast callers may go, and how many cards a plan holds. Rates are counted by each core for itself.

use std::{
    collections::HashMap,
    net::IpAddr,
    num::NonZeroU32,
    str::FromStr,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use diesel::sql_types::Text;
use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};
use teak_proto::{Reason, Refusal, pb::Plan};

use crate::{
    accounts::{Actor, Visitor},
    address::subscriber,
    error::{Error, Result, refuse},
    ids::{self, MINUTE},
    store::sql,
    write::Tx,
};

const FREE_CARDS: u64 = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum LimitProfile {
    /// For a service with many strangers on it.
    Hosted,
    /// A hundred times those rates, and no plans.
    SelfHosted,
    /// No rates except on refreshes, image changes and failed sign-ins.
    Off,
}

impl FromStr for LimitProfile {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word {
            "hosted" => Ok(Self::Hosted),
            "self-hosted" => Ok(Self::SelfHosted),
            "off" => Ok(Self::Off),
            _ => Err("must be hosted, self-hosted or off".into()),
        }
    }
}

/// A token bucket for each key. One of size zero has no limit.
struct Buckets {
    what: &'static str,
    size: u32,
    limiter: Option<DefaultKeyedRateLimiter<String>>,
}

impl Buckets {
    fn new(what: &'static str, size: u32, minutes: u64) -> Self {
        let quota =
            |size: NonZeroU32| Some(Quota::with_period(Duration::from_mins(minutes) / size.get())?.allow_burst(size));
        Self { what, size, limiter: NonZeroU32::new(size).and_then(quota).map(DefaultKeyedRateLimiter::keyed) }
    }

    fn spend(&self, key: String) -> Result<()> {
        let Some(limiter) = &self.limiter else { return Ok(()) };
        limiter.check_key(&key).map_err(|not_until| {
            too_many(self.what, self.size, not_until.wait_time_from(limiter.clock().now()).as_millis() as i64 + 1)
        })
    }
}

/// A count for each account, over a minute from its first use. One of size zero has no limit.
struct Windows {
    what: &'static str,
    size: u32,
    /// When each ends, and how much of it is used.
    open: Mutex<HashMap<i64, (i64, u32)>>,
}

impl Windows {
    fn new(what: &'static str, size: u32) -> Self {
        Self { what, size, open: Mutex::default() }
    }

    fn spend(&self, owner: i64) -> Result<()> {
        let (now, mut open) = (ids::now(), self.open.lock().unwrap_or_else(PoisonError::into_inner));
        let window = open.entry(owner).or_default();
        if window.0 <= now {
            *window = (now + MINUTE, 0);
        }
        if self.size > 0 && window.1 >= self.size {
            return Err(too_many(self.what, self.size, window.0 - now));
        }
        window.1 += 1;
        Ok(())
    }
}

pub fn too_many(what: &str, limit: u32, wait_milliseconds: i64) -> Error {
    let refusal =
        Reason::RateLimited.because(format!("too many {what}; try again in {} s", wait_milliseconds / 1000 + 1));
    Refusal { retry_at: Some(ids::now() + wait_milliseconds), limit: Some(limit), ..refusal }.into()
}

pub struct Limits {
    profile: LimitProfile,
    requests: Buckets,
    creations: Buckets,
    snapshots: Buckets,
    refreshes: Buckets,
    thumbnails: Buckets,
    connect_keys: Buckets,
    failed_authentications: Buckets,
    visits: Buckets,
    marks: Windows,
    conclusions: Windows,
}

impl Limits {
    pub fn new(profile: LimitProfile) -> Self {
        let scale = match profile {
            LimitProfile::Hosted => 1,
            LimitProfile::SelfHosted => 100,
            LimitProfile::Off => 0,
        };
        Self {
            profile,
            requests: Buckets::new("requests", 120 * scale, 1),
            creations: Buckets::new("new cards", 30 * scale, 1),
            snapshots: Buckets::new("page snapshots", 60 * scale, 1),
            refreshes: Buckets::new("refreshes", 6, 1),
            thumbnails: Buckets::new("image changes", 20, 1),
            connect_keys: Buckets::new("new connect keys", 10 * scale, 5),
            failed_authentications: Buckets::new("failed sign-ins", 60, 1),
            visits: Buckets::new("requests", 600 * scale, 1),
            marks: Windows::new("highlights and words", 120 * scale),
            conclusions: Windows::new("insights, reviews and changes of progress", 60 * scale),
        }
    }

    pub fn spend_request(&self, actor: &Actor) -> Result<()> {
        self.requests.spend(actor.client.clone().unwrap_or_default())
    }

    pub fn spend_creation(&self, actor: &Actor) -> Result<()> {
        self.creations.spend(actor.owner.to_string())
    }

    pub fn spend_snapshot(&self, actor: &Actor) -> Result<()> {
        self.snapshots.spend(actor.owner.to_string())
    }

    pub fn spend_refresh(&self, actor: &Actor) -> Result<()> {
        self.refreshes.spend(actor.owner.to_string())
    }

    pub fn spend_thumbnail(&self, actor: &Actor) -> Result<()> {
        self.thumbnails.spend(actor.owner.to_string())
    }

    pub fn spend_connect_key(&self, actor: &Actor) -> Result<()> {
        self.connect_keys.spend(subscriber(actor.address))
    }

    /// For a read of the catalog.
    pub fn spend_visit(&self, visitor: &Visitor) -> Result<()> {
        self.visits.spend(subscriber(visitor.address))
    }

    pub fn spend_mark(&self, actor: &Actor) -> Result<()> {
        self.marks.spend(actor.owner)
    }

    pub fn spend_conclusion(&self, actor: &Actor) -> Result<()> {
        self.conclusions.spend(actor.owner)
    }

    /// Spent only after a credential has failed, so a good one is never locked out.
    pub fn spend_failed_authentication(&self, address: Option<IpAddr>) -> Result<()> {
        self.failed_authentications.spend(subscriber(address))
    }

    pub fn forget_idle(&self) {
        let all = [
            &self.requests,
            &self.creations,
            &self.snapshots,
            &self.refreshes,
            &self.thumbnails,
            &self.connect_keys,
            &self.failed_authentications,
            &self.visits,
        ];
        all.iter().flat_map(|buckets| &buckets.limiter).for_each(|limiter| limiter.retain_recent());
    }

    /// Whether imports and exports have the caps of a public service.
    pub fn is_hosted(&self) -> bool {
        self.profile == LimitProfile::Hosted
    }

    pub fn cards_on(&self, plan: Plan) -> Option<u64> {
        (self.profile == LimitProfile::Hosted && plan != Plan::Pro).then_some(FREE_CARDS)
    }
}

/// Refuses unless the account's plan has room for one more card outside Trash.
pub async fn check_room(tx: &mut Tx<'_>) -> Result<()> {
    check_room_beyond(tx, 0).await
}

/// As if the account had `imagined` more cards than it has.
pub async fn check_room_beyond(tx: &mut Tx<'_>, imagined: u64) -> Result<()> {
    let (limits, count) = (&tx.library.limits, tx.tally.card_count as u64 + imagined);
    if limits.cards_on(Plan::Free).is_none_or(|limit| count < limit) {
        return Ok(());
    }
    let plan = sql!("SELECT plan FROM accounts WHERE key = ?", tx.owner()).row::<Text, String>(tx.db).await?;
    match limits.cards_on(plan.and_then(|plan| plan.parse().ok()).unwrap_or_default()) {
        Some(limit) => {
            Err(refuse(Reason::CardLimitReached, format!("the free plan holds {limit} cards outside Trash")))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// These refill faster than a test can spend them over HTTP.
    #[test]
    fn each_self_hosted_rate_ends_where_it_is_said_to() {
        let limits = Limits::new(LimitProfile::SelfHosted);
        let assert_ends_at = |limit: u32, spend: &dyn Fn() -> Result<()>| {
            let refusal = (0..limit * 4).find_map(|passed| Some((passed, spend().err()?)));
            let Some((passed, Error::Refused(refusal))) = refusal else { panic!("no limit near {limit}") };
            assert!(passed >= limit && refusal.limit == Some(limit), "refused after {passed} of {limit}");
        };
        for (buckets, limit) in [
            (&limits.requests, 12_000),
            (&limits.creations, 3000),
            (&limits.snapshots, 6000),
            (&limits.connect_keys, 1000),
            (&limits.visits, 60_000),
        ] {
            assert_ends_at(limit, &|| buckets.spend(String::new()));
        }
        assert_ends_at(12_000, &|| limits.marks.spend(1));
        assert_ends_at(6000, &|| limits.conclusions.spend(1));
    }
}
