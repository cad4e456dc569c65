// Mapped memory. The adversary picks whether a mapping succeeds, and what a file holds.

enum { PROT_READ_WRITE = 3, MAP_SHARED = 1, MAP_FIXED = 0x10, PAGE = 4096 };

static size_t in_pages(size_t size) { return (size + PAGE - 1) & -(size_t)PAGE; }

// A node of a system has its own definition, since its files are not the adversary's.
void __qprover_map_file(void) {}

// Memory that is protected, or that another process can change, gets an address that belongs to no object. An access
// there is not modelled, unless it is `volatile`.
static inline void *map(size_t size, int protection, int flags)
{
    if (flags & MAP_FIXED)
        __qprover_give_up("`mmap` at a fixed address");
    if (!(flags & MAP_ANONYMOUS))
        __qprover_map_file();
    if (size - 1 >= ((size_t)-1 >> 1) - PAGE)
        return (void *)(ssize_t)fail(size ? ENOMEM : EINVAL);
    if (status())
        return (void *)-1;
    if ((protection & PROT_READ_WRITE) != PROT_READ_WRITE || (flags & (MAP_SHARED | MAP_ANONYMOUS)) == MAP_SHARED)
        return __qprover_elsewhere(size);
    void *memory = __qprover_aligned(PAGE, in_pages(size));
    if (flags & MAP_ANONYMOUS)
        return memset(memory, 0, in_pages(size));
    __qprover_fill(RESULT, memory, in_pages(size), in_pages(size));
    return memory;
}

void *mmap(void *hint, size_t size, int protection, int flags, int file, off_t at) { return map(size, protection, flags); }
void *mmap64(void *hint, size_t n, int protection, int flags, int file, long long at) { return map(n, protection, flags); }

int munmap(void *memory, size_t size)
{
    size_t room = __qprover_room(memory);
    if (room && room != in_pages(size))
        __qprover_give_up("`munmap` of a part of a mapping");
    if (room)
        __qprover_release(memory);
    return size ? 0 : fail(EINVAL);
}

int mprotect(void *memory, size_t size, int protection)
{
    if ((protection & PROT_READ_WRITE) != PROT_READ_WRITE && __qprover_room(memory))
        __qprover_give_up("protected memory");
    return status();
}

void *mremap(void *memory, size_t size, size_t next, int flags, ...) { return __qprover_give_up("`mremap`"), memory; }
int msync(void *memory, size_t size, int flags) { return __qprover_wait(), status(); }
int mlock(const void *memory, size_t size) { return status(); }
int munlock(const void *memory, size_t size) { return status(); }
int mlockall(int flags) { return status(); }
