// For LD_PRELOAD: changes the environment before the program starts, as sdl2-compat does.
#include <stdlib.h>

__attribute__((constructor)) static void start(void) { setenv("SOMETHING_NEW", "1", 1); }
