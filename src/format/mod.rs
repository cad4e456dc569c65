//! Numbers and tables as text, for the reports and the exports alike.

pub(crate) mod csv;
pub(crate) mod decimal;
