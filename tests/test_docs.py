"""The Python examples in the manual run, and print what they are shown to print."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    "README.md",
    "docs/api.md",
    "docs/batch.md",
    "docs/env.md",
    "docs/records.md",
    "docs/solver.md",
]
EXAMPLE = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, tmp_path, monkeypatch):
    """The examples of a page run in order and share their names, as a reader would type them."""
    if page == "docs/env.md":
        pytest.importorskip("pettingzoo")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text(encoding="utf-8")
    examples = list(EXAMPLE.finditer(text))
    assert examples
    names = {"__name__": "__main__"}
    for example in examples:
        language, source = example.groups()
        line = text.count("\n", 0, example.start(2))
        if language == "python":
            exec(compile("\n" * line + source, page, "exec"), names)
        else:
            session = doctest.DocTestParser().get_doctest(source, names, page, page, line)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(session, clear_globs=False).failed == 0
            names = session.globs
