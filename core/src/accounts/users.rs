//! The accounts themselves.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use teak_proto::{
    Reason,
    pb::{self, Plan, Scope},
};

use super::{
    Actor,
    credential::{API, Credential},
    keys,
};
use crate::{
    Library,
    error::{Result, invalid, not_found, refuse},
    ids,
    store::{Db, schema::accounts, sql},
    text,
};

pub const MAX_NAME_CHARS: usize = 200;

#[derive(Queryable, Selectable)]
#[diesel(table_name = accounts)]
pub struct Account {
    pub key: i64,
    pub id: String,
    pub email: String,
    pub name: Option<String>,
    pub is_admin: bool,
    plan: String,
    pub locale: String,
    pub native_language: Option<String>,
    pub password_hash: Option<String>,
    pub created_at: i64,
    card_count: i64,
}

impl Account {
    /// The most that any of the account's credentials may do.
    pub fn full_scope(&self) -> Scope {
        if self.is_admin { Scope::Admin } else { Scope::Account }
    }
}

/// One that is being erased is not found.
pub async fn by_key(db: &mut Db, key: i64) -> Result<Account> {
    let account = accounts::table.find(key).filter(accounts::deleted_at.is_null()).select(Account::as_select());
    account.get_result(db).await.optional()?.ok_or_else(|| not_found("account"))
}

pub async fn by_email(db: &mut Db, email: &str) -> Result<Account> {
    let account = accounts::table.filter(accounts::email.eq(email.trim().to_lowercase())).select(Account::as_select());
    account.filter(accounts::deleted_at.is_null()).get_result(db).await.optional()?.ok_or_else(|| not_found("account"))
}

/// As it is stored.
pub fn checked_email(email: &str) -> Result<String> {
    let email = email.trim().to_lowercase();
    let is_address = email.split_once('@').is_some_and(|(local, domain)| {
        !local.is_empty() && !domain.is_empty() && !domain.contains('@') && email.len() <= 254
    });
    if !is_address || email.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Err(invalid("email: this is not an e-mail address"));
    }
    Ok(email)
}

pub async fn insert(db: &mut Db, email: &str, name: Option<String>, is_admin: bool) -> Result<Account> {
    let email = checked_email(email)?;
    let inserted = sql!(
        "INSERT INTO accounts (id, email, name, is_admin, created_at) VALUES (?, ?, ?, ? = 1, ?) ON CONFLICT DO NOTHING",
        ids::new_id(),
        &email,
        name,
        i64::from(is_admin),
        ids::now(),
    );
    if inserted.execute(db).await? == 0 {
        return Err(refuse(Reason::Conflict, format!("{email} already has an account")));
    }
    by_email(db, &email).await
}

pub async fn create(library: &Library, _: &Actor, request: pb::CreateUserRequest) -> Result<pb::CreateUserResponse> {
    let name = request.name.and_then(|name| text::label(&name, MAX_NAME_CHARS));
    let key = keys::new_api_key();
    let account = library.store.transact(async |db| {
        let account = insert(db, &request.email, name, request.is_admin).await?;
        Credential::key(account.key, API, "First key", account.full_scope(), &key, account.created_at)
            .insert(db)
            .await?;
        Ok(account)
    });
    let Account { id, email, .. } = account.await?;
    Ok(pb::CreateUserResponse { id, email, key })
}

pub async fn list(library: &Library, _: &Actor, _: pb::ListUsersRequest) -> Result<pb::ListUsersResponse> {
    let all = accounts::table.filter(accounts::deleted_at.is_null()).order(accounts::key).select(Account::as_select());
    let all: Vec<Account> = library.store.read(async |db| Ok(all.load(db).await?)).await?;
    Ok(pb::ListUsersResponse { items: all.into_iter().map(Into::into).collect() })
}

impl From<Account> for pb::User {
    fn from(Account { id, email, name, is_admin, card_count, created_at, plan, .. }: Account) -> Self {
        let plan = plan.parse::<Plan>().unwrap_or_default().into();
        Self { id, email, name, is_admin, card_count: card_count as u64, created_at, plan }
    }
}

pub async fn set_plan(library: &Library, _: &Actor, request: pb::SetPlanRequest) -> Result<pb::SetPlanResponse> {
    let plan = request.plan().word();
    plan.parse::<Plan>().map_err(|fault| invalid(format!("plan: {fault}")))?;
    let account = library.store.transact(async |db| {
        let account = by_email(db, &request.email).await?;
        diesel::update(accounts::table.find(account.key)).set(accounts::plan.eq(plan)).execute(db).await?;
        Ok(Account { plan: plan.into(), ..account })
    });
    Ok(pb::SetPlanResponse { user: Some(account.await?.into()) })
}

pub async fn me(library: &Library, actor: &Actor, _: pb::GetMeRequest) -> Result<pb::GetMeResponse> {
    let Account { id, email, name, plan, locale, card_count, .. } =
        library.store.read(async |db| by_key(db, actor.owner).await).await?;
    let settings_url = format!("{}/settings", library.config.public_url);
    let plan: Plan = plan.parse().unwrap_or_default();
    let card_limit = library.limits.cards_on(plan);
    let me =
        pb::Me { id, email, name, plan: plan.into(), card_count: card_count as u64, card_limit, locale, settings_url };
    Ok(pb::GetMeResponse { data: Some(me) })
}
