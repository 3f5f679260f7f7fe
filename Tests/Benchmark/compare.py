"""Times phaseloop beside Blend2D, Skia and Cairo on the same polylines, and checks that the pictures agree.

Ours is the processor time of `render -o -` on one thread, geometry and all, less that of a render of one frame.
The peers get their paths from phaseloop's SVG output, built before their clock starts. Rounds are interleaved,
and ratios are taken within a round, because a shared machine changes its speed from second to second.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import blend2d
import cairo
import numpy
import skia

PROGRAM = sys.argv[1]
WIDTH, HEIGHT, FRAMES, ROUNDS = 1920, 1080, 12, 11
# The least times as fast as Blend2D, and the most of Skia's time for six-waves.
STROKES = {"six-waves": 3, "stack": 5, "spirograph": 4}
LIGHT = {"bloom": 1.7, "canyon": 2.5, "smoke": 2}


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


class Blend2D:
    def __init__(self, frames):
        self.image = blend2d.BLImage(WIDTH, HEIGHT)
        self.context = blend2d.BLContext(self.image)
        self.context.set_stroke_caps(blend2d.BLStrokeCap.CAP_ROUND)
        self.context.stroke_join = blend2d.BLStrokeJoin.JOIN_ROUND
        self.context.set_fill_style((0.0, 0.0, 0.0, 1.0))
        self.frames = [[(self.path(points), width, tuple(color)) for points, width, color in frame] for frame in frames]

    def path(self, points):
        path = blend2d.BLPath()
        path.move_to(*points[0])
        for point in points[1:]:
            path.line_to(*point)
        return path

    def draw(self, frame):
        self.context.fill_all()
        for path, width, color in self.frames[frame]:
            self.context.stroke_width = width
            self.context.set_stroke_style(color)
            self.context.stroke_path(path)
        self.context.flush()

    def green(self):
        return self.image.getDataAsNumPy()[:, :, 1].ravel()


def scene_file(name):
    return Path(__file__).with_name(f"{name}.json")


def theirs(peer):
    start = time.process_time()
    for frame in range(FRAMES):
        peer.draw(frame)
    return (time.process_time() - start) * 1000 / FRAMES


def ours(name, frames):
    def seconds(count):
        arguments = ["render", scene_file(name), "--threads", "1", "--duration", str(count / 60), "-o", "-"]
        _, status, usage = os.wait4(subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.DEVNULL).pid, 0)
        if status != 0:
            sys.exit(f"{name} could not be rendered.")
        return usage.ru_utime + usage.ru_stime

    return (seconds(frames + 1) - seconds(1)) * 1000 / frames


def summary(ratios):
    return f"{statistics.median(ratios):7.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def disagreement(scene, peer):
    """The difference in total ink, and the share of ink that lies elsewhere, over 4x4 blocks of pixels."""
    peer.draw(0)
    own = numpy.frombuffer(phaseloop("render", scene, "--duration", 1 / 60, "-o", "-"), numpy.uint8)[1::4]
    own, theirs = (green.reshape(HEIGHT // 4, 4, WIDTH // 4, 4).sum((1, 3), float) for green in (own, peer.green()))
    return abs(own.sum() / theirs.sum() - 1), abs(own - theirs).sum() / theirs.sum()


def compare_strokes(name, target):
    """Returns the peers, and whether their pictures agree with ours."""
    frames = [strokes(scene_file(name), frame) for frame in range(FRAMES)]
    peers = [Cairo(frames), Skia(frames), Blend2D(frames)]
    rounds = [[*map(theirs, peers), ours(name, 600 if name == "six-waves" else 120)] for _ in range(ROUNDS)]
    ink, misplaced = map(max, zip(*(disagreement(scene_file(name), peer) for peer in peers)))
    times = "".join(f"{statistics.median(column):9.2f}" for column in zip(*rounds))
    ratios = summary([blend / own for _, _, blend, own in rounds])
    print(f"{name:11}{times}{ratios}, at least {target}; ink differs by {ink:.1%}, {misplaced:.1%} misplaced")
    return peers, ink < 0.06 and misplaced < 0.1


def compare_light(name, target, unit):
    rounds = [(ours(name, 60), theirs(unit)) for _ in range(ROUNDS)]
    time_taken = statistics.median(own for own, _ in rounds)
    print(f"{name:11}{time_taken:9.2f}{summary([own / peer for own, peer in rounds])}, at most {target}")


def main():
    print(f"Strokes, in ms a frame at {WIDTH}x{HEIGHT}; Cairo {cairo.cairo_version_string()}, Skia {skia.__version__}")
    print(f"{'':11}{'Cairo':>9}{'Skia':>9}{'Blend2D':>9}{'ours':>9}   times as fast as Blend2D")
    results = {name: compare_strokes(name, target) for name, target in STROKES.items()}
    print("\nLight and fills, in ms and in Skia's times for six-waves")
    for name, target in LIGHT.items():
        compare_light(name, target, unit=results["six-waves"][0][1])
    if not all(agree for _, agree in results.values()):
        sys.exit("The pictures do not agree.")


main()
