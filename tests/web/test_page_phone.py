"""Fingers and small screens."""

from functools import partial

from processes import wait_until
from sample_game import CARELESS, OPENING, link_to

SCREENS = [(320, 568), (390, 664), (568, 320), (844, 390)]

# `reached` collects whatever gets past the window, on its way to any control or to the board.
_HURRY = """() => {
  Object.assign(window, { hurried: true, reached: [] });
  for (const name of ["pointerdown", "touchstart", "pointerup", "mousedown", "click"])
    document.addEventListener(name, () => reached.push(name), true);
}"""

_IS_IN_SIGHT = """(element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const shows = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
  return left >= 0 && right <= innerWidth && shows(top + 1) && shows(bottom - 1);
}"""


def double_tap(person, control, sign):
    """The second tap comes once the page answers the first with `sign`. It must do nothing."""
    page = person.page
    control = person.button(control) if isinstance(control, str) else control
    control.hover()
    box = control.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.touchscreen.tap(*spot)
    page.locator(sign).first.wait_for()
    page.evaluate(_HURRY)
    page.touchscreen.tap(*spot)
    assert page.evaluate("hurried = false, reached") == [], control


def test_the_second_tap_on_a_control_that_has_gone_does_nothing(person, site, puzzles):
    page = person.page
    page.set_viewport_size({"width": 360, "height": 700})
    person.opens(site.keep([], engineSide=None))
    double_tap(person, "Ready", "text=North's set-up")
    person.enters(OPENING[1])
    person.click("d1", "c1")
    double_tap(person, "Select", ".marks .landing")
    person.click("d1")
    double_tap(person, "Bounce", ".marks .landing")
    person.click("e1")
    double_tap(person, "Replace", ".marks .drop")
    person.click("a5")
    person.sees_moves(*OPENING[:3])
    person.enters(*OPENING[3:], CARELESS)
    double_tap(person, "Take it back", "text=South's move")
    person.enters(CARELESS)
    person.push("Undo")
    person.push("Redo")
    double_tap(person, "Play on", "text=North's move")
    person.push("Back")
    double_tap(person, "Back to the latest move", "text=North's move")
    double_tap(person, "Resign", "dialog")
    double_tap(person, "Resign", "text=North wins")
    double_tap(person, "Play again", "text=South's set-up")
    double_tap(person, "Games", ".entry")
    double_tap(person, "Delete", "text=Delete this game?")
    double_tap(person, "Cancel", "body:not(:has(dialog + dialog))")
    double_tap(person, page.locator(".entry"), "text=North wins")
    double_tap(person, "Review the game", "text=The review is ready")
    person.pick(CARELESS)
    double_tap(person, "Retry", "text=Find a better move")
    double_tap(person, "Show the answer", "text=Retry")
    double_tap(person, page.locator(".chip").first, "text=Keep the line")
    double_tap(person, "Leave it", "text=Retry")
    page.locator(".chip").first.click()
    double_tap(person, "Keep the line", "text=Back to the main line")
    double_tap(person, "Back to the main line", f"h1 >> text={OPENING[-1]}")
    person.opens(site.keep([*OPENING, CARELESS], engineSide="south"))
    double_tap(person, "Let it take back", "text=Your move")
    person.push("New")
    double_tap(person, "Start", "text=Your set-up")
    person.opens("#/puzzles?rules=classic")
    person.type_move("a5-a3")
    double_tap(person, "Try again", "text=to play and win")
    person.type_move("a5-goal")
    double_tap(person, "Next puzzle", "text=to play and win")


def test_a_control_that_stays_takes_quick_taps(person):
    person.opens(link_to("analyse", OPENING))
    person.sees("South to move")
    person.page.evaluate("hurried = true")
    for _ in range(3):
        person.button("Back").tap()
    person.page.wait_for_selector(f'.moves [aria-current]:text-is("{OPENING[2]}")')
    person.push("First position")
    person.push("Forward")
    person.sees("North to set up")


def test_every_view_fits_a_phone_with_its_choices_in_sight(person, site):
    page = person.page

    def shows(*texts):
        things = [page.locator("main").get_by_text(text).last for text in texts]
        for thing in things:
            thing.wait_for()
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate("scrollTo(0, 0), document.documentElement.scrollWidth") == width
            for thing in things:
                # A review redraws its panel while it is refined.
                wait_until(partial(thing.evaluate, _IS_IN_SIGHT))

    person.opens(site.keep([*OPENING, CARELESS]))
    shows("Take it back", "Play on", "New")
    person.opens(f"{link_to('report', [*OPENING, CARELESS])}&ply=7")
    shows("Retry", "Next error")
    person.opens("#/edit?start=321123/100000/000000/000000/000000/321123+s")
    shows("there are 5 pieces of size 1", "Analyse")
    person.opens("#/puzzles")
    shows("to play and win", "Hint")
    person.opens(link_to("review", []))
    shows("Ready", "Import a record")
    person.opens("#/rules")
    shows("Gygès in one minute")
    person.opens("#/analyse?start=standard")
    shows("South to move", "New")
    for square in ("a1", "b3"):
        page.touchscreen.tap(*person.centre(square))
    person.sees_moves("a1-b3")
