//! `--witness`: the compiled program takes the run, or says where it leaves it.

use std::path::Path;

use super::HOSTILE;
use crate::common::project::{MESSAGES, Project, assert_has};
use crate::common::{Finished, ROOT, finish};

const FOLLOWED: &str = "qprover: the run has followed the witness to its end\n";
const CC: &str = "qprover --print-header > qprover.h && cc -g -DQPROVER_REPLAY -I. -include qprover.h";

/// Saves a witness, and runs the command that qprover then gives.
fn replay(project: &Project, arguments: &str, status: i32) -> Finished {
    let stderr = project.run(&format!("{arguments} --witness run.c"), status).stderr;
    let command = stderr.lines().map(str::trim).find(|line| line.starts_with("cc ")).expect(&stderr);
    let headers = stderr.split('`').filter(|quoted| quoted.starts_with("qprover --print-header"));
    finish(&mut project.shell(&headers.chain([command]).collect::<Vec<_>>().join(" && ")))
}

#[track_caller]
fn assert_follows(run: &Finished, status: i32) {
    assert!(run.status == Some(status) && run.stderr.ends_with(FOLLOWED), "{run:?}");
}

#[test]
fn what_has_no_definition_gets_a_stand_in() {
    let project = Project::new(
        r#"#include <errno.h>
        #include <stdio.h>
        #include <stdlib.h>
        struct pair { short a, b; };
        struct pair pair(void);
        int fill(double scale, const char *name, unsigned char *buffer), nondet_never(void);
        int renamed(void) __asm__("other_name");
        char *lookup(void);
        void finish(void);
        extern int mode;
        int main(void) {
            unsigned char buffer[4];
            int number;
            char *name = lookup();
            FILE *log = fopen("log", "w");
            finish();
            if (!name || !log || name[2] != 'x' || mode != MODE) return nondet_never() & 0;
            if (fill(1.5, "in", buffer) != -3 || errno != EINTR || buffer[3] != 200) return 0;
            if (scanf("%d", &number) != 1 || number != 77 || pair().b != 9 || renamed() != 5) return 0;
            if (rand() % 10 != 3 || uniform(6) != 4) return 0;
            fprintf(log, "got there\n");
            return 7;
        }"#,
    );
    let run = replay(&project, "main.c --const MODE=12 --prop 'P<=0 exit_status == 7'", 1);
    assert_follows(&run, 7);
    assert_eq!(run.stdout, "got there\n");
    assert!(!project.0.path().join("log").exists());
}

/// The models of the host are compiled into the witness, and nothing reaches a file, a socket or another process.
#[test]
fn standard_calls_are_replayed_by_their_models() {
    let project = Project::new(
        r#"#include <errno.h>
        #include <poll.h>
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <sys/socket.h>
        #include <time.h>
        #include <unistd.h>
        static int calls;
        static void count(int number) { calls++; }
        int main(int argc, char **argv) {
            char line[8] = "", word[4] = "", head[2] = "", tail[2] = "";
            struct iovec parts[2] = {{head, 2}, {tail, 2}};
            struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
            struct pollfd watched = {9, POLLIN};
            time_t now;
            FILE *file = fopen("absent", "r");
            signal(SIGWINCH, count);
            if (!file || !fgets(line, sizeof line, file) || line[1] != 'x' || getc(file) != EOF || !feof(file)) return 0;
            if (scanf("%3s", word) != 1 || *word != 'y' || poll(&watched, 1, -1) != 1 || !(watched.revents & POLLIN)) return 0;
            if (recvmsg(9, &message, 0) != 3 || *tail != 'z' || read(9, head, 2) != -1 || errno != EAGAIN) return 0;
            if (time(&now) != 86400 || now != 86400 || sleep(9999) || fclose(file)) return 0;
            if (kill(getpid(), SIGWINCH) || calls != 1 || getenv("PATH") || *argv[0] != 'q') return 0;
            return coin(0.5) ? atoi(getenv("STATUS")) : 0;
        }"#,
    );
    let arguments = "main.c --env STATUS=7 --argv0 q --prop 'P<=0 exit_status == 7'";
    assert_has(&project.run(arguments, 1).stdout, &["errno after read() is 11"]);
    assert_follows(&replay(&project, arguments, 1), 7);
}

