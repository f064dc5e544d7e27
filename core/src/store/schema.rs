//! The tables that are reached through diesel's typed queries. `migrations/` explains their columns.

diesel::table! {
    accounts (key) {
        key -> BigInt,
        id -> Text,
        email -> Text,
        name -> Nullable<Text>,
        is_admin -> Bool,
        plan -> Text,
        locale -> Text,
        created_at -> BigInt,
        clock -> BigInt,
        keys_used -> BigInt,
        card_count -> BigInt,
        languages -> BigInt,
    }
}

diesel::table! {
    credentials (id) {
        id -> Text,
        owner -> BigInt,
        kind -> Text,
        name -> Text,
        scope -> Text,
        prefix -> Text,
        secret_hash -> Binary,
        created_at -> BigInt,
        last_used_at -> Nullable<BigInt>,
        revoked_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    cards (key) {
        key -> BigInt,
        owner -> BigInt,
        id -> Text,
        kind -> Text,
        is_favorited -> Bool,
        is_hidden -> Bool,
        pin_position -> Nullable<BigInt>,
        completed_at -> Nullable<BigInt>,
        archived_at -> Nullable<BigInt>,
        trashed_at -> Nullable<BigInt>,
        created_at -> BigInt,
        updated_at -> BigInt,
        saved_at -> BigInt,
        price -> Nullable<Double>,
        meaning_hash -> BigInt,
    }
}

diesel::table! {
    card_bodies (card) {
        card -> BigInt,
        details -> Text,
        content -> Text,
    }
}

diesel::joinable!(card_bodies -> cards (card));
diesel::allow_tables_to_appear_in_same_query!(cards, card_bodies);
