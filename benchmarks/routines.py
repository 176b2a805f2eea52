"""How long a whole `subpixel routine table` takes, beside py65 running the same routine.

python benchmarks/routines.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from py65.devices.mpu6502 import MPU

from subpixel.asm import assemble

VARIABLES = "p = $10\nq = $11\nr = $12\nlow = $13\n"
MULTIPLY = "lda #0\nldx #8\nlsr p\n- bcc +\nclc\nadc q\n+ ror\nror p\ndex\nbne -\n"
CASES = [
    ("Multiply, by shifts", MULTIPLY, "p,q"),
    ("Divide, by subtraction", "lda p\nldx #$FF\nsec\n- inx\nsbc q\nbcs -\ntxa\n", "p q=1..255"),
    ("The greatest of three", "lda p\ncmp q\nbcs +\nlda q\n+ cmp r\nbcs +\nlda r\n+\n", "p,q,r"),
    ("Multiply, and add a third", MULTIPLY + "lda p\nclc\nadc r\n", "r,q,p"),
]
TRIED_ON_PY65 = 2000


def ours(path: Path, inputs: str) -> tuple[int, float, float]:
    """The count of inputs, the seconds of processor time and the megabytes."""
    flags = [word for each in inputs.split() for word in ("--in", each)]
    command = [sys.executable, "-m", "subpixel", "routine", "table", path, "--out", "A", *flags]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    text, (_, _, usage) = process.stdout.read(), os.wait4(process.pid, 0)
    return (
        int(text.split()[3].replace(",", "")),
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 1024,
    )


def seconds_an_input_on_py65(source: str) -> float:
    code, cpu = assemble(source, raw=True).data, MPU()
    cpu.memory[0x8000 : 0x8000 + len(code)] = code
    start = time.process_time()
    for number in range(TRIED_ON_PY65):
        cpu.memory[0x10:0x13] = number * 7 % 256, 1 + number * 13 % 255, number % 256
        cpu.pc = 0x8000
        while cpu.pc < 0x8000 + len(code):
            cpu.step()
    return (time.process_time() - start) / TRIED_ON_PY65


def main() -> None:
    print("| Routine | Inputs | Seconds | MB | Times as fast as py65 |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for title, source, inputs in CASES:
            (path := Path(folder) / "routine.s").write_text(VARIABLES + source)
            count, seconds, megabytes = ours(path, inputs)
            ratio = count * seconds_an_input_on_py65(VARIABLES + source) / seconds
            print(f"| {title} | {count:,} | {seconds:.2f} | {megabytes:.0f} | {ratio:.0f} |")


if __name__ == "__main__":
    main()
