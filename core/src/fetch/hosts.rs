//! Politeness toward each server: few connections at once, and none while it has asked for a rest.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::{Origin, Url};

use super::Fault;

const CONNECTIONS: usize = 4;

pub type Turn = OwnedSemaphorePermit;

#[derive(Clone)]
struct Host {
    turns: Arc<Semaphore>,
    rests_until: Instant,
}

#[derive(Default)]
pub struct Hosts(Mutex<HashMap<Origin, Host>>);

impl Hosts {
    fn with<T>(&self, url: &Url, look: impl FnOnce(&mut Host) -> T) -> T {
        let (mut hosts, now) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        hosts.retain(|_, host| Arc::strong_count(&host.turns) > 1 || host.rests_until > now);
        look(
            hosts
                .entry(url.origin())
                .or_insert_with(|| Host { turns: Semaphore::new(CONNECTIONS).into(), rests_until: now }),
        )
    }

    pub async fn turn(&self, url: &Url, patience: Duration) -> Result<Turn, Fault> {
        let turn = tokio::time::timeout(patience, self.with(url, |host| host.turns.clone()).acquire_owned()).await;
        match (self.with(url, |host| host.rests_until).checked_duration_since(Instant::now()), turn) {
            (None | Some(Duration::ZERO), Ok(Ok(turn))) => Ok(turn),
            (rest, _) => Err(rest.map_or(Fault::Busy, Fault::Resting)),
        }
    }

    pub fn rest(&self, url: &Url, length: Duration) {
        self.with(url, |host| host.rests_until = host.rests_until.max(Instant::now() + length));
    }
}
