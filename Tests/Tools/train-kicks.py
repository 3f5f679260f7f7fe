#!/usr/bin/env python3
"""Trains the small network in KickDetector.swift on music that it makes up, and prints KickWeights.swift.

    train-kicks.py > Sources/Engine/Sound/KickWeights.swift

It needs numpy, scipy, mido, and Debian's espeak-ng, fluidsynth and fluid-soundfont-gm (Frank Wen's FluidR3).
`patches` must stay the same sums as the detector's own.
"""
import functools
import subprocess
import tempfile

import mido
import numpy as np
from scipy import signal

RATE, BLOCK, TICKS, HIDDEN, SECONDS = 12000, 100, 8, 32, 4
CENTRES = [40, 52, 66, 83, 104, 130, 165, 210, 270, 350, 480, 700, 1100, 1800, 3000, 5000]
rng = np.random.default_rng(1)
between, chance = rng.uniform, lambda share: rng.random() < share


def spread(low, high):
    return np.exp(between(np.log(low), np.log(high)))


def patches(sound):
    """For each tick, the power of every band over the last few, from -1 (40 dB down) to 1 (the loudest)."""
    bands = []
    for centre in CENTRES:
        keep = np.exp(-2 * np.pi * max(18, centre / 6) / RATE)
        pole = keep * np.exp(2j * np.pi * centre / RATE)
        ringing = signal.lfilter([(1 - keep) ** 2], [1, -2 * pole, pole * pole], sound)
        bands.append((np.abs(ringing[: len(sound) // BLOCK * BLOCK]) ** 2).reshape(-1, BLOCK).mean(1))
    power = np.vstack([np.zeros((TICKS - 1, 16)), np.array(bands).T]) + 1e-14
    patch = np.hstack([power[tick : len(power) - TICKS + 1 + tick] for tick in range(TICKS)])
    return (np.maximum(np.log10(patch / patch.max(1, keepdims=True)), -4) / 2 + 1).astype(np.float32)


def filtered(sound, hertz, kind="low", order=2):
    return signal.sosfilt(signal.butter(order, hertz, kind, fs=RATE, output="sos"), sound)


def times(seconds):
    return np.arange(int(seconds * RATE)) / RATE


def noise(seconds, decay):
    return rng.normal(size=len(times(seconds))) * np.exp(-times(seconds) / decay)


def kick():
    t, low, style = times(0.6), between(38, 72), rng.random()
    sweep, decay = low * spread(1.8, 7), spread(0.04, 0.35)
    if style < 0.4:  # A real drum barely sweeps, and dies fast.
        sweep, decay = low * between(1, 2), spread(0.02, 0.08)
    turns = np.cumsum(low + (sweep - low) * np.exp(-t / spread(0.008, 0.05))) / RATE
    body = np.sin(2 * np.pi * turns + between(0, 6.3) * chance(0.3)) * np.exp(-t / decay)
    if style < 0.33:
        for mode in (1.6, 2.2, 2.9):
            body += between(0, 0.6) * np.sin(2 * np.pi * turns * mode + between(0, 6.3)) * np.exp(-2 * t / decay)
        body += filtered(noise(0.6, spread(0.01, 0.05)), spread(120, 700)) * between(0, 3)
    body += noise(0.6, spread(0.001, 0.012)) * between(0, 0.5) * chance(0.6)
    return np.tanh(body * spread(0.3, 3)) * np.minimum(1, (t + 1e-4) / spread(1e-4, 0.004))


def instrument():
    """Returns a function that plays one pitch for some seconds."""
    slope, evens, count = between(0.7, 2.5), chance(0.7), rng.choice([1, 2, 3, 6, 20, 20])
    attack, decay, dulling = spread(2e-4, 0.02), spread(0.12, 3), between(0, 6) * chance(0.5)
    drive, pick, scatter, release = spread(0.2, 4), between(0, 0.2) * chance(0.3), chance(0.5), spread(5e-4, 0.04)

    def play(hertz, seconds):
        t = times(seconds)
        tone = sum(
            np.sin(2 * np.pi * hertz * k * t + scatter * between(0, 6.3)) * np.exp(-dulling * (k - 1) * t) / k**slope
            for k in range(1, count + 1, 1 if evens else 2) if hertz * k < RATE / 2)
        shape = np.minimum(1, t / attack) * np.exp(-t / decay) * np.minimum(1, (seconds - t) / release)
        return np.tanh(tone * drive) * shape + noise(seconds, 0.004) * pick
    return play


def snare():
    t, pitch = times(0.3), between(150, 280)
    body = np.sin(2 * np.pi * pitch * (t + between(0, 0.006) * (1 - np.exp(-t / 0.02)))) * np.exp(-t / spread(0.02, 0.1))
    return body * between(0, 1.5) + filtered(noise(0.3, spread(0.03, 0.15)), spread(60, 1500), "high") * between(0.2, 1)


@functools.cache
def sampled(channel, program, notes):
    """Each note for a second, on one of General MIDI's instruments, or on channel 9 one of its drum kits."""
    track = mido.MidiTrack([mido.Message("program_change", channel=channel, program=program)])
    for note in notes:
        track.append(mido.Message("note_on", channel=channel, note=note, velocity=110, time=960))
        track.append(mido.Message("note_off", channel=channel, note=note, time=960))
    with tempfile.TemporaryDirectory() as folder:
        mido.MidiFile(tracks=[track]).save(f"{folder}/a.mid")
        subprocess.run(f"fluidsynth -niq -R0 -C0 -r 48000 -O float -T raw -F {folder}/a.raw".split()
                       + ["/usr/share/sounds/sf2/FluidR3_GM.sf2", f"{folder}/a.mid"], check=True, capture_output=True)
        sound = signal.resample_poly(np.fromfile(f"{folder}/a.raw", np.float32)[::2], 1, 4)
    return [sound[(2 * index + 1) * RATE :][:RATE] for index in range(len(notes))]


def transposed(sound, ratio):
    return np.interp(np.arange(0, len(sound), ratio), np.arange(len(sound)), sound)


def real_drum(notes):
    kit = sampled(9, int(rng.choice([0, 8, 16, 24, 25, 32, 40])), notes)
    return transposed(kit[rng.integers(len(kit))], spread(0.8, 1.35))


def real_instrument(programs):
    notes = tuple(range(26, 80, 3))
    bank = sampled(0, int(rng.choice(programs)), notes)

    def play(hertz, seconds):
        pitch = 69 + 12 * np.log2(hertz / 440)
        nearest = np.abs(np.array(notes) - pitch).argmin()
        tone = np.pad(transposed(bank[nearest], 2 ** ((pitch - notes[nearest]) / 12)), (0, 2 * RATE))
        return tone[: len(times(seconds))] * np.minimum(1, (seconds - times(seconds)) / 0.02) + noise(seconds, 1) * 1e-7
    return play


def speech():
    words = " ".join(rng.choice("but people talk about big brown dogs going down to the boat again".split(), 14))
    voice = ["-v", rng.choice(["en", "en-us+m3", "en+f2", "de+m1"]), "-p", str(rng.integers(5, 70))]
    wave = subprocess.check_output(["espeak-ng", "--stdout", *voice, words])
    return signal.resample_poly(np.frombuffer(wave[44:], "<i2") / 32768, RATE, 22050)


def clip():
    """A few seconds of a groove, and the times of its kicks."""
    sound, step = np.zeros((SECONDS + 4) * RATE), 15 / between(70, 180)
    steps = np.arange(int(SECONDS / step))

    def part(hits, make, gain):
        starts = 0.1 + hits * step + rng.normal(0, 0.002, len(hits))
        for start in starts:
            note = make()[: 3 * RATE]
            sound[int(start * RATE):][: len(note)] += note / np.abs(note).max() * gain * between(0.8, 1)
        return starts

    def some(share):
        return steps[rng.random(len(steps)) < share]

    drum = kick() if chance(0.55) else real_drum((35, 36))
    rattle = snare() if chance(0.5) else real_drum((38, 39, 40, 45, 48, 64))
    bass = instrument() if chance(0.5) else real_instrument([0, 32, 33, 34, 35, 36, 37, 38, 39, 58])
    keys = instrument() if chance(0.5) else real_instrument([0, 4, 16, 25, 27, 28, 29, 30, 48, 61])
    root = spread(33, 90)
    kicks = part(steps[::4] if chance(0.5) else some(0.25), lambda: drum, 1) if chance(0.8) else np.array([])
    if chance(0.85):
        hits, length = [(steps[2::4], 2), (steps[::2], 2), (some(0.4), 1), (steps[::8], 8)][rng.integers(4)]
        length *= step * (1 if chance(0.4) else between(0.6, 1))
        part(hits, lambda: bass(root * 2 ** (rng.choice([0, 0, 3, 5, 7, 12]) / 12), length), spread(0.15, 1.2))
    if chance(0.7):
        part(steps[4::8] if chance(0.6) else some(0.2), lambda: rattle, spread(0.15, 1.2))
    if chance(0.8):
        hat = filtered(noise(0.2, spread(0.01, 0.1)), spread(1500, 5000), "high")
        part(steps[:: rng.choice([1, 2])], lambda: hat, spread(0.02, 0.3))
    if chance(0.8):
        base, length = spread(80, 400), step * rng.choice([1, 2, 8])
        part(some(0.2), lambda: sum(keys(base * ratio, length) for ratio in (1, 1.5, between(1.2, 2.5))), spread(0.08, 0.9))
    if chance(0.25):
        part(steps[:1], speech, spread(0.2, 1.5))
    sound = sound[: SECONDS * RATE] + filtered(rng.normal(size=SECONDS * RATE), spread(40, 5000), order=1) * spread(1e-4, 0.08)
    if chance(0.4):
        sound += signal.fftconvolve(sound, noise(0.5, spread(0.03, 0.15)))[: len(sound)] * spread(0.002, 0.02)
    sound = filtered(sound, spread(10, 70), "high") + filtered(sound, spread(200, 2000), "high", 1) * between(-0.5, 1.5)
    return np.tanh(sound / np.abs(sound).max() * spread(0.3, 3)), kicks


def examples(count):
    """A kick is to be found some 30 ms after it starts. The ticks just around that count neither way."""
    for _ in range(count):
        sound, kicks = clip()
        patch = patches(sound)
        ages = (np.arange(len(patch))[:, None] + 1) * BLOCK / RATE - kicks
        is_kick, is_near = ((ages >= 0.022) & (ages < 0.039)).any(1), ((ages >= 0.012) & (ages < 0.06)).any(1)
        is_rising = patch[:, -16:-6].max(1) > patch[:, 16:26].max(1) + 0.05
        kept = is_kick | ~is_near & (is_rising | (rng.random(len(patch)) < 0.2))
        yield patch[kept], is_kick[kept]


def train(inputs, wanted, rounds=120000):
    """Adam, on the cross-entropy of one hidden layer."""
    weights = [rng.normal(0, 0.1, (TICKS * 16, HIDDEN)), np.zeros(HIDDEN), rng.normal(0, 0.3, HIDDEN), np.zeros(1)]
    means, squares = [0 * part for part in weights], [0 * part for part in weights]
    for done in range(rounds):
        batch = rng.integers(len(inputs), size=256)
        hidden = np.maximum(0, inputs[batch] @ weights[0] + weights[1])
        error = (0.5 + 0.5 * np.tanh((hidden @ weights[2] + weights[3]) / 2) - wanted[batch]) / len(batch)
        back = np.outer(error, weights[2]) * (hidden > 0)
        slopes = [inputs[batch].T @ back + 2e-5 * weights[0], back.sum(0), hidden.T @ error, error.sum()]
        for part, mean, square, slope in zip(weights, means, squares, slopes):
            mean += 0.1 * (slope - mean)
            square += 0.002 * (slope**2 - square)
            part -= 0.004 * (1 - done / rounds) * mean / (np.sqrt(square) + 1e-8)
    return weights


def swift(weights):
    def rows(values):
        words = [str(round(value * 100)) for value in values.ravel()]
        return "".join("    " + " ".join(words[start : start + HIDDEN]) + "\n" for start in range(0, len(words), HIDDEN))
    return f'''// Written by Tests/Tools/train-kicks.py.
enum KickWeights {{
  /// In hundredths: a row for each input, the hidden units' biases, their weights in the answer, and its bias.
  static let table: String = """
{"".join(map(rows, weights))}    """
}}'''


if __name__ == "__main__":
    print(swift(train(*map(np.concatenate, zip(*examples(4000))))))
