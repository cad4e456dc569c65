//! Models, by recursive descent, with each production above its function.

use property::{Cursor, Dialect, Error, Kind, Language};

use super::ast::{
    Body, Branch, Command, Constant, Declarations, Model, Module, Name, Process, RewardItem, Rewards, Term,
    Variable,
};
use super::term::{Parser, list};
use crate::diagnostic::in_source;
use crate::expr::{MOST_DEPTH, Type, too_deep};
use crate::{Diagnostic, ModelKind};

const KINDS: [(&str, ModelKind); 8] = [
    ("dtmc", ModelKind::Dtmc),
    ("probabilistic", ModelKind::Dtmc),
    ("ctmc", ModelKind::Ctmc),
    ("stochastic", ModelKind::Ctmc),
    ("mdp", ModelKind::Mdp),
    ("nondeterministic", ModelKind::Mdp),
    ("pta", ModelKind::Pta),
    ("ma", ModelKind::Ma),
];

/// The keywords of models that are not supported, each with the name of such models.
const OTHER_KINDS: [(&str, &str); 11] = [
    ("pomdp", "partially observable models (POMDPs)"),
    ("popta", "partially observable models (POPTAs)"),
    ("observables", "partially observable models (POMDPs)"),
    ("observable", "partially observable models (POMDPs)"),
    ("idtmc", INTERVALS),
    ("imdp", INTERVALS),
    ("smg", "stochastic games"),
    ("csg", "concurrent stochastic games"),
    ("player", "stochastic games"),
    ("ctmdp", "continuous-time MDPs"),
    ("lts", "labelled transition systems"),
];
const INTERVALS: &str = "interval models";

impl Model {
    /// Reads `text`, whose [places](crate::Place) are to have the number `source`.
    pub fn parse(text: &str, source: usize) -> Result<Self, Diagnostic> {
        let tokens = property::tokenize(text, Dialect::Prism);
        let model = tokens.and_then(|tokens| Parser::new(source, false).model(&mut Cursor::new(&tokens)));
        model.map_err(|error| in_source(error, source))
    }

    /// Its kind.
    pub fn kind(&self) -> ModelKind {
        self.kind
    }
}

impl Parser {
    /// model = {kind | declaration | "global" variable | module | rewards | "init" term "endinit"
    ///         | "system" process "endsystem"}
    fn model(&self, tokens: &mut Cursor) -> Result<Model, Error> {
        let (mut kind, mut initial, mut composition) = (None, None, None);
        let (mut declarations, mut globals, mut modules, mut rewards) =
            <(_, Vec<_>, Vec<_>, Vec<_>)>::default();
        while let Some(token) = tokens.rest().first() {
            let once = |is_repeated, what| match is_repeated {
                true => Err(Error::new(format!("the model has {what} already"), token.span.clone())),
                false => Ok(()),
            };
            if let Some(&(_, found)) = KINDS.iter().find(|it| tokens.eat(it.0)) {
                once(kind.replace(found).is_some(), "a type")?;
            } else if let Some((_, name)) = OTHER_KINDS.iter().find(|it| it.0 == token.text) {
                return Err(Error::new(format!("{name} are not supported"), tokens.here())
                    .hint("the types are `dtmc`, `ctmc`, `mdp`, `ma` and `pta`"));
            } else if tokens.eat("global") {
                globals.push(self.variable(tokens)?);
            } else if tokens.eat("module") {
                modules.push(self.module(tokens)?);
            } else if tokens.eat("rewards") {
                rewards.push(self.rewards(tokens)?);
            } else if tokens.eat("init") {
                once(initial.replace(self.term(tokens)?).is_some(), "an `init ... endinit`")?;
                tokens.expect("endinit")?;
            } else if tokens.eat("system") {
                once(composition.replace(self.process(tokens, 0)?).is_some(), "a `system ... endsystem`")?;
                tokens.expect("endsystem")?;
            } else if !self.declaration(tokens, &mut declarations)? {
                return Err(tokens.expected("a declaration, such as `module`, `const`, `formula` or `label`"));
            }
        }
        if modules.is_empty() {
            return Err(Error::new("the model has no module", tokens.here()));
        }
        let kind = kind.unwrap_or(ModelKind::Mdp);
        Ok(Model {
            kind,
            declarations,
            globals,
            modules,
            initial,
            composition,
            rewards,
            origin: Default::default(),
        })
    }

