"""The screens before a game. Each writes the code of one frame, and may jump to `next_screen`."""

from dataclasses import dataclass

from subpixel import Button

# The bottom of the stack's page is the one place that a random layout leaves free.
VARIABLES = ("screen", "timer", "timer_high", "row", "colour", "astray", "calm", "paused")
TIMER = ["timer", "timer_high"]
CURSOR = "OAM+252"
LAST_OF_CARTRIDGE_RAM = "$7FFF"


def on_press(code, game, button, *instructions):
    with code.skippable() as unpressed:
        code("lda pressed", f"and #{game.layout.mask(button)}", f"beq {unpressed}", *instructions)


def after(code, frames, *instructions):
    with code.skippable() as early:
        code.compare(TIMER, frames)
        code(f"bcc {early}", *instructions)


def move_cursor(code, game, button, rows):
    on_press(code, game, button, "inc row")
    with code.skippable() as inside:
        code("lda row", f"cmp #{rows}", f"bcc {inside}", "lda #0", "sta row")
    code("asl", "asl", "asl", "asl", "adc #40", f"sta {CURSOR}")
    code.copy(["#3", "#0", "#60"], [f"{CURSOR}+{byte}" for byte in (1, 2, 3)])


@dataclass(frozen=True)
class Logo:
    """It hears nothing, and nothing moves."""

    frames: int

    def write(self, code, game):
        after(code, self.frames, "jmp next_screen")


@dataclass(frozen=True)
class CutScene:
    """Its colour changes now and then, and it cannot be skipped."""

    frames: int

    def write(self, code, game):
        code("lda timer_high", "lsr", "and #7", "clc", "adc #$11", "sta colour")
        after(code, self.frames, "jmp next_screen")


@dataclass(frozen=True)
class Title:
    """Left alone, it shows the game playing itself, until any press."""

    button: Button = Button.START
    demo_after: int | None = None

    def write(self, code, game):
        with code.skippable() as no_demo:
            if self.demo_after is not None:
                code.compare(TIMER, self.demo_after)
                code(
                    f"bcc {no_demo}", "lda pressed", "beq +", "jmp first_screen", "+ lda pad", "pha"
                )
                code(
                    "lda #$21", "sta colour", "lda timer", "and #$50", "cmp #$50", "lda #0", "bcc +"
                )
                code(f"lda #{game.layout.mask(game.button)}", "+ sta pad")
                code(f"ora #{game.layout.mask(Button.START)}", "sta pressed")
                code("jsr play", "pla", "sta pad", "rts")
        on_press(code, game, self.button, "jmp next_screen")


@dataclass(frozen=True)
class Menu:
    """Every row but one leads to credits, and from them back to the first screen."""

    rows: int
    right_row: int
    mover: Button = Button.DOWN
    button: Button = Button.START

    def write(self, code, game):
        with code.skippable() as choosing:
            code("lda astray", f"beq {choosing}", "lda #$2D", "sta colour")
            after(code, 900, "jmp first_screen")
            code("rts")
        move_cursor(code, game, self.mover, self.rows)
        chosen = ["lda row", f"cmp #{self.right_row}", "bne +", "jmp next_screen", "+ inc astray"]
        on_press(code, game, self.button, *chosen)


@dataclass(frozen=True)
class Options:
    """Left on one row switches the enemy off."""

    rows: int
    enemy_row: int

    def write(self, code, game):
        move_cursor(code, game, Button.DOWN, self.rows)
        switch = ["lda row", f"eor #{self.enemy_row}", "bne +", "lda #16", "sta calm", "+ nop"]
        on_press(code, game, Button.LEFT, *switch)
        code("lda calm", "clc", "adc #60", f"sta {CURSOR}+3")
        on_press(code, game, Button.START, "jmp next_screen")


@dataclass(frozen=True)
class Password:
    """A takes a letter, and any word will do. Only the cartridge's RAM shows how far it has got."""

    letters: int

    def write(self, code, game):
        on_press(code, game, Button.A, f"inc {LAST_OF_CARTRIDGE_RAM}")
        for button in Button.UP, Button.DOWN, Button.LEFT, Button.RIGHT:
            on_press(code, game, button, "lda row", "clc", f"adc #{button // 16}", "sta row")
        code.copy(["#40", "#3", "#0", "row"], [f"{CURSOR}+{byte}" for byte in range(4)])
        code(f"lda {LAST_OF_CARTRIDGE_RAM}", f"cmp #{self.letters}", "bne +")
        code("jmp next_screen", "+ nop")


@dataclass(frozen=True)
class Paused:
    """The level is shown, and stands still until a press."""

    button: Button = Button.START

    def write(self, code, game):
        on_press(code, game, self.button, "jmp next_screen")
        after(code, 2, "rts")
        code(f"lda #{game.layout.mask(Button.START)}", "sta pressed", "jmp play")


def write_front(code, game, screens):
    """The routine `front`, which is called in place of `play`."""
    with code.routine("front"):
        code.add(TIMER, ["#1"])
        for number in range(len(screens)):
            code("lda screen", f"cmp #{number}", "bne +", f"jmp screen_{number}", "+ nop")
        code("lda #$21", "sta colour")
        if not game.layout.title_screen:
            on_press(code, game, Button.SELECT, "lda paused", "eor #1", "sta paused")
        code("lda paused", "bne @done", "jsr play")
    for number, screen in enumerate(screens):
        with code.routine(f"screen_{number}"):
            code(f"lda #{1 + number % 12}", "sta colour")
            screen.write(code, game)
    with code.routine("first_screen"):
        code("lda #$FF", "sta screen", "jmp next_screen")
    with code.routine("next_screen"):
        code("inc screen")
        code.store(0, [*TIMER, "row", "astray", "playing"])
        code("lda #$FF", "ldy #0", "- sta OAM,y", "iny", "bne -")
    with code.routine("paint"):
        code.copy(["#$3F", "#0", "colour"], ["PPUADDR", "PPUADDR", "PPUDATA"])
        code.copy(["#0", "#0"], ["PPUADDR", "PPUADDR"])
