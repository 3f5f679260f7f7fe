"""Notes to train on: music that is made up here, and excerpts of the tunes of Freedoom and Planet Blupi.

A piece is a list of `Part`s and a list of drum strokes, (second, drum, velocity).
"""
import functools
import glob
import io
import struct
from dataclasses import dataclass

import mido
import numpy as np

SECONDS = 7
rng = np.random.default_rng(1)
between = rng.uniform


def chance(share):
    return rng.random() < share


def spread(low, high):
    return np.exp(between(np.log(low), np.log(high)))


def pick(choices):
    return choices[rng.integers(len(choices))]


@dataclass
class Part:
    role: str  # "bass", "lead", "chords" or, in a tune, "other"
    program: int  # of General MIDI
    notes: list  # (second, length, pitch, velocity)
    gain: float = 1


BASSES = [32, 33, 33, 34, 34, 35, 36, 37, 38, 38, 39, 39, 43, 58, 0, 81, 87, 70, 42]
CHORDS = [0, 0, 1, 2, 4, 5, 6, 7, 11, 16, 17, 18, 19, 21, 24, 25, 25, 26, 27, 27, 28, 29, 29, 30, 30, 30, 45, 46, 48, 48, 49, 50,
          52, 61, 62, 81, 88, 89, 90, 105]
LEADS = [*range(32), *range(40, 47), *range(48, 55), *range(56, 96), *range(104, 112), 0, 0, 0, 40, 56, 65, 73, 80, 81]
SCALES = [(0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 2, 3, 5, 7, 9, 10), (0, 2, 4, 5, 7, 9, 10)]
DRUMS = {35: "kick", 36: "kick", 42: "hat", 44: "hat", 46: "open", **dict.fromkeys((37, 38, 39, 40), "snare"),
         **dict.fromkeys((41, 43, 45, 47, 48, 50), "tom"), **dict.fromkeys((51, 53, 59), "ride"), **dict.fromkeys((49, 52, 55, 57), "crash")}


