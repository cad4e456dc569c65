//! A system's settings as the C that `include/qprover_net/system/network.h` asks for.
//!
//! Each chance is a constant in a call of its own, and one that is 0 leaves no code. So a system pays just for the faults
//! that it has.

use dashu::rational::RBig;

use super::{Burst, Contents, Delay, Link, Node, System};

pub(super) fn text(system: &System) -> String {
    let nodes = || (1..).zip(&system.nodes);
    let each = |wanted: fn(&Node) -> bool| -> String {
        nodes().filter(|it| wanted(it.1)).map(|(number, _)| format!(" X({number})")).collect()
    };
    let (hosts, programs) = (each(|_| true), each(has_program));
    let settings: String = system.nodes.iter().map(setting).collect();
    let turns: String = system.nodes.iter().map(turn).collect();
    let boots: String = nodes().map(|(number, node)| boot(number, node)).collect();
    let [lost, doubled, delay] =
        [loss, |link: &Link| coin(&link.duplicate), |link: &Link| delay(&link.delay)]
            .map(|result| by_link(system, result));
    let (count, has_short_reads, reset) = (system.nodes.len(), system.short_reads, coin(&system.reset));
    format!(
        "enum {{ qprover__NODES = {count}, qprover__HAS_SHORT_READS = {has_short_reads} }};
#define qprover__EACH_HOST(X){hosts}
#define qprover__EACH_PROGRAM(X){programs}
qprover__EACH_HOST(qprover__declare_host)
static const struct qprover__setting qprover__settings[] = {{{{0}}{settings}}};
static struct qprover__turn qprover__processes[] = {{{{0}}{turns}}};
static bool qprover__is_bad[1 + qprover__NODES][1 + qprover__NODES];
static void qprover__start(void) {{\n{boots}}}
static bool qprover__is_lost(int from, int to) {{\n{lost}}}
static bool qprover__is_doubled(int from, int to) {{\n{doubled}}}
static qprover__time qprover__delay(int from, int to) {{\n{delay}}}
static bool qprover__is_reset(void) {{ return {reset}; }}
"
    )
}

fn has_program(node: &Node) -> bool {
    !node.program.files.is_empty()
}

fn setting(node: &Node) -> String {
    format!(
        ", {{{}, {}u, {}}}",
        string(&node.name),
        node.address.to_bits(),
        has_program(node) && !node.is_daemon
    )
}

fn turn(node: &Node) -> String {
    format!(", {{.left = {}, .can_run = {}}}", node.start, node.start == 0)
}

fn boot(number: usize, node: &Node) -> String {
    let add =
        |path: &str, text: &str, size| format!("qprover__on({number}, add_file)({path}, {text}, {size});\n");
    let files = node.files.iter().map(|(path, contents)| match contents {
        Contents::Text(text) => add(&string(path), &string(text), text.len() as u64),
        Contents::Any(size) => add(&string(path), "NULL", *size),
    });
    let stdin = (!node.stdin.is_empty()).then(|| add("NULL", &string(&node.stdin), node.stdin.len() as u64));
    let first = format!("qprover__on({number}, boot)({number}, {}u);\n", node.address.to_bits());
    [first].into_iter().chain(stdin).chain(files).collect()
}

/// A string literal. Nothing in the text can end it, or be a trigraph.
fn string(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' ' | b'.' | b'/' | b'_' | b'-' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

/// The body of a function of `from` and `to`.
fn by_link(system: &System, result: fn(&Link) -> String) -> String {
    let usual = result(&system.network);
    let special = system.links.iter().map(|(ends, link)| (ends, result(link))).filter(|it| it.1 != usual);
    let tests = special
        .map(|((from, to), own)| format!("if (from == {} && to == {}) return {own};\n", from + 1, to + 1));
    tests.collect::<String>() + &format!("return {usual};\n")
}

fn coin(chance: &RBig) -> String {
    if chance.is_int() {
        return chance.to_string();
    }
    format!("coin({}.0 / {}.0)", chance.numerator(), chance.denominator())
}

fn loss(link: &Link) -> String {
    let Some(Burst { enter, leave, loss }) = &link.burst else { return coin(&link.loss) };
    let [enter, leave, bad, good] = [enter, leave, loss, &link.loss].map(coin);
    format!("(qprover__is_bad[from][to] = qprover__is_bad[from][to] ? !{leave} : {enter}) ? {bad} : {good}")
}

/// A distribution is a chain of coins, each given that those before it have failed.
fn delay(delay: &Delay) -> String {
    match delay {
        Delay::Chosen(times) if times.len() == 1 => times[0].to_string(),
        Delay::Chosen(times) => {
            let list: String = times.iter().map(|time| format!("{time}, ")).collect();
            format!("({{ static const qprover__time times[] = {{{list}}}; times[ndet({})]; }})", times.len())
        }
        Delay::Drawn(times) => {
            let mut left = RBig::ONE;
            let tests = times.iter().map(|(time, chance)| {
                let given = chance / &left;
                left -= chance;
                if left.is_zero() { time.to_string() } else { format!("{} ? {time} : ", coin(&given)) }
            });
            tests.collect()
        }
    }
}
