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
        native_language -> Nullable<Text>,
        password_hash -> Nullable<Text>,
        deleted_at -> Nullable<BigInt>,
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
        secret_hash -> Nullable<Binary>,
        client_id -> Nullable<Text>,
        redirect_host -> Nullable<Text>,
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

diesel::table! {
    folders (key) {
        key -> BigInt,
        owner -> BigInt,
        id -> Text,
        name -> Text,
        folded_name -> Nullable<Text>,
        color -> Nullable<Text>,
        #[sql_name = "query"]
        smart_query -> Nullable<Text>,
        auto_tags -> Nullable<Text>,
        auto_file_query -> Nullable<Text>,
        auto_file_enabled -> Bool,
        auto_file_since -> BigInt,
        rule_run_id -> Nullable<Text>,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

diesel::table! {
    rule_runs (key) {
        key -> BigInt,
        id -> Text,
        folder -> BigInt,
        status -> Text,
        tags -> Text,
        filed_count -> BigInt,
        tagged_count -> BigInt,
        created_at -> BigInt,
        completed_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    tag_operations (key) {
        key -> BigInt,
        owner -> BigInt,
        id -> Text,
        kind -> Text,
        from_tag -> Text,
        to_tag -> Nullable<Text>,
        total -> BigInt,
        processed -> BigInt,
        changed -> BigInt,
        created_at -> BigInt,
        updated_at -> BigInt,
        completed_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    files (key) {
        key -> Text,
        owner -> BigInt,
        state -> Text,
        purpose -> Text,
        name -> Text,
        mime_type -> Text,
        size -> BigInt,
        etag -> Nullable<Text>,
        holder -> Nullable<BigInt>,
        created_at -> BigInt,
    }
}

diesel::joinable!(card_bodies -> cards (card));
diesel::allow_tables_to_appear_in_same_query!(cards, card_bodies);
