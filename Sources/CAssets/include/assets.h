// The built-in scenes and the demo playlist, compiled into the program.
#pragma once

int asset_count(void);
const char *_Nonnull asset_name(int index);
const char *_Nonnull asset_text(int index);
