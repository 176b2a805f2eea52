; The game's tunes, written as in a song book: a melody, with a chord for each bar.
;
;   tune FLUTE, 11, 8                   its voice, the frames in a step, and the steps in a bar
;   bar G3 + MAJOR,  D5,3,  B4,5        a chord, then up to eight notes, each with its steps
;   pattern ROOT,4,  FIFTH,4            one bar, played over and over on whatever the chord is
;
; The bass and the backing are each a pattern, so they follow when you change a chord. A bar or a
; pattern of the wrong length is an error, so the voices cannot drift apart.

NO_TUNE         = 0             ; places in `tune_list`
TITLE_TUNE      = 1
MEADOW_TUNE     = 2
DUSK_TUNE       = 3
NIGHT_TUNE      = 4
SNOW_TUNE       = 5
CAVE_TUNE       = 6
SHIELD_TUNE     = 7
ENDING_TUNE     = 8
CLEARED_TUNE    = 9             ; These three play once.
LOST_TUNE       = 10
GAME_OVER_TUNE  = 11

FLUTE           = 9             ; The melody's voices: a volume, of 15...
REED            = 9 + %01000000 ; ...and a bit that makes the square wave thinner.

MAJOR           = %10000000     ; Notes are even and under 128, so these two bits are free.
MINOR           = %10000001

ROOT            = 2             ; places in a chord, for patterns
THIRD           = 4
FIFTH           = 6
OCTAVE          = 8
TENTH           = 10

HI_HAT          = DRUM + 1 * DRUM_LOUD + 1
SNARE           = DRUM + 2 * DRUM_LOUD + 5
TOM             = DRUM + 2 * DRUM_LOUD + 12

; The black keys: Fs4 is F sharp, and Bb4 is B flat.
.macro black_keys low_c, c_sharp, d_flat, d_sharp, e_flat, f_sharp, g_flat, g_sharp, a_flat, b_flat
c_sharp = low_c + 1 * SHARP
d_flat = c_sharp
d_sharp = low_c + 3 * SHARP
e_flat = d_sharp
f_sharp = low_c + 6 * SHARP
g_flat = f_sharp
g_sharp = low_c + 8 * SHARP
a_flat = g_sharp
b_flat = low_c + 10 * SHARP
.endmacro

black_keys C3, Cs3, Db3, Ds3, Eb3, Fs3, Gb3, Gs3, Ab3, Bb3
black_keys C4, Cs4, Db4, Ds4, Eb4, Fs4, Gb4, Gs4, Ab4, Bb4
black_keys C5, Cs5, Db5, Ds5, Eb5, Fs5, Gb5, Gs5, Ab5, Bb5
black_keys C6, Cs6, Db6, Ds6, Eb6, Fs6, Gb6, Gs6, Ab6, Bb6

.macro tune voice, step_frames, bar_steps
STEP_FRAMES = step_frames
BAR_STEPS = bar_steps
top:    .byte voice, melody - top, bass - top, backing - top
.endmacro

.macro bar chord, n1,s1, n2,s2, n3,s3, n4,s4, n5,s5, n6,s6, n7,s7, n8,s8
.ifblank n1
        .error "a bar needs a note, or a REST"
.endif
        .byte chord, 1
        fill_bar BAR_STEPS, n1,s1, n2,s2, n3,s3, n4,s4, n5,s5, n6,s6, n7,s7, n8,s8
.endmacro

.macro pattern n1,s1, n2,s2, n3,s3, n4,s4, n5,s5, n6,s6, n7,s7, n8,s8
.ifblank n1
        .error "a pattern needs a note, or a REST"
.endif
.again: fill_bar BAR_STEPS, n1,s1, n2,s2, n3,s3, n4,s4, n5,s5, n6,s6, n7,s7, n8,s8
        .byte GO_TO, .again - top
        .assert * - top <= 256, "an offset in a tune must fit in a byte"
.endmacro

; Write the first note, and call this again for the others. No steps may be left at the end.
.macro fill_bar steps_left, n1,s1, n2,s2, n3,s3, n4,s4, n5,s5, n6,s6, n7,s7, n8,s8
.ifblank n1
        .assert steps_left = 0, "these notes do not add up to one bar"