#[test]
fn a_fraction_is_replayed() {
    let project = Project::new(
        "#include <stdlib.h>\nint main(void) { srand48(3); return (int)(drand48() * 8) == 5 ? 7 : 0; }",
    );
    assert_follows(&replay(&project, "main.c --prop 'P<=0 exit_status == 7'", 1), 7);
}

/// They share one file there, so their own names must differ.
#[test]
fn all_models_of_the_host_fit_one_witness() {
    let calls =
        "sleep feof time read getrandom open getpid getifaddrs mmap poll system socket fopen getaddrinfo";
    let (declared, listed) = (calls.replace(' ', "(), "), calls.replace(' ', ", "));
    let project = Project::new(format!(
        "int {declared}(); void *all[] = {{{listed}}}; int main(void) {{ return all[0] && coin(0.5) ? 7 : 0; }}"
    ));
    assert_follows(&replay(&project, "main.c --prop 'Pmax exit_status == 7'", 0), 7);
}

#[test]
fn the_resolver_is_stood_in_for() {
    let project = Project::new(
        r#"#include <netdb.h>
        int main(void) {
            struct addrinfo hints = {.ai_family = AF_INET}, *found;
            if (getaddrinfo("host.invalid", "7", &hints, &found)) return 0;
            return ((struct sockaddr_in *)found->ai_addr)->sin_addr.s_addr == 0x010200c0 ? 7 : 0;
        }"#,
    );
    project.run("main.c --prop 'P<=0 exit_status == 7' --witness run.c", 1);
    // The program is started just if it does not use the real one.
    let script = format!("{CC} main.c run.c && nm a.out | grep -q 'T getaddrinfo' && ./a.out");
    assert_follows(&finish(&mut project.shell(&script)), 7);
}

#[test]
fn neither_the_log_nor_a_call_through_a_pointer_is_the_real_one() {
    let project = Project::new(
        r#"#include <syslog.h>
        #include <unistd.h>
        static pid_t (*const operations[])(void) = {getpid, getppid};
        int main(void) {
            openlog("client", LOG_NDELAY, LOG_USER);
            syslog(LOG_ERR, "lost %d", 3);
            return operations[uniform(2)]() == 5 ? 7 : 0;
        }"#,
    );
    project.run("main.c --prop 'P<=0 exit_status == 7' --witness run.c", 1);
    // The program is started just if it uses none of the real ones.
    let script = format!("{CC} main.c run.c && ! nm -u a.out | grep -E 'log|getp' && ./a.out");
    let run = finish(&mut project.shell(&script));
    assert_follows(&run, 7);
    assert_has(&run.stderr, &["lost 3\n"]);
}

#[test]
fn the_command_suits_what_the_program_declares_and_leaves_undefined() {
    for (declarations, flag) in [
        ("bool unused;", "qprover.h main.c run.c &&"),
        ("int read_port(void); extern int port; int far(void) { return read_port() + port; }", "-z undefs"),
        ("bool unused; void reach_error(void) {}", "-include stdbool.h"),
        ("_Bool coin(double); typedef enum { false, true } bool;", "-I. main.c"),
        ("_Bool coin(double); int far(void); int reward(void) { return far(); }", "-z undefs"),
    ] {
        let project = Project::new(format!("{declarations}\nint main(void) {{ return coin(0.5) ? 7 : 0; }}"));
        let arguments = "main.c --prop 'Pmax exit_status == 7'";
        assert_has(&project.run(&format!("{arguments} --witness run.c"), 0).stderr, &[flag]);
        assert_eq!(std::fs::read_dir(project.0.path()).unwrap().count(), 2);
        assert_follows(&replay(&project, arguments, 0), 7);
    }
    let project = Project::new("#ifndef __QPROVER__\n#error no board\n#endif\nint main(void) { return 7; }");
    let stderr = project.run("main.c --prop 'Pmax exit_status == 7' --witness run.c", 0).stderr;
    assert_has(&stderr, &["cannot build the replay", "main.c:2:2: error: ", "no board"]);
}

