"""Plays notes so that they sound like a record: sampled and synthetic instruments, amplifiers, rooms and a master."""
import ctypes
import functools
import glob
import re
import subprocess
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
import soundfile
from scipy import ndimage, signal

from music import DRUMS, SECONDS, between, chance, pick, rng, spread

RATE = 24000
LENGTH = SECONDS * RATE
FONTS = ["sf2/FluidR3_GM.sf2", "sf3/MuseScore_General_Lite.sf3", "sf2/sf_GMbank.sf2", "sf2/OPL-3_FM_128M.sf2"]
KITS = ["sf2/Black_Pearl_4_LV2.sf2", "sf2/Red_Zeppelin_4_LV2.sf2"]
# Hydrogen's kits say only by its name what a sample is. The first match counts, and the doubtful ones are left out.
NAMES = {None: r"sample:|drum \d$|^\d+$|roll|- $|fx|zap|thump|slap|snap|swish|djembe|dununba|side o?hh", "kick": r"kick|bass ?drum",
         "snare": r"snare|clap|stick|rim", "open": r"(?=.*(hat|hh)).*(op|free)", "hat": r"hat|hh", "tom": r"tom",
         "crash": r"crash|splash|china|cymbal", "ride": r"ride", "other": r""}


def times(seconds):
    return np.arange(int(seconds * RATE), dtype=np.float32) / RATE


def noise(seconds, decay):
    return rng.standard_normal(len(times(seconds)), np.float32) * np.exp(-times(seconds) / decay)


def filtered(sound, hertz, kind="low", order=2):
    return signal.sosfilt(signal.butter(order, hertz, kind, fs=RATE, output="sos"), sound)


def equalized(sound, decibels):
    """Raises and lowers each octave at random."""
    size = 1 << len(sound).bit_length() if len(sound) < LENGTH else len(sound)
    hertz = np.geomspace(30, 12000, 10)
    curve = np.interp(np.fft.rfftfreq(size, 1 / RATE), hertz, 10 ** (rng.normal(0, decibels, len(hertz)) / 20))
    return np.fft.irfft(np.fft.rfft(sound, size) * curve, size)[: len(sound)]


def transposed(sound, ratio):
    return np.interp(np.arange(0, len(sound), ratio), np.arange(len(sound)), sound)


def levelled(sound):
    """With a loudness of 1 while it sounds."""
    return sound / (np.sqrt(np.percentile((sound.reshape(-1, 2400) ** 2).mean(1), 90)) + np.abs(sound).max() / 30 + 1e-9)


def add(track, second, sound):
    start = int(second * RATE)
    sound = sound[max(0, -start) : max(0, len(track) - start)]
    track[max(0, start) :][: len(sound)] += sound


def read(path):
    sound, rate = soundfile.read(path, always_2d=True, dtype="float32")
    return signal.resample_poly(sound.mean(1), RATE, rate)


class Synth:
    """FluidSynth, with one sound font."""

    def __init__(self, font):
        self.library = library = ctypes.CDLL("libfluidsynth.so.3")
        library.new_fluid_settings.restype = library.new_fluid_synth.restype = ctypes.c_void_p
        library.fluid_set_log_function(2, None, None)
        settings = ctypes.c_void_p(library.new_fluid_settings())
        library.fluid_settings_setnum(settings, b"synth.sample-rate", ctypes.c_double(2 * RATE))
        for effect in (b"synth.reverb.active", b"synth.chorus.active"):
            library.fluid_settings_setint(settings, effect, 0)
        self.synth = ctypes.c_void_p(library.new_fluid_synth(settings))
        if self.call("sfload", f"/usr/share/sounds/{font}".encode(), 1) < 0:
            raise SystemExit(f"needs {font}")

    def call(self, name, *arguments):
        return getattr(self.library, "fluid_synth_" + name)(self.synth, *arguments)

    def play(self, channel, program, notes, seconds=SECONDS, cents=0):
        self.call("all_sounds_off", -1)
        self.call("program_change", channel, program)
        self.call("pitch_bend", channel, int(8192 + cents * 41))
        events = sorted([(max(0, second), int(velocity), pitch) for second, _, pitch, velocity in notes]
                        + [(max(0, second + length - 1e-3), 0, pitch) for second, length, pitch, _ in notes])
        sound, done = np.zeros((2, int(seconds * 2 * RATE)), np.float32), 0
        for second, velocity, pitch in events + [(seconds, 0, 0)]:
            count = min(int(second * 2 * RATE), sound.shape[1]) - done
            left, right = (ctypes.c_void_p(side.ctypes.data) for side in sound)
            self.call("write_float", count, left, done, 1, right, done, 1)
            done += count
            self.call("noteon", channel, int(pitch), min(127, velocity))
        return signal.resample_poly(sound.mean(0), 1, 2)


