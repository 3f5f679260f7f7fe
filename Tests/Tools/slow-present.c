// For LD_PRELOAD: presenting blocks for a second, as it does for a covered window under Xwayland.
#include <unistd.h>

void SDL_RenderPresent(void *renderer) { sleep(1); }