.else
        .byte n1, (s1) * STEP_FRAMES
        fill_bar steps_left - (s1), n2,s2, n3,s3, n4,s4, n5,s5, n6,s6, n7,s7, n8,s8
.endif
.endmacro

.code

tune_list:
        .word no_tune, title_tune, meadow_tune, dusk_tune, night_tune, snow_tune, cave_tune
        .word shield_tune, ending_tune, cleared_tune, lost_tune, game_over_tune
TUNE_COUNT      = (* - tune_list) / 2

no_tune:
        .byte 0, 0, 0, 0        ; A track that starts at offset 0 has stopped.

; A march in C major.
.proc title_tune
        tune REED, 10, 8
melody:
        bar C4 + MAJOR,   G4,1,   C5,1,   E5,1,   G5,3,   E5,1,   G5,1
        bar F3 + MAJOR,   A5,3,   G5,1,   F5,2,   C5,2
        bar D4 + MINOR,   D5,1,   E5,1,   F5,1,   A5,3,   G5,1,   F5,1
        bar G3 + MAJOR,   G5,3,   D5,3,   REST,2
        bar C4 + MAJOR,   G4,1,   C5,1,   E5,1,   G5,3,   E5,1,   G5,1
        bar F3 + MAJOR,   A5,3,   B5,1,   C6,2,   A5,2
        bar G3 + MAJOR,   G5,1,   F5,1,   D5,2,   B4,2,   D5,2
        bar C4 + MAJOR,   C5,6,   REST,2
        ; Longer notes, which climb.
        bar A3 + MINOR,   E5,3,   A5,3,   B5,1,   C6,1
        bar E3 + MINOR,   B5,3,   G5,3,   E5,2
        bar F3 + MAJOR,   C5,3,   F5,3,   G5,1,   A5,1
        bar C4 + MAJOR,   G5,3,   E5,3,   C5,2
        bar D4 + MINOR,   F5,3,   A5,3,   D6,2
        bar A3 + MINOR,   C6,3,   B5,1,   A5,4
        bar D4 + MAJOR,   Fs5,2,  A5,2,   C6,2,   A5,2
        bar G3 + MAJOR,   B5,2,   G5,4,   REST,2
        .byte GO_TO, melody - top
bass:   pattern ROOT,2,  FIFTH,2,  OCTAVE,2,  FIFTH,2
backing:
        pattern TOM,1,  OCTAVE,1,  SNARE,1,  TENTH,1,  HI_HAT,1,  OCTAVE,1,  SNARE,1,  FIFTH,1
.endproc

; G major, with a skip in its step.
.proc meadow_tune
        tune FLUTE, 11, 8
melody:
        bar G3 + MAJOR,   D5,1,   G5,2,   A5,1,   B5,2,   G5,2
        bar C4 + MAJOR,   E5,1,   G5,2,   E5,1,   C5,2,   E5,2
        bar G3 + MAJOR,   D5,3,   B4,1,   D5,2,   G5,2
        bar D4 + MAJOR,   Fs5,1,  G5,1,   A5,4,   REST,2
        bar G3 + MAJOR,   D5,1,   G5,2,   A5,1,   B5,2,   D6,2
        bar C4 + MAJOR,   C6,1,   B5,2,   A5,1,   G5,2,   E5,2
        bar D4 + MAJOR,   Fs5,1,  A5,2,   Fs5,1,  D5,2,   Fs5,2
        bar G3 + MAJOR,   G5,6,   REST,2
        ; A cloud passes: the chords turn minor, and the notes fall.
        bar E3 + MINOR,   B5,3,   G5,3,   E5,2
        bar B3 + MINOR,   Fs5,3,  D5,3,   B4,2
        bar C4 + MAJOR,   C5,1,   D5,1,   E5,2,   G5,2,   C6,2
        bar G3 + MAJOR,   B5,3,   A5,1,   G5,4
        bar A3 + MINOR,   A5,3,   E5,3,   C5,2
        bar E3 + MINOR,   G5,3,   E5,3,   B4,2
        bar A3 + MAJOR,   Cs5,1,  D5,1,   E5,2,   A5,2,   G5,2
        bar D4 + MAJOR,   Fs5,2,  E5,1,   D5,3,   REST,2
        .byte GO_TO, melody - top
