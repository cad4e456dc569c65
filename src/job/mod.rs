//! What one call of `qprover` is to do.

mod task;

use std::path::Path;
use std::sync::Arc;

use frontend::Input;

use crate::message::{Message, PropertySource};
use crate::options::{Options, Stage};
pub(crate) use task::Task;

/// A program, and the properties to check in it.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) options: Options,
    pub(crate) input: Input,
    /// Those of the properties files, and then those of `--prop`. None only with `--dump cfg`.
    pub(crate) tasks: Vec<Task>,
}

impl Job {
    pub(crate) fn new(options: Options) -> Result<Self, Message> {
        let mut files = Vec::new();
        let mut sources = Vec::new();
        for path in &options.files {
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("c" | "i") => files.push(path.clone()),
                Some("props" | "pctl" | "csl") => sources.push(read_properties(path)?),
                Some("prism" | "pm" | "nm" | "sm") => {
                    return Err(Message::new(format!(
                        "{}: the PRISM language is not supported",
                        path.display()
                    )));
                }
                _ => {
                    return Err(Message::new(format!("{}: unknown kind of file", path.display()))
                        .hint("C files end in .c or .i, and properties files in .props, .pctl or .csl; give a property as --prop 'Pmax fail', in quotes"));
                }
            }
        }
        sources
            .extend(options.properties.iter().map(|text| PropertySource { file: None, text: text.clone() }));

        let mut tasks = Vec::new();
        for source in sources {
            tasks.extend(Task::all_of(&Arc::new(source), &options)?);
        }

        if files.is_empty() {
            return Err(Message::new("there is no C file to check"));
        }
        if tasks.is_empty() && !options.dumps_cfg() {
            return Err(Message::new("there is no property to check")
                .hint("give one as in --prop 'Pmax fail', or in a properties file"));
        }
        if options.dump == Some(Stage::BooleanProgram) && !options.refines() {
            return Err(
                Message::new("the explicit engine builds no Boolean program").hint("use --engine game")
            );
        }
        let input = Input {
            files,
            include_dirs: options.include_dirs.clone(),
            defines: options.defines.clone(),
            entry: options.entry.clone(),
        };
        Ok(Self { options, input, tasks })
    }
}

fn read_properties(path: &Path) -> Result<PropertySource, Message> {
    let file = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| Message::new(format!("cannot read {file}: {error}")))?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    Ok(PropertySource { file: Some(file), text })
}
