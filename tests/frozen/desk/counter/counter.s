; Counts up for as long as it runs.
STEP = 3

.include "parts/count.s"

reset:  jsr count
        jmp reset
.vectors reset=reset
