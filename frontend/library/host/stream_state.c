// What a stream remembers. Closing one succeeds.

static int flags_of(FILE *file) { return __qprover_stream(file)->flags; }
static void clear_flags(FILE *file, int flags) { __qprover_stream(file)->flags &= ~flags; }

int feof(FILE *file) { return (flags_of(file) & AT_END) != 0; }
int feof_unlocked(FILE *file) { return (flags_of(file) & AT_END) != 0; }
int ferror(FILE *file) { return (flags_of(file) & IN_ERROR) != 0; }
int ferror_unlocked(FILE *file) { return (flags_of(file) & IN_ERROR) != 0; }
void clearerr(FILE *file) { clear_flags(file, AT_END | IN_ERROR); }
void clearerr_unlocked(FILE *file) { clear_flags(file, AT_END | IN_ERROR); }
void rewind(FILE *file) { clear_flags(file, AT_END | IN_ERROR | HAS_PUSHED); }
int fileno(FILE *file) { return __qprover_stream(file)->descriptor; }
int fileno_unlocked(FILE *file) { return __qprover_stream(file)->descriptor; }
int fclose(FILE *file) { return __qprover_readable(file, 1), __qprover_close_stream(file), 0; }

int ungetc(int c, FILE *file)
{
    struct stream *stream = __qprover_stream(file);
    if (c == EOF)
        return EOF;
    if (stream->flags & HAS_PUSHED)
        __qprover_give_up("a second `ungetc` before the next read");
    stream->flags = (stream->flags & ~AT_END) | HAS_PUSHED;
    return stream->pushed = c;
}