synth = functools.cache(Synth)


@functools.cache
def sampled_drums():
    """For each kind of drum, its instruments. Each is a list of strokes from soft to hard."""
    pools = {drum: [] for drum in NAMES}

    def keep(drum, layers):
        layers = [sound[np.argmax(np.abs(sound) > 0.05 * np.abs(sound).max()) :][: 2 * RATE] for sound in layers if np.abs(sound).max() > 1e-4]
        if layers:
            pools[drum].append([sound / np.abs(sound).max() for sound in layers])

    for path in sorted(glob.glob("/usr/share/hydrogen/data/drumkits/*/drumkit.xml")):
        for instrument in xml.parse(path).iterfind(".//{*}instrument"):
            name = instrument.findtext("{*}name").lower()
            files = [Path(path).parent / file.text for file in instrument.iterfind(".//{*}filename") if file.text]
            keep(next(drum for drum, words in NAMES.items() if re.search(words, name)), [read(file) for file in files[:8] if file.exists()])
    for font, program in [(font, program) for font in FONTS for program in (0, 8, 16, 24, 25, 32, 40)] + 2 * [(kit, 0) for kit in KITS]:
        for note in range(35, 48 if font in KITS else 82):
            strokes = [synth(font).play(0 if font in KITS else 9, program, [(0, 1, note, velocity)], 1.2) for velocity in (70, 120)]
            keep(DRUMS.get(note, "other"), strokes)
    return pools


def synthetic_drum(drum):
    t = times(0.6)
    if drum in ("kick", "tom"):
        low = between(38, 70) if drum == "kick" else between(90, 220)
        sweep = low * (spread(1.6, 7) if drum == "kick" else between(1.1, 1.7))
        turns = np.cumsum(low + (sweep - low) * np.exp(-t / spread(0.008, 0.05))) / RATE
        body = np.sin(2 * np.pi * turns) * np.exp(-t / spread(0.03, 0.3)) + noise(0.6, spread(0.001, 0.012)) * between(0, 0.5) * chance(0.4)
        return np.tanh(body * spread(0.1, 3)) * np.minimum(1, (0.6 - t) * 10)
    if drum == "snare":
        body = np.sin(2 * np.pi * between(150, 280) * (t + between(0, 0.006) * (1 - np.exp(-t / 0.02)))) * np.exp(-t / spread(0.02, 0.1))
        return body * between(0, 2) + filtered(noise(0.6, spread(0.025, 0.12)), spread(100, 1500), "high") * between(0.3, 1)
    decay = spread(0.008, 0.05) if drum == "hat" else spread(0.06, 0.2)
    return filtered(noise(0.6, decay), spread(300, 8000) if chance(0.25) else between(4000, 8000), "high")


def drum_track(strokes, is_electronic):
    levels = {"kick": (0.25, 1.3), "snare": (0.2, 1.3), "hat": (0.04, 0.9), "tom": (0.3, 1), "ride": (0.05, 0.4), "crash": (0.1, 0.7), "other": (0.08, 0.9)}
    gains = {drum: spread(*level) for drum, level in levels.items()}
    gains["open"] = gains["hat"] * between(0.6, 1.4)
    track, hats = np.zeros(LENGTH), np.array([second for second, drum, _ in strokes if drum in ("hat", "open")] + [99])
    for drum in sorted({drum for _, drum, _ in strokes}):
        is_synthetic = drum in ("kick", "tom", "snare", "hat", "open") and chance(0.8 if is_electronic else 0.15)
        layers = [synthetic_drum(drum)] if is_synthetic else pick(sampled_drums()[drum])
        ratio, damping = spread(0.7, 1.3) ** chance(0.7), spread(0.5, 14) * chance(0.35)
        layers = [transposed(sound, ratio * between(0.99, 1.01)) for sound in layers]
        own = np.zeros(LENGTH)
        for second, _, velocity in (stroke for stroke in strokes if stroke[1] == drum):
            sound = layers[int(np.clip(velocity + rng.normal(0, 0.15), 0, 0.99) * len(layers))]
            t = np.arange(len(sound)) / RATE
            closing = hats[hats > second + 0.02].min() - second if drum == "open" else 9
            add(own, second, sound * velocity**1.5 * np.exp(-damping * t - 60 * np.maximum(0, t - closing)))
        own = equalized(own, between(0, 5) * chance(0.3 if is_electronic else 1))
        own = np.tanh(own / (np.abs(own).max() + 1e-9) * spread(0.1 if is_electronic else 0.3, 3))
        track += own / (np.abs(own).max() + 1e-9) * gains[drum]
    return track


