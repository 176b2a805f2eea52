; The game's effects: a note or a drum, then its length in frames.
;
; They stand in order of importance, the least first. An effect's name is its offset in the score,
; and one never cuts off another that stands below it here.

SWISH           = DRUM + 3 * DRUM_LOUD + 3
SLAP            = DRUM + 4 * DRUM_LOUD + 7
CRUNCH          = DRUM + 6 * DRUM_LOUD + 10
THUD            = DRUM + 5 * DRUM_LOUD + 13

.macro sound_effect title
title = * - effect_score
.endmacro

.code

effect_score:
        .byte 0                 ; Offset 0 means the end, so nothing can start there.

sound_effect JUMP_SOUND
        .byte G4, 2,  A4, 2,  B4, 2,  D5, 2,  G5, 3,  GO_TO, 0
sound_effect BUMP_SOUND
        .byte THUD, 1,  G3, 2,  D3, 6,  GO_TO, 0
sound_effect THROW_SOUND
        .byte SWISH, 1,  A5, 1,  E5, 1,  A4, 2,  REST, 4,  GO_TO, 0
sound_effect COUNT_SOUND
        .byte A5, 1,  REST, 1,  GO_TO, 0
sound_effect MENU_SOUND
        .byte D5, 2,  A5, 5,  GO_TO, 0
sound_effect COIN_SOUND
        .byte C6, 3,  E6, 3,  G6, 18,  GO_TO, 0
sound_effect SPRING_SOUND
        .byte G3, 2,  D3, 2,  A3, 2,  E4, 2,  B4, 2,  Fs5, 8,  GO_TO, 0
sound_effect STOMP_SOUND
        .byte SLAP, 1,  E4, 2,  A3, 2,  E5, 5,  GO_TO, 0
sound_effect KICK_SOUND
        .byte SLAP, 1,  D5, 2,  G5, 2,  REST, 5,  GO_TO, 0
sound_effect BREAK_SOUND
        .byte CRUNCH, 4,  THUD, 3,  SLAP, 3,  THUD, 16,  GO_TO, 0
sound_effect SPROUT_SOUND
        .byte D4, 4,  A4, 4,  E4, 4,  B4, 4,  G4, 4,  D5, 10,  GO_TO, 0
sound_effect PIPE_SOUND
        .byte A4, 4,  D4, 4,  F4, 4,  Bb3, 4,  D4, 4,  G3, 4,  D3, 12,  GO_TO, 0
sound_effect HURT_SOUND
        .byte CRUNCH, 1,  Bb5, 3,  E5, 3,  G5, 3,  Cs5, 3,  Bb4, 3,  E4, 14,  GO_TO, 0
sound_effect POWER_SOUND
        .byte D5, 4,  Fs5, 4,  A5, 4,  E5, 4,  G5, 4,  B5, 4,  D6, 18,  GO_TO, 0
sound_effect HURRY_SOUND
        .byte B5, 6,  F5, 12,  B5, 6,  F5, 12,  B5, 6,  F6, 20,  GO_TO, 0
sound_effect LIFE_SOUND
        .byte F5, 5,  A5, 5,  C6, 10,  Bb5, 5,  D6, 5,  F6, 20,  GO_TO, 0
sound_effect PAUSE_SOUND
        .byte A5, 5,  D5, 5,  E5, 18,  GO_TO, 0

.assert * - effect_score <= 256, "an offset in the effects must fit in a byte"
