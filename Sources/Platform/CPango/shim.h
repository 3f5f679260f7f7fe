#include <freetype/freetype.h>
#include <freetype/tttables.h>
#include <gio/gio.h>
#include <pango/pangocairo.h>
#include <pango/pangofc-fontmap.h>

#if !PANGO_VERSION_CHECK(1, 50, 0)
#error "phaseloop needs Pango 1.50 or later"
#endif
