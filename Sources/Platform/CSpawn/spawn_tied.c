#include "spawn_tied.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

int spawn_tied(pid_t *child, char *const *words, const int *descriptors, int count, int death_signal) {
  // The child shares our memory until it has become the program.
  volatile int error = 0;
  pid_t parent = getpid(), made = vfork();
  if (made == 0) {
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, death_signal);
#endif
    if (getppid() != parent) _exit(1);
    // One of ours may have the number that another is to get, so all are moved clear first.
    int clear[8];
    for (int index = 0; index < count; index++) clear[index] = fcntl(descriptors[index], F_DUPFD_CLOEXEC, count);
    for (int index = 0; index < count; index++) dup2(clear[index], index);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(words[0], words);
    error = errno;
    _exit(127);
  }
  if (made < 0) return errno;
  if (error) waitpid(made, NULL, 0);
  *child = made;
  return error;
}

double processor_seconds(pid_t process) {
  struct timespec used = {0};
#ifdef __linux__
  clockid_t clock;
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &used);
#endif
  return used.tv_sec + used.tv_nsec / 1e9;
}
