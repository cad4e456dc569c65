/* Files, through descriptors and through stdio. It also runs natively, in an empty folder. */
#include "common.h"
#include <sys/stat.h>

static long size_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) || !S_ISREG(facts.st_mode) ? -1 : facts.st_size;
}

static void descriptors(void)
{
    char bytes[8];
    FAILS(open("a", O_RDONLY), ENOENT);
    int fd = open("./a", O_RDWR | O_CREAT | O_EXCL, 0600), copy = dup(fd);
    FAILS(open("a", O_WRONLY | O_CREAT | O_EXCL, 0600), EEXIST);
    assert(write(fd, "abc", 3) == 3 && lseek(copy, 2, SEEK_CUR) == 5 && write(fd, "z", 1) == 1);
    assert(pread(fd, bytes, 8, 1) == 5 && !memcmp(bytes, "bc\0\0z", 5) && read(fd, bytes, 8) == 0);
    FAILS(lseek(fd, -7, SEEK_END), EINVAL);
    assert(ftruncate(fd, 2) == 0 && ftruncate(fd, 3) == 0 && pread(fd, bytes, 8, 0) == 3 && !bytes[2]);
    int log = open("a", O_WRONLY | O_APPEND);
    FAILS(read(log, bytes, 1), EBADF);
    assert(write(log, "!", 1) == 1 && size_of("a") == 4 && events(log, 0) == (POLLIN | POLLOUT));
    assert(rename("a", "b") == 0 && access("a", F_OK) && access("b", R_OK) == 0 && unlink("b") == 0);
    FAILS(unlink("b"), ENOENT);
    assert(pread(copy, bytes, 8, 3) == 1 && bytes[0] == '!');
}

static void buffers(void)
{
    static char large[5000];
    FILE *file = fopen("c", "w");
    assert(fprintf(file, "%d %s\n", 42, "x") == 5 && size_of("c") == 0 && ftell(file) == 5);
    assert(fwrite(large, 1, sizeof large, file) == sizeof large && size_of("c") == 4096);
    assert(fflush(file) == 0 && size_of("c") == 5005);
    assert(getc(file) == EOF && ferror(file) && fclose(file) == 0);
    file = fopen("c", "r+");
    assert(getc(file) == '4' && lseek(fileno(file), 0, SEEK_CUR) == 4096 && ungetc('7', file) == '7');
    assert(fread(large, 2, 2500, file) == 2500 && !memcmp(large, "72 x\n", 5) && !feof(file));
    assert(fread(large, 2, 10, file) == 2 && feof(file));
    assert(fseek(file, 1, SEEK_SET) == 0 && fputs("3", file) >= 0 && fclose(file) == 0);
    file = fopen("c", "a");
    assert(ftell(file) == 5005 && fputc('e', file) == 'e' && fclose(file) == 0 && size_of("c") == 5006);
    assert(!fopen("d", "r") && errno == ENOENT);
}

static void lines(void)
{
    FILE *file = fopen("c", "w+");
    char word[8], *line = NULL;
    size_t room = 0;
    int number;
    unsigned hexadecimal;
    fputs("port = -69;0x1f rest\nsecond line\nlast", file);
    rewind(file);
    assert(fscanf(file, "%7[a-z] = %d;%x", word, &number, &hexadecimal) == 3);
    assert(!strcmp(word, "port") && number == -69 && hexadecimal == 31 && fscanf(file, "%d", &number) == 0);
    assert(fgets(word, sizeof word, file) && !strcmp(word, "rest\n"));
    assert(getline(&line, &room, file) == 12 && !strcmp(line, "second line\n"));
    assert(fscanf(file, "%2s%*c", word) == 1 && !strcmp(word, "la") && !feof(file));
    assert(getline(&line, &room, file) == 1 && feof(file) && fscanf(file, "%d", &number) == EOF);
}

int main(void)
{
    descriptors();
    buffers();
    lines();
    return 0;
}
