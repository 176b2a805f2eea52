"""Reading a lesson: each fault is one error, on its line, with a mend."""

import shutil

import pytest

from subpixel import InputError, Presses
from subpixel.lessons import Lesson, check, find_lessons, measure
from subpixel.lessons.content import compose
from subpixel.pages.lesson_page import LessonPage

TOML, PROSE = "lesson.toml", "lesson.md"
FAULTS = [
    (TOML, "format = 1", "format = 2", "It should be 1"),
    (TOML, "format = 1", "format = = 1", "not TOML"),
    (TOML, 'source = "hop.s"', 'sorce = "hop.s"', "Did you mean `source`"),
    (TOML, '"hop.s"', '"hops.s"', "Did you mean `hop.s`"),
    (TOML, 'demo = "show"', 'demo = "shwo"', "Did you mean `show`"),
    (TOML, 'demo = "show"', "boot = 100000", "less than or equal to 3600"),
    (TOML, 'demo = "show"', 'boot = "60"', "a whole number"),
    (TOML, '["height"]', '["loud"]', "cannot plot `loud`"),
    (TOML, '["hop", "fly"]', '["hop", "flie"]', "no label `flie`"),
    (TOML, "https://example.org/paper", "javascript:alert(1)", "https://"),
    (TOML, "bytes = 2", "byts = 2", "Did you mean `bytes`"),
    (TOML, '"across"', '"acros"', "Did you mean `across`"),
    (TOML, "scale = -1", "scale = 10", "power of two"),
    (TOML, "oam = 0", "oam = 256", "$0 to $FF"),
    (TOML, "oam = 0", "oam = 0, at = 0", "reads one thing"),
    (TOML, "[116, 164]", "[116, 240]", "off the screen"),
    (TOML, '"pitch"', '"tone"', "'loudness' or 'pitch'"),
    (TOML, "shown_y =", "frame =", "has a meaning already"),
    (TOML, 'top = "first(', 'x = "first(', "used twice"),
    (TOML, "height == max", "top == max", "only those above"),
    (TOML, "2; 1 A; 30", "2; 1 JUMP", "Did you mean A"),
    (TOML, "2; 1 A; 30", "99999", "1 to 36,000"),
    (TOML, "[variants.high]", '[variants."../high"]', "a file's name"),
    (TOML, "LAUNCH = 9", "LUNCH = 9", "Did you mean `LAUNCH`"),
    (TOML, "LAUNCH = 9", 'LAUNCH = "9 9"', "left over"),
    (TOML, "count(height != 0)", "count(hieght != 0)", "Did you mean `height`"),
    (TOML, "count(height != 0)", "of('tip', 1)", "no run `tip`"),
    (TOML, "[12, 21]", '"12, 21"', "not a figure"),
    (TOML, "[12, 21]", "nan", "not a figure"),
    (TOML, 'from = "paper"', 'from = "papers"', "Did you mean `paper`"),
    (TOML, 'variant = "high"\n', 'variant = "hgih"\n', "Did you mean `high`"),
    (TOML, "{{ STEP }}", "{{ STEPS }}", "Did you mean `STEP`"),
    (TOML, "from = 2,", "form = 2,", "Did you mean `from`"),
    (TOML, "from = 2,", "from = 30,", "no points"),
    (TOML, 'at = "top"', "at = 500", "no frame 500"),
    (PROSE, "{{ LAUNCH }}", "{{ LAUNCHED }}", "Did you mean `LAUNCH`"),
    (PROSE, "{{ tap[1] }}", "{{ tap[2] }}", "there is no [2]"),
    (PROSE, "{{ tap[1] }}", "{{ tap[1]", "not closed"),
    (PROSE, "LAUNCH..PULL", "PULL..LAUNCH", "does not follow"),
    (PROSE, "hop\n```", "hops\n```", "Did you mean `hop`"),
    (PROSE, "```table", "```tables", "Did you mean `table`"),
    (PROSE, "high\n", "low\n", "no variant `low`"),
    (PROSE, "*twice*", "![](https://example.org/a.png)", "works offline"),
    (PROSE, "*twice*", "[this](missing.txt)", "not a file in the lesson's folder"),
    (PROSE, "*twice*", "![](hop.s)", "not a kind of file"),
]
ROW_FAULTS = [
    ("ours = true", "", "claims nothing"),
    ("ours = true", "published = true", "go together"),
    ("ours = true", 'ours = true\ndiffers = "It does."', "nothing differs"),
    ("ours = true", 'ours = true\npublished = false\nfrom = "paper"', "Say why"),
    ('measure = "max(loud) > 0.01"', "", "`measure` is missing"),
]


def refusal(folder):
    with pytest.raises(InputError) as raised:
        compose(measure(Lesson.open(folder)))
    assert raised.value.mend
    return raised.value


