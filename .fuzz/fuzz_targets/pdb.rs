//! A portable PDB, and every question that a stack trace or a view asks of one.

#![no_main]

use rclr_loader::pdb::Pdb;
use rclr_loader::{Table, TokenRange};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(pdb) = Pdb::parse(bytes) else { return };
    pdb.document_names().for_each(drop);
    for method in TokenRange::new(Table::MethodDef, 0..32) {
        pdb.locals(method);
        if let Some((document, _)) = pdb.locate(method, u32::MAX) {
            let _ = pdb.document_name(document);
        }
    }
});
