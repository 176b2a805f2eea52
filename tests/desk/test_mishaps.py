"""What must not lose work or mislead: files that go, tabs that cross, and builds that lag."""

import json

import pytest
from playwright.sync_api import expect

MAIN = """\
; The top.
reset:  ldx #$FF
        txs
again:  jsr outer
        jmp again
.include "part.s"
.incbin "words.txt"
.vectors reset=reset
"""
PART = """\
outer:  pha
        pla
        jsr inner
        rts
inner:  inc $10
        rts
"""


@pytest.fixture
def small(server, person, request):
    """A person at a project of three small files, which builds in no time."""
    key = server.drop(f"m{abs(hash(request.node.name))}.s", MAIN.encode())
    person.folder = server.shelf / key
    person.main, person.part = person.folder / f"{key}.s", person.folder / "part.s"
    person.part.write_text(PART)
    (person.folder / "words.txt").write_text("Hello")
    return person.open(f"{server.origin}/desk/{key}")


def test_breakpoints_and_steps_keep_to_their_lines_and_leave_typing_alone(small):
    person, next_line = small, small(".next-line")
    person.seek(2)
    person.show("part.s")
    person.go_to("outer:")
    person.press("Home", "Home")
    person.page.keyboard.type("; One.\n; Two.\n jam jam \n")  # So the build is now out of date.
    expect(person("#problems")).to_contain_text("part.s:3")
    person.go_to("pla")
    person.press("F9", "F5")
    expect(next_line).to_have_text("pla")
    expect(person("#code li").first).to_contain_text("pla")
    person.press("Shift+F11")  # The return from `inner` is not the way out.
    expect(next_line).to_have_text("jmp again")
    person.press("F10", "F10")
    expect(next_line).to_have_text("pla")  # A step over stops at a breakpoint on its way.

    person.go_to("jam jam")
    person.press("Control+Shift+K")
    expect(person("#problems li")).to_have_count(0)
    person.show(person.main.name)
    before = person.cartridge
    person.type_after("txs", "\nnop ")
    expect(person("#screen")).not_to_have_attribute("data-sha1", before)
    expect(person("#why")).to_have_text("At a breakpoint.")
    person.page.keyboard.type("; Still here.")
    expect(person("#saved")).to_contain_text("Saved in")
    assert "nop ; Still here." in person.main.read_text()


def test_what_is_typed_during_a_save_is_built(small):
    held = []
    small.page.route("**/file", lambda route: held.append(route), times=1)
    with small.page.expect_request("**/file"):
        small.type_after("txs", " ")
    small.page.keyboard.type("what")
    while not held:  # The route is heard of apart from the request, and only during a call.
        small.page.evaluate("0")
    held[0].continue_()
    expect(small("#problems")).to_contain_text(".s:3")


def test_a_file_that_is_read_only_or_gone_is_said_to_be_and_holds_back_no_other(small):
    person, before = small, small.cartridge
    person.main.chmod(0o444)
    person.type_after("The top.", " Mine.")
    expect(person("#saved")).to_contain_text("is read-only")
    person.show("part.s")
    person.type_after("inc $10", "0")
    expect(person("#screen")).not_to_have_attribute("data-sha1", before)
    assert person.main.read_text() == MAIN
    person.main.chmod(0o644)
    expect(person("#saved")).to_contain_text("Saved in")

    person.main.unlink()
    expect(person("#conflict")).to_contain_text("renamed or deleted")
    person.page.reload()
    person.wait_until_ready().click("Keep mine")
    expect(person("#saved")).to_contain_text("Saved in")
    assert person.main.read_text() == MAIN.replace("top.", "top. Mine.")


def test_a_missing_include_is_looked_for_again_and_a_second_tab_undoes_nothing(small, sit_down):
    words = small.folder / "words.txt"
    words.unlink()
    second = sit_down().open(small.page.url)
    expect(second("#problems")).to_contain_text("words.txt")
    words.write_text("Back")
    second.press("Control+s")
    expect(second("#problems li")).to_have_count(0)

    small.click("Watches")
    small("#add-watch [name=at]").fill("$10")
    with small.page.expect_response(lambda each: "$10" in (each.request.post_data or "")):
        small.press("Enter")
    with second.page.expect_response(
        lambda each: '"opened":"part' in (each.request.post_data or "")
    ):
        second.show("part.s")
    assert json.loads(small.main.with_suffix(".desk.json").read_text())["watches"]


def test_a_page_never_writes_to_another_project_that_has_taken_its_address(
    own_server, person, tmp_path
):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "main.s").write_text("; The same.")
    server = own_server("a/main.s")
    person.open(server.url)
    server.kill()
    server.arguments = ["b/main.s"]
    server.start()
    person.type_after("The same.", " For a.")
    expect(person("#saved")).to_contain_text("kept in the browser. The desk now has another")
    assert (tmp_path / "b/main.s").read_text() == "; The same."


def test_a_table_that_could_not_be_measured_is_measured_again(at_the_jump):
    person = at_the_jump
    expect(person("#table")).to_have_attribute("aria-busy", "false")
    person.page.route("**/measure", lambda route: route.abort(), times=1)
    with person.page.expect_request("**/measure"):
        person.page.get_by_role("slider", name="LIGHT_PULL").fill("15")
    person.type_after("The jump: a launch", " A comment.")
    expect(person("#table .changed")).to_have_count(3)
