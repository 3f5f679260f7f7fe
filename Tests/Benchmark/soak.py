"""soak.py PROGRAM [MUSIC]: runs the window for half an hour with music, four players, a stream and OSC.

It fails unless memory, threads and open files are as they were once the first ten minutes had filled its caches.
"""

import os
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time

import stage

MINUTES = 30
folder = tempfile.TemporaryDirectory()
music = os.path.abspath(sys.argv[2]) if sys.argv[2:] else f"{folder.name}/music"
if not sys.argv[2:]:
    os.mkdir(music)
    stage.write_song(f"{music}/0.mp3", 180)
    for copy in range(1, 11):
        os.link(f"{music}/0.mp3", f"{music}/{copy}.mp3")

sender = socket.socket(type=socket.SOCK_DGRAM)
with socket.socket(type=socket.SOCK_DGRAM) as probe:
    probe.bind(("127.0.0.1", 0))
    address = probe.getsockname()
pipe = f"{folder.name}/stream.nut"
options = f"--jam --size 480x270 --fps 30 --threads 1 --osc {address[1]} --quit-after {60 * MINUTES + 20}".split()
window = subprocess.Popen(
    [sys.argv[1], music, "--stream", pipe, *options], env=stage.environment(folder.name) | stage.four_players(folder.name))


def reading():
    status = dict(line.split(":", 1) for line in open(f"/proc/{window.pid}/status"))
    return int(status["RssAnon"].split()[0]) / 1024, int(status["Threads"]), len(os.listdir(f"/proc/{window.pid}/fd"))


readings = []
time.sleep(5)
for minute in range(MINUTES):
    # A new reader comes each minute.
    reader = subprocess.Popen(["cat", pipe], stdout=subprocess.DEVNULL)
    end, own = time.monotonic() + 60, []
    while time.monotonic() < end:
        sender.sendto(b"/phaseloop/dial/1\0\0\0,f\0\0" + struct.pack(">f", time.monotonic() / 7 % 1), address)
        own.append(reading())
        time.sleep(0.05)
    if reader.poll() is not None:
        sys.exit("The stream has stopped.")
    reader.terminate()
    reader.wait()
    readings.append([statistics.median(column) for column in zip(*own)])
    print("minute {:2}: {:.0f} MB, {:.0f} threads, {:.0f} open files".format(minute + 1, *readings[-1]), flush=True)

middle, last = ([statistics.median(column) for column in zip(*part)] for part in (readings[10:20], readings[20:]))
if window.wait() != 0 or last[0] > 1.05 * middle[0] or last[1] > middle[1] or last[2] > middle[2]:
    sys.exit("It has not stayed level.")
