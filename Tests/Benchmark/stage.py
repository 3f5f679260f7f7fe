"""Prints a script for Tests/Tools/virtual-pad.c, in which four players jam for ever.

Each hand circles at its own pace and hits twice a second, and now and then one holds the mirror.
"""

import math

# In seconds, and in steps a second.
LAP, RATE = 12, 40
steps = [(0, f"pad {player}; 0 plug") for player in range(4)] + [(0.5, "mark")]
for step in range(LAP * RATE):
    for player in range(4):
        angle = (player + 2) * 2 * math.pi * step / (LAP * RATE) + 1.6 * player
        actions = [f"pad {player}", f"leftx {int(24000 * math.cos(angle))}", f"lefty {int(24000 * math.sin(2 * angle))}"]
        hit, since = divmod(step + 4 * player, RATE // 2)
        if since in (0, 4):
            actions.append(f"{'ab'[hit % 2]} {int(since == 0)}")
        if player == 3 and step in (10 * RATE, 11 * RATE):
            actions.append(f"x {int(step == 10 * RATE)}")
        steps += [(0.5 + step / RATE, action) for action in actions]
print(";".join(f"{time:g} {action}" for time, action in steps + [(0.5 + LAP, "repeat")]))
