"""What the benchmarks put the window on: a folder with no user's files, a song, and four players."""

import math
import os
import subprocess
from pathlib import Path

TOOLS = Path(__file__).resolve().parent.parent / "Tools"


def environment(folder):
    """SDL's dummy drivers copy each frame once, as a desktop would, and play sound at its own pace."""
    return {
        "PATH": os.environ["PATH"], "HOME": folder, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy",
        "PULSE_SERVER": f"unix:{folder}/none",
    }


def write_song(path, seconds):
    """At 128 bpm: a tune, a bass and a hat, and a kick that rests for eight bars in every 24."""
    beat = "(t*128/60)"
    kick = f"gte(mod({beat},96),32)*sin(2*PI*(9*(1-exp(-12*mod({beat},1)))+22*mod({beat},1)))*exp(-7*mod({beat},1))"
    hat = f"0.2*(2*random(0)-1)*exp(-40*mod({beat}+0.5,1))"
    tune = f"0.25*sin(2*PI*t*440*pow(2,mod(5*floor(2*{beat}),12)/12))*exp(-3*mod(2*{beat},1))"
    bass = f"0.25*sin(2*PI*t*55*pow(2,mod(7*floor({beat}/4),12)/12))"
    source = f"aevalsrc='0.55*({kick}+{hat}+{tune}+{bass})':d={seconds}"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-ac", "2", path], check=True)


def four_players(folder):
    """Variables that give the window four pads. Each hand circles at its own pace and hits twice a second, and one
    holds the mirror for a second in every twelve."""
    lap, rate = 12, 40
    steps = [(0, f"pad {player}; 0 plug") for player in range(4)] + [(0.5, "mark")]
    for step in range(lap * rate):
        for player in range(4):
            angle = (player + 2) * 2 * math.pi * step / (lap * rate) + 1.6 * player
            actions = [f"pad {player}", f"leftx {int(24000 * math.cos(angle))}", f"lefty {int(24000 * math.sin(2 * angle))}"]
            hit, since = divmod(step + 4 * player, rate // 2)
            if since in (0, 4):
                actions.append(f"{'ab'[hit % 2]} {int(since == 0)}")
            if player == 3 and step in (10 * rate, 11 * rate):
                actions.append(f"x {int(step == 10 * rate)}")
            steps += [(0.5 + step / rate, action) for action in actions]
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "sdl2"], text=True).split()
    subprocess.run(["cc", "-shared", "-fPIC", "-O1", TOOLS / "virtual-pad.c", "-o", f"{folder}/pad.so", *flags], check=True)
    script = ";".join(f"{time:g} {action}" for time, action in steps + [(0.5 + lap, "repeat")])
    return {"LD_PRELOAD": f"{folder}/pad.so", "VIRTUAL_PAD": script}
