"""Games of `platformers` behind logos, menus and cut-scenes, and with things in the player's way.

They share no code with the search that must get through them.
"""

from menus.front import CutScene, Logo, Menu, Options, Password, Paused, Title
from menus.game import Wrapped, random_wrapped, wrap
from menus.hazards import Ceiling, Enemy, Platform

__all__ = [
    "Ceiling",
    "CutScene",
    "Enemy",
    "Logo",
    "Menu",
    "Options",
    "Password",
    "Paused",
    "Platform",
    "Title",
    "Wrapped",
    "random_wrapped",
    "wrap",
]
