#include <jack/jack.h>
#include <jack/midiport.h>

// Swift cannot call a function with a variable number of arguments.
static inline jack_client_t *jack_join(const char *name) { return jack_client_open(name, JackNoStartServer, NULL); }
