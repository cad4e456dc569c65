//! The flags that are known to leave a program's meaning as it is, and some that are known not to.
//!
//! In each list, a word that ends in `*` stands for all that start with the rest of it.

use super::command::Flag;
use crate::target::Family;

/// Warnings, debugging information, outputs, dependencies, the assembler and the linker.
const DRIVER: &str = "-c -S -E -o -x -v -w -H -P -C -CC -pipe -time -save-temps* -W* -pedantic* -g* -p -pg -M* -dD -dM \
    -aux-info -dump* -R* -Qunused-arguments -Qn -Qy --param --coverage -coverage --serialize-diagnostics --verbose \
    -no-canonical-prefixes -canonical-prefixes -integrated-as -no-integrated-as -emit-llvm -target --gcc-toolchain \
    -include-pch -L -l -T -u -e -z -s -r -G* -Xlinker -Xassembler -static* -shared* -rdynamic -pie -no-pie -nostdlib \
    -nostartfiles -nodefaultlibs -nolibc -rtlib=* --rtlib=* -stdlib=* -unwindlib=* --ld-path=*";

/// Without their `-f` or `-fno-`. The optimisations keep the meaning of a program that has no undefined behaviour.
const CODE_GENERATION: &str = "diagnostics-* color-diagnostics caret-diagnostics ansi-escape-codes message-length=* \
    max-errors=* error-limit=* show-* track-macro-expansion* macro-backtrace-limit=* analyzer* syntax-only permissive \
    verbose-asm dump-* opt-info* time-* callgraph-info* stack-usage record-* debug-* var-tracking* dwarf2-cfi-asm \
    eliminate-unused-debug-* emit-struct-debug-* standalone-debug limit-debug-info file-prefix-map=* macro-prefix-map=* \
    canon-prefix-map canonical-system-headers working-directory ident random-seed=* pch-* dollars-in-identifiers \
    extended-identifiers input-charset=UTF-8 input-charset=utf-8 exec-charset=UTF-8 exec-charset=utf-8 \
    function-sections data-sections common zero-initialized-in-bss merge-constants merge-all-constants keep-* \
    visibility* semantic-interposition plt direct-access-external-data addrsig tls-model=* use-ld=* use-linker-plugin \
    use-init-array use-cxa-atexit integrated-as lto* fat-lto-objects whole-program split-lto-unit toplevel-reorder \
    unit-at-a-time section-anchors omit-frame-pointer unwind-tables asynchronous-unwind-tables rtti threadsafe-statics \
    stack-protector-explicit stack-clash-protection stack-check* split-stack cf-protection* zero-call-used-regs=* \
    harden-* patchable-function-entry=* profile-* test-coverage coverage-* auto-profile* branch-probabilities \
    builtin* asm gnu-keywords strict-aliasing strict-enums strict-flex-arrays* strict-volatile-bitfields wrapv-pointer \
    delete-null-pointer-checks isolate-erroneous-paths-* allow-store-data-races aggressive-loop-optimizations \
    finite-loops lifetime-dse stack-reuse=* conserve-stack lax-vector-conversions trapping-math rounding-math \
    signaling-nans excess-precision=fast pcc-struct-return reg-struct-return fixed-* call-used-* call-saved-* \
    inline* early-inlining indirect-inlining partial-inlining optimize-* align-* reorder-* unroll-* peel-loops \
    unswitch-loops split-* move-loop-* loop-* tree-* ipa-* graphite* vect* slp-vectorize sched* selective-scheduling* \
    modulo-sched* gcse* cse-* rerun-* peephole* ivopts ira-* lra-* if-conversion* jump-tables bit-tests thread-jumps \
    crossjumping caller-saves defer-pop delayed-branch dce dse devirtualize* expensive-optimizations \
    forward-propagate guess-branch-probability hoist-adjacent-loads predictive-commoning prefetch-loop-arrays \
    rename-registers shrink-wrap* store-merging strength-reduce tracer web code-hoisting printf-return-value \
    function-cse branch-count-reg combine-stack-adjustments compare-elim cprop-registers live-range-shrinkage";

/// These are harmless just where they turn something off.
const DEFAULTS: &str = "-fno-fast-math -fno-finite-math-only -fno-unsafe-math-optimizations -fno-associative-math \
    -fno-reciprocal-math -fsigned-zeros -fmath-errno -fno-sanitize* -fno-openmp -fno-instrument-functions \
    -fno-short-double -fno-leading-underscore -fsso-struct=native -mno-ms-bitfields";

/// The linker's flags that make a name stand for another.
const RENAMING: &str = "--wrap* -wrap* --defsym* -defsym*";

/// Files of specs that just choose libraries or harden the code.
const SPECS: &str = "nano.specs nosys.specs rdimon.specs rdpmon.specs semihost.specs redhat-hardened-* \
    redhat-annobin-* pie-compile.specs pie-link.specs no-pie-compile.specs no-pie-link.specs";

