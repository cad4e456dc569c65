//! The findings as text, in each format. The caller prints the text, or writes it to a file.

pub(crate) mod chart;
mod ci;
pub(crate) mod csv;
pub(crate) mod excerpt;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod pcap;
pub(crate) mod plot;
mod runs;
pub(crate) mod sarif;
mod source;
pub(crate) mod summary;
pub(crate) mod table;
mod timeline;
mod trace;
mod xml;
