#include "../late.h"
#include "images.h"
#include <tiffio.h>

#define TIFF_CALLS(X)                                                                                     \
  X(TIFFSetErrorHandler) X(TIFFSetWarningHandler) X(TIFFFdOpen) X(TIFFCleanup) X(TIFFGetField)            \
  X(TIFFRGBAImageBegin) X(TIFFRGBAImageGet) X(TIFFRGBAImageEnd)
LATE_LIBRARY(Library, TIFF_CALLS, "libtiff.so.6", "libtiff.so.5", "libtiff.dylib")

static bool read_tiff(Library library, TIFF *tiff, const ImageSink *sink) {
  TIFFRGBAImage image;
  char message[1024];
  if (!library.TIFFRGBAImageBegin(&image, tiff, 1, message)) {
    sink->error(sink->context, message);
    return false;
  }
  // libtiff can flip but not turn, so the rows are taken as they lie.
  image.req_orientation = image.orientation;
  sink->orientation(sink->context, image.orientation);
  bool is_grey = image.photometric <= PHOTOMETRIC_MINISBLACK;
  bool is_premultiplied = image.alpha == EXTRASAMPLE_ASSOCALPHA || (image.alpha && !is_grey);
  uint8_t *pixels = sink->pixels(sink->context, image.width, image.height, false);
  bool is_read = pixels && library.TIFFRGBAImageGet(&image, (uint32_t *)pixels, image.width, image.height);
  for (size_t at = 0; is_read && is_premultiplied && at < (size_t)image.width * image.height * 4; at++) {
    unsigned alpha = pixels[at | 3];
    if (at % 4 != 3) pixels[at] = pixels[at] < alpha ? (pixels[at] * 255 + alpha / 2) / alpha : 255;
  }
  library.TIFFRGBAImageEnd(&image);
  uint32_t length;
  void *profile;
  if (library.TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &length, &profile))
    sink->profile(sink->context, profile, length);
  return is_read;
}

bool decode_tiff(FILE *file, const ImageSink *sink) {
  Library library = loadLibrary();
  if (!library.isLoaded) {
    sink->error(sink->context, "a TIFF needs libtiff, which is not installed (on Debian: apt install libtiff6)");
    return false;
  }
  library.TIFFSetErrorHandler(NULL);
  library.TIFFSetWarningHandler(NULL);
  TIFF *tiff = library.TIFFFdOpen(fileno(file), "", "rm");
  if (!tiff) return false;
  bool is_read = read_tiff(library, tiff, sink);
  library.TIFFCleanup(tiff);
  return is_read;
}
