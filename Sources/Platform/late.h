// For a library that is loaded from the user's system when it is needed, because of its licence or of what it links.
//
// LATE_LIBRARY(Name, CALLS, "file"...) declares `struct Name`, with a pointer for each function that the macro CALLS
// lists, and `loadName()`. That takes the first of the files that has them all.
#pragma once
#include <dlfcn.h>
#include <stdbool.h>

#define LATE_POINTER(function) __typeof__(function) *function;
#define LATE_LOOK_UP(function) &&(calls.function = dlsym(library, #function))

#define LATE_LIBRARY(Name, CALLS, ...)                                                       \
  typedef struct __attribute__((swift_attr("@Sendable"))) {                                  \
    bool isLoaded;                                                                           \
    CALLS(LATE_POINTER)                                                                      \
  } Name;                                                                                    \
  static inline Name load##Name(void) {                                                      \
    const char *files[] = {__VA_ARGS__};                                                     \
    Name calls = {0};                                                                        \
    for (unsigned index = 0; !calls.isLoaded && index < sizeof files / sizeof *files; index++) { \
      void *library = dlopen(files[index], RTLD_NOW);                                        \
      calls.isLoaded = library CALLS(LATE_LOOK_UP);                                          \
    }                                                                                        \
    return calls;                                                                            \
  }
