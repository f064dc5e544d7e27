-- Tokens are made in Rust. This tokenizer only splits them at spaces again. A rowid is the key of what is indexed,
-- followed by a byte for its length.
CREATE VIRTUAL TABLE card_words USING fts5(
    tokens, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#=^~_'"
);
CREATE VIRTUAL TABLE chapter_words USING fts5(
    tokens, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#=^~_'"
);
CREATE VIRTUAL TABLE title_words USING fts5(
    tokens, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#=^~_'"
);
-- Ordinary merges clear deleted rows away too. Extra ones for that purpose stall saves while many cards are retagged.
INSERT INTO card_words (card_words, rank) VALUES ('deletemerge', 0);
