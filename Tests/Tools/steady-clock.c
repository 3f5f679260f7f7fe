// For LD_PRELOAD: gives the main thread a clock that moves only while it sleeps. Every frame is then exactly on time,
// however busy the machine is. With STEADY_CLOCK_COUNTS_WORK set, the thread's own processor time counts too.
#define _GNU_SOURCE
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int64_t start, slept, last_waking;

static int64_t real(clockid_t clock) {
    struct timespec time;
    syscall(SYS_clock_gettime, clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_MONOTONIC || gettid() != getpid()) return syscall(SYS_clock_gettime, clock, time);
    if (!start) start = real(CLOCK_MONOTONIC);
    int64_t now = start + slept + (getenv("STEADY_CLOCK_COUNTS_WORK") ? real(CLOCK_THREAD_CPUTIME_ID) : 0);
    *time = (struct timespec){now / 1000000000, now % 1000000000};
    return 0;
}

// The steady clock never runs ahead of the real one, which other threads and programs go by.
int usleep(useconds_t microseconds) {
    int64_t wanted = microseconds * 1000LL;
    int is_main = gettid() == getpid();
    int64_t left = is_main ? last_waking + wanted - real(CLOCK_MONOTONIC) : wanted;
    if (left > 0) nanosleep(&(struct timespec){left / 1000000000, left % 1000000000}, NULL);
    if (!is_main) return 0;
    slept += wanted;
    last_waking = real(CLOCK_MONOTONIC);
    return 0;
}