#[test]
fn the_examples_fail_as_their_witnesses_say() {
    let project = Project::new("").with_examples();
    for (arguments, status, says) in [
        // Two replies are wanted, and a late one does not count.
        ("examples-c/ping.c --prop 'P<0.01 fail'", 1, "5 packets transmitted, 1 received, +4 late"),
        ("examples-c/tftp.c -D TRIES=2 --prop 'P<0.01 fail'", 1, ""),
        (
            "examples-c/existing/nettime.c examples-c/existing/network.c --arg 192.0.2.1 --prop 'P<=0 exit_status != 0'",
            1,
            "no answer from 192.0.2.1",
        ),
    ] {
        let run = replay(&project, arguments, 1);
        assert_follows(&run, status);
        assert_has(&(run.stdout + &run.stderr), &[says]);
    }
}

#[test]
fn a_replay_ends_with_its_witness() {
    let project = Project::new("int n; int main(void) { for (;;) if (coin(0.5)) printf(\"%d\", ++n); }");
    let run = replay(&project, "main.c --include stdio.h --prop 'Pmax=? [ F n == 3 ]'", 0);
    assert_eq!(run.stdout, "123");
    assert_follows(&run, 0);
}

#[test]
fn the_flags_of_the_program_do_not_touch_the_witness() {
    let project = Project::new("int main(void) { return coin(0.5) ? size + step : 0; }")
        .with("config.h", "#include <stdio.h>\nint step = 4;");
    assert_follows(
        &replay(&project, "main.c --include config.h -D size=3 --prop 'Pmax exit_status == 7'", 0),
        7,
    );
}

#[test]
fn an_entry_function_is_called_with_the_arguments_of_the_run() {
    let functions = "int base; __attribute__((constructor)) void set(void) { base = 7; }
        int f(int a, double unused, const char *name, signed char b, long c) {
            return a == -7 && b == -3 && c == 1L << 40 && coin(0.5) ? base : 0;
        }
        void g(void) { if (coin(0.5)) base = 8; }
        int h(int argc, char **argv) { return argc == 2 && argv[1][0] == 'x' && coin(0.5) ? 7 : 0; }";
    for main in ["", "int main(void) { return 9; }"] {
        let project = Project::new(format!("{functions}{main}"));
        let arguments = "main.c --entry f --prop 'P<=0 exit_status == 7'";
        assert_has(&project.run(arguments, 1).stdout, &["argument 1 of f() is -7", "argument 5 of f() is"]);
        assert_follows(&replay(&project, arguments, 1), 7);
        assert_follows(&replay(&project, "main.c --entry g --prop 'Pmax base == 8'", 0), 0);
        assert_follows(&replay(&project, "main.c --entry h --arg x --prop 'Pmax exit_status == 7'", 0), 7);
    }
}

#[test]
fn a_program_that_declares_the_calls_needs_no_header() {
    let project = Project::new(
        "_Bool coin(double); int ndet(int); void reward(double);
         int main(void) { reward(1); return ndet(5) == 3 && coin(0.1) ? 7 : 0; }",
    );
    project.run("main.c --prop 'Pmax exit_status == 7' --witness run.c", 0);
    assert_follows(&finish(&mut project.shell("cc main.c run.c && ./a.out")), 7);
}

