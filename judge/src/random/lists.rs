//! Random programs on a linked list that is long enough to be folded, with tests of its length and its data.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::loops::pick;
use super::pieces::{below, bit, effect, program};
use super::program::Program;

/// The harness does not see the heap, so no line is a head. The list is never shorter than two nodes.
pub(super) fn with_a_list(seed: u64) -> Program {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let (kind, back) = (
        pick(rng, &["1", "1", "i % 2", "i / 4", "i % 3", "i"]),
        pick(rng, &["", "if (list) list->prev = p;\n"]),
    );
    let push = |kind: &str| {
        format!("p = calloc(1, sizeof *p);\np->kind = {kind};\np->next = list;\n{back}list = p;")
    };
    let length = format!("{} + {}", rng.random_range(6..12), below(rng, 4));
    let mut text = format!("list = 0;\nn = {length};\nfor (i = 0; i < n; i++) {{\n{}\n}}", push(kind));
    for _ in 0..rng.random_range(2..5) {
        let walk = format!("j = {} * 3;\nfor (p = list; j > 0 && p->next; j--) p = p->next;", below(rng, 3));
        let test = pick(rng, &["p->kind == 1", "!p->next", "p->prev == list"]);
        let change = match rng.random_range(0..9) {
            0 => push(bit(rng)),
            1 => "p = list;\nlist = list->next;\nlist->prev = 0;\nfree(p);".into(),
            2 => format!("{walk}\np->kind = {};", bit(rng)),
            3 => format!("{walk}\n{}", effect(rng, test)),
            4 => "for (q = 0; list; q = p) {\np = list;\nlist = p->next;\np->next = q;\np->prev = list;\n}\nlist = q;".into(),
            5 => format!("for (p = list; p->next;) p = p->next;\nj = {};\nif (j && p->prev) p = p->prev;\np->kind ^= 1;", bit(rng)),
            6 => "for (p = list; p; p = p->next) p->kind &= 1;".into(),
            _ => format!("j = 0;\nfor (p = list; p; p = p->next) j = (j + p->kind) % 2;\n{}", effect(rng, "j")),
        };
        text += &format!("\nif ({}) {{\n{change}\n}}", bit(rng));
    }
    let (step, test) = (pick(rng, &["1", "p->kind == 1"]), pick(rng, &["j < 3", "j % 2", "j > 8"]));
    text += &format!(
        "\nfor (j = 0, p = list; p; p = p->next) j = j < 10 ? j + ({step}) : j ^ 1;\n{}",
        effect(rng, test)
    );
    let pointer = "__typeof__(list)";
    program(&[("list", "struct { void *next, *prev; int kind; } *"), ("p", pointer), ("q", pointer)], text)
}
