// Gives an unmodified, dynamically linked SDL2 program a scripted game controller.
//
//   cc -shared -fPIC -O1 virtual-pad.c -o virtual-pad.so $(pkg-config --cflags --libs sdl2)
//   VIRTUAL_PAD='0.2 plug; 0.5 leftx 32767; 1 a 1; 1.1 a 0; 2 unplug' LD_PRELOAD=./virtual-pad.so app
//
// Steps are separated by ';' and run in the order written. Each is "SECONDS ACTION", with time
// counted from the program's first poll. ACTION is "plug", "unplug" or "NAME VALUE", where NAME is
// SDL's name for an axis or button. Sticks take -32768..32767, triggers 0..32767, buttons 0 or 1.
// "joystick" plugs in one that SDL has no mapping for, and "drop PATH" drops a file on the window.
// "pad N" turns to another of four pads, from 0. "repeat" goes back to the last "mark", and its time.
// A bad step ends the program with status 99, so that a typo cannot pass for a test result.
#define _GNU_SOURCE
#include <SDL.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static SDL_Joystick *pads[4]; // NULL while unplugged
static int chosen;
#define pad pads[chosen]
static char step[128];    // the step being played, kept for error messages

static void fail(const char *why) {
    fprintf(stderr, "virtual-pad: %s in step \"%s\"\n", why, step);
    _Exit(99);
}

static int is_trigger(int axis) {
    return axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT || axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT;
}

// SDL squeezes a raw trigger's -32768..32767 into 0..32767, rounding down; this is the inverse.
static Sint16 raw_trigger(int value) { return value == 0 ? -32768 : value * 2 - 32767; }

static void plug(SDL_JoystickType type) {
    if (pad) fail("already plugged in");
    // With every axis and button present, raw indices equal SDL's game controller enums.
    SDL_VirtualJoystickDesc description = {
        .version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
        .type = type,
        .naxes = SDL_CONTROLLER_AXIS_MAX,
        .nbuttons = SDL_CONTROLLER_BUTTON_MAX,
        .name = "Virtual Pad",
    };
    int index = SDL_JoystickAttachVirtualEx(&description);
    if (index < 0 || !(pad = SDL_JoystickOpen(index))) fail(SDL_GetError());
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, raw_trigger(0));
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, raw_trigger(0));
}

static void unplug(void) {
    if (!pad) fail("not plugged in");
    // Device indices shift as other devices come and go, so find ours by its instance id.
    for (int index = SDL_NumJoysticks() - 1; index >= 0; index--)
        if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(pad))
            SDL_JoystickDetachVirtual(index);
    SDL_JoystickClose(pad);
    pad = NULL;
}

static void set_control(const char *name, int value) {
    if (!pad) fail("not plugged in");
    int axis = SDL_GameControllerGetAxisFromString(name);
    int button = SDL_GameControllerGetButtonFromString(name);
    if (axis != SDL_CONTROLLER_AXIS_INVALID) {
        if (value < (is_trigger(axis) ? 0 : -32768) || value > 32767) fail("value out of range");
        SDL_JoystickSetVirtualAxis(pad, axis, is_trigger(axis) ? raw_trigger(value) : value);
    } else if (button != SDL_CONTROLLER_BUTTON_INVALID) {
        if (value != 0 && value != 1) fail("value out of range");
        SDL_JoystickSetVirtualButton(pad, button, value);
    } else {
        fail("unknown axis or button");
    }
}

static void perform(const char *action) {
    char name[32], extra;
    int value;
    const char *path = strstr(action, "drop ");
    if (path) SDL_PushEvent(&(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path + 5)}});
    else if (sscanf(action, " pad %d %c", &value, &extra) == 1 && value >= 0 && value < 4) chosen = value;
    else if (sscanf(action, "%31s %d %c", name, &value, &extra) == 2) set_control(name, value);
    else if (sscanf(action, "%31s %c", name, &extra) != 1) fail("expected NAME VALUE");
    else if (strcmp(name, "plug") == 0) plug(SDL_JOYSTICK_TYPE_GAMECONTROLLER);
    else if (strcmp(name, "joystick") == 0) plug(SDL_JOYSTICK_TYPE_FLIGHT_STICK);
    else if (strcmp(name, "unplug") == 0) unplug();
    else fail("unknown action");
}

// Plays the next step if it is due, and says whether it did. SDL samples a virtual pad rather than
// queueing its changes, so an update follows each step: even a tap within one slow frame arrives.
static SDL_bool play_next_step(void) {
    static const char *rest, *mark;
    static double start, marked;
    // The program's own clock, which steady-clock.c may stand in for.
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = time.tv_sec + time.tv_nsec / 1e9;
    if (!rest) {
        rest = getenv("VIRTUAL_PAD") ? getenv("VIRTUAL_PAD") : "";
        start = now;
    }
    rest += strspn(rest, "; \t\n");
    if (!*rest || !SDL_WasInit(SDL_INIT_JOYSTICK)) return SDL_FALSE;

    size_t length = strcspn(rest, ";");
    snprintf(step, sizeof step, "%.*s", (int)length, rest);
    if (length >= sizeof step) fail("too long");
    char *action;
    double seconds = SDL_strtod(step, &action); // unlike strtod, the same in every locale
    if (action == step) fail("expected SECONDS");
    if (now - start < seconds) return SDL_FALSE;

    rest += length;
    if (strcmp(action, " mark") == 0) mark = rest, marked = seconds;
    else if (strcmp(action, " repeat") == 0 && mark) rest = mark, start += seconds - marked;
    else perform(action);
    SDL_JoystickUpdate();
    return SDL_TRUE;
}

// The hooks. SDL's calls to itself do not pass through them, so each entry point needs its own.

// A step waits for an empty queue, so a lagging program still opens the pad before it is used.
int SDL_PollEvent(SDL_Event *event) {
    static int (*real)(SDL_Event *);
    if (!real) real = dlsym(RTLD_NEXT, "SDL_PollEvent");
    do {
        if (real(event)) return 1;
    } while (play_next_step());
    return 0;
}

void SDL_PumpEvents(void) {
    static void (*real)(void);
    if (!real) real = dlsym(RTLD_NEXT, "SDL_PumpEvents");
    play_next_step();
    real();
}

// Waits in short slices so that the script keeps playing while the program sleeps.
int SDL_WaitEventTimeout(SDL_Event *event, int timeout) {
    static int (*real)(SDL_Event *, int);
    if (!real) real = dlsym(RTLD_NEXT, "SDL_WaitEventTimeout");
    Uint64 began = SDL_GetTicks64();
    do {
        if (real(event, timeout == 0 ? 0 : 1)) return 1;
    } while (play_next_step() || timeout < 0 || SDL_GetTicks64() - began < (Uint64)timeout);
    return 0;
}

int SDL_WaitEvent(SDL_Event *event) { return SDL_WaitEventTimeout(event, -1); }
