//! The simulated host, whose C is in `include/qprover_net/`. `qprover_net.h` and the nodes of a system share its kernel
//! and its C library, and differ in the world around those.

/// The parts as one text. Each uses just those before it.
macro_rules! parts {
    ($($part:literal),* $(,)?) => {
        concat!($(include_str!(concat!("../include/qprover_net/", $part, ".h")), "\n",)*)
    };
}

macro_rules! kernel {
    () => {
        parts![
            "kernel/clock",
            "kernel/signal",
            "kernel/watch",
            "kernel/descriptor",
            "kernel/address",
            "kernel/packet",
            "kernel/delivery",
            "kernel/schedule",
            "kernel/binding",
            "kernel/ancillary",
            "kernel/send",
            "kernel/receive",
            "kernel/socket",
            "kernel/options",
            "kernel/pipe",
            "kernel/counter",
            "kernel/poll",
            "kernel/epoll",
        ]
    };
}

macro_rules! libc {
    () => {
        parts![
            "libc/return",
            "libc/time",
            "libc/descriptor",
            "libc/transfer",
            "libc/socket",
            "libc/wait",
            "libc/glibc",
            "libc/time64",
            "libc/unmodelled",
        ]
    };
}

macro_rules! system_state {
    () => {
        parts!["system/preface", "headers", "platform", "linux", "system/transit", "kernel/state"]
    };
}

/// The name and the text of each header that a program finds without `-I`. They also compile natively.
pub const HEADERS: [(&str, &str); 2] = [
    ("qprover.h", include_str!("../include/qprover.h")),
    (
        "qprover_net.h",
        concat!(
            parts!["preface", "headers", "interface", "platform", "linux", "kernel/state"],
            kernel!(),
            parts!["world/channel", "world/files"],
            libc!(),
            parts!["libc/outside"],
            // The preface opens the include guard.
            "#endif\n"
        ),
    ),
];

/// The translation unit that is linked to each node of a system.
pub(crate) const NODE: &str = concat!(
    system_state!(),
    parts!["system/wire", "system/hooks"],
    kernel!(),
    parts![
        "system/output",
        "system/icmp",
        "system/connection",
        "system/stream",
        "system/node",
        "system/files"
    ],
    libc!(),
    parts![
        "system/file_calls",
        "system/buffer",
        "system/stdio",
        "system/scan",
        "system/identity",
        "system/unmodelled"
    ],
);

/// What comes before the settings of a system in the translation unit of its network, and what comes after them.
pub(crate) const NETWORK: [&str; 2] =
    [concat!(system_state!(), parts!["kernel/packet", "system/hosts"]), parts!["system/network"]];
