// Preloaded into a program, prints how often it called malloc.
#include <stdatomic.h>
#include <stdio.h>

extern void *__libc_malloc(size_t);
static atomic_long calls;

void *malloc(size_t size) {
    calls++;
    return __libc_malloc(size);
}

__attribute__((destructor)) static void report(void) { fprintf(stderr, "%ld\n", (long)calls); }
