#include "../late.h"
#include <jack/jack.h>
#include <jack/midiport.h>
#include <rtmidi/rtmidi_c.h>

#define JACK_CALLS(X)                                                                                      \
  X(jack_client_open) X(jack_client_close) X(jack_activate) X(jack_set_error_function)                     \
  X(jack_set_info_function) X(jack_on_shutdown) X(jack_set_process_callback) X(jack_get_ports) X(jack_free) \
  X(jack_port_register) X(jack_port_name) X(jack_port_connected) X(jack_connect) X(jack_port_get_buffer)   \
  X(jack_port_disconnect) X(jack_midi_get_event_count) X(jack_midi_event_get)
LATE_LIBRARY(Jack, JACK_CALLS, "libjack.so.0", "libjack.dylib")

// Swift cannot call a function with a variable number of arguments.
static inline jack_client_t *jack_join(Jack jack, const char *name) {
  return jack.jack_client_open(name, JackNoStartServer, NULL);
}

#define RTMIDI_CALLS(X)                                                                        \
  X(rtmidi_in_create) X(rtmidi_in_free) X(rtmidi_in_ignore_types) X(rtmidi_in_set_callback)    \
  X(rtmidi_get_port_count) X(rtmidi_get_port_name) X(rtmidi_open_port) X(rtmidi_open_virtual_port)
// Earlier versions name ports through another function.
LATE_LIBRARY(RtMidi, RTMIDI_CALLS, "librtmidi.so.7", "librtmidi.so.6", "librtmidi.dylib")
