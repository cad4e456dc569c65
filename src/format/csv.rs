//! CSV (RFC 4180), with no cell that a spreadsheet would run as a formula.

/// The rows must be of one length.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(as_text)).expect("the rows are of one length");
    }
    String::from_utf8(writer.into_inner().expect("memory can be written")).expect("the cells are text")
}

/// Spreadsheets run a cell that starts like a formula even in quotes, but not after an apostrophe.
fn as_text(cell: String) -> String {
    let is_number = cell.parse::<f64>().is_ok_and(f64::is_finite);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number { format!("'{cell}") } else { cell }
}