    /// declaration = ("const" [type] | "rate" | "prob") name ["=" term] ";"
    ///             | "formula" name "=" term ";" | "label" quoted "=" term ";"
    ///
    /// Says whether there is one.
    pub(crate) fn declaration(&self, tokens: &mut Cursor, all: &mut Declarations) -> Result<bool, Error> {
        let names_type = |tokens: &Cursor| tokens.rest().get(1).is_some_and(|it| it.kind == Kind::Word);
        let is_old_form = (tokens.at("rate") || tokens.at("prob")) && names_type(tokens);
        if tokens.eat("const") || is_old_form {
            let ty = match tokens.rest().first().map(|it| it.text).filter(|_| names_type(tokens)) {
                Some("int") => Some(Type::Int),
                Some("bool") => Some(Type::Bool),
                Some("double" | "rate" | "prob") => Some(Type::Real),
                Some(_) => return Err(tokens.expected("`int`, `double` or `bool`")),
                None => None,
            };
            tokens.take(ty.iter().count());
            let name = self.name(tokens)?;
            let value = tokens.eat("=").then(|| self.term(tokens)).transpose()?;
            all.constants.push(Constant { name, ty: ty.unwrap_or(Type::Int), value });
        } else if tokens.eat("formula") {
            all.formulas.push((self.name(tokens)?, self.definition(tokens)?));
        } else if tokens.eat("label") {
            all.labels.push((self.quoted(tokens)?, self.definition(tokens)?));
        } else {
            return Ok(false);
        }
        tokens.expect(";").map(|()| true)
    }

    fn definition(&self, tokens: &mut Cursor) -> Result<Term, Error> {
        tokens.expect("=")?;
        self.term(tokens)
    }

    /// variable = name ":" ("[" term ".." term "]" | "bool" | "int" | "clock") ["init" term] ";"
    fn variable(&self, tokens: &mut Cursor) -> Result<Variable, Error> {
        let name = self.name(tokens)?;
        tokens.expect(":")?;
        let is_clock = tokens.eat("clock");
        let (ty, range) = if is_clock {
            (Type::Int, None)
        } else if tokens.eat("bool") {
            (Type::Bool, None)
        } else if tokens.eat("int") {
            (Type::Int, None)
        } else {
            let start = *tokens;
            let mut inside =
                tokens.brackets("[").map_err(|_| start.expected("`bool`, or a range such as `[0..9]`"))?;
            let low = self.term(&mut inside)?;
            inside.expect("..")?;
            (Type::Int, Some([low, self.formula(inside)?]))
        };
        let initial = tokens.eat("init").then(|| self.term(tokens)).transpose()?;
        tokens.expect(";").map(|()| Variable { name, ty, is_clock, range, initial })
    }

    /// module = name ({variable | invariant | command} | "=" name "[" name "=" name {"," name "=" name} "]") "endmodule"
    fn module(&self, tokens: &mut Cursor) -> Result<Module, Error> {
        let name = self.name(tokens)?;
        let body = if tokens.eat("=") {
            Body::Renamed(self.name(tokens)?, list(tokens.brackets("[")?, |it| self.pair(it, &["="]))?)
        } else {
            let (mut variables, mut commands, mut invariant) = (Vec::new(), Vec::new(), None);
            loop {
                if tokens.at("[") || tokens.at("<") {
                    commands.push(self.command(tokens)?);
                } else if tokens.sees(1, ":") {
                    variables.push(self.variable(tokens)?);
                } else if invariant.is_none() && tokens.eat("invariant") {
                    invariant = Some(self.term(tokens)?);
                    tokens.expect("endinvariant")?;
                } else {
                    break Body::Own(variables, commands, invariant);
                }
            }
        };
        let hint = "a module holds variables, as in `x : [0..9];`, and commands, as in `[] x<9 -> (x'=x+1);`";
        tokens.expect("endmodule").map_err(|error| error.hint(hint))?;
        Ok(Module { name, body })
    }

    fn pair(&self, tokens: &mut Cursor, between: &[&str]) -> Result<[Name; 2], Error> {
        let first = self.name(tokens)?;
        between.iter().try_for_each(|symbol| tokens.expect(symbol))?;
        Ok([first, self.name(tokens)?])
    }

    /// command = (action | "<>") term "->" branch {"+" branch} ";"
    fn command(&self, tokens: &mut Cursor) -> Result<Command, Error> {
        let start = *tokens;
        let is_markovian = tokens.eat("<");
        let action = if is_markovian { tokens.expect(">").map(|()| None) } else { self.action(tokens) }?;
        let guard = self.term(tokens)?;
        tokens.expect("->")?;
        let mut branches = vec![self.branch(tokens)?];
        while tokens.eat("+") {
            branches.push(self.branch(tokens)?);
        }
        tokens.expect(";")?;
        Ok(Command { action, is_markovian, guard, branches, place: self.place(start, tokens) })
    }

