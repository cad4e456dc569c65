//! Explanations, witnesses and the HTML report.

mod page;
mod replay;
mod runs;

/// A file name that means something in HTML, XML, C, a shell and a spreadsheet.
const HOSTILE: &str = "=<script>\"a'\\ &??(*é.c";
