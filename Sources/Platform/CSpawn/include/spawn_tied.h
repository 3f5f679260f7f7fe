// posix_spawn cannot tie a child's life to ours, and Swift cannot fork.
#include <sys/types.h>

// Starts a program from the PATH in a process group of its own. Its descriptor n is our `descriptors[n]`, for up to 8.
// On Linux it is sent `death_signal` when the calling thread ends, however that happens. Returns 0, or the error.
int spawn_tied(pid_t *child, char *const *words, const int *descriptors, int count, int death_signal);

// The processor time that a process has used, or 0 where that cannot be known.
double processor_seconds(pid_t process);

// Swift's Glibc module leaves this out.
#ifdef __GLIBC__
#include <malloc.h>
#endif
