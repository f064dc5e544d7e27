-- One schema for both engines. `store/migrate.rs` fills in the words in braces. Times are Unix milliseconds.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE accounts (
    key {SERIAL_KEY},
    id TEXT NOT NULL UNIQUE,
    email TEXT NOT NULL UNIQUE,
    name TEXT,
    is_admin BOOLEAN NOT NULL,
    plan TEXT NOT NULL DEFAULT 'free',
    locale TEXT NOT NULL DEFAULT 'en',
    created_at BIGINT NOT NULL,
    -- The time of the last write. It rises strictly, so it orders the account's changes.
    clock BIGINT NOT NULL DEFAULT 0,
    -- How many keys the account's cards have used.
    keys_used BIGINT NOT NULL DEFAULT 0,
    -- Cards outside Trash.
    card_count BIGINT NOT NULL DEFAULT 0,
    -- A bit for each language whose stems are in the account's word index.
    languages BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE credentials (
    id TEXT PRIMARY KEY,
    owner BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    scope TEXT NOT NULL,
    prefix TEXT NOT NULL,
    secret_hash {BYTES} NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    last_used_at BIGINT,
    revoked_at BIGINT
);
CREATE INDEX credentials_by_owner ON credentials (owner);

-- What lists filter and sort by. It is kept narrow, so that a scan reads few pages.
CREATE TABLE cards (
    -- (owner << 32) + a counter, so that an account's rows lie together here and in the word index.
    key {KEY},
    owner BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    is_favorited BOOLEAN NOT NULL,
    is_hidden BOOLEAN NOT NULL,
    pin_position BIGINT,
    completed_at BIGINT,
    archived_at BIGINT,
    trashed_at BIGINT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    price DOUBLE PRECISION,
    -- Of the text that is embedded. The card's vectors are current when theirs is the same.
    meaning_hash BIGINT NOT NULL
);
CREATE INDEX cards_by_saving ON cards (owner, saved_at, key);
CREATE INDEX cards_favorited ON cards (owner, saved_at, key) WHERE is_favorited;
CREATE INDEX cards_archived ON cards (owner, saved_at, key) WHERE archived_at IS NOT NULL;
CREATE INDEX cards_trashed ON cards (owner, saved_at, key) WHERE trashed_at IS NOT NULL;
CREATE INDEX cards_pinned ON cards (owner, pin_position) WHERE pin_position IS NOT NULL;

CREATE TABLE card_bodies (
    card {KEY} REFERENCES cards ON DELETE CASCADE,
    -- JSON: `cards::Details`.
    details TEXT NOT NULL,
    content TEXT NOT NULL
);

-- Values that a card is looked up by: tags, site, colours and the like. Derived from the card.
CREATE TABLE card_facets (
    owner BIGINT NOT NULL,
    facet TEXT NOT NULL,
    value TEXT NOT NULL,
    card BIGINT NOT NULL REFERENCES cards ON DELETE CASCADE,
    PRIMARY KEY (owner, facet, value, card)
) {CLUSTERED};
CREATE INDEX card_facets_by_card ON card_facets (card);

CREATE TABLE embeddings (
    card {KEY} REFERENCES cards ON DELETE CASCADE,
    owner BIGINT NOT NULL,
    model TEXT NOT NULL,
    -- Null until every passage has its vector.
    meaning_hash BIGINT,
    written_at BIGINT NOT NULL,
    -- Protobuf: `search::meaning::Vectors`.
    vectors {BYTES} NOT NULL
);
CREATE INDEX embeddings_by_writing ON embeddings (owner, written_at, card);

CREATE TABLE jobs (
    kind TEXT NOT NULL,
    -- The key of what the job is about.
    subject BIGINT NOT NULL,
    owner BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    priority BIGINT NOT NULL,
    -- When it may next be claimed. For a running job, that is the end of its lease.
    run_at BIGINT NOT NULL,
    lease BIGINT,
    attempts BIGINT NOT NULL DEFAULT 0,
    -- Where a job of many steps goes on from.
    progress BIGINT NOT NULL DEFAULT 0,
    failed_at BIGINT,
    error TEXT,
    PRIMARY KEY (kind, subject)
) {CLUSTERED};
CREATE INDEX jobs_in_turn ON jobs (kind, priority, run_at) WHERE failed_at IS NULL;
CREATE INDEX jobs_by_owner ON jobs (owner);

CREATE TABLE idempotency (
    owner BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    key_hash {BYTES} NOT NULL,
    request_hash {BYTES} NOT NULL,
    created_at BIGINT NOT NULL,
    response {BYTES} NOT NULL,
    PRIMARY KEY (owner, key_hash)
);
CREATE INDEX idempotency_by_age ON idempotency (created_at);
