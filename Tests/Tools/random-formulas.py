"""Prints seeded random formulas in x and t, each with the value that Python's own parser gives it."""

import math
import random

random.seed(7)
NAMES = {name: getattr(math, name) for name in "sin cos atan atan2 exp log sqrt tanh hypot pi tau".split()}
NAMES.update(abs=abs, min=min, max=max, floor=lambda v: float(math.floor(v)), x=0.7, t=2.3)
NAMES["lfo"] = lambda period: math.sin(math.tau * NAMES["t"] / period)


def formula(depth):
    kind = random.random()
    if depth == 0 or kind < 0.1:
        return random.choice(["x", "t", "pi", "tau", "2.", ".5", "1e-1", f"{random.uniform(0.1, 5):.3f}"])
    if kind < 0.6:
        return formula(depth - 1) + random.choice(["+", " - ", "*", "/", "^", " % "]) + formula(depth - 1)
    if kind < 0.7:
        return "-" + formula(depth - 1)
    if kind < 0.8:
        return f"({formula(depth - 1)})"
    if kind < 0.93:
        return f"{random.choice('sin cos atan exp log sqrt tanh abs floor lfo'.split())}({formula(depth - 1)})"
    return f"{random.choice(['min', 'max', 'atan2', 'hypot'])}({formula(depth - 1)}, {formula(depth - 1)})"


def value(text, nudge=0.0):
    return float(eval(text.replace("^", "**"), {**NAMES, "x": 0.7 + nudge, "t": 2.3 + nudge, "pi": math.pi + nudge}))


count = 0
while count < 2000:
    text = formula(4)
    try:
        # A formula on the edge of a jump has no value that two evaluators must share.
        if abs(value(text)) < 1e6 and all(abs(value(text) - value(text, d)) < 1e-6 for d in (1e-9, -1e-9)):
            print(f"{text}\t{value(text)!r}")
            count += 1
    except (ArithmeticError, ValueError, TypeError):
        pass