#[test]
fn a_departure_says_where() {
    let project = Project::new(MESSAGES);
    project.run("main.c --prop 'Pmax fail' --witness run.c", 0);
    let line = 1 + MESSAGES.lines().position(|line| line.contains("= coin(0.1)")).unwrap();
    for (edit, deed) in [
        ("= uniform(2)", format!("calls uniform at main.c:{line}")),
        ("=\ncoin(0.1)", format!("calls coin at main.c:{}", line + 1)),
        ("= coin(0.2)", format!("gives another argument to coin at main.c:{line}")),
        ("= true", "ends".to_owned()),
    ] {
        std::fs::write(project.0.path().join("main.c"), MESSAGES.replace("= coin(0.1)", edit)).unwrap();
        let run = finish(&mut project.shell(&format!("{CC} main.c run.c && exec ./a.out")));
        let witness = format!("but the witness has coin(0.1) at main.c:{line}");
        assert_eq!(
            run.stderr,
            format!("qprover: the run departs from the witness at step 2: it {deed}, {witness}\n")
        );
        assert_eq!(run.status, None);
    }
}

#[test]
fn another_order_of_evaluation_is_a_departure() {
    let project = Project::new(
        "static int only_first(bool a, bool b) { return a && !b ? 7 : 0; }
         int main(void) { return only_first(coin(0.5), coin(0.5)); }",
    );
    // gcc evaluates arguments from the right, and clang from the left.
    let run = replay(&project, "main.c --prop 'Pmax exit_status == 7'", 0);
    if run.status != Some(7) {
        assert_has(&run.stderr, &["it goes from right to left through the calls of coin at main.c:2"]);
    }
}

#[test]
fn what_a_replay_cannot_set_is_named() {
    let project = Project::new("bool fail; int main(void) {\nint x;\nif (x == 5) fail = coin(0.5); }");
    let stderr = project.run("main.c --prop 'Pmax fail' --witness run.c", 0).stderr;
    assert_has(&stderr, &["depends on uninitialised x, which a replay cannot set", "main.c:2"]);
    assert_has(
        &replay(&project, "main.c --prop 'Pmax fail'", 0).stderr,
        &["rests on uninitialised x at main.c:2"],
    );
    let stderr = project.run("main.c --prop 'Pmin fail' --witness none.c", 0).stderr;
    assert_has(&stderr, &["there is no run to save"]);
    assert!(!project.0.path().join("none.c").exists());
}

#[test]
fn a_witness_replaces_a_witness_and_no_source() {
    let project = Project::new(MESSAGES).with("other.c", "int other;");
    for _ in 0..2 {
        project.run("main.c --prop 'Pmax fail' --witness run.c", 0);
    }
    assert_has(&project.run("main.c --prop 'Pmax fail' --witness other.c", 2).stderr, &["would overwrite"]);
}

#[test]
fn names_stay_text_in_a_witness_and_its_command() {
    let project = Project::new("").with(HOSTILE, "int main(void) { return coin(0.5) ? 7 : 0; }");
    let file = shlex::try_quote(HOSTILE).unwrap();
    let arguments =
        format!("{file} -D 'X=\"$(exit 9); */\"' --prop 'Pmax=? [ F \"end\" && exit_status == 7 ]'");
    assert_follows(&replay(&project, &arguments, 0), 7);
    let project = project.with("@a.c", "int main(void) { return coin(0.5) ? 7 : 0; }").with("a.c", "--fial");
    assert_follows(&replay(&project, "@a.c --prop 'Pmax exit_status == 7'", 0), 7);
}

/// The files in `format1` are as a user stored them, and are never written anew.
#[test]
fn a_witness_of_format_1_still_replays() {
    let project = Project::new("");
    for name in ["client.c", "witness.c"] {
        let stored = Path::new(ROOT).join("tests/command/explaining/format1").join(name);
        std::fs::copy(stored, project.0.path().join(name)).unwrap();
    }
    let run = finish(&mut project.shell(&format!("{CC} client.c witness.c && ./a.out")));
    assert_follows(&run, 1);
    assert_eq!(run.stdout, "id 4660 on channel 2: type 9\n");
}
