; A tune in two voices, and effects that borrow the channel of one.
;
; There are three tracks: melody, bass and effect. Each steps through a list of notes, and all keep
; time whether or not they are heard. Only then is it decided who gets the pulse channel.
;
; A game with many tunes sets OWN_TRACKS to how many tracks it wants, and includes this. That leaves
; out our one tune, `start_tune` and `play_sound`. The game points `sheet` at the score to be read.

MELODY          = 0             ; the tracks
BASS            = 1
EFFECT          = 2

TUNE_VOLUME     = 8             ; of 15, as a note begins
EFFECT_VOLUME   = 13            ; of 15
KEEP_TIME       = 1             ; 0 makes the melody wait for each effect

PULSE_SHAPE     = %10110000     ; a square wave, whose volume and length are ours to set
NO_SWEEP        = %00001000
TRIANGLE_ON     = %11111111
TRIANGLE_OFF    = %10000000

.include "notes.s"

.ifdef OWN_TRACKS
TRACKS          = OWN_TRACKS
.else
TRACKS          = 3
.include "tune.s"
.endif

.zeropage
sheet:          .res 2          ; the address of the score
track_place:    .res TRACKS     ; the offset in the score of the next note, or 0 if it has stopped
track_wait:     .res TRACKS     ; frames left of this note
track_age:      .res TRACKS     ; frames since it began
track_note:     .res TRACKS
effect:         .res 1          ; where the last effect began
pulse_note:     .res 1          ; what the pulse channel is playing
pulse_high:     .res 1          ; what PULSE_HIGH was last given
fade:           .res 1          ; volume lost since the note began

.code

.ifndef OWN_TRACKS
start_tune:
        lda #<score
        sta sheet
        lda #>score
        sta sheet + 1
        lda #%00000101          ; the first pulse, and the triangle
        sta SOUND_CHANNELS
        lda #NO_SWEEP
        sta PULSE_SWEEP
        lda #$FF                ; No note has this, so the first one writes the register.
        sta pulse_high
        lda #melody - score
        ldx #MELODY
        jsr start_track
        lda #bass - score
        ldx #BASS
.endif

; Start track X at the offset in A.
start_track:
        sta track_place,x
        lda #1
        sta track_wait,x
        rts

; Start the effect at the offset in A, unless one that stands later in the score is sounding.
play_effect:
        ldx track_place + EFFECT
        beq .play
        cmp effect
        bcc .done
.play:  sta effect
        ldx #EFFECT
        jsr start_track
.done:  rts

.ifndef OWN_TRACKS

; Call this once a frame.
play_sound:
        ldx #EFFECT
        jsr advance_track
        ldx #BASS
        jsr advance_track
        jsr sound_triangle
.if !KEEP_TIME
        lda track_place + EFFECT
        bne .effect
.endif
        ldx #MELODY
        jsr advance_track       ; The melody moves on, even if nobody will hear it.
        lda track_place + EFFECT
        bne .effect
        lda #TUNE_VOLUME
        jmp sound_pulse
.effect:
        ldx #EFFECT
        lda #EFFECT_VOLUME
        jmp sound_pulse

.endif

; One frame of track X. The score is pairs: a note and its frames, or GO_TO and an offset.
advance_track:
        ldy track_place,x
        beq .done
        inc track_age,x
        dec track_wait,x
        bne .done
.read:  lda (sheet),y
        iny
        cmp #GO_TO
        bne .note
        lda (sheet),y
        tay
        bne .read
        beq .keep               ; Offset 0 is the end.
.note:  sta track_note,x
        lda (sheet),y
        sta track_wait,x
        lda #0
        sta track_age,x
        iny
.keep:  sty track_place,x
.done:  rts

; Put track X on the pulse channel. Its volume starts at A, and fades by 1 in four frames.
sound_pulse:
        pha
        lda track_age,x
        lsr
        lsr
        sta fade
        pla
        ldy track_note,x
        sty pulse_note
        beq .silent             ; REST
        sec
        sbc fade
        bcc .silent
        ora #PULSE_SHAPE
        sta PULSE_VOLUME
        lda periods,y
        sta PULSE_LOW
        lda periods + 1,y
        cmp pulse_high          ; Writing this register restarts the wave, which clicks.
        beq .done
        sta pulse_high
        sta PULSE_HIGH
.done:  rts
.silent:
        lda #PULSE_SHAPE
        sta PULSE_VOLUME
        rts

; The triangle has no volume, so its notes are told apart by a short gap.
sound_triangle:
        ldy track_note + BASS
        beq .silent
        lda track_wait + BASS
        cmp #5
        bcc .silent
        lda #TRIANGLE_ON
        sta TRIANGLE_GATE
        lda periods,y
        sta TRIANGLE_LOW
        lda periods + 1,y
        sta TRIANGLE_HIGH
        rts
.silent:
        lda #TRIANGLE_OFF
        sta TRIANGLE_GATE
        rts
