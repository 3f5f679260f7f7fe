// SDL's own headers pull in every x86 intrinsic, which nothing here needs.
#define SDL_DISABLE_IMMINTRIN_H
#include "../late.h"
#include <SDL2/SDL.h>
#include <SDL2/SDL_image.h>

#if !SDL_VERSION_ATLEAST(2, 24, 0)
#error "phaseloop needs SDL 2.24 or later"
#endif

#define IMAGE_CALLS(X) X(IMG_Load) X(IMG_LoadSizedSVG_RW)
LATE_LIBRARY(SDLImage, IMAGE_CALLS, "libSDL2_image-2.0.so.0", "libSDL2_image.dylib")