bass:   pattern ROOT,3,  FIFTH,1,  OCTAVE,2,  FIFTH,2
backing:
        pattern HI_HAT,1,  TENTH,1,  SNARE,1,  OCTAVE,1,  HI_HAT,1,  TENTH,1,  SNARE,1,  FIFTH,1
.endproc

; A waltz in F major.
.proc dusk_tune
        tune FLUTE, 14, 6
melody:
        bar F3 + MAJOR,   A4,2,   C5,2,   G5,1,   F5,1
        bar A3 + MINOR,   E5,4,   C5,2
        bar Bb3 + MAJOR,  D5,2,   F5,2,   Bb5,1,  A5,1
        bar C4 + MAJOR,   G5,4,   REST,2
        bar D4 + MINOR,   A5,3,   G5,1,   F5,2
        bar G3 + MINOR,   D5,2,   G5,3,   F5,1
        bar C4 + MAJOR,   E5,2,   D5,1,   C5,1,   E5,2
        bar F3 + MAJOR,   F5,4,   REST,2
        ; It starts high, and sinks like the sun.
        bar Bb3 + MAJOR,  D6,3,   C6,1,   Bb5,2
        bar C4 + MAJOR,   C6,2,   G5,3,   Bb5,1
        bar A3 + MINOR,   A5,3,   G5,1,   E5,2
        bar D4 + MINOR,   F5,2,   D5,3,   E5,1
        bar Bb3 + MAJOR,  F5,1,   G5,1,   F5,2,   D5,2
        bar Bb3 + MINOR,  F5,1,   G5,1,   F5,2,   Db5,2
        bar F3 + MAJOR,   C5,3,   F5,1,   A5,2
        bar C4 + MAJOR,   G5,2,   E5,2,   C5,2
        .byte GO_TO, melody - top
bass:   pattern ROOT,4,  FIFTH,2
backing:
        pattern HI_HAT,2,  TENTH,1,  FIFTH,1,  OCTAVE,2
.endproc

; D minor, on tiptoe.
.proc night_tune
        tune REED, 15, 8
melody:
        bar D4 + MINOR,   A4,1,   D5,1,   REST,1, E5,1,   F5,3,   E5,1
        bar D4 + MINOR,   D5,2,   A5,4,   REST,2
        bar Bb3 + MAJOR,  Bb4,1,  D5,1,   REST,1, F5,1,   Bb5,3,  A5,1
        bar A3 + MAJOR,   G5,1,   F5,1,   E5,4,   REST,2
        bar D4 + MINOR,   A4,1,   D5,1,   REST,1, E5,1,   F5,3,   E5,1
        bar G3 + MINOR,   D5,2,   Bb5,4,  G5,2
        bar A3 + MAJOR,   A5,1,   G5,1,   E5,2,   Cs5,2,  E5,2
        bar D4 + MINOR,   D5,6,   REST,2
        ; The moon comes out, in F major.
        bar F3 + MAJOR,   C5,2,   F5,2,   A5,3,   G5,1
        bar C4 + MAJOR,   G5,3,   E5,1,   C5,4
        bar G3 + MINOR,   Bb4,2,  D5,2,   G5,3,   F5,1
        bar D4 + MINOR,   F5,3,   E5,1,   D5,4
        bar Bb3 + MAJOR,  D5,2,   F5,2,   D6,3,   C6,1
        bar G3 + MINOR,   Bb5,3,  A5,1,   G5,2,   D5,2
        bar E3 + MAJOR,   E5,2,   Gs5,2,  B5,2,   D5,2
        bar A3 + MAJOR,   Cs5,2,  E5,2,   A4,2,   REST,2
        .byte GO_TO, melody - top
bass:   pattern ROOT,1,  REST,2,  ROOT,1,  FIFTH,2,  THIRD,2
backing:
        pattern OCTAVE,1,  FIFTH,1,  HI_HAT,1,  TENTH,2,  FIFTH,1,  HI_HAT,1,  OCTAVE,1
.endproc

