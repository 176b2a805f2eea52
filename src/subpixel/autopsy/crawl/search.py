"""Choosing where to play next, and how.

A few lanes each play on from a kept place while they find something new. A place is kept if the
stretch that led to it was the first to use some of the ROM, or left new values in RAM.
"""

import math
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subpixel.autopsy.crawl import hands
from subpixel.autopsy.crawl.budget import cost_in_frames
from subpixel.autopsy.crawl.ledger import News
from subpixel.autopsy.crawl.stretches import Stretch
from subpixel.autopsy.hardware import RAM_END
from subpixel.console import Snapshot
from subpixel.presses import Presses

LANES = 4
MOST_PLACES = 256

# These lanes never go back. Long scenes and timers show nothing new until they end.
_MARATHONS = 2
_FEWEST_PLACES, _MOST_BYTES = 8, 96 * 1024 * 1024
_STRETCH_FRAMES = 90
_FILMS, _FILM_FRAMES = 32, 64
_PATIENCE, _LONG_PATIENCE = 2, 12  # Stretches without news.
_LONG_SHARE, _MASHING_SHARE, _HEADING_SHARE, _SECOND_PAD_SHARE = 0.1, 0.25, 0.35, 0.25
_DATA_WORTH, _LEAST_PROMISE = 0.05, 4  # In new bytes of code.
_RATE_EVERY = 32  # Stretches.

# A stretch that runs far less code than the recent ones is likely in a menu, or paused.
_QUIET, _FADING = 0.78, 0.02
_MENU_CHANCE = {True: 0.6, False: 0.06}
_UNPAUSE_CHANCE = {True: 0.5, False: 0.15}

_HOLDS = (1, 4, 16)
_WAYS = (hands.RIGHT,) * 4 + (hands.LEFT, hands.LEFT, hands.UP, hands.DOWN)
_IN_PLAY = (hands.roaming,) * 6 + (hands.tapping, hands.tapping, hands.resting)
_IN_A_MENU = (hands.hurrying, hands.choosing, hands.choosing)
_ON_THE_SECOND_PAD = (hands.roaming, hands.roaming, hands.hurrying)


@dataclass(eq=False)
class Place:
    snapshot: Snapshot
    code: NDArray[np.int32]
    """The instructions that ran on the way here."""
    promise: float
    after_start: bool = False
    tries: int = 0
    rarity: float = 1.0

    def worth(self) -> float:
        return math.sqrt(self.promise) * self.rarity / (1 + self.tries)


class Plan(NamedTuple):
    start: Snapshot
    presses: Presses
    filmed: bool


@dataclass(eq=False)
class Lane:
    """One line of play, which goes on while it finds things."""

    place: Place
    patience: int
    hand: hands.Hand
    second: hands.Hand


class Search:
    def __init__(self, starts: list[Snapshot], rom_size: int, frames: int, seed: int) -> None:
        self._random = Random(seed)
        self.places = [Place(start, np.zeros(0, np.int32), 1.0) for start in starts]
        # The snapshots of a cartridge with flash hold its whole program.
        self._room = max(_FEWEST_PLACES, min(MOST_PLACES, _MOST_BYTES // len(starts[0]._state)))
        self._lanes: dict[int, Lane] = {}
        self._visits = np.zeros(rom_size, np.float64)
        self._values = np.zeros(RAM_END * 256, np.bool_)
        self._kinds = np.zeros(RAM_END, np.float64)
        self._usual_code = 0.0
        self._spent = self._films = self._heard = 0
        self._frames = frames

    def plan(self, number: int) -> Plan | None:
        """The next stretch for a lane, or None once the budget is spent."""
        left = self._frames - self._spent
        if left <= 0:
            return None
        lane = self._lanes.get(number)
        if lane is None or lane.patience <= 0:
            place = lane.place if lane and number < _MARATHONS else self._choose_place()
            lane = self._lanes[number] = self._new_lane(place)
        filmed = self._spent * _FILMS >= (self._films + 0.5) * self._frames
        if filmed:
            self._films += 1
            frames = min(left, _FILM_FRAMES)
            presses = hands.presses_of(self._random, frames, hands.fidgeting, hands.fidgeting)
        else:
            presses = self._presses(lane, min(left, _STRETCH_FRAMES))
        self._spent += len(presses)
        return Plan(lane.place.snapshot, presses, filmed)

    def _presses(self, lane: Lane, frames: int) -> Presses:
        random = self._random
        quiet = len(lane.place.code) <= _QUIET * self._usual_code
        if random.random() < _MENU_CHANCE[quiet]:
            return hands.presses_of(random, frames, random.choice(_IN_A_MENU), lane.second)
        presses = hands.presses_of(random, frames, lane.hand, lane.second)
        if lane.place.after_start and random.random() < _UNPAUSE_CHANCE[quiet]:
            return Presses(hands.starting(presses.pad1), presses.pad2)
        return presses

    def _choose_place(self) -> Place:
        place = self._random.choices(self.places, [each.worth() for each in self.places])[0]
        place.tries += 1
        return place

    def _new_lane(self, place: Place) -> Lane:
        random = self._random
        is_long, is_mashing, is_heading, has_second = (
            random.random() < share
            for share in (_LONG_SHARE, _MASHING_SHARE, _HEADING_SHARE, _SECOND_PAD_SHARE)
        )
        patience = _LONG_PATIENCE if is_long else _PATIENCE
        if is_mashing:
            hand = hands.mashing(random.choice(_HOLDS))
            return Lane(place, patience, hand, hand)
        hand = hands.heading(random.choice(_WAYS)) if is_heading else random.choice(_IN_PLAY)
        second = random.choice(_ON_THE_SECOND_PAD) if has_second else hands.resting
        return Lane(place, patience, hand, second)

    def charge(self, stretch: Stretch) -> int:
        """Its cost, of which a frame for each frame was spent when it was planned."""
        cost = cost_in_frames(stretch)
        self._spent += cost - len(stretch.presses)
        return cost

    def learn(self, number: int, stretch: Stretch, news: News) -> None:
        lane = self._lanes[number]
        code = stretch.tallies.rom_offset
        code = code[code >= 0]
        self._visits[code] += 1
        self._heard += 1
        self._usual_code += max(_FADING, 1 / self._heard) * (len(code) - self._usual_code)
        promise = news.code + _DATA_WORTH * news.data + self._novelty(stretch.ram)
        started = any(held & hands.START for held in stretch.presses.pad1)
        lane.place = Place(stretch.end, code, promise, started)
        lane.patience -= 1
        if promise >= _LEAST_PROMISE or news.code:
            lane.patience = max(lane.patience, _PATIENCE if news.code else 1)
            self._rate(lane.place)
            self.places.append(lane.place)
            if len(self.places) > self._room:
                self.places.remove(min(self.places, key=Place.worth))
        if self._heard % _RATE_EVERY == 0:
            for place in self.places:
                self._rate(place)

    def _novelty(self, ram: NDArray[np.uint8]) -> float:
        """A new value counts for more in a byte that has had few, such as a level's number."""
        cells = np.arange(RAM_END) * 256 + ram
        fresh = ~self._values[cells]
        self._values[cells] = True
        self._kinds += fresh
        return float((1 / self._kinds[fresh]).sum())

    def _rate(self, place: Place) -> None:
        place.rarity = 1 + float((1 / self._visits.take(place.code)).sum())

    def abandon(self, number: int) -> None:
        """The game crashed."""
        self._lanes.pop(number).place.tries += 2
