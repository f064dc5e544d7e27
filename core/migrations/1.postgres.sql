CREATE EXTENSION IF NOT EXISTS btree_gin;

-- A tsvector holds few positions, so a long text takes several overlapping rows.
CREATE TABLE words (
    document BIGINT NOT NULL,
    owner BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    tokens TSVECTOR NOT NULL
);
CREATE INDEX words_by_document ON words (document);
-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX words_by_token ON words USING gin (owner, tokens) WITH (gin_pending_list_limit = 256);
