//! `[network]` and `[[link]]`.

use dashu::rational::RBig;
use diagnostics::Diagnostic;
use frontend::system::{Burst, Delay, Link, System};

use super::value::{Table, Value};

const MOST_DELAYS: usize = 256;

/// The system has its nodes.
pub(super) fn read(system: &mut System, root: &Table) -> Result<(), Diagnostic> {
    let keys = ["loss", "delay_ms", "duplicate", "burst", "reset", "short_reads"];
    if let Some(network) = root.read("network", |it| it.table(&keys))? {
        system.network = link(&network, &Link::default())?;
        system.reset = network.read("reset", Value::chance)?.unwrap_or_default();
        system.short_reads = network.read("short_reads", Value::flag)?.unwrap_or_default();
    }
    root.each("link", |whole| {
        let table = whole.table(&["from", "to", "loss", "delay_ms", "duplicate", "burst"])?;
        let (from, to) = (node(system, &table.require("from")?)?, node(system, &table.require("to")?)?);
        let [sender, receiver] = [from, to].map(|index| &system.nodes[index].name);
        if from == to {
            let error = whole.refuse(format!("this link leads from `{sender}` to itself"));
            return Err(error.hint("loopback is always perfect"));
        }
        if system.links.insert((from, to), link(&table, &system.network)?).is_some() {
            return Err(whole.refuse(format!("the link from `{sender}` to `{receiver}` is described twice")));
        }
        Ok(())
    })?;
    Ok(())
}

fn node(system: &System, value: &Value) -> Result<usize, Diagnostic> {
    let (name, names) = (value.text()?, system.nodes.iter().map(|node| node.name.as_str()));
    let found = names.clone().position(|other| other == name);
    found.ok_or_else(|| value.refuse(format!("there is no node `{name}`")).suggest(name, names))
}

/// What the table leaves out is as in `usual`.
fn link(table: &Table, usual: &Link) -> Result<Link, Diagnostic> {
    Ok(Link {
        loss: table.read("loss", Value::chance)?.unwrap_or(usual.loss.clone()),
        duplicate: table.read("duplicate", Value::chance)?.unwrap_or(usual.duplicate.clone()),
        delay: table.read("delay_ms", delay)?.unwrap_or(usual.delay.clone()),
        burst: table.read("burst", burst)?.or(usual.burst.clone()),
    })
}

fn burst(value: &Value) -> Result<Burst, Diagnostic> {
    let table = value.table(&["enter", "leave", "loss"])?;
    let chance = |key| table.require(key)?.chance();
    Ok(Burst { enter: chance("enter")?, leave: chance("leave")?, loss: chance("loss")? })
}

fn delay(value: &Value) -> Result<Delay, Diagnostic> {
    let items = if value.is_list() { value.list()? } else { vec![value.clone()] };
    if items.is_empty() || items.len() > MOST_DELAYS {
        return Err(value.refuse(format!("`delay_ms` must list from 1 to {MOST_DELAYS} times")));
    } else if !items[0].is_table() {
        return items.iter().map(Value::microseconds).collect::<Result<_, _>>().map(Delay::Chosen);
    }
    let outcome = |item: &Value| {
        let table = item.table(&["ms", "p"])?;
        Ok((table.require("ms")?.microseconds()?, table.require("p")?.chance()?))
    };
    let mut outcomes = items.iter().map(outcome).collect::<Result<Vec<_>, Diagnostic>>()?;
    let sum = outcomes.iter().fold(RBig::ZERO, |sum, (_, chance)| sum + chance);
    if sum != RBig::ONE {
        let error = value.refuse(format!("the probabilities of `delay_ms` sum to {sum}, and not to 1"));
        return Err(error.hint("numbers are exact, so write a third as \"1/3\""));
    }
    outcomes.retain(|(_, chance)| !chance.is_zero());
    Ok(Delay::Drawn(outcomes))
}
