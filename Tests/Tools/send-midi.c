// A MIDI device on JACK, for as long as it runs: send-midi NAME STEP...
// A step is hexadecimal bytes such as b04a40, "wait:FILE" until that exists, or "clock:BPM", which never ends.
#include <jack/jack.h>
#include <rtmidi/rtmidi_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void send_clock(RtMidiOutPtr out, double bpm) {
  struct timespec due;
  clock_gettime(CLOCK_MONOTONIC, &due);
  for (;;) {
    rtmidi_out_send_message(out, (unsigned char[]){0xF8}, 1);
    due.tv_nsec += 60e9 / 24 / bpm;
    due.tv_sec += due.tv_nsec / 1000000000;
    due.tv_nsec %= 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
  }
}

int main(int count, char **words) {
  // RtMidi does not wait for a server that is still starting.
  jack_client_t *probe;
  while (!(probe = jack_client_open("probe", JackNoStartServer, NULL))) usleep(50000);
  jack_client_close(probe);

  RtMidiOutPtr out = rtmidi_out_create(RTMIDI_API_UNIX_JACK, words[1]);
  if (!out->ok) return 1;
  rtmidi_open_virtual_port(out, "out");
  for (char **step = words + 2; *step; step++) {
    unsigned char bytes[3];
    if (strncmp(*step, "wait:", 5) == 0) {
      while (access(*step + 5, F_OK) != 0) usleep(5000);
    } else if (strncmp(*step, "clock:", 6) == 0) {
      send_clock(out, atof(*step + 6));
    } else {
      rtmidi_out_send_message(out, bytes, sscanf(*step, "%2hhx%2hhx%2hhx", bytes, bytes + 1, bytes + 2));
      usleep(30000);
    }
  }
  rtmidi_out_free(out);
}
