"""Prints a script for Tests/Tools/virtual-pad.c, in which four players jam for ever.

Each hand circles at its own pace and hits twice a second, and now and then one holds the mirror.
"""

import math

LAP = 16
steps = [(0, f"pad {player}; 0 plug") for player in range(4)] + [(0.5, "mark")]
for tenth in range(10 * LAP):
    for player in range(4):
        time, turn = 0.5 + tenth / 10, 2 * math.pi * tenth / (10 * LAP)
        angle = (player + 3) * turn + 1.6 * player
        actions = [f"pad {player}", f"leftx {int(24000 * math.cos(angle))}", f"lefty {int(24000 * math.sin(2 * angle))}"]
        if (tenth + player) % 5 < 2:
            actions.append(f"{'ab'[(tenth + player) // 5 % 2]} {1 - (tenth + player) % 5}")
        if player == 3 and tenth in (100, 110):
            actions.append(f"x {int(tenth == 100)}")
        steps += [(time, action) for action in actions]
print(";".join(f"{time:g} {action}" for time, action in steps + [(0.5 + LAP, "repeat")]))
