//! Lists in an order that a card has by itself: by time, by pin, or shuffled.

use diesel::sql_types::BigInt;

use super::condition::Condition;
use crate::{
    error::Result,
    ids,
    store::{Db, Sql, sql},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Newest,
    Oldest,
    Pins,
    Shuffle(i64),
}

/// A card's place in an order.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Place {
    #[prost(int64, tag = "1")]
    pub position: i64,
    #[prost(int64, tag = "2")]
    pub key: i64,
}

/// Where to look. An account is walked in order until a page is full, while a few of its cards are fetched and sorted.
#[derive(Clone)]
pub enum Among {
    Account(i64),
    Few(Vec<i64>),
}

/// Cards that follow one another in an order.
pub struct Stretch {
    /// The lowest and the highest.
    pub keys: (i64, i64),
    pub holds: Condition,
}

impl Order {
    fn position(self) -> Sql {
        match self {
            Self::Newest | Self::Oldest => sql!("c.saved_at"),
            Self::Pins => sql!("c.pin_position"),
            Self::Shuffle(seed) => {
                // A cube modulo a prime: arithmetic that both engines have, and that never overflows.
                const PRIME: i64 = 2_147_483_579;
                let number = |name: &str| ids::fingerprint([name, &seed.to_string()]).rem_euclid(PRIME - 1) + 1;
                let mixed = || sql!("(((c.key & 4294967295) * ? + ?) % ?)", number("times"), number("plus"), PRIME);
                sql!("(? * ? % ? * ? % ?)", mixed(), mixed(), PRIME, mixed(), PRIME)
            }
        }
    }

    fn select(self, among: Among, condition: Condition, after: Option<Place>, limit: usize) -> Sql {
        let (beyond, direction) = if self == Self::Newest { (sql!("<"), sql!("DESC")) } else { (sql!(">"), sql!("")) };
        let after =
            after.map(|Place { position, key }| sql!("(?, c.key) ? (?, ?)", self.position(), beyond, position, key));
        let among = match among {
            Among::Account(owner) => sql!("c.owner = ?", owner),
            Among::Few(keys) => Condition::among(keys).into(),
        };
        let places = sql!(
            "SELECT ? AS position, c.key FROM cards c WHERE ? AND ? ORDER BY 1 ?, 2 ? LIMIT ?",
            self.position(),
            among,
            Condition::all([condition].into_iter().chain(after.map(Into::into))),
            direction.clone(),
            direction,
            limit as i64,
        );
        places.planned_each_time()
    }

    /// The places of the first `limit` cards beyond `after`.
    pub async fn places(
        self,
        db: &mut Db,
        among: Among,
        condition: Condition,
        after: Option<Place>,
        limit: usize,
    ) -> Result<Vec<Place>> {
        if condition.is_impossible() {
            return Ok(Vec::new());
        }
        let places = self.select(among, condition, after, limit).rows::<(BigInt, BigInt), _>(db).await?;
        Ok(places.into_iter().map(|(position, key)| Place { position, key }).collect())
    }

    /// A stretch of at most `size` cards that begins right after `after`. Only the orders by time have them.
    pub async fn stretch(self, db: &mut Db, owner: i64, after: Option<Place>, size: usize) -> Result<Option<Stretch>> {
        let (furthest, short_of) = match self {
            Self::Newest => (sql!("min"), sql!(">")),
            Self::Oldest => (sql!("max"), sql!("<")),
            Self::Pins | Self::Shuffle(_) => return Ok(None),
        };
        let next = self.select(Among::Account(owner), Condition::Known(true), after, size);
        let ends = sql!("SELECT min(key), max(key), ?(position) FROM (?) next HAVING count(*) > 0", furthest, next);
        let ends = ends.row::<(BigInt, BigInt, BigInt), (i64, i64, i64)>(db).await?;
        Ok(ends.map(|(first, last, end)| Stretch {
            keys: (first, last),
            // The keys keep out what is saved meanwhile, and the plus keeps their index from being chosen.
            holds: sql!("? ? ? AND +c.key BETWEEN ? AND ?", self.position(), short_of, end, first, last).into(),
        }))
    }
}
