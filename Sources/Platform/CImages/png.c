#include "images.h"
#include <math.h>
#include <png.h>
#include <string.h>

static void fail(png_structp png, const char *message) {
  const ImageSink *sink = png_get_error_ptr(png);
  sink->error(sink->context, message);
  png_longjmp(png, 1);
}

static void keep_quiet(png_structp png, const char *message) {}

static void describe_colours(png_structp png, png_infop info, const ImageSink *sink) {
  char *name;
  int compression;
  png_bytep profile;
  png_uint_32 length;
  double gamma, xy[8] = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
  if (png_get_iCCP(png, info, &name, &compression, &profile, &length)) {
    sink->profile(sink->context, profile, length);
  } else if (!png_get_valid(png, info, PNG_INFO_sRGB) && png_get_gAMA(png, info, &gamma)) {
    png_get_cHRM(png, info, xy, xy + 1, xy + 2, xy + 3, xy + 4, xy + 5, xy + 6, xy + 7);
    // Many programs write sRGB this way.
    bool is_srgb = fabs(gamma - 1 / 2.2) < 0.01 && fabs(xy[2] - 0.64) + fabs(xy[4] - 0.3) < 0.01;
    if (!is_srgb) sink->primaries(sink->context, 1 / gamma, xy);
  }
}

static bool read_png(png_structp png, png_infop info, const ImageSink *sink) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_read_info(png, info);
  png_uint_32 width = png_get_image_width(png, info), height = png_get_image_height(png, info);
  uint8_t *pixels = sink->pixels(sink->context, width, height, false);
  if (!pixels) return false;
  describe_colours(png, info, sink);
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (size_t row = 0; row < (size_t)passes * height; row++) {
    png_read_row(png, pixels + row % height * width * 4, NULL);
  }
  // The picture is whole by now, whatever follows it.
  if (!setjmp(png_jmpbuf(png))) png_read_end(png, info);
  png_bytep exif;
  png_uint_32 length;
  if (png_get_eXIf_1(png, info, &length, &exif)) sink->exif(sink->context, exif, length);
  return true;
}

bool decode_png(FILE *file, const ImageSink *sink) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)sink, fail, keep_quiet);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  bool is_read = info && read_png(png, info, sink);
  png_destroy_read_struct(&png, &info, NULL);
  return is_read;
}

static void give_up(png_structp png, const char *message) { png_longjmp(png, 1); }

static char *find_text(png_structp png, png_infop info, const char *keyword) {
  if (setjmp(png_jmpbuf(png))) return NULL;
  png_read_info(png, info);
  png_textp notes;
  for (int left = png_get_text(png, info, &notes, NULL); left > 0; left--, notes++) {
    if (strcmp(notes->key, keyword) == 0) return strdup(notes->text);
  }
  return NULL;
}

char *read_png_text(const char *path, const char *keyword, size_t longest) {
  FILE *file = fopen(path, "rbe");
  if (!file) return NULL;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, keep_quiet);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  // Together these bound what a file of many compressed texts can take.
  png_set_chunk_malloc_max(png, longest + 128);
  png_set_chunk_cache_max(png, 32);
  char *text = info ? find_text(png, info, keyword) : NULL;
  png_destroy_read_struct(&png, &info, NULL);
  fclose(file);
  return text;
}

static bool write_png(png_structp png, png_infop info, const uint32_t *pixels, uint32_t width, uint32_t height, bool alpha,
                      const char *keyword, const char *text) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_text note = {.compression = PNG_ITXT_COMPRESSION_NONE, .key = (char *)keyword, .text = (char *)text};
  if (keyword) png_set_text(png, info, &note, 1);
  png_set_IHDR(png, info, width, height, 8, alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, 0, 0, 0);
  // The defaults take several times as long, which a sequence of frames would feel.
  png_set_filter(png, 0, PNG_FILTER_SUB);
  png_set_compression_level(png, 3);
  png_write_info(png, info);
  if (!alpha) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (size_t row = 0; row < height; row++) png_write_row(png, (png_const_bytep)(pixels + row * width));
  png_write_end(png, info);
  return true;
}

bool encode_png(const uint32_t *pixels, uint32_t width, uint32_t height, bool alpha, const char *keyword,
                const char *text, char **bytes, size_t *length) {
  FILE *memory = open_memstream(bytes, length);
  if (!memory) return false;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, keep_quiet);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, memory);
  bool is_written = info && write_png(png, info, pixels, width, height, alpha, keyword, text);
  png_destroy_write_struct(&png, &info);
  return fclose(memory) == 0 && is_written;
}
