"""Games with the less usual shapes of jump, each written as a game would, with random numbers.

y and its speed have two bytes, and down is positive. `step` is one frame of the game's logic.
"""

import random

from subpixel import Cartridge
from subpixel.asm import assemble

_FRAME = """
.include "nes.s"
.include "parts/startup.s"
.include "parts/pad.s"
.include "stage.s"
.bss
.res {gap}
speed: .res 2
state: .res 1
timer: .res 1
beat: .res 1
jumps: .res 1
place: .res 2
across: .res 1
held: .res 1
new: .res 1
.macro put number, value
  lda #<(value)
  sta number
  lda #>(value)
  sta number + 1
.endmacro
.macro plus number, low, high
  clc
  lda number
  adc low
  sta number
  lda number + 1
  adc high
  sta number + 1
.endmacro
.macro pull value
  plus speed, #<(value), #>(value)
.endmacro
.macro below number, value, label
  lda number
  cmp #<(value)
  lda number + 1
  sbc #>(value)
  bpl .no
  jmp label
.no:
.endmacro
GROUND = 110 * {units}
.code
start:
  put place, GROUND
  lda #100
  sta across
  jmp set_stage
update:
  ldx #0
  inc beat
  lda beat
  cmp #{cycle}
  bcc .play
  stx beat
  .if {skips}
  jmp .draw
  .endif
.play:
  lda pad
  and #BUTTON_A
  tax
  eor held
  stx held
  and held
  sta new
  lda pad
  and #BUTTON_RIGHT
  beq .still
  inc across
.still:
  jsr step
.draw:
  lda place + 1
  sta $F0
  lda place
  .repeat {bits}
  lsr $F0
  ror
  .endrepeat
  clc
  adc #STANDING_Y - 110
  ldx across
  jmp draw_square
move:
  plus place, speed, speed + 1
  rts
cap:
  below speed, {cap}, .done
  put speed, {cap}
.done: rts
land:
  below speed, 0, .done
  below place, GROUND, .done
  put place, GROUND
  put speed, 0
  lda #0
  sta state
  sta jumps
.done: rts
launch:
  put speed, -{launch}
  lda #0
  sta timer
  lda #1
  sta state
  rts
step:
"""

_TAKE_OFF = """
  lda state
  bne .air
  lda new
  bne .go
  rts
.go: jsr launch
.air:
"""
_COME_DOWN = " jsr cap\n jsr move\n jmp land\n"
_CUT = """
  lda held
  bne .kept
  below speed, -{cut}, .cut
  jmp .kept
.cut: put speed, -{cut}
.kept:
"""
_FADING_PUSH = """
  lda held
  bne .push
  lda #255
  sta timer
.push: lda timer
  cmp #{push_frames}
  bcs .pushed
  inc timer
  .repeat {fade_shift}
  lsr
  .endrepeat
  sec
  sbc #{push}
  sta $F1
  plus speed, $F1, #$FF
.pushed:
"""

