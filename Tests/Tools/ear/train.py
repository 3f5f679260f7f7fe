#!/usr/bin/env python3
"""Trains the ear's two networks. From the repository's root, with FOLDER for about 3 GB of examples:

    for batch in 0 1 2 3; do train.py examples FOLDER $batch; done
    train.py strokes FOLDER > Sources/Engine/Ear/Weights/StrokeWeights.swift
    train.py notes FOLDER > Sources/Engine/Ear/Weights/NoteWeights.swift

It needs numpy, scipy, mido, soundfile, jax and optax, and these from Debian: libfluidsynth3, fluid-soundfont-gm,
musescore-general-soundfont-small, csound-soundfont, opl3-soundfont, avldrums.lv2-soundfont, hydrogen-data,
hydrogen-drumkits, freedoom, planetblupi-music-midi, ktuberling-data and espeak-ng.
"""
import glob
import sys

import jax
import jax.numpy as jnp
import numpy as np
import optax

import hearing
import music
import studio
from music import chance, rng

# Each piece is recorded with several drum kits, since those matter most to the strokes. The notes learn from the first.
CLIPS, MIXES = 1900, 3
ELECTRONIC = 0.2
# Half the pitch and its first seven harmonics, in thirds of a semitone.
HARMONICS = (-36, 0, 36, 57, 72, 84, 93, 101)


def examples(folder, batch):
    rng.bit_generator.state = np.random.default_rng(int(batch)).bit_generator.state
    arrays = {"stroke_in": [], "stroke_out": [], "note_in": [], "note_out": []}
    for _ in range(CLIPS):
        is_electronic = chance(ELECTRONIC)
        parts, strokes = music.made_up(is_electronic) if is_electronic or chance(0.6) else music.excerpt()
        is_spoken = chance(0.14) and not is_electronic
        if chance(0.55 if is_spoken else 0.03):
            parts, strokes = [], strokes * (not is_spoken and chance(0.8))
        if chance(0.15):
            # The band stops for a moment.
            start = music.between(-1, 6)
            end = start + music.between(0.5, 2)
            strokes = [stroke for stroke in strokes if not start < stroke[0] < end]
            for part in parts:
                part.notes = [note for note in part.notes if note[0] + note[1] < start or note[0] > end]
        tracks = studio.tracks(parts, is_electronic)
        for mix in range(MIXES):
            silent = music.pick(["kick", "snare", "hat", None, None]) if mix else None
            played = [stroke for stroke in strokes if stroke[1] != silent]
            sound = studio.record(tracks, played, is_spoken, is_electronic)
            arrays["stroke_in"].append(np.round(hearing.stroke_inputs(sound) * 40).astype(np.int8))
            arrays["stroke_out"].append(hearing.stroke_answers(parts, played))
            if mix == 0:
                arrays["note_in"].append(np.round(hearing.note_inputs(sound) * 60).astype(np.int8))
                arrays["note_out"].append(hearing.note_answers(parts))
            if not strokes:
                break
    np.savez(f"{folder}/{batch}.npz", **arrays)


def network(inputs, places, width, gaps, shared, outputs):
    """Fresh weights, in the order that Network.swift reads them."""
    def matrix(rows, columns, scale):
        return rng.normal(0, scale / np.sqrt(rows), (rows, columns)).astype(np.float32)
    layers = [[matrix(2 * width + shared, width, 0.5), np.zeros(width, np.float32), matrix(2 * places - 1, shared, 1)] for _ in gaps]
    return [matrix(inputs, width, 1), np.zeros((places, width), np.float32), layers, matrix(width, outputs, 0.2), np.full(outputs, -3, np.float32)]


def answer(weights, gaps, inputs):
    """`inputs` are by clip, time, place and input."""
    first, biases, layers, last, last_bias = weights
    hidden = jax.nn.relu(inputs @ first + biases)
    places = np.arange(len(biases))
    for gap, (matrix, bias, reach) in zip(gaps, layers):
        seen = [hidden, jnp.pad(hidden, ((0, 0), (gap, 0), (0, 0), (0, 0)))[:, :-gap]]
        if shared := reach.shape[1]:
            seen.append(jnp.einsum("btqc,pqc->btpc", hidden[..., :shared], reach[places[None] - places[:, None] + len(places) - 1]))
        hidden = hidden + jax.nn.relu(jnp.concatenate(seen, -1) @ matrix + bias)
    return hidden @ last + last_bias


STROKE_GAPS, NOTE_GAPS = (1, 2, 1, 4, 8, 16, 32, 64), (1, 2, 4, 8, 16, 1)


def stroke_loss(weights, inputs, struck):
    scores = answer(weights, STROKE_GAPS, inputs[:, :, None] / 40)[:, :, 0]
    wanted = jnp.concatenate([jnp.pad(struck, ((0, 0), (delay, 0), (0, 0)))[:, :-delay] for delay in hearing.STROKE_DELAYS], -1)
    # A tick early or late is not wrong.
    beside = (jnp.roll(wanted, 1, 1) | jnp.roll(wanted, -1, 1)) & ~wanted
    losses = optax.sigmoid_binary_cross_entropy(scores, wanted.astype(float)) * jnp.where(wanted, 2, ~beside)
    return 10 * (losses * jnp.array([1.4, 2, 1, 0.3, 0.8, 1.2, 0.8, 0.3])).mean()