class Song:
    """A key, a tempo and some chords, on a grid of sixteenths."""

    def __init__(self):
        self.step, self.swing = 15 / between(62, 190), between(0.3, 0.67) * chance(0.2)
        self.first, self.looseness = between(-8, 4) * self.step * chance(0.7), between(0, 0.008) * chance(0.6)
        self.count = int((SECONDS - self.first) / self.step)
        key, scale = rng.integers(12), pick(SCALES)
        self.scale = [pitch for pitch in range(128) if (pitch - key) % 12 in scale]
        self.change, size = pick([4, 8, 8, 16, 16, 16, 32]), pick([3, 3, 3, 3, 4])
        degrees = [pick([0, 0, 1, 2, 3, 3, 4, 4, 5, 6]) for _ in range(self.count)]
        self.chords = [[(key + scale[(degree + 2 * third) % 7]) % 12 for third in range(size)] for degree in degrees]

    def chord(self, step):
        return self.chords[step // self.change]

    def time(self, step):
        return self.first + (step + self.swing * [0, 0.5, 1, 0.5][step % 4]) * self.step + rng.normal(0, self.looseness)

    def rhythm(self, every, density):
        """Steps on a grid, or a bar's pattern that repeats."""
        bar = [step % every == 0 if chance(0.5 + 0.5 * (density == 0)) else chance(density / (1 + 2 * (step % 2))) for step in range(16)]
        return [step for step in range(self.count) if bar[step % 16] or step % 16 == 0]

    def spans(self, steps):
        """Each step with its second and how long it is held."""
        held = pick([1, 1, 0.95, between(0.4, 0.95)])
        return [(step, self.time(step), (after - step) * self.step * held) for step, after in zip(steps, steps[1:] + [self.count])]

    def bass(self, is_off_beat):
        lowest, wander, notes = rng.integers(28, 41), pick([0, 0.2, 0.6]), []
        steps = list(range(2, self.count, 4)) if is_off_beat else self.rhythm(pick([1, 2, 2, 2, 4, 4, 8, 16]), pick([0, 0.5]))
        for step, second, length in self.spans(steps):
            length *= between(0.35, 0.5) if is_off_beat and lowest % 3 else 1
            tone = pick(self.chord(step) + [pick(self.scale)]) if chance(wander) and step % self.change else self.chord(step)[0]
            pitch = lowest + (tone - lowest) % 12
            notes.append((second, length, pitch + 12 * (chance(wander / 2) and pitch < 40), between(75, 120)))
        return notes

    def lead(self, centre):
        notes, pitch, pace = [], centre, pick([[1, 1, 2, 2, 4], [2, 2, 2, 4, 4, 6], [2, 4, 4, 8, 12], [1, 2, 3, 4, 8]])
        steps = [int(step) for step in np.cumsum([pick(pace) for _ in range(self.count)]) if step < self.count]
        resting, doubled = False, pick([0, 0, 0, 0, 0, 0, 2, 7])
        for step, second, length in self.spans(steps):
            resting = chance(0.55 if resting else 0.08)
            wanted = pitch + rng.normal(0, 3.2) + 0.25 * (centre - pitch)
            fitting = [tone for tone in self.scale if tone % 12 in self.chord(step) or step % 4 or chance(0.3)]
            pitch = min(fitting, key=lambda tone: abs(tone - wanted))
            voices = {pitch, self.scale[self.scale.index(pitch) - doubled]}
            notes += [(second, length, voice, between(75, 120) * (1 if voice == pitch else 0.8)) for voice in voices if not resting]
        return notes

    def backing(self, top, style):
        notes, strum = [], between(0, 0.012) * chance(0.4)
        steps = {"held": list(range(0, self.count, self.change)), "broken": self.rhythm(pick([1, 2, 2, 4]), 0)}.get(style)
        for step, second, length in self.spans(steps or self.rhythm(pick([1, 2, 2, 4, 8]), pick([0, 0.5]))):
            chord = self.chord(step)
            tones = [pitch for pitch in range(top - 11 - top % 7, top + 1) if pitch % 12 in chord]
            if style == "power":
                tones = [40 + (chord[0] - 40) % 12 + above for above in (0, 7, 12)]
            elif style == "broken":
                tones, length = [pick(tones)], length * (1 + top % 3)
            notes += [(second + index * strum, length, pitch, between(55, 105)) for index, pitch in enumerate(tones)]
        return notes

    def drums(self):
        strokes, bar = [], range(16)
        cymbal, every = pick(["hat"] * 6 + ["open", "ride", "ride", "other"]), pick([1, 2, 2, 2, 4])
        busy, ghosts, opens = pick([0.1, 0.25, 0.25, 0.5]), pick([0, 0, 0.15, 0.3]), pick([0, 0.05, 0.5])
        patterns = {
            "kick": [0, 4, 8, 12] if chance(0.3) else [step for step in bar if step == 0 or chance(busy * (1.5 - step % 2))],
            "snare": [4, 12] if chance(0.7) else [step for step in bar if chance(0.2)],
            cymbal: bar[2::4] if chance(0.12) else bar[::every]}
        patterns = {drum: steps for drum, steps in patterns.items() if chance(0.85)}
        for extra in ("other", "tom"):
            if chance(0.2):
                patterns.setdefault(extra, [step for step in bar if chance(0.3)])
        fill = rng.integers(self.count * 2)
        for step in range(self.count):
            struck = [(drum, between(0.75, 1)) for drum, steps in patterns.items() if step % 16 in steps and chance(0.95)]
            if fill <= step < fill + 6:
                struck = [(pick(["snare", "snare", "tom", "tom", "kick"]), between(0.5, 1))]
            elif "snare" in patterns and step % 16 not in patterns["snare"] and chance(ghosts):
                struck.append(("snare", between(0.3, 0.65)))
            if step % 16 == 0 and chance(0.15):
                struck.append(("crash", between(0.6, 1)))
            for drum, velocity in struck:
                is_open = drum == "hat" and step % 4 == 2 and chance(opens)
                strokes.append((self.time(step), "open" if is_open else drum, velocity * (0.7 if drum == cymbal and step % 4 else 1)))
        return strokes


def made_up(is_electronic):
    song, centre, parts = Song(), int(rng.integers(57, 86)), []
    is_solo = chance(0.12) and not is_electronic
    solo = pick([0, 0, 0, 1, 4, 24, 25, 46, 48])

    def add(role, programs, notes, gain):
        parts.append(Part(role, solo if is_solo else pick(programs), notes, gain * (0.8 if is_solo and role != "lead" else 1)))

    if chance(0.8):
        add("bass", BASSES, song.bass(is_electronic and chance(0.4)), spread(0.4, 1.5))
    if chance(0.75):
        add("lead", LEADS, song.lead(centre), spread(0.55, 1.5))
    for _ in range(pick([0, 1, 1, 1, 2, 2, 3])):
        style = pick(["held", "held", "struck", "struck", "broken", "power"])
        top = int(np.clip(centre + rng.integers(-12, 3), 60, 80))
        add("chords", [29, 30, 30, 28, 27] if style == "power" else CHORDS, song.backing(top, style), spread(0.3, 1.6 if style == "power" else 1))
    return parts, song.drums() if chance(0.75) and not is_solo else []


def midi_files():
    for path in sorted(glob.glob("/usr/share/planetblupi/music/*.mid")):
        yield open(path, "rb").read()
    for path in sorted(glob.glob("/usr/share/games/doom/freedoom?.wad")):
        wad = open(path, "rb").read()
        count, directory = struct.unpack_from("<2i", wad, 4)
        lumps = (struct.unpack_from("<2i", wad, directory + 16 * index) for index in range(count))
        yield from (wad[start : start + size] for start, size in lumps if size and wad[start : start + 4] == b"MThd")


@functools.cache
def tunes():
    """Each tune's notes, as rows of second, length, pitch, velocity, channel, program and volume."""
    found = []
    for data in dict.fromkeys(midi_files()):
        now, held, notes, programs, volumes = 0, {}, [], [0] * 16, [100] * 16
        for message in mido.MidiFile(file=io.BytesIO(data), clip=True):
            now += message.time
            if message.type == "program_change":
                programs[message.channel] = message.program
            elif message.type == "control_change" and message.control == 7:
                volumes[message.channel] = message.value
            elif message.type in ("note_on", "note_off"):
                if note := held.pop((message.channel, message.note), None):
                    note[1] = now - note[0]
                if message.type == "note_on" and message.velocity:
                    channel = message.channel
                    notes.append([now, 0.1, message.note, message.velocity, channel, programs[channel], volumes[channel]])
                    held[channel, message.note] = notes[-1]
        if notes and notes[-1][0] > 3 * SECONDS:
            found.append(np.array(notes))
    return found


def excerpt():
    """Some seconds of a tune, in another key and at another pace."""
    notes = pick(tunes()).copy()
    notes[:, :2] *= spread(0.8, 1.25)
    notes[:, 0] -= between(0, notes[-1, 0] - SECONDS)
    notes = notes[(notes[:, 0] + notes[:, 1] > 0) & (notes[:, 0] < SECONDS)]
    shift, parts = rng.integers(-3, 6), []
    for channel in set(notes[:, 4]) - {9}:
        own = notes[notes[:, 4] == channel]
        if own[0, 5] < 112:
            played = [(second, length, int(pitch + shift), velocity) for second, length, pitch, velocity in own[:, :4]]
            program = int(own[0, 5]) if chance(0.6) else pick(BASSES if own[:, 2].mean() < 48 else LEADS)
            parts.append(Part("other", program, played, (own[:, 6].mean() * own[:, 3].mean() / 9000) ** 1.2 + 0.05))
    struck = notes[notes[:, 4] == 9] if chance(0.8) else []
    return parts, [(note[0], DRUMS.get(int(note[2]), "other"), max(0.3, note[3] / 127)) for note in struck]
