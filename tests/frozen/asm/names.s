; What a level needs from its program.
.ifndef SKY
SKY = 0
STONE = 2
WALKER = 1
day_look = $1234
.endif
