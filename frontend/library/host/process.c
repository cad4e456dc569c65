// Other programs. The adversary picks whether one starts, and how it ends.

static inline int replace_program(const char *path)
{
    __qprover_string(path, -1);
    if (!status())
        __qprover_give_up("the program that `exec` starts");
    return -1;
}

int execl(const char *path, const char *first, ...) { return replace_program(path); }
int execle(const char *path, const char *first, ...) { return replace_program(path); }
int execlp(const char *path, const char *first, ...) { return replace_program(path); }
int execv(const char *path, char *const *words) { return replace_program(path); }
int execvp(const char *path, char *const *words) { return replace_program(path); }
int execve(const char *path, char *const *words, char *const *environment) { return replace_program(path); }
int execvpe(const char *path, char *const *words, char *const *environment) { return replace_program(path); }
int fexecve(int descriptor, char *const *words, char *const *environment) { return replace_program(""); }
int execveat(int folder, const char *path, char *const *words, char *const *all, int how) { return replace_program(path); }

// With no command, it says that there is a shell.
int system(const char *command)
{
    if (!command)
        return 1;
    __qprover_string(command, -1);
    __qprover_wait();
    return count_up_to(0xffff);
}
