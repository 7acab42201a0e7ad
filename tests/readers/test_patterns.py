"""Every pattern and sign of the formatted reader does what its example shows."""

import ast
import importlib
import re
from pathlib import Path

import pytest

import refcheck.readers.formatted
from refcheck.readers.formatted import cuts, names, parse_reference, patterns, signs, tokens
from refcheck.readers.formatted.styles import REWRITES

MODULES = sorted(Path(refcheck.readers.formatted.__file__).parent.glob("[a-z]*.py"))
for module in MODULES:
    importlib.import_module(f"refcheck.readers.formatted.{module.stem}")
MARKED = Path(__file__).with_name("marked_references.txt").read_text(encoding="utf-8").splitlines()


def unmarked(example):
    """The text, and where the brackets stood in it."""
    before, within, *after = re.split("[⟦⟧]", example)
    return before + within + "".join(after), len(before), len(before + within)


def token_at(row, place):
    return len([start for start, _ in row.spans if start < place])


@pytest.mark.parametrize(("pattern", "example"), patterns.EXAMPLES.items(), ids=list(patterns.EXAMPLES.values()))
def test_a_pattern_finds_its_example(pattern, example):
    text, start, end = unmarked(example)
    assert pattern.search(text).span() == (start, end)


@pytest.mark.parametrize(("pattern", "example"), tokens.EXAMPLES.items(), ids=list(tokens.EXAMPLES.values()))
def test_a_shape_finds_its_example(pattern, example):
    text, start, end = unmarked(example)
    row = tokens.tokenised(text)
    if tokens.CODES["odd"] in pattern.pattern:  # it is about a whole list of names
        assert pattern.fullmatch(cuts.starting_at(row.shape, len(row.shape)).opening)
    else:
        assert pattern.match(row.shape, token_at(row, start)).end() == token_at(row, end)


@pytest.mark.parametrize("name", REWRITES)
def test_a_rewrite_does_what_its_example_shows(name):
    pattern, replacement, (before, after) = REWRITES[name]
    assert re.sub(pattern, replacement, before) == after


@pytest.mark.parametrize("form", names.FORMS, ids=lambda form: form.example)
def test_a_form_of_names_takes_in_its_example(form):
    shape = tokens.tokenised(form.example).shape
    assert len(shape) in names.list_ends(shape)


@pytest.mark.parametrize("sign", signs.signs_of("start"), ids=lambda sign: sign.name)
def test_a_sign_of_the_start_is_in_its_example(sign):
    text, start, _ = unmarked(sign.example)
    row = tokens.tokenised(text)
    assert sign in signs.signs_in(cuts.starting_at(row.shape, token_at(row, start)), "start")


@pytest.mark.parametrize("sign", signs.signs_of("end"), ids=lambda sign: sign.name)
def test_a_sign_of_the_end_is_in_its_example(sign):
    text, start, end = unmarked(sign.example)
    row = tokens.tokenised(text)
    opening = cuts.starting_at(row.shape, token_at(row, start)).opening
    assert sign in signs.signs_in(cuts.ending_at(row.shape, token_at(row, start), token_at(row, end), opening), "end")


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.stem)
def test_no_pattern_lacks_an_example(module):
    calls = [node.func for node in ast.walk(ast.parse(module.read_bytes())) if isinstance(node, ast.Call)]
    bare = [name for name in map(ast.unparse, calls) if name.startswith("re.")]
    assert bare == (["re.compile"] if module.stem in ("patterns", "tokens", "styles") else [])


@pytest.mark.parametrize("example", [line for line in MARKED if "⟦" in line and not line.startswith("#")])
def test_the_title_of_a_marked_reference(example):
    text, start, end = unmarked(example)
    assert parse_reference(text, "", "", 0).title == text[start:end]