_STEPS = {
    "skipped frames": _TAKE_OFF + " pull {pull}\n" + _CUT + _COME_DOWN,
    "fading push": _TAKE_OFF + " pull {pull}\n" + _FADING_PUSH + _COME_DOWN,
    "sinking": """
  pull {pull}
  jsr cap
  jsr move
  below place, GROUND + {units}, .clear
  put place, GROUND
  put speed, 0
.clear: below place, GROUND, .air
  lda new
  beq .air
  jmp launch
.air:"""
    + _CUT
    + " rts\n",
    "pull every nth frame": _TAKE_OFF
    + """
  inc timer
  lda timer
  cmp #{period}
  bcc .coast
  lda #0
  sta timer
  pull 1
.coast:"""
    + _CUT
    + _COME_DOWN,
    "pull on the game's clock": _TAKE_OFF
    + " lda beat\n bne .coast\n pull 1\n.coast:"
    + _CUT
    + _COME_DOWN,
    "table": _TAKE_OFF
    + """
  ldx timer
  lda held
  bne .read
  cpx #{turn}
  bcs .read
  cpx #{forced}
  bcc .read
  ldx #{turn}
.read: lda .table,x
  sta speed
  ora #$7F
  bmi .sign
  lda #0
.sign: sta speed + 1
  cpx #.end - .table - 1
  bcs .last
  inx
.last: stx timer
  jsr move
  jmp land
.table: .byte {table}
.end:
""",
    "wind-up and a second jump": """
  lda new
  beq .go_on
  lda state
  cmp #2
  beq .go_on
  lda jumps
  cmp #2
  bcs .go_on
  inc jumps
  lda #2
  sta state
  lda #{wind_up}
  sta timer
.go_on: lda state
  beq .done
  cmp #2
  bne .air
  dec timer
  bne .done
  jmp launch
.done: rts
.air: pull {pull}"""
    + _CUT
    + _COME_DOWN,
    "second jump with a hold timer": """
  lda new
  beq .go_on
  lda jumps
  cmp #2
  bcs .go_on
  inc jumps
  jsr launch
.go_on: lda state
  bne .air
  rts
.air: inc timer
  lda held
  beq .pull
  lda timer
  cmp #{push_frames}
  bcc .coast
.pull: pull {pull} * 2
.coast:"""
    + _COME_DOWN,
}
SHAPES = list(_STEPS)
_STEPS["drawn down to the ground"] = (
    _TAKE_OFF
    + " pull {pull}\n"
    + _CUT
    + """
  jsr cap
  jsr move
  below speed, 0, .done
  below place, GROUND - 4 * {units}, .done
  put place, GROUND
  jmp land
.done: rts
"""
)
_STEPS["pull on a timer, with no cut"] = _STEPS["pull every nth frame"].replace(_CUT, "\n")
_STEPS["table of heights, only drawn"] = """
  ldx timer
  bne .on
  lda new
  beq .show
.on: inx
  cpx #.end - .heights
  bcc .show
  ldx #0
.show: stx timer
  lda #GROUND
  sec
  sbc .heights,x
  sta place
  rts
.heights: .byte 0, 5, 7, 9, 12, 13, 15, 15, 16, 18, 18, 18, 17, 17, 15, 14, 12, 9, 8, 5, 2
.end:
"""


def shaped_game(shape, seed):
    chance = random.Random(f"{shape}{seed}")
    is_whole = shape.startswith(("pull", "table"))
    bits = 0 if is_whole else chance.choice([4, 4, 8] if "fading" not in shape else [4])
    units = 1 << bits
    rise = sorted(-chance.randint(1, 4) for _ in range(chance.randint(12, 20)))
    fall = sorted(chance.randint(0, 4) for _ in range(chance.randint(10, 16)))
    numbers = {
        "gap": chance.randrange(200),
        "bits": bits,
        "units": units,
        "skips": int(shape == "skipped frames"),
        "cycle": chance.choice([2, 5, 6, 7]) if shape == "skipped frames" else chance.randint(3, 5),
        "period": chance.randint(3, 6),
        "launch": round(
            chance.uniform(*((2, 2.5) if "push" in shape or "timer" in shape else (3, 4.4))) * units
        ),
        "pull": max(1, round(chance.uniform(0.17, 0.3) * units)),
        "cap": chance.randint(3, 5) * units,
        "cut": max(1, round(chance.uniform(0.8, 1.6) * units)),
        "push": chance.randint(7, 8),
        "push_frames": chance.randint(9, 13),
        "fade_shift": chance.randint(1, 2),
        "wind_up": chance.randint(2, 5),
        "table": ", ".join(map(str, rise + fall)),
        "turn": len(rise) - chance.randint(0, 2),
        "forced": chance.randint(1, 4),
    }
    source = (_FRAME + _STEPS[shape]).format(**numbers)
    return Cartridge.from_bytes(assemble(source).data, name=f"{shape}.nes")
