// SDL's own headers pull in every x86 intrinsic, which nothing here needs.
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL.h>
#include <SDL2/SDL_image.h>

#if !SDL_VERSION_ATLEAST(2, 24, 0)
#error "phaseloop needs SDL 2.24 or later"
#endif
