// Makes the GPU of an SDL program fail. GPU_FAULT says how: "wrong" draws nothing, "lost" is reset after its trial, "silent"
// is reset too but says so only when it is asked, and "slow" takes a long time over each call.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void (*real_draw)(unsigned, int, int);
static int calls, checks;

static int is(const char *fault) { return strcmp(getenv("GPU_FAULT"), fault) == 0; }

static void draw(unsigned mode, int first, int count) {
  if (++calls > 100 && is("slow")) usleep(50000);
  if (!is("wrong")) real_draw(mode, first, count);
}

static unsigned get_error(void) { return is("lost") && ++checks > 1 ? 0x507 : 0; }

static unsigned get_reset_status(void) { return is("silent") && ++checks > 1 ? 0x8255 : 0; }

void *SDL_GL_GetProcAddress(const char *name) {
  void *(*look_up)(const char *) = dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress");
  if (strcmp(name, "glGetError") == 0) return get_error;
  if (strstr(name, "glGetGraphicsResetStatus")) return get_reset_status;
  if (strcmp(name, "glDrawArrays") != 0) return look_up(name);
  real_draw = look_up(name);
  return draw;
}
