"""From 6502 instructions to a structured program that a person can read. It knows nothing of games.

`instructions` lifts one instruction to assignments of `expressions`, and `structuring` lays a
`flow_graph` of them out as `statements`. `program.simplified` then repeats three passes:
`propagation` substitutes registers and flags away, `conditions` says each test plainly, and
`branches` tidies the control flow. `widening` joins bytes into wide variables, at which the normal
form of `algebra` turns carry chains into sums. `ranges` finds the signs. `specialising` cuts a
program down to some cases. `evaluation` says what a program means, and each pass is tested
against it.
"""
