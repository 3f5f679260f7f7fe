"""Times phaseloop beside Cairo and Skia on the same polylines, and checks that the pictures agree.

The peers get their paths from phaseloop's SVG output, built before their clock starts. phaseloop's time
includes working out its geometry. Rounds are interleaved, and each figure is the median of the rounds.
Ratios are taken within a round, because a shared machine changes its speed from second to second.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import cairo
import numpy
import skia

PROGRAM = sys.argv[1]
WIDTH, HEIGHT, FRAMES, ROUNDS = 1920, 1080, 12, 21
TARGETS = {"six-waves": 6, "stack": 12, "spirograph": 16}


def phaseloop(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], check=True, stdout=subprocess.PIPE).stdout


def strokes(scene, frame):
    with tempfile.TemporaryDirectory() as folder:
        phaseloop("render", scene, "--at", frame / 60, "-o", f"{folder}/frame.svg")
        paths = ElementTree.parse(f"{folder}/frame.svg").findall("{*}path")
    return [
        (
            [(float(x), float(y)) for x, y in re.findall(r"[ML](\S+) ([^ML]+)", path.get("d"))],
            float(path.get("stroke-width")),
            [part / 255 for part in bytes.fromhex(path.get("stroke")[1:])] + [float(path.get("opacity"))],
        )
        for path in paths
    ]


class Cairo:
    def __init__(self, frames):
        self.surface = cairo.ImageSurface(cairo.FORMAT_RGB24, WIDTH, HEIGHT)
        self.context = cairo.Context(self.surface)
        self.context.set_line_cap(cairo.LINE_CAP_ROUND)
        self.context.set_line_join(cairo.LINE_JOIN_ROUND)
        self.frames = [[(self.path(points), width, color) for points, width, color in frame] for frame in frames]

    def path(self, points):
        for point in points:
            self.context.line_to(*point)
        path = self.context.copy_path()
        self.context.new_path()
        return path

    def draw(self, frame):
        self.context.set_source_rgb(0, 0, 0)
        self.context.paint()
        for path, width, color in self.frames[frame]:
            self.context.append_path(path)
            self.context.set_line_width(width)
            self.context.set_source_rgba(*color)
            self.context.stroke()

    def green(self):
        return numpy.frombuffer(self.surface.get_data(), numpy.uint8)[1::4]


class Skia:
    def __init__(self, frames):
        self.surface = skia.Surface.MakeRasterN32Premul(WIDTH, HEIGHT)
        self.frames = [[self.stroke(*stroke) for stroke in frame] for frame in frames]

    def stroke(self, points, width, color):
        paint = skia.Paint(
            AntiAlias=True, Style=skia.Paint.kStroke_Style, StrokeWidth=width, Color4f=skia.Color4f(*color),
            StrokeCap=skia.Paint.kRound_Cap, StrokeJoin=skia.Paint.kRound_Join)
        return skia.Path().addPoly([skia.Point(*point) for point in points], False), paint

    def draw(self, frame):
        canvas = self.surface.getCanvas()
        canvas.clear(skia.ColorBLACK)
        for path, paint in self.frames[frame]:
            canvas.drawPath(path, paint)

    def green(self):
        return self.surface.toarray()[:, :, 1].ravel()


def milliseconds(draw):
    times = []
    for frame in range(FRAMES):
        start = time.perf_counter()
        draw(frame)
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times)


def ours(scene, threads, *extra):
    return json.loads(phaseloop("bench", scene, "--json", "--threads", threads, "--frames", 4 * FRAMES, *extra))


def disagreement(scene, peer):
    """The difference in total ink, and the share of ink that lies elsewhere, over 4x4 blocks of pixels."""
    peer.draw(0)
    own = numpy.frombuffer(phaseloop("render", scene, "--duration", 1 / 60, "-o", "-"), numpy.uint8)[1::4]
    own, theirs = (green.reshape(HEIGHT // 4, 4, WIDTH // 4, 4).sum((1, 3), float) for green in (own, peer.green()))
    return abs(own.sum() / theirs.sum() - 1), abs(own - theirs).sum() / theirs.sum()


def main():
    memory = numpy.zeros(WIDTH * HEIGHT * 4, numpy.uint8)
    print(f"ms a frame at {WIDTH}x{HEIGHT}; Cairo {cairo.cairo_version_string()}, Skia {skia.__version__}")
    print(f"floor, filling one frame's memory: {milliseconds(memory.fill):.2f}")
    print(f"{'':11}{'Cairo':>8}{'Skia':>8}{'ours':>8}{'ratio':>8}{'target':>8}{'2 threads':>11}{'gain':>7}  ink, misplaced")
    agree = True
    for name, target in TARGETS.items():
        scene = Path(__file__).with_name(f"{name}.json")
        frames = [strokes(scene, frame) for frame in range(FRAMES)]
        peers = [Cairo(frames), Skia(frames)]
        rounds = [
            [milliseconds(peer.draw) for peer in peers] + [ours(scene, threads)["frame"] for threads in (1, 2)]
            for _ in range(ROUNDS)
        ]
        cairo_ms, skia_ms, one, two = map(statistics.median, zip(*rounds))
        ratio = statistics.median(min(times[:2]) / times[2] for times in rounds)
        gain = statistics.median(times[2] / times[3] for times in rounds)
        ink, misplaced = map(max, zip(*(disagreement(scene, peer) for peer in peers)))
        agree = agree and ink < 0.06 and misplaced < 0.1
        print(
            f"{name:11}{cairo_ms:8.2f}{skia_ms:8.2f}{one:8.2f}{ratio:8.1f}{target:8}"
            f"{two:11.2f}{gain:7.2f}  {ink:.1%}, {misplaced:.1%}")
        if name == "six-waves":
            light = statistics.median(
                ours(scene, 1, "--set", "glow=0.6", "--set", "trails=0.5")["effects"] / milliseconds(peers[1].draw)
                for _ in range(ROUNDS))
            print(f"  on one thread, glow and trails add {light:.2f} of the time that Skia needs without them")
    if not agree:
        sys.exit("The pictures do not agree.")


main()
