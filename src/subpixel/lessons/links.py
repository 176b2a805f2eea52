"""Where the links and images of the prose lead: to the web, a lesson, or a file of its own."""

import os
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from markdown_it.token import Token

from subpixel.errors import InputError
from subpixel.files import read_bytes
from subpixel.lessons import limits
from subpixel.lessons.lesson import MANIFEST, PROSE, Lesson, split_name
from subpixel.lessons.prose import blame, line_of

# Nothing that a browser would run, such as HTML or SVG.
_IMAGES = (".png", ".gif", ".jpg", ".jpeg", ".webp")
_FILES = (*_IMAGES, ".txt", ".s", ".inc", ".toml", ".csv", ".wav", ".chr", ".bin")


class Attachments:
    """The lesson's own files that its prose shows or links to."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self.paths: list[Path] = []
        self.files: dict[str, bytes] = {}
        """By their address from the lesson's page."""

    def resolve(self, inline: Token) -> None:
        """Point links at the site's files. One to a lesson gets its slug as `meta["lesson"]`."""
        line = line_of(inline)
        for token in inline.children or ():
            line += token.type.endswith("break")
            with blame(self._lesson.prose.path, line):
                if token.type == "image":
                    token.attrs["src"] = self._attach(str(token.attrs["src"]), _IMAGES)
                elif token.type == "link_open":
                    self._link(token)

    def _link(self, token: Token) -> None:
        address = str(token.attrs["href"])
        if address.lower().startswith(("http://", "https://", "mailto:", "#")):
            return
        target = self._lesson.folder / unquote(address.partition("#")[0])
        folder = target.parent if target.name == PROSE else target
        if os.path.isfile(folder / MANIFEST):  # noqa: PTH113 (False for an impossible name.)
            token.meta["lesson"] = split_name(folder)[1]
        else:
            token.attrs["href"] = self._attach(address, _FILES)

    def _attach(self, address: str, suffixes: tuple[str, ...]) -> str:
        folder, name = self._lesson.folder.resolve(), unquote(address)
        is_local = (
            "\0" not in name and not address.startswith("//") and not urlsplit(address).scheme
        )
        path = Path(os.path.realpath(folder / name)) if is_local else folder
        if not (path.is_relative_to(folder) and os.path.isfile(path)):  # noqa: PTH113
            raise InputError(
                f"`{name}` is not a file in the lesson's folder",
                mend="A page works offline, so keep its images there. "
                "A link may also lead to https://... or to a lesson, as ../03-jump/lesson.md.",
            )
        if path.suffix.lower() not in suffixes:
            raise InputError(
                f"`{name}` is not a kind of file that a page carries",
                mend=f"Use one of {', '.join(suffixes)}.",
            )
        place = f"files/{path.relative_to(folder).as_posix()}"
        if place not in self.files:
            self.paths.append(path)
            self.files[place] = read_bytes(path, limit=limits.ATTACHMENT_BYTES)
        return quote(place)
