#include "images.h"
#include <jpeglib.h>
// It needs the one above.
#include <jerror.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  struct jpeg_error_mgr manager;
  jmp_buf way_out;
  const ImageSink *sink;
} Errors;

static void fail(j_common_ptr jpeg) {
  Errors *errors = (Errors *)jpeg->err;
  char message[JMSG_LENGTH_MAX];
  jpeg->err->format_message(jpeg, message);
  errors->sink->error(errors->sink->context, message);
  longjmp(errors->way_out, 1);
}

// libjpeg only warns of a picture that ends early, and fills the rest with grey.
static void take_warning(j_common_ptr jpeg, int level) {
  bool has_ended = ((j_decompress_ptr)jpeg)->unread_marker == JPEG_EOI;
  if (jpeg->err->msg_code == JWRN_HIT_MARKER && has_ended) fail(jpeg);
}

static bool read_jpeg(j_decompress_ptr jpeg, FILE *file, const ImageSink *sink) {
  if (setjmp(((Errors *)jpeg->err)->way_out)) return false;
  jpeg_create_decompress(jpeg);
  jpeg_stdio_src(jpeg, file);
  jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xFFFF);
  jpeg_save_markers(jpeg, JPEG_APP0 + 2, 0xFFFF);
  jpeg_read_header(jpeg, TRUE);
  bool inks = jpeg->out_color_space == JCS_CMYK;
  if (!inks) jpeg->out_color_space = JCS_EXT_RGBA;
  uint8_t *pixels = sink->pixels(sink->context, jpeg->image_width, jpeg->image_height, inks);
  if (!pixels) return false;
  for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
    if (marker->data_length < 6 || memcmp(marker->data, "Exif", 4) != 0) continue;
    sink->exif(sink->context, marker->data, marker->data_length);
  }
  JOCTET *profile;
  unsigned length;
  if (jpeg_read_icc_profile(jpeg, &profile, &length)) {
    sink->profile(sink->context, profile, length);
    free(profile);
  }
  jpeg_start_decompress(jpeg);
  while (jpeg->output_scanline < jpeg->output_height) {
    JSAMPROW row = pixels + (size_t)jpeg->output_scanline * jpeg->output_width * 4;
    jpeg_read_scanlines(jpeg, &row, 1);
  }
  return true;
}

bool decode_jpeg(FILE *file, const ImageSink *sink) {
  Errors errors = {.sink = sink};
  struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors.manager)};
  errors.manager.error_exit = fail;
  errors.manager.emit_message = take_warning;
  bool is_read = read_jpeg(&jpeg, file, sink);
  jpeg_destroy_decompress(&jpeg);
  return is_read;
}
