//! Csmith's programs, which hash all their globals: qprover must prove the checksum that gcc's code prints.

use std::io::{self, Error};
use std::path::Path;
use std::process::Command;

use crate::{Prover, Report, native};

/// Some of the programs never end. Nearly all others take a few milliseconds.
const NATIVE_SECONDS: &str = "0.3";

/// The exit status of `timeout` when it has ended its command.
const TIMED_OUT: i32 = 124;

/// Judges `count` programs that end, from the seed `first` on. `headers` holds `csmith.h`, and `options` go to
/// Csmith.
pub fn judge(
    prover: &Prover,
    first: u64,
    count: usize,
    headers: &Path,
    options: &[String],
) -> io::Result<Report> {
    let include = format!("-I{}", headers.display());
    let mut report = Report::default();
    for seed in first.. {
        if report.programs() == count {
            break;
        }
        // Csmith leaves a file in its working directory.
        let mut csmith = Command::new("csmith");
        csmith.current_dir(prover.folder()).args(["--seed", &seed.to_string()]).args(options);
        let text = native::output(&mut csmith)?;
        let program = native::compile(&prover.write("csmith.c", &text)?, &[&include])?;
        let run = Command::new("timeout").arg(NATIVE_SECONDS).arg(program).output()?;
        if run.status.code() == Some(TIMED_OUT) {
            report.replaced += 1;
            continue;
        }
        let printed = String::from_utf8_lossy(&run.stdout);
        let checksum = printed.trim().strip_prefix("checksum = ");
        let checksum = checksum.ok_or_else(|| Error::other(format!("seed {seed} prints no checksum")))?;
        let condition = format!("~crc32_context == 0x{checksum}u");
        prover.prove(
            format!("csmith_{seed}"),
            &text,
            std::slice::from_ref(&include),
            &condition,
            &mut report,
        )?;
    }
    Ok(report)
}
