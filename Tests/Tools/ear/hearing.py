"""What the networks are given, and what they should answer. The sums must stay those of Sources/Engine/Ear."""
import numpy as np
from scipy import fft, ndimage, signal

from music import SECONDS
from studio import RATE

TICKS, TICKS_PER_LOOK = 120, 3
# How late the answers are: the strokes' in ticks, and the notes' in looks.
STROKE_DELAYS, NOTE_DELAYS = (4, 12), (0, 6)
LOWEST, PITCHES, GRID_START, GRID = 28, 72, 16, 354
NONE, UNKNOWN = PITCHES, -1


def spectra(sound, size, fall, hop):
    """Powers through a window that leans to the present. Our rate is half the program's, and so is `size`."""
    index = np.arange(size)
    progress = np.where(index < size - fall, index / (size - fall), (size - index) / fall)
    window = ((1 - np.cos(np.pi * progress)) * 2 / size).astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, (size - hop, 0)), size)[::hop]
    return np.abs(fft.rfft(frames * window)[:, : size // 2]) ** 2


def followed(decibels, fall, floor):
    """A peak follower that falls by so much a step."""
    ramp = (np.arange(len(decibels)) * fall).reshape(-1, *[1] * (decibels.ndim - 1))
    return np.maximum(np.maximum.accumulate(decibels + ramp) - ramp, floor)


def stroke_inputs(sound):
    edges = [1]
    for band in range(1, 57):
        edges.append(max(edges[-1] + 1, int(10 * (46 ** (band / 56) - 1) + 0.5)))
    power = np.add.reduceat(spectra(sound, 1024, 128, RATE // TICKS)[:, : edges[-1]], edges[:-1], axis=1)
    decibels = 10 * np.log10(power + 1e-12)
    loudest = followed(decibels.max(1), 0.025, -70)[:, None]
    level = np.maximum(decibels - loudest, -70)
    mean = signal.lfilter([1 / 36], [1, -35 / 36], level + 70, axis=0) - 70
    past = np.pad(power, ((6, 0), (0, 0)))
    before = np.maximum.reduce([past[start : start + len(power)] for start in range(3)])
    peaks = 10 ** (np.maximum(followed(decibels, 0.05, -120), loudest - 55) / 10)
    return np.hstack([level / 20 + 1.5, np.clip((level - mean) / 12, -3, 3), 3 * np.sqrt(np.maximum(power - before, 0) / peaks)])


def pitch_grid(sound, size):
    """The spectrum's peaks, at three places a semitone."""
    level = np.log(spectra(sound, size, size // 4, RATE // TICKS * TICKS_PER_LOOK)[:, : size // 4] + 1e-14)
    look, place = np.nonzero((level[:, 2:-1] > level[:, 1:-2]) & (level[:, 2:-1] >= level[:, 3:]))
    below, top, above = (level[look, place + step] for step in (1, 2, 3))
    hertz = (place + 2 + 0.5 * (above - below) / (2 * top - below - above + 1e-6)) * RATE / size
    height = np.exp(top / 2) * (hertz / 200) ** 0.3
    where = np.clip(3 * (69 + 12 * np.log2(hertz / 440) - GRID_START) + 1, 0, GRID - 2)
    cell, share = look * GRID + where.astype(int), where % 1
    count = len(level) * GRID
    return (np.bincount(cell, height * (1 - share), count) + np.bincount(cell + 1, height * share, count)).reshape(-1, GRID)


def note_inputs(sound):
    grids = np.stack([pitch_grid(sound, 4096), pitch_grid(sound, 2048)], 1)
    loudest = 10 ** (followed(20 * np.log10(grids.max((1, 2)) + 1e-9), 0.1, -70) / 20)
    return np.log(1 + 40 * grids / loudest[:, None, None]) / 2


def stroke_answers(parts, strokes):
    """For each tick, whether a kick, a snare, a hat or a note starts in it."""
    struck = np.zeros((SECONDS * TICKS, 4), bool)
    places = {"kick": 0, "snare": 1, "hat": 2, "open": 2}
    loudest = max((part.gain for part in parts), default=0)
    starts = sorted(note[0] for part in parts if part.gain > 0.3 * loudest for note in part.notes)
    starts = [second for second, before in zip(starts, [-9] + starts) if second - before > 0.035]
    for second, place in [(second, places.get(drum)) for second, drum, _ in strokes] + [(second, 3) for second in starts]:
        if place is not None and 0 <= second < SECONDS:
            struck[int(second * TICKS), place] = True
    return struck


def note_answers(parts):
    """For each look: the bass, the melody, the chord's root, and whether the melody's note has just been struck."""
    rate = TICKS // TICKS_PER_LOOK
    held = np.zeros((len(parts) + 1, SECONDS * rate, 128), bool)
    starts = held.copy()
    for index, part in enumerate(parts):
        # A short gap is no rest.
        for second, length, pitch, _ in sorted(part.notes):
            start, end = max(0, round(second * rate)), max(0, round((second + length) * rate))
            if part.role in ("bass", "lead"):
                held[index, start:] &= starts[index, start : start + 1].any(0)
            held[index, start : end + 4 * (part.role in ("bass", "lead")), pitch] = True
            starts[index, start : start + 1, pitch] = second >= 0
    every, tops = held.any(0), (held * np.arange(128)).max(2)
    looks, lowest = np.arange(len(every)), every.argmax(1)
    bass = np.where(every.any(1) & (lowest < 52), lowest - LOWEST, NONE)

    roles = [part.role for part in parts]
    on_top = (tops == tops.max(0)) & (tops > 0)
    lead = roles.index("lead") if "lead" in roles else on_top.sum(1).argmax()
    line, sounding = tops[lead], tops[lead] > 0
    melody = np.where(sounding, line - LOWEST, NONE)
    if "lead" not in roles and sounding.any():
        is_line = (held[lead, sounding].sum(1) <= 2).mean() > 0.7 and len(set(line[sounding])) >= 4
        if np.median(line[sounding]) < 52 or not is_line and "other" not in roles:
            melody[:] = NONE
        elif not is_line or on_top[lead, sounding].mean() < 0.7:
            melody[:] = UNKNOWN
    is_new = starts[lead, looks, line]

    classes = np.stack([every[:, tone::12].any(1) for tone in range(12)], 1).astype(float)
    around = ndimage.uniform_filter1d(classes, rate // 2, axis=0)
    shapes = np.array([[(tone - root) % 12 in shape for tone in range(12)]
                       for shape in ((0, 4, 7), (0, 3, 7), (0, 4, 7, 10), (0, 7)) for root in range(12)], float)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True)
    now, lately = ((notes / (np.linalg.norm(notes, axis=1, keepdims=True) + 1e-9)) @ shapes.T for notes in (classes, around))
    best = (lately + 0.06 * (np.arange(48) % 12 == lowest[:, None] % 12)).argmax(1)
    chord = np.where(lately[looks, best] > 0.8, best % 12, UNKNOWN)
    chord = np.where(now[:, :36].max(1) > 0.999, now.argmax(1) % 12, chord)
    voices = ndimage.maximum_filter1d(classes.sum(1), 2 * rate)
    chord[(voices < 2) | (around.sum(1) < 0.01)] = 12
    bass, melody = (np.where((part < 0) | (part > NONE), UNKNOWN, part) for part in (bass, melody))
    return np.stack([bass, melody, chord, is_new], 1).astype(np.int8)