; A major, rocking in two groups of three, with sleigh bells.
.proc snow_tune
        tune FLUTE, 13, 6
melody:
        bar A3 + MAJOR,   E5,2,   A5,1,   Cs6,2,  B5,1
        bar Fs3 + MINOR,  A5,2,   Fs5,1,  Cs5,3
        bar D4 + MAJOR,   D5,1,   Fs5,1,  A5,1,   D6,2,   Cs6,1
        bar E4 + MAJOR,   B5,5,   REST,1
        bar A3 + MAJOR,   E5,2,   A5,1,   Cs6,2,  E6,1
        bar D4 + MAJOR,   D6,2,   A5,1,   Fs5,3
        bar E4 + MAJOR,   Gs5,1,  A5,1,   B5,1,   E5,2,   Gs5,1
        bar A3 + MAJOR,   A5,5,   REST,1
        ; The bass drifts down a note at a time.
        bar D4 + MAJOR,   Fs5,3,  A5,2,   Fs5,1
        bar Cs4 + MINOR,  E5,3,   Gs5,2,  E5,1
        bar B3 + MINOR,   D5,1,   Cs5,1,  D5,1,   Fs5,2,  B5,1
        bar Fs3 + MINOR,  A5,3,   Fs5,3
        bar D4 + MAJOR,   Fs5,3,  A5,2,   D6,1
        bar A3 + MAJOR,   Cs6,3,  A5,2,   E5,1
        bar B3 + MAJOR,   Ds5,1,  Fs5,1,  A5,1,   B5,2,   A5,1
        bar E3 + MAJOR,   Gs5,2,  Fs5,1,  E5,2,   REST,1
        .byte GO_TO, melody - top
bass:   pattern ROOT,3,  FIFTH,2,  OCTAVE,1
backing:
        pattern HI_HAT,1,  OCTAVE,1,  TENTH,1,  HI_HAT,1,  TENTH,1,  HI_HAT,1
.endproc

; C minor. Seven steps to the bar keep it uneasy.
.proc cave_tune
        tune REED, 12, 7
melody:
        bar C4 + MINOR,   G4,2,   C5,2,   Eb5,1,  D5,1,   C5,1
        bar C4 + MINOR,   G4,2,   REST,2, G5,1,   REST,2
        bar Ab3 + MAJOR,  Ab4,2,  C5,2,   F5,1,   Eb5,1,  C5,1
        bar G3 + MAJOR,   D5,2,   REST,2, G5,1,   REST,2
        bar C4 + MINOR,   G4,2,   C5,2,   Eb5,1,  D5,1,   C5,1
        bar F3 + MINOR,   Ab4,2,  C5,2,   F5,3
        bar G3 + MAJOR,   D5,2,   B4,2,   G4,1,   A4,1,   B4,1
        bar C4 + MINOR,   C5,4,   REST,3
        ; The tunnel opens into a hall.
        bar Eb4 + MAJOR,  G5,4,   F5,1,   Eb5,2
        bar Bb3 + MAJOR,  F5,4,   D5,3
        bar F3 + MINOR,   Ab5,4,  G5,1,   F5,2
        bar C4 + MINOR,   G5,4,   Eb5,3
        bar Ab3 + MAJOR,  Eb5,2,  C5,2,   Ab4,3
        bar Db4 + MAJOR,  F5,2,   Db5,2,  Ab4,3
        bar G3 + MAJOR,   G4,2,   B4,2,   D5,1,   F5,1,   Eb5,1
        bar G3 + MAJOR,   D5,4,   REST,3
        .byte GO_TO, melody - top
bass:   pattern ROOT,2,  ROOT,2,  FIFTH,2,  OCTAVE,1
backing:
        pattern TOM,2,  FIFTH,1,  OCTAVE,1,  TOM,1,  THIRD,1,  HI_HAT,1
.endproc

; E major, at a run.
.proc shield_tune
        tune REED, 7, 8