def note_loss(weights, grids, wanted):
    lowest = 3 * (hearing.LOWEST - hearing.GRID_START) + 1
    cells = lowest + 3 * np.arange(hearing.PITCHES)[:, None] + np.add.outer(HARMONICS, (-1, 0, 1)).ravel()
    scores = answer(weights, NOTE_GAPS, jnp.concatenate([grids[:, :, 0][..., cells], grids[:, :, 1][..., cells]], -1) / 60)

    def choice(scores, right):
        """The last choice, which is none, always scores 0."""
        chances = jax.nn.log_softmax(jnp.pad(scores, ((0, 0), (0, 0), (0, 1))))
        return -(jnp.take_along_axis(chances, right[..., None], -1)[..., 0] * (right >= 0)).mean()

    loss = 0
    for index, delay in enumerate(hearing.NOTE_DELAYS):
        own, right = scores[:, 10:, :, 4 * index : 4 * index + 4], wanted[:, 10 - delay : wanted.shape[1] - delay].astype(int)
        roots = jnp.roll(own[..., 2].reshape(*own.shape[:2], -1, 12).mean(2), hearing.LOWEST, -1)
        loss += choice(own[..., 0], right[..., 0]) + 1.5 * choice(own[..., 1], right[..., 1]) + choice(roots, right[..., 2])
        # A stroke cannot be heard in the very look that it starts in.
        is_new = wanted[:, 10 - max(1, delay) : -max(1, delay), 3]
        new = jnp.take_along_axis(own[..., 3], jnp.clip(right[..., 1:2], 0, hearing.PITCHES - 1), -1)[..., 0]
        has_note = (right[..., 1] >= 0) & (right[..., 1] < hearing.NONE)
        loss += 2 * (optax.sigmoid_binary_cross_entropy(new, is_new.astype(float)) * has_note).mean()
    return loss


def train(weights, loss, inputs, answers, steps, clips, length):
    rate = optax.join_schedules([optax.linear_schedule(0, 0.012, 60), optax.linear_schedule(0.012, 0, steps - 60)], [60])
    kinds = ["muon", "adam", [["muon", "adam", "adam"]] * len(weights[2]), "adam", "adam"]
    optimizer = optax.chain(optax.clip_by_global_norm(2), optax.multi_transform(
        {"muon": optax.contrib.muon(rate, weight_decay=0.03), "adam": optax.adam(lambda step: 0.4 * rate(step))}, kinds))

    @jax.jit
    def improve(weights, state, *batch):
        value, slopes = jax.value_and_grad(loss)(weights, *batch)
        updates, state = optimizer.update(slopes, state, weights)
        return jax.tree.map(lambda part: jnp.clip(part, -3.99, 3.99), optax.apply_updates(weights, updates)), state, value

    state, mean = optimizer.init(weights), 0
    for step in range(steps):
        # Many begin with their clip, since a song's first stroke is the hardest.
        starts = np.maximum(0, rng.integers(-length // 3, inputs.shape[1] - length + 1, size=(clips, 1)))
        batch = rng.integers(len(inputs), size=(clips, 1)), starts + np.arange(length)
        weights, state, value = improve(weights, state, inputs[batch], answers[batch])
        mean += (float(value) - mean) / min(step + 1, 200)
        if step % 200 == 0:
            print(f"{step} of {steps}: {mean:.4f}", file=sys.stderr)
    return weights


def swift(name, weights):
    numbers = np.round(np.concatenate([np.ravel(part) for part in jax.tree.leaves(weights)]) * 512).astype(int) + 2048
    text = "".join(chr(48 + number // 64) + chr(48 + number % 64) for number in numbers)
    lines = "".join(f"    {text[start : start + 104]}\n" for start in range(0, len(text), 104))
    return f'// Written by Tests/Tools/ear/train.py.\nextension Network.Weights {{\n  static let {name}: StaticString = #"""\n{lines}    """#\n}}'


def load(folder, *names):
    return [np.concatenate([np.load(path)[name] for path in sorted(glob.glob(f"{folder}/*.npz"))]) for name in names]


def strokes(folder, steps=14000):
    weights = network(168, 1, 96, STROKE_GAPS, 0, 8)
    print(swift("strokes", train(weights, stroke_loss, *load(folder, "stroke_in", "stroke_out"), int(steps), 12, 400)))


def notes(folder, steps=6000):
    weights = network(48, hearing.PITCHES, 24, NOTE_GAPS, 8, 8)
    print(swift("notes", train(weights, note_loss, *load(folder, "note_in", "note_out"), int(steps), 6, 80)))


if __name__ == "__main__":
    {"examples": examples, "strokes": strokes, "notes": notes}[sys.argv[1]](*sys.argv[2:])
