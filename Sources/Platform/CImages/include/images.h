// libpng and libjpeg report errors by longjmp, and libtiff takes variable arguments. Swift can do neither.
#include <gif_lib.h>
#include <lcms2.h>
#include <libexif/exif-data.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <webp/demux.h>

// A decoder hands over what it finds through these, as it goes.
typedef struct {
  void *context;
  // Four bytes a pixel: RGBA with straight alpha or, with inks, CMYK where 255 is none. NULL refuses the size.
  uint8_t *(*pixels)(void *context, uint32_t width, uint32_t height, bool inks);
  void (*profile)(void *context, const uint8_t *bytes, size_t length);
  // For a PNG with no profile: the gamma, and x and y of white, red, green and blue.
  void (*primaries)(void *context, double gamma, const double *points);
  void (*exif)(void *context, const uint8_t *bytes, size_t length);
  void (*orientation)(void *context, int code);
  void (*error)(void *context, const char *message);
} ImageSink;

bool decode_png(FILE *file, const ImageSink *sink);
bool decode_jpeg(FILE *file, const ImageSink *sink);
bool decode_tiff(FILE *file, const ImageSink *sink);

// From RGBA with straight alpha. The caller frees the bytes, even after a failure.
// With a keyword, the file has that text in an iTXt chunk.
bool encode_png(const uint32_t *pixels, uint32_t width, uint32_t height, bool alpha, const char *keyword,
                const char *text, char **bytes, size_t *length);

// The text with this keyword that comes before the pixels, or NULL. The caller frees it.
char *read_png_text(const char *path, const char *keyword, size_t longest);

static const cmsUInt32Number layout_rgba = TYPE_RGBA_8;
static const cmsUInt32Number layout_inks = TYPE_CMYK_8_REV;
static const cmsUInt32Number layout_grey = TYPE_GRAY_8 | EXTRA_SH(3);
