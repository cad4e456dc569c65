// Files by their names. The adversary plays the file system.

enum { PATH_MAX = 4096 };

static inline int status_of(const char *path) { return __qprover_string(path, -1), status(); }
static inline int status_of_both(const char *a, const char *b) { return __qprover_string(a, -1), status_of(b); }

static inline int open_path(const char *path)
{
    __qprover_string(path, -1);
    __qprover_wait();
    return new_descriptor();
}

int open(const char *path, int flags, ...) { return open_path(path); }
int open64(const char *path, int flags, ...) { return open_path(path); }
int openat(int folder, const char *path, int flags, ...) { return open_path(path); }
int creat(const char *path, unsigned mode) { return open_path(path); }

int access(const char *path, int mode) { return status_of(path); }
int faccessat(int folder, const char *path, int mode, int flags) { return status_of(path); }
int chdir(const char *path) { return status_of(path); }
int chroot(const char *path) { return status_of(path); }
int chmod(const char *path, unsigned mode) { return status_of(path); }
int chown(const char *path, unsigned user, unsigned group) { return status_of(path); }
int mkdir(const char *path, unsigned mode) { return status_of(path); }
int mkfifo(const char *path, unsigned mode) { return status_of(path); }
int rmdir(const char *path) { return status_of(path); }
int remove(const char *path) { return status_of(path); }
int unlink(const char *path) { return status_of(path); }
int unlinkat(int folder, const char *path, int flags) { return status_of(path); }
int truncate(const char *path, off_t size) { return status_of(path); }
int rename(const char *from, const char *to) { return status_of_both(from, to); }
int link(const char *from, const char *to) { return status_of_both(from, to); }
int symlink(const char *from, const char *to) { return status_of_both(from, to); }

static inline int describe_file(int role, const char *path, struct stat *facts)
{
    __qprover_string(path, -1);
    if (status_filling(role, facts, sizeof *facts))
        return -1;
    facts->st_size = __qprover_pick(role, 0, -1ull >> (65 - 8 * sizeof facts->st_size));
    return 0;
}

int stat(const char *path, struct stat *facts) { return describe_file(1, path, facts); }
int lstat(const char *path, struct stat *facts) { return describe_file(1, path, facts); }
int fstat(int descriptor, struct stat *facts) { return describe_file(1, "", facts); }
int fstatat(int folder, const char *path, struct stat *facts, int flags) { return describe_file(2, path, facts); }

// ---- Paths ----

ssize_t readlink(const char *path, char *buffer, size_t size)
{
    __qprover_string(path, -1);
    return receive(1, buffer, size, size);
}

ssize_t readlinkat(int folder, const char *path, char *buffer, size_t size)
{
    __qprover_string(path, -1);
    return receive(2, buffer, size, size);
}

// An absolute path, in the buffer or else in a new one. What follows its terminator is not specified, so the last byte
// stands for every terminator.
static inline char *pick_path(int role, char *buffer, size_t size)
{
    __qprover_writable(buffer, buffer ? size : 0);
    if (size < 2)
        return fail(ERANGE), (char *)0;
    if (status())
        return 0;
    buffer = buffer ? buffer : malloc(size);
    __qprover_fill(role, buffer, size, size);
    buffer[0] = '/';
    buffer[size - 1] = 0;
    return buffer;
}

char *getcwd(char *buffer, size_t size)
{
    return buffer && !size ? fail(EINVAL), (char *)0 : pick_path(0, buffer, size ? size : PATH_MAX);
}

char *realpath(const char *path, char *buffer) { return __qprover_string(path, -1), pick_path(1, buffer, PATH_MAX); }

// ---- Folders. A `DIR` is the entry that was last read from it. ----

static inline struct dirent *open_folder(const char *path)
{
    return status_of(path) ? 0 : __qprover_aligned(16, sizeof(struct dirent));
}

struct dirent *opendir(const char *path) { return open_folder(path); }
struct dirent *fdopendir(int descriptor) { return open_folder(""); }
void rewinddir(struct dirent *folder) { __qprover_readable(folder, 1); }
int closedir(struct dirent *folder) { return __qprover_readable(folder, 1), __qprover_release(folder), 0; }

// At the end, `errno` stays as it is.
struct dirent *readdir(struct dirent *folder)
{
    __qprover_writable(folder, sizeof *folder);
    if (count_up_to(1) < 1)
        return 0;
    __qprover_fill(RESULT, folder, sizeof *folder, sizeof *folder);
    folder->d_name[sizeof folder->d_name - 1] = 0;
    return folder;
}
