// For LD_PRELOAD: once the sound has had time to start, presenting blocks, as for a covered window under Xwayland.
#include <unistd.h>

void SDL_RenderPresent(void *renderer) {
    static int frames;
    if (++frames > 3) pause();
}
