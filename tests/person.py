"""Someone at a browser."""

from gyges_engine.game import parse_square
from gyges_engine.records import parse_records

# A notice goes after some seconds, which a loaded machine may spend elsewhere.
_KEEP_NOTICES = """
window.notices_seen = [];
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes)
    if (target.id === "notices") addedNodes.forEach((each) => notices_seen.push(each.textContent));
}).observe(document, { childList: true, subtree: true });
"""

# Each tap seems to come a second after the last, or at once while `hurried`, whatever the load.
_PACE_TAPS = """
window.hurried = false;
let tapTime = 0;
addEventListener("pointerdown", () => (tapTime += hurried ? 50 : 1000), true);
Object.defineProperty(PointerEvent.prototype, "timeStamp", { get: () => tapTime });
"""

INIT_SCRIPT = _KEEP_NOTICES + _PACE_TAPS


class Person:
    """Uses the page by what it shows."""

    def __init__(self, page, site):
        self.page, self.site, self.faults = page, site, []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._hear)

    def _hear(self, line):
        # Tests stop the server on purpose, and the browser logs each connection that then fails.
        is_outage = "WebSocket connection" in line.text or "net::ERR_CONNECTION" in line.text
        if line.type == "error" and not is_outage:
            self.faults.append(line.text)

    def opens(self, link=""):
        if not self.site.is_running:
            self.site.start()
        self.page.goto(self.site.url + link)

    def in_new_tab(self):
        twin = Person(self.page.context.new_page(), self.site)
        twin.faults = self.faults
        twin.page.goto(self.page.url)
        return twin

    def visits(self, view):
        self.page.get_by_role("link", name=view, exact=True).click()
        self.page.wait_for_selector(f'nav [aria-current]:text-is("{view}")')

    def comes_back(self):
        """To this tab, from another. A headless browser gives every tab the focus all the time."""
        self.page.evaluate("dispatchEvent(new Event('focus'))")

    def pauses(self):
        """Until the page has what it has asked for, and takes taps and keys again."""
        if self.site.is_running:
            self.page.wait_for_selector('[aria-busy="true"]', state="detached")

    def settles(self):
        """Wait until a study has done what was asked of it, and has stored that."""
        self.page.wait_for_function(
            """() => document.querySelector('.table[aria-busy="false"]')
                && !Object.keys(sessionStorage).some((name) => name.includes("unsaved"))"""
        )

    def centre(self, square):
        """A square's place on the screen. The goals are `N` and `S`."""
        number = {"N": 36, "S": 37}.get(square) or parse_square(square)
        box = self.page.locator(f'.hollows [data-square="{number}"]').bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, *squares):
        for square in squares:
            self.pauses()
            self.page.mouse.click(*self.centre(square))

    def drag(self, start, end):
        self.pauses()
        self.page.mouse.move(*self.centre(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(end), steps=2)
        self.page.mouse.up()

    def button(self, label):
        dialogs = self.page.locator("dialog[open]")
        scope = dialogs.last if dialogs.count() else self.page
        return scope.get_by_role("button", name=label, exact=True)

    def push(self, label):
        self.button(label).wait_for()
        self.pauses()
        self.button(label).click()

    def pick(self, move):
        self.pauses()
        self.page.locator(".moves").get_by_text(move, exact=True).first.click()
        self.page.wait_for_selector(f'.moves [aria-current]:text-is("{move}")')

    def imports(self, text):
        self.push("Import")
        self.page.locator("textarea").fill(text)
        self.push("Import")

    def shared(self):
        """The record that Share gives."""
        self.push("Share")
        (record,) = parse_records(self.page.get_by_label("PGN").input_value())
        self.push("Close")
        return record

    def keys(self, keys):
        for key in keys.split():
            self.pauses()
            self.page.keyboard.press(key)

    def type_move(self, move):
        self.page.wait_for_selector(".board.live")
        self.pauses()
        self.page.get_by_label("Type a move").fill(str(move))
        for key in ("Enter", "Escape"):
            self.page.keyboard.press(key)

    def enters(self, *moves):
        for move in moves:
            self.type_move(move)
            self.page.wait_for_selector(f'.moves [aria-current]:text-is("{move}")')

    def sees(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    def notices(self):
        return self.page.evaluate("notices_seen.join()")

    def was_told(self, text):
        self.page.wait_for_function("text => notices_seen.join().includes(text)", arg=text)

    def sees_moves(self, *moves):
        from playwright.sync_api import expect

        expect(self.page.locator(".moves button")).to_have_text(list(moves))

    def pieces(self):
        """The size on each square that has a piece."""
        self.pauses()
        return dict(
            self.page.locator(".pieces .piece").evaluate_all(
                "all => all.map(it => [+it.dataset.square, +it.classList[1].at(-1)])"
            )
        )

    def marked(self, kind):
        """The squares that have a mark of this kind, once some do."""
        marks = self.page.locator(f".marks .{kind}")
        marks.first.wait_for()
        self.pauses()
        return set(marks.evaluate_all("all => all.map(mark => Number(mark.dataset.square))"))
