//! The rows for imports, exports and backups.

use teak_proto::{Core, pb};
use teak_tests::{User, block_on};

use super::{ADMIN, Call, read, text, write};
use crate::moving::stored;

pub struct Moves {
    /// It has one entry that failed.
    pub import: String,
    pub export: String,
    /// The key of a file that no import has yet.
    pub unclaimed: String,
}

impl Moves {
    pub fn of(user: &User, word: &str) -> Self {
        let file = format!("url\nhttps://example.com/imported/{word}\njavascript:{word}\n");
        let import = text(&user.import(&[], &file).ok()["id"]);
        user.export("archive");
        Self { import, export: text(&user.wait_for_export()["id"]), unclaimed: stored(user, &file) }
    }
}

#[allow(clippy::needless_update)]
pub fn call_moving(core: &Core, theirs: &Moves) -> Vec<Call> {
    calls! { core;
        imports.create_import_upload(CreateImportUploadRequest { file_size: 5_u64 }) => write("OK");
        imports.start_import(StartImportRequest { file_key: &theirs.unclaimed }) => write("INVALID_STORAGE_KEY");
        imports.get_import(GetImportRequest { import_id: &theirs.import }) => read("NOT_FOUND");
        imports.list_import_remarks(ListImportRemarksRequest { import_id: &theirs.import }) => read("NOT_FOUND");

        exports.get_latest_export(GetLatestExportRequest {}) => read("OK");
        exports.start_export(StartExportRequest {}) => write("OK");

        backups.take_backup(TakeBackupRequest {}) => ADMIN;
    }
}