    /// action = "[" [name] "]"
    fn action(&self, tokens: &mut Cursor) -> Result<Option<Name>, Error> {
        let mut inside = tokens.brackets("[")?;
        let name = (!inside.rest().is_empty()).then(|| self.name(&mut inside)).transpose()?;
        inside.finish("action").map(|()| name)
    }

    /// branch = [term ":"] ("true" | assignment {"&" assignment});  assignment = "(" name "'" "=" term ")"
    fn branch(&self, tokens: &mut Cursor) -> Result<Branch, Error> {
        let hint = |error: Error| error.hint("a branch looks like `0.5 : (x'=x+1) & (y'=0)`");
        if tokens.at("[") {
            return Err(Error::new(format!("{INTERVALS} are not supported"), tokens.here())
                .hint("give each branch one probability"));
        }
        let has_weight =
            !(tokens.sees(2, "'") || tokens.sees(1, "'") || (tokens.at("true") && !tokens.sees(1, "?")));
        let weight = has_weight.then(|| self.term(tokens)).transpose()?;
        if has_weight {
            tokens.expect(":").map_err(hint)?;
        }
        let mut assignments = Vec::new();
        let mut goes_on = !tokens.eat("true");
        while goes_on {
            let mut inside = tokens.brackets("(").map_err(hint)?;
            let variable = self.name(&mut inside)?;
            inside.expect("'").and_then(|()| inside.expect("=")).map_err(hint)?;
            assignments.push((variable, self.formula(inside)?));
            goes_on = tokens.eat("&");
        }
        Ok(Branch { weight, assignments })
    }

    /// rewards = [quoted] {[action] term ":" term ";"} "endrewards"
    fn rewards(&self, tokens: &mut Cursor) -> Result<Rewards, Error> {
        let name = self.quoted(tokens).ok();
        let mut items = Vec::new();
        while !tokens.eat("endrewards") {
            let action = tokens.at("[").then(|| self.action(tokens)).transpose()?;
            let guard = self.term(tokens)?;
            tokens.expect(":")?;
            items.push(RewardItem { action, guard, value: self.term(tokens)? });
            tokens.expect(";")?;
        }
        Ok(Rewards { name, items })
    }

    /// From the loosest to the tightest, the operators are `||`, `|||` and `|[a,b]|`. This reads a process
    /// whose operators are at least at that `level`.
    fn process(&self, tokens: &mut Cursor, level: usize) -> Result<Process, Error> {
        let mut left = self.simple_process(tokens)?;
        for _ in 0..MOST_DEPTH {
            let (own, actions) = match tokens.rest().iter().take_while(|it| it.is("|")).count() {
                2 if level == 0 => (0, None),
                3 if level <= 1 => (1, Some(Vec::new())),
                1 if level <= 2 => {
                    tokens.take(1);
                    (2, Some(list(tokens.brackets("[")?, |it| self.name(it))?))
                }
                _ => return Ok(left),
            };
            (0..[2, 3, 1][own]).try_for_each(|_| tokens.expect("|"))?;
            left = Process::Parallel(Box::new(left), actions, Box::new(self.process(tokens, own + 1)?));
        }
        Err(Error::new(too_deep(), tokens.here()))
    }

    /// simple-process = (name | "(" process ")") {"/" "{" names "}" | "{" name "<-" name {"," name "<-" name} "}"}
    fn simple_process(&self, tokens: &mut Cursor) -> Result<Process, Error> {
        let mut process = if tokens.at("(") {
            let mut inside = tokens.brackets("(")?;
            let process = self.nested(&mut inside, |inside| self.process(inside, 0))?;
            inside.finish("composition").map(|()| process)?
        } else {
            Process::Module(self.name(tokens)?)
        };
        for _ in 0..MOST_DEPTH {
            process = if tokens.eat("/") {
                Process::Hidden(Box::new(process), list(tokens.brackets("{")?, |it| self.name(it))?)
            } else if tokens.at("{") {
                Process::Renamed(
                    Box::new(process),
                    list(tokens.brackets("{")?, |it| self.pair(it, &["<", "-"]))?,
                )
            } else {
                return Ok(process);
            };
        }
        Err(Error::new(too_deep(), tokens.here()))
    }
}