def oscillator(part, cents):
    """A synthesizer, whose filter may close after each note starts."""
    slope, odd, count = between(0.7, 2.2), chance(0.25), pick([1, 1, 2, 2, 4, 6, 12, 30, 30])
    attack, decay, closing = spread(1e-4, 0.03), spread(0.1, 40), spread(2, 30) * chance(0.4)
    detunes, release = pick([[0], [0], [-8, 8], [-15, 0, 15]]), spread(5e-4, 0.08)
    angles = np.linspace(0, 2 * np.pi, 1024, endpoint=False)

    @functools.cache
    def wave(harmonics):
        return sum(np.sin(k * angles) / k**slope for k in range(1, harmonics + 1, 1 + odd))

    track = np.zeros(LENGTH)
    for second, length, pitch, velocity in part.notes:
        t = times(min(length, SECONDS) + release)
        brightness = np.exp(-closing * t)
        for detune in detunes:
            hertz = 440 * 2 ** ((pitch - 69 + (cents + detune) / 100) / 12)
            index, most = ((hertz * t + between(0, 1) * bool(detune)) * 1024).astype(int) % 1024, max(1, min(count, int(11500 / hertz)))
            tone = wave(most)[index] * brightness + wave(min(most, 2))[index] * (1 - brightness)
            add(track, second, tone * velocity * np.exp(-t / decay) * np.clip(np.minimum(t / attack, (length + release - t) / release), 0, 1))
    return track


def singer(part, cents):
    """A voice that slides and wavers, through a new vowel at each note, with a consonant before some."""
    pitches, held, track = np.full(LENGTH, float(part.notes[0][2])), np.zeros(LENGTH), np.zeros(LENGTH)
    notes = [note for note in sorted(part.notes) if 0 <= note[0] < SECONDS]
    for second, length, pitch, velocity in notes:
        pitches[int(second * RATE) :] = pitch + rng.normal(0, 0.12)
        held[int(second * RATE) : int((second + length) * RATE)] = velocity / 100
    wander = np.interp(times(SECONDS), np.linspace(0, SECONDS, 50), rng.normal(0, 0.12, 50))
    pitches = ndimage.uniform_filter1d(pitches, int(between(0.03, 0.1) * RATE)) + wander + cents / 100
    pitches += between(0, 0.5) * np.sin(2 * np.pi * between(4.5, 6.5) * times(SECONDS))
    turns = np.cumsum(440 * 2 ** ((pitches - 69) / 12)) / RATE
    source = np.diff(np.exp(spread(3, 40) * (np.cos(2 * np.pi * turns) - 1)), prepend=0)
    source = (source + rng.normal(0, source.std() * between(0, 0.15), LENGTH)) * ndimage.uniform_filter1d(held, 900)
    for second, length, _, _ in notes:
        vowel = source[int(second * RATE) : int((second + length) * RATE) + 400]
        formants = (between(300, 850), between(900, 2300), between(2400, 3200))
        voiced = 0.15 * vowel + sum(signal.lfilter(*signal.iirpeak(hertz, 5, fs=RATE), vowel) * between(0.4, 1) for hertz in formants)
        add(track, second, voiced * np.minimum(1, np.minimum(np.arange(len(vowel)), np.arange(len(vowel))[::-1]) / 400))
        if chance(0.4):
            hiss = filtered(noise(0.2, 1), spread(1500, 6000), "high")[: int(between(0.03, 0.12) * RATE)]
            add(track, second - len(hiss) / RATE, hiss * np.hanning(len(hiss)) * voiced.std() * between(0.1, 0.6))
    return track


