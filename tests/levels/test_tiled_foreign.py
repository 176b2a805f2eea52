"""Maps that people made in Tiled by themselves."""

import base64
import gzip
import json
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subpixel import InputError
from subpixel.levelfile import Entry, level_text, parse_level
from subpixel.levels.tiled import open_tiled

GRASS, COIN, WALKER, PIPE, DOOR, PLAIN, OTHER = range(1, 8)
TILES = """name="set" tilewidth="16" tileheight="16" tilecount="8">
<tile id="0" type="grass"/><tile id="1" class="Coin"/><tile id="2" type="walker"/>
<tile id="3" type="pipe_left"/><tile id="4" type="door"/><tile id="6" type="Crate"/></tileset>"""
GIDS = [0, COIN, WALKER, GRASS, GRASS, GRASS]
PACKED = struct.pack("<6I", *GIDS)
ROWS = (".ow", "===")


def tmx(body, tileset=f'<tileset firstgid="1" {TILES}', **changes):
    attributes = {"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16} | changes
    head = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f"<map {head}>\n{tileset}\n{body}</map>"


def layer(*gids, attributes=""):
    return coded(",".join(map(str, gids)), 'encoding="csv"', attributes)


def coded(data, coding, attributes=""):
    text = base64.b64encode(data).decode() if isinstance(data, bytes) else data
    return f'<layer name="L" width="3" height="2" {attributes}><data {coding}>{text}</data></layer>'


def objects(*things):
    return f"<objectgroup>{''.join(things)}</objectgroup>"


def properties(**values):
    each = (f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{''.join(each)}</properties>"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.tmx").write_text(text, "utf-8")
        found = open_tiled(tmp_path / "a.tmx")
        assert parse_level(level_text(found.level)) == found.level
        return found

    return read


@pytest.mark.parametrize(
    "body",
    [
        layer(*GIDS),
        coded(PACKED, 'encoding="base64"'),
        coded(zlib.compress(PACKED), 'encoding="base64" compression="zlib"'),
        coded(gzip.compress(PACKED), 'encoding="base64" compression="gzip"'),
        coded("<tile/>" + "".join(f'<tile gid="{gid}"/>' for gid in GIDS[1:]), ""),
        f'<group offsety="16"><group>{layer(1, 1, 1, 0, 0, 0)}</group></group>'
        + layer(0, COIN, WALKER, 0, 0, 0),
    ],
    ids=["csv", "base64", "zlib", "gzip", "xml", "groups"],
)
def test_every_encoding(read, body):
    found = read(tmx(body))
    assert (found.level.rows, found.notes) == (ROWS, ())


def test_an_infinite_map_is_cropped(read):
    chunks = """<chunk x="-2" y="-4" width="2" height="3">0,0,0,0,0,1</chunk>
    <chunk x="0" y="-4" width="2" height="3">0,0,2,3,1,1</chunk>"""
    found = read(tmx(coded(chunks, 'encoding="csv"') + layer(), infinite=1))
    assert found.level.rows == ROWS
    assert "Tiled's -1, -3" in found.notes[0]


def test_tilesets_and_templates_in_files_of_their_own(read, tmp_path):
    (tmp_path / "art").mkdir()
    files = {
        "art/set.tsx": f"<tileset {TILES}",
        "more.tsj": json.dumps({"type": "tileset", "tiles": [{"id": 40, "class": "lava"}]}),
        "art/foe.tx": '<template><tileset firstgid="5" source="set.tsx"/>'
        '<object gid="7" width="16" height="16"/></template>',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    tilesets = (
        '<tileset firstgid="1" source="art/set.tsx"/><tileset firstgid="9" source="more.tsj"/>'
    )
    body = layer(0, 0, 0, 1, 49, 1) + objects('<object template="art/foe.tx" x="32" y="16"/>')
    found = read(tmx(body, tilesets))
    assert found.level.rows == ("..w", "=&=")
    assert found.files == tuple(tmp_path / name for name in ("a.tmx", *files))


@pytest.mark.parametrize(
    ("thing", "rows"),
    [
        ('<object type="water" x="15" y="17" width="34" height="14"/>', ("...", ".~~")),
        ('<object name="Walker" x="16" y="0" width="16" height="32"/>', ("...", ".w.")),
        ('<object class="coin" x="40" y="3"><point/></object>', ("..o", "...")),
        ('<object gid="2" x="16" y="16" width="16" height="16"/>', (".o.", "...")),
        ('<object gid="2" type="spiny" x="0" y="32"/>', ("...", "s..")),
        ('<object type="earth" x="16" y="0" width="32" height="16" rotation="90"/>', ("#..",) * 2),
        ('<object type="earth"><polygon points="0,32 48,32 48,0"/></object>', ("..#", ".##")),
        (f'<object type="door">{properties(character=7)}</object>', ("7..", "...")),
        ('<object gid="5" y="16"/><object gid="5" y="32"/>', ("1..", "2..")),
    ],
)
def test_objects(read, thing, rows):
    found = read(tmx(objects(thing)))
    assert (found.level.rows, found.notes) == (rows, ())


def test_a_start_that_is_snapped_to_the_ground_stands_on_it(read):
    body = layer(*GIDS) + objects('<object name="start" x="32" y="16"><point/></object>')
    assert read(tmx(body)).level.options == {"start": "2, 0"}


def test_a_start_takes_its_cell_from_a_tile_with_no_kind(read):
    found = read(tmx(layer(*[PLAIN] * 6) + objects('<object name="start" x="20" y="5"/>')))
    assert found.level.rows == ("A.A", "AAA")
    assert "The start's cell became sky" in found.notes[1]


def test_tiles_with_no_kind_get_a_character_each(read):
    found = read(tmx(layer(0, 0, 0, PLAIN, OTHER, PLAIN)))
    assert found.level.rows == ("...", "ABA")
    assert found.level.legend["B"] == Entry("stone", {"tiled.tile": "set:6"})
    assert "`A` is tile 5 of `set`; `B` is tile 6 of `set`, class `Crate`" in found.notes[0]


def test_tiles_with_no_kind_take_their_layers(read):
    found = read(tmx(layer(0, 0, COIN, PLAIN, OTHER, PLAIN, attributes='class="water"')))
    assert (found.level.rows, found.notes) == (("..o", "~~~"), ())


def test_which_of_several_layers_has_the_cell(read):
    found = read(tmx(layer(GRASS, GRASS, COIN, 0, 0, 0) + layer(WALKER, COIN, PLAIN, 0, 0, 0)))
    assert found.level.rows[0] == "w=o"
    assert "grass at 0, 0; coin at 1, 0; tile 5 of `set` at 2, 0" in found.notes[0]


def test_accents_are_composed_and_none_is_a_cell_by_itself(read):
    coins = (
        f'<object name="coin" x="{x}">{properties(character=c)}</object>'
        for x, c in [(0, "e\u0301"), (16, "\u0301")]
    )
    level = read(tmx(properties(name="Cafe\u0301") + objects(*coins))).level
    assert (level.name, level.rows[0]) == ("Café", "éé.")


def test_flips(read):
    found = read(tmx(layer(PIPE, PIPE | 1 << 31, GRASS | 1 << 30, 0, 0, 0)))
    assert found.level.rows[0] == "{}="
    assert found.notes[0].endswith("left behind in: tile 0 of `set`.")


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ('<imagelayer name="hills"/>', "Image layers were left behind: `hills`"),
        (objects('<object name="Boss" x="5"/>'), "`Boss` at pixel 5, 0"),
        (objects('<object name="coin" x="-5"/>'), "outside the map"),
        (objects('<object name="ledge"><polyline points="0,0 9,9"/></object>'), "Lines"),
        (objects('<object name="start"/>' * 2), "one start"),
        (objects(f'<object name="coin">{properties(worth=5)}</object>'), "`worth` of `coin`"),
        (objects(f'<object name="coin">{properties(character=";")}</object>'), "';' by `o`"),
        (properties(music="a.ogg"), "`music` of the map"),
        (layer(*GIDS, attributes='visible="0"'), "hidden in Tiled"),
        (layer(*GIDS, attributes='offsetx="3"'), "rounded"),
    ],
)
def test_nothing_is_left_behind_in_silence(read, body, note):
    (only,) = read(tmx(body)).notes
    assert note in only


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx("", orientation="isometric"), ":1:1: this map is isometric"),
        (tmx("", width=10**6), "past the limit"),
        (tmx("", tilewidth=0), ":1: `tilewidth` is not as Tiled"),
        (tmx("", infinite=1), "the map is empty"),
        (tmx(objects('\n<object x="nan"/>')), ":6: `objects.0.x`"),
        (tmx(objects('<object type="lava" width="1e9" height="1e9"/>')), "cells in all"),
        (tmx(coded(PACKED, 'encoding="base64" compression="zstd"')), "zstd.*\n.*CSV or zlib"),
        (tmx(coded(PACKED, 'encoding="base64" compression="zlib"')), ":5:39: .* damaged"),
        (tmx(coded(zlib.compress(bytes(10**6)), 'encoding="base64" compression="zlib"')), "many"),
        (tmx(layer(1, 2)), "too few tiles for 3 by 2"),
        (tmx(layer(-1, 0, 0, 0, 0, 0)), "damaged"),
        (tmx(layer(9, 0, 0, 0, 0, 0)), "tile 9 is in none"),
        (tmx("", '<tileset source="gone.tsx"/>'), r":2:1: its tileset .*gone\.tsx is missing"),
        (tmx("", '<tileset source="a.tmx"/>'), "is not a tileset"),
        (tmx(properties(palette="nihgt")), ":5:13: there is no palette"),
        (tmx("<layer>"), ":5:10: is not well-formed XML: mismatched tag"),
        (tmx("<group>" * 500), "nested too deeply"),
        ('<!DOCTYPE map [<!ENTITY a "b">]>' + tmx(""), "Remove the DOCTYPE"),
        ('<?xml version="1.0" encoding="none"?><map/>', "unknown encoding"),
        ("{\n,", ":2:1: is neither XML nor JSON"),
        ("[" * 10**5, "nested too deeply|neither"),
        ("[]", "is not a map"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message) as error:
        read(text)
    assert error.value.path.name == "a.tmx"
    assert error.value.mend


