// TagLib's own C interface has no pictures, and no second artist.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  void *context;
  // Once for each value, in UTF-8, under TagLib's name for it. Lyrics with times come as the text of an LRC file.
  void (*text)(void *context, const char *name, const char *value);
  // The kind is ID3's: 3 for the front cover, 4 for the back, and 0 if it does not say. It may be NULL.
  void (*picture)(void *context, const uint8_t *bytes, size_t length, int kind);
} TagSink;

// It closes the descriptor, which is of the same file.
#ifdef __cplusplus
extern "C"
#endif
void read_tags(const char *path, int descriptor, const TagSink *sink);