def instrument(part, cents):
    if part.role == "lead" and chance(0.3):
        return equalized(singer(part, cents), 3)
    if chance(0.3 if part.role == "bass" else 0.15):
        return oscillator(part, cents)
    sound = levelled(synth(pick(FONTS[:3] * 3 + FONTS[3:])).play(0, part.program, part.notes, cents=cents + rng.normal(0, 3)))
    if chance(0.5 if part.program in range(26, 31) else 0.08):
        sound = filtered(np.tanh(filtered(sound, spread(40, 400), "high", 1) * spread(1, 15)), between(2500, 6000), order=4)
    return equalized(sound, 3)


@functools.cache
def spoken_words():
    return sorted(glob.glob("/usr/share/ktuberling/sounds/*/*.ogg") + glob.glob("/usr/share/ktuberling/sounds/*/*.wav"))


def speech():
    track = np.zeros(LENGTH)
    if chance(0.25):
        words = rng.choice("but people talk about six big brown cats that chase kites past the church steps today".split(), 24)
        voice = ["-v", pick(["en", "en-us+m3", "en+f2", "de+m1"]), "-p", str(rng.integers(5, 70))]
        wave = subprocess.check_output(["espeak-ng", "--stdout", *voice, " ".join(words)])
        add(track, between(0, 1), signal.resample_poly(np.frombuffer(wave[44:], "<i2") / 32768, RATE, 22050))
        return track
    second, ratio = between(0, 0.5), spread(0.75, 1.15)
    while second < SECONDS:
        word = transposed(read(pick(spoken_words())), ratio)
        loud = np.flatnonzero(np.abs(word) > 0.02 * np.abs(word).max())
        add(track, second, word[loud[0] : loud[-1]] / np.abs(word).max())
        second += (loud[-1] - loud[0]) / RATE + between(-0.1, 0.15)
    return equalized(track, 4)


def room(sound, wetness):
    tail = filtered(noise(1.5, spread(0.03, 0.4)), spread(1500, 9000), order=1)
    return sound + signal.fftconvolve(sound, np.pad(tail / np.linalg.norm(tail), (rng.integers(700), 0)))[:LENGTH] * wetness


def tracks(parts, is_electronic):
    """Electronic music is all oscillators, with a loud bass that is easily taken for a kick."""
    cents = rng.normal(0, 14) * chance(0.5)
    return [levelled((oscillator if is_electronic else instrument)(part, cents)) * part.gain
            * (spread(1, 3) if is_electronic and part.role == "bass" else 1) for part in parts if part.notes]


def record(tracks, strokes, is_spoken, is_electronic):
    is_dry = is_electronic and chance(0.6)
    band = sum((track * spread(0.7, 1.4) for track in tracks), np.zeros(LENGTH))
    band = room(levelled(band), spread(0.05, 0.7) * chance(0.8) * (not is_dry))
    drums = room(drum_track(strokes, is_electronic), spread(0.03, 0.4) * chance(0.7) * (not is_dry)) * spread(3 if is_electronic else 1, 9)
    if is_dry:
        return (levelled(band + drums) * spread(0.005, 0.25)).astype(np.float32)
    if chance(0.1):
        band *= 1 - 0.7 * np.clip(ndimage.uniform_filter1d(np.abs(filtered(drums, 120)), 1500), 0, 1)
    sound = band + drums + (room(levelled(speech()), spread(0.02, 0.4)) * spread(0.4, 1.3) if is_spoken else 0)
    sound = levelled(sound) + levelled(filtered(noise(SECONDS, 99), spread(40, 9000), order=1)) * spread(1e-4, 0.05)
    if chance(0.5):
        loudness = filtered(sound**2, spread(2, 15), order=1)
        sound = levelled(sound / (np.abs(loudness) + spread(0.05, 1)) ** between(0.1, 0.35))
    sound = filtered(equalized(sound, 2.5), spread(15, 60) if chance(0.9) else spread(60, 160), "high")
    sound = np.tanh(levelled(sound) * spread(0.05, 0.6))
    if chance(0.2):
        sound = filtered(sound, between(5500, 11000), order=pick([2, 8]))
    return (levelled(sound) * spread(0.005, 0.25)).astype(np.float32)