def slots(part):
    for key in list(part) if isinstance(part, dict) else range(len(part)):
        yield part, key
        if isinstance(part[key], dict | list):
            yield from slots(part[key])


@given(st.sampled_from([None, -1, 1e99, 2**31, True, "", "\0", "\ud800", "x" * 300, [], [[]], {}]))
def test_json_with_any_one_value_wrong_is_read_or_refused(tmp_path_factory, wrong):
    path = tmp_path_factory.getbasetemp() / "wrong.tmj"
    tile = {"id": 0, "type": "door", "properties": [{"name": "character", "value": "1"}]}
    thing = {"x": 1, "name": "coin", "gid": 1, "template": "", "polygon": [{"x": 1}]}
    document = {
        "width": 2,
        "height": 1,
        "tilewidth": 8,
        "tileheight": 8,
        "infinite": False,
        "properties": [{"name": "name", "value": "a"}],
        "tilesets": [{"firstgid": 1, "source": "", "tiles": [tile]}],
        "layers": [
            {"width": 2, "height": 1, "data": [1, 0], "offsetx": 0},
            {"width": 1, "height": 1, "encoding": "base64", "data": "AQAAAA=="},
            {"type": "objectgroup", "objects": [thing]},
        ],
    }
    for part, key in slots(document):
        right, part[key] = part[key], wrong
        path.write_text(json.dumps(document))
        part[key] = right
        try:
            level = open_tiled(path).level
        except InputError as error:
            assert error.path == path and str(error).encode()
        else:
            assert parse_level(level_text(level)) == level
