// Its versions differ in the types and macros of these calls.
#include <mpg123.h>
#include <stdbool.h>

// It decodes to stereo floats, at the rate of the file's first frame.
static inline bool open_mpeg(mpg123_handle *handle, int descriptor, long *rate) {
  mpg123_param(handle, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_FORCE_STEREO, 0);
  mpg123_param(handle, MPG123_RESYNC_LIMIT, 1 << 22, 0);
  return mpg123_open_fd(handle, descriptor) == MPG123_OK && mpg123_getformat(handle, rate, NULL, NULL) == MPG123_OK &&
         mpg123_format_none(handle) == MPG123_OK &&
         mpg123_format(handle, *rate, MPG123_STEREO, MPG123_ENC_FLOAT_32) == MPG123_OK;
}

// In frames. Unless the encoder has stated it, it is a guess.
static inline long mpeg_length(mpg123_handle *handle, bool *isStated) {
  long delay = -1;
  mpg123_getstate(handle, MPG123_ENC_DELAY, &delay, NULL);
  *isStated = delay >= 0;
  return mpg123_length(handle);
}
