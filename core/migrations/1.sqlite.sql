-- Tokens are made in Rust. This tokenizer only splits them at spaces again. The rowid is the card's key.
CREATE VIRTUAL TABLE words USING fts5(
    tokens,
    content = '',
    contentless_delete = 1,
    tokenize = "ascii tokenchars '+#=^~_'"
);
-- Ordinary merges clear deleted rows away too. Extra ones for that purpose stall saves while many cards are retagged.
INSERT INTO words (words, rank) VALUES ('deletemerge', 0);
