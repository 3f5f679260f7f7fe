// For LD_PRELOAD: in place of each swap, prints for how many of the display's frames it would have waited.
#include <stdio.h>

int SDL_GL_GetSwapInterval(void);

void SDL_GL_SwapWindow(void *window) {
    printf("%d\n", SDL_GL_GetSwapInterval());
    fflush(stdout);
}
