// Preloaded into a program, prints how often it called malloc: in all, and after its 200th frame. The threads that
// find fonts make the count before that differ from run to run.
#include <stdatomic.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

extern void *__libc_malloc(size_t);
static atomic_long calls, later_calls, frames;

void *malloc(size_t size) {
    calls++;
    if (frames > 200) later_calls++;
    return __libc_malloc(size);
}

ssize_t write(int descriptor, const void *bytes, size_t count) {
    if (descriptor == 1) frames++;
    return syscall(SYS_write, descriptor, bytes, count);
}

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, "%ld %ld %ld", (long)calls, (long)later_calls, (long)frames);
}