melody:
        bar E4 + MAJOR,   E5,1,   Gs5,1,  B5,2,   Gs5,1,  B5,1,   E6,2
        bar D4 + MAJOR,   D6,3,   A5,3,   Fs5,2
        bar A3 + MAJOR,   E5,1,   A5,1,   Cs6,2,  A5,1,   Cs6,1,  E6,2
        bar B3 + MAJOR,   Ds6,3,  B5,3,   Fs5,2
        ; It gathers itself to go again.
        bar Cs4 + MINOR,  Gs5,2,  Cs6,2,  B5,1,   Gs5,3
        bar A3 + MAJOR,   A5,2,   Cs6,2,  B5,1,   A5,3
        bar Fs3 + MINOR,  Fs5,2,  A5,2,   Cs6,2,  E6,2
        bar B3 + MAJOR,   Ds6,2,  Cs6,1,  B5,3,   REST,2
        .byte GO_TO, melody - top
bass:   pattern ROOT,2,  OCTAVE,2,  FIFTH,2,  OCTAVE,2
backing:
        pattern TOM,1,  OCTAVE,1,  SNARE,1,  TENTH,1,  TOM,1,  OCTAVE,1,  SNARE,1,  TENTH,1
.endproc

; The title's march, slowed to a song in B flat major.
.proc ending_tune
        tune FLUTE, 17, 8
melody:
        bar Bb3 + MAJOR,  F4,1,   Bb4,1,  D5,1,   F5,3,   D5,1,   F5,1
        bar Eb3 + MAJOR,  G5,3,   F5,1,   Eb5,2,  Bb4,2
        bar C4 + MINOR,   C5,1,   D5,1,   Eb5,1,  G5,3,   F5,1,   Eb5,1
        bar F3 + MAJOR,   F5,3,   C5,3,   REST,2
        ; One last climb, and home.
        bar G3 + MINOR,   D5,2,   G5,2,   Bb5,3,  A5,1
        bar D4 + MINOR,   A5,3,   F5,1,   D5,4
        bar Eb4 + MAJOR,  Eb5,2,  G5,2,   Bb5,2,  C6,2
        bar Bb3 + MAJOR,  D6,3,   C6,1,   Bb5,2,  F5,2
        bar Eb3 + MAJOR,  G5,3,   Bb5,1,  G5,2,   Eb5,2
        bar Eb3 + MINOR,  Gb5,3,  Bb5,1,  Gb5,2,  Eb5,2
        bar F3 + MAJOR,   F5,3,   Eb5,1,  C5,2,   A4,2
        bar Bb3 + MAJOR,  Bb4,6,  REST,2
        .byte GO_TO, melody - top
bass:   pattern ROOT,6,  FIFTH,2
backing:
        pattern ROOT,1,  FIFTH,1,  OCTAVE,1,  TENTH,2,  OCTAVE,1,  FIFTH,1,  THIRD,1
.endproc

; A flourish in D major.
.proc cleared_tune
        tune REED, 9, 4
melody:
        bar D4 + MAJOR,   A4,1,   D5,1,   Fs5,1,  E5,1
        bar G3 + MAJOR,   G5,2,   B5,1,   G5,1
        bar A3 + MAJOR,   E5,1,   A5,1,   B5,1,   Cs6,1
        bar D4 + MAJOR,   D6,4
        .byte GO_TO, 0
bass:   pattern ROOT,4
backing:
        pattern SNARE,1,  FIFTH,1,  OCTAVE,1,  TENTH,1
.endproc

; A tumble in G minor.
.proc lost_tune
        tune FLUTE, 9, 4
melody:
        bar G3 + MINOR,   Bb5,1,  G5,1,   D5,1,   Eb5,1
        bar D4 + MAJOR,   D5,1,   C5,1,   A4,1,   Fs4,1
        bar G3 + MINOR,   G4,4
        .byte GO_TO, 0
bass:   pattern ROOT,4
backing:
        pattern THIRD,4
.endproc

; A sigh in A minor.
.proc game_over_tune
        tune FLUTE, 19, 3
melody:
        bar A3 + MINOR,   E5,1,   C5,1,   A4,1
        bar D4 + MINOR,   F5,2,   D5,1
        bar E3 + MAJOR,   B4,2,   Gs4,1
        bar A3 + MINOR,   A4,3
        .byte GO_TO, 0
bass:   pattern ROOT,3
backing:
        pattern THIRD,1,  FIFTH,2
.endproc