@pytest.mark.parametrize(("name", "old", "new", "words"), FAULTS)
def test_a_fault_is_reported_on_its_line(hop, edit, name, old, new, words):
    line = edit(name, old, new)
    error = refusal(hop)
    assert (error.path, error.line) == (hop / name, line) and words in str(error)


@pytest.mark.parametrize(("old", "new", "words"), ROW_FAULTS)
def test_a_fault_of_a_whole_row_is_reported_at_its_heading(hop, edit, old, new, words):
    heading = edit(TOML, '[[row]]\nwhat = "It', '[[row]]\nwhat = "It')
    edit(TOML, old, new)
    error = refusal(hop)
    assert error.line == heading and words in str(error)


def test_lines_are_counted_past_text_that_looks_like_toml(hop, edit):
    edit(TOML, '"It beeps"', '"""It beeps\n[[row]]\nrun = 1\n"""')
    line = edit(TOML, "ours = 45", "our = 45")
    assert refusal(hop).line == line


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "no title"), (b"# Hop", "no summary"), (b"\xff", "UTF-8"), (b"a" * 300_000, "limit")],
    ids=["empty", "bare", "binary", "long"],
)
def test_prose_that_cannot_be_used(hop, content, words):
    (hop / PROSE).write_bytes(content)
    assert words in str(refusal(hop))


def test_a_lesson_saved_on_windows_is_the_same_lesson(hop):
    def read():
        [checked] = check([Lesson.open(hop)])
        return checked.to_json(), checked.content.body, checked.content.sources

    before = read()
    for path in hop.iterdir():
        text = path.read_text().replace("\n        ", "\n\t").replace("\n", "\r\n")
        path.write_bytes(text.encode("utf-8-sig"))
    assert read() == before


def test_lessons_are_found_by_looking_and_go_by_number(hop):
    for name in ("10-ten", "2-two", "Extra one"):
        shutil.copytree(hop, hop.parent / name)
    (hop.parent / "notes").mkdir()
    found = [(lesson.number, lesson.slug) for lesson in find_lessons(hop.parent, hop / TOML)]
    assert found == [(1, "hop"), (2, "two"), (10, "ten"), (None, "extra-one")]
    with pytest.raises(InputError, match="holds no lesson"):
        find_lessons(hop.parent / "notes")
    with pytest.raises(InputError, match="and so is"):
        find_lessons(hop, shutil.copytree(hop, hop.parent / "3-hop"))


def test_our_own_are_found_by_slug_and_by_number(hop, monkeypatch):
    monkeypatch.setattr("subpixel.lessons.finding.SHIPPED", hop.parent)
    for names in ((), ("hop",), (1,), ("01",), ("1-hop",)):
        assert [lesson.folder for lesson in find_lessons(*names)] == [hop]
    with pytest.raises(InputError, match="Did you mean `hop`"):
        find_lessons("hopp")


def test_a_run_from_power_on_loses_its_boot_and_may_press_nothing_in_it(hop, edit):
    boot = len(Lesson.open(hop).boot)
    edit("lesson.toml", "[runs]", '[runs]\nall = { file = "all.txt", from_power_on = true }')
    (hop / "all.txt").write_text(f"{boot + 1}\n2 A\n")
    assert Lesson.open(hop).runs["all"].pad1 == Presses.parse("1\n2 A").pad1
    (hop / "all.txt").write_text(f"{boot - 1}\n2 A\n")
    with pytest.raises(InputError, match=r"lesson\.toml:\d+: .* frames of the boot"):
        Lesson.open(hop)


def test_a_fault_is_found_past_a_long_list_in_one_pass(hop, edit):
    line = edit(
        "lesson.toml", "live_plot", "lists = [\n" + '["]"], # ]\n' * 15_000 + "]\nlive_plot"
    )
    with pytest.raises(InputError, match=f"lesson.toml:{line}: there is no key `lists`"):
        Lesson.open(hop)


@pytest.mark.parametrize("form", ["({0}, {0})", "({0},)"])
def test_series_cannot_build_an_endless_tuple(hop, edit, form):
    chain = "".join(f's{n + 1} = "{form.format(f"s{n}")}"\n' for n in range(60))
    edit("lesson.toml", "[series]\n", f'[series]\ns0 = "1"\n{chain}')
    edit("lesson.toml", '"max(loud) > 0.01"', '"s60"')
    assert "a tuple has over" in measure(Lesson.open(hop)).rows[2].measured.reason


def test_prose_may_have_tabs_and_capitals_in_fences_and_the_same_heading_twice(hop, edit):
    edit("lesson.md", "```variant\nhigh\n", "## Higher\n\n&#xe000;99&#xe001;\n```Variant\thigh \n")
    [checked] = check([Lesson.open(hop)])
    body = LessonPage(checked.content, []).body()
    assert 'id="higher"' in body and 'id="higher--2"' in body and "hop-high.nes" in body
