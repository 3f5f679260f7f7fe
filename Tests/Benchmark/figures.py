"""Prints the figures of docs/performance.md that have no peer to be compared with."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

import stage

PROGRAM = os.path.abspath(sys.argv[1])
FOLDER = tempfile.TemporaryDirectory()
os.chdir(FOLDER.name)


def run(*words, adding={}):
    """Returns the seconds on the clock, the seconds of processor time, and the most memory in MB."""
    start = time.monotonic()
    process = subprocess.Popen(
        [str(word) for word in words], env=stage.environment(FOLDER.name) | adding, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{words} failed.")
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def scenes(*options):
    """The median of three passes, since a scene is timed for so short a while that one burst of other work can cover it."""
    command = [PROGRAM, "bench", "--json", "--at", "3", "--frames", "30", *options]
    passes = [map(json.loads, subprocess.check_output(command, env={}).splitlines()) for _ in range(3)]
    return [{key: sorted(row[key] for row in rows)[1] for key in rows[0]} for rows in zip(*passes)]


def spread(rows, key, *limits):
    worst = max(rows, key=lambda row: row[key])
    under = "".join(f"; {sum(row[key] < limit for row in rows)} of {len(rows)} under {limit}" for limit in limits)
    print(f"  {key}: median {statistics.median(row[key] for row in rows):.2f}, worst {worst[key]:.2f} ({worst['scene']}){under}")


def time_scenes():
    # At 4K, all are meant to be under 12 ms, and half under 6.9, which is 144 frames a second.
    for size, limits in ("1080p", [16.7]), ("4k", [12, 6.9]):
        print(f"\nThe built-in scenes at {size} on two threads, in ms a frame")
        spread(scenes("--size", size, "--threads", "2"), "frame", *limits)
    print("\nWhat the processor does for a GPU's frame at 4K, in ms, and what the GPU is asked")
    rows = scenes("--size", "4k", "--renderer", "gpu")
    spread(rows, "total", 3)
    for key in "calls", "MB", "shaded", "reads":
        spread(rows, key)


def time_window():
    print("\nThe window at 1080p on two threads, for 90 s of the demo with a song, in ms a frame")
    for name, flags, adding in ("alone", [], {}), ("four players", ["--jam"], stage.four_players(FOLDER.name)):
        options = "--size 1080p --full-resolution --threads 2 --seed 1 --quit-after 90 --stats stats.json".split()
        _, _, memory = run(PROGRAM, "song.mp3", *options, *flags, adding=adding)
        stats = json.load(open("stats.json"))
        print(f"  {name}: {stats['frameMs']}, {stats['frames'] / stats['seconds']:.1f} frames a second, {memory:.0f} MB")
    print(f"  starting and ending: {statistics.median(run(PROGRAM, '--quit-after', 0)[0] for _ in range(5)):.2f} s")


def time_listening():
    print("\nListening")
    _, seconds, memory = run(PROGRAM, "sections", "song.mp3")
    print(f"  an MP3 of four minutes is analysed in {seconds:.1f} s of one core, and {memory:.0f} MB")
    live = [PROGRAM, "render", "band", "--audio", "song.wav", "--no-lookahead", "--size", "16x16", "--force", "-o", "a.png"]
    print(f"  live hearing takes {(run(*live, '--at', 201)[1] - run(*live, '--at', 1)[1]) / 200:.1%} of one core")


for song in "song.mp3", "song.wav":
    stage.write_song(song, 240)
time_scenes()
time_window()
time_listening()
