//! Random constant expressions, and what the freestanding headers and the predefined macros say.

use std::fmt::Write;

use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::Questions;

const EXPRESSIONS_PER_PROGRAM: usize = 30;

/// Numbers the arithmetic types.
const TYPE: &str = "#define TYPE(x) _Generic(x, _Bool: 1, char: 2, signed char: 3, unsigned char: 4, short: 5, \
    unsigned short: 6, int: 7, unsigned: 8, long: 9, unsigned long: 10, long long: 11, unsigned long long: 12, \
    float: 13, double: 14, long double: 15, default: 0)\n";

const TYPES: &str = "_Bool,char,signed char,unsigned char,short,unsigned short,int,unsigned,long,unsigned long,\
    long long,size_t,ptrdiff_t,wchar_t,int8_t,uint8_t,int16_t,uint16_t,int32_t,uint32_t,intptr_t,uintptr_t,intmax_t,\
    int_least16_t,uint_least32_t,int_fast8_t,uint_fast16_t,int_fast32_t";

const LEAVES: &str = "'a' '\\377' '\\200' L'a' L'\\177' sizeof(long) sizeof(L\"ab\") sizeof(1.5) sizeof(1.5L) \
    (int)(2.5*3) CHAR_MIN CHAR_MAX UCHAR_MAX SHRT_MIN INT_MIN INT_MAX UINT_MAX LONG_MIN LONG_MAX ULONG_MAX \
    SIZE_MAX PTRDIFF_MIN INT8_MIN INT16_MIN INT32_MIN UINT32_MAX INTPTR_MAX UINTMAX_MAX \
    INT_FAST16_MAX INT16_C(1) INT32_C(1) UINTMAX_C(1) WCHAR_MAX";

const MEASURES: &str = "__alignof__(long long),_Alignof(long long),__alignof__(double[2]),_Alignof(long double),\
    sizeof(word),_Alignof(struct { char c; } __attribute__((aligned))),\
    __alignof__(int __attribute__((vector_size(16)))),(long long)(char *)-1,TYPE(1.5),TYPE(1.5f + 1.5L),\
    TYPE(1.5f * 2),__FLT_EVAL_METHOD__,DBL_MANT_DIG,DBL_DIG,DBL_MIN_10_EXP,LDBL_MANT_DIG,LDBL_DIG,LDBL_MAX_EXP,\
    LDBL_MIN_EXP,LDBL_MAX_10_EXP,(int)(FLT_MAX / 1e37f),(int)(FLT_EPSILON * 1e9f),__BYTE_ORDER__";

/// Those that programs test.
const MACROS: &str = "__linux__ __unix__ __ELF__ __clang__ __LP64__ __CHAR_UNSIGNED__ __SIZEOF_INT128__ __STRICT_ANSI__ \
    __OPTIMIZE__ __OPTIMIZE_SIZE__ __BIG_ENDIAN__ __LITTLE_ENDIAN__ __x86_64__ __i386__ __arm__ \
    __aarch64__ __thumb__ __thumb2__ __ARMEB__ __ARM_ARCH __ARM_ARCH_6M__ __ARM_ARCH_7M__ __ARM_ARCH_7EM__ __ARM_PCS_VFP \
    __ARM_FEATURE_DSP __ARM_FEATURE_CLZ __ARM_FEATURE_UNALIGNED __riscv __riscv_xlen __riscv_mul __riscv_flen __mips__ \
    __mips64 __MIPSEL__ _MIPS_SIM __powerpc__ __powerpc64__ __s390x__ __AVR__ __AVR_ATmega328P__ __MSP430__";

fn pick<'a>(rng: &mut SmallRng, list: &'a str, separator: char) -> &'a str {
    list.split(separator).collect::<Vec<_>>().choose(rng).expect("the list has items")
}

/// `widest` is the size of `long long`.
pub(super) fn ask(questions: &mut Questions, rng: &mut SmallRng, widest: u64) {
    questions.declarations += TYPE;
    for _ in 0..EXPRESSIONS_PER_PROGRAM {
        let depth = rng.random_range(0..4);
        let expression = expression(rng, depth, widest);
        questions.numbers.extend([format!("TYPE({expression})"), expression]);
    }
}

/// It has no undefined behaviour but signed overflow, which compilers wrap in a constant.
fn expression(rng: &mut SmallRng, depth: u32, widest: u64) -> String {
    if depth == 0 {
        let value = (1_u64 << rng.random_range(0..8 * widest - 1)) - rng.random_range(0..2);
        let suffix = pick(rng, ",,,u,l,ul,ll", ',');
        return match rng.random_range(0..3) {
            0 => format!("{value}{suffix}"),
            1 => format!("{value:#x}{suffix}"),
            _ => pick(rng, LEAVES, ' ').into(),
        };
    }
    let [a, b] = [(); 2].map(|()| expression(rng, depth - 1, widest));
    match rng.random_range(0..8) {
        0 | 1 => format!("({})({a})", pick(rng, TYPES, ',')),
        2 => format!("{}({a})", pick(rng, "- ~ ! +", ' ')),
        3 => format!("({a}) {} (({b}) & 7)", pick(rng, "<< >>", ' ')),
        4 => format!("({a}) {} ((({b}) & 63) + 1)", pick(rng, "/ %", ' ')),
        5 => format!("sizeof(int) > 2 ? ({a}) : ({b})"),
        _ => format!("({a}) {} ({b})", pick(rng, "+ - * & | ^ < >= ==", ' ')),
    }
}

/// The questions that are the same for every seed.
pub(super) fn ask_of_headers(questions: &mut Questions) {
    // clang ignores this attribute in a type name.
    questions.declarations += "typedef int word __attribute__((mode(word)));\n";
    questions.numbers.extend(TYPES.split(',').map(|name| format!("TYPE(({name})0)")));
    questions.numbers.extend(LEAVES.split(' ').flat_map(|leaf| [leaf.into(), format!("TYPE({leaf})")]));
    questions.numbers.extend(MEASURES.split(',').map(Into::into));
    for name in MACROS.split(' ') {
        let _ = writeln!(
            questions.declarations,
            "#ifdef {name}\n#define IS{name} {name}\n#else\n#define IS{name} -1\n#endif"
        );
        questions.numbers.push(format!("IS{name}"));
    }
}