/// Each list with what its flags do.
const MEANINGFUL: [(&str, &str); 8] = [
    (
        "-Ofast -ffast-math -ffinite-math-only -funsafe-math-optimizations -fassociative-math -freciprocal-math \
        -fno-signed-zeros -ffp-model=fast",
        "changes floating-point results",
    ),
    ("-fsanitize*", "adds checks that can end the program"),
    ("-fopenmp* -fopenacc", "makes the program concurrent"),
    (
        "-fplugin* -fpass-plugin* -load -wrapper -specs -B* -mllvm --config*",
        "can change the compiler in any way",
    ),
    (
        "-mms-bitfields -fsso-struct=* -mstructure-size-boundary=* -mbit-align -mno-bit-align -malign-power -mabi=*",
        "changes the ABI",
    ),
    ("-m16 -m31 -mlarge -mlong64 -fshort-double", "changes the sizes of types"),
    ("-fexec-charset=* -fwide-exec-charset=* -finput-charset=*", "changes the bytes of strings"),
    ("-ftrivial-auto-var-init=*", "fills variables with a pattern of the compiler's own"),
];

/// Without their `-m` or `-mno-`.
fn machine_flags(family: Family) -> &'static str {
    match family {
        Family::X86 => {
            "red-zone stackrealign preferred-stack-boundary=* incoming-stack-boundary=* accumulate-outgoing-args \
            regparm=* indirect-branch* function-return=* retpoline* harden-sls=* fentry record-mcount nop-mcount \
            skip-rax-setup fp-ret-in-387 ieee-fp vzeroupper prefer-vector-width=* asm=* shstk abi=sysv \
            inline-all-stringops tls-direct-seg-refs"
        }
        Family::Arm => {
            "thumb-interwork apcs apcs-frame sched-prolog tp=* word-relocations slow-flash-data pure-code be8 be32 \
            single-pic-base pic-register=* pic-data-is-text-relative poke-function-name restrict-it implicit-it=* \
            fp16-format=* structure-size-boundary=8 general-regs-only asm-syntax-unified movt fix-*"
        }
        Family::Aarch64 => {
            "outline-atomics outline fix-* sign-return-address=* pc-relative-literal-loads harden-sls=*"
        }
        Family::Riscv => {
            "save-restore strict-align small-data-limit=* explicit-relocs plt div fdiv isa-spec=* riscv-attribute \
            branch-cost=* preferred-stack-boundary=* shorten-memrefs"
        }
        Family::Mips => {
            "abicalls shared plt xgot gpopt branch-likely interlink-* check-zero-division divide-* llsc nan=* \
            odd-spreg explicit-relocs fix-* compact-branches=* embedded-data"
        }
        Family::PowerPc => {
            "secure-plt bss-plt eabi sdata* multiple string strict-align isel update longcall minimal-toc regnames \
            relocatable* abi=elfv1 abi=elfv2 abi=altivec"
        }
        Family::S390 => "zarch backchain packed-stack hard-float stack-size=* stack-guard=* indirect-branch*",
        Family::Avr => {
            "call-prologues strict-X interrupts accumulate-args branch-cost=* tiny-stack gas-isr-prologues"
        }
        Family::Msp430 => "small hwmult=* inrt sim warn-* silicon-errata* code-region=* data-region=*",
    }
}

/// As above, for every family.
const MACHINE: &str =
    "tune=* cmodel=* relax long-calls omit-leaf-frame-pointer tls-dialect=* stack-protector-guard*";

pub(super) fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace()
        .any(|it| it.strip_suffix('*').map_or(word == it, |prefix| word.starts_with(prefix)))
}

pub(super) fn is_harmless(flag: &Flag, family: Family) -> bool {
    let name = flag.name.as_str();
    let stem = |prefix| name.strip_prefix(prefix).map(|rest: &str| rest.strip_prefix("no-").unwrap_or(rest));
    let specs = flag.value.as_deref().filter(|_| name == "-specs").and_then(|path| path.rsplit('/').next());
    let linked = if name == "-Xlinker" { flag.value.as_deref() } else { name.strip_prefix("-Wl,") };
    if linked.is_some_and(|words| words.split(',').any(|word| is_listed(word, RENAMING))) {
        return false;
    }
    is_listed(name, DRIVER)
        || is_listed(name, DEFAULTS)
        || specs.is_some_and(|file| is_listed(file, SPECS))
        || stem("-f").is_some_and(|it| is_listed(it, CODE_GENERATION))
        || stem("-m").is_some_and(|it| is_listed(it, MACHINE) || is_listed(it, machine_flags(family)))
}

/// What a flag does that is not honoured, if that is known.
pub(super) fn effect(flag: &str) -> Option<&'static str> {
    MEANINGFUL.iter().find(|(list, _)| is_listed(flag, list)).map(|&(_, effect)| effect)
}
