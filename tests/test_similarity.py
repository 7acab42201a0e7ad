import os
import sys
from pathlib import Path

import pytest
from samples import OTTERS, entry

import refcheck
from refcheck import similarity

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_rendering_is_niimis_object_with_the_cited_fields():
    [whole], [cited] = refcheck.parse(entry(OTTERS)), refcheck.parse(entry(OTTERS, volume=None, number=None))
    assert similarity.rendering(whole, like=cited) == (
        '{"author": "Quill, M., Osei, G., Vark, L.", "year": "2018", "title": "Tidal rhythms shape the foraging of '
        'coastal otters", "journal": "Journal of Marine Behaviour", "volume": "", "number": "", "pages": "379-423"}'
    )


def test_authors_behind_et_al_are_not_held_against_a_reference():
    [whole], [cited] = refcheck.parse(entry(OTTERS)), refcheck.parse(entry(OTTERS, author="Quill, M. and others"))
    assert similarity.rendering(whole, like=cited) == similarity.rendering(cited, like=cited)


def test_a_missing_extra_is_explained_before_any_request(services, run, write, monkeypatch):
    similarity.load_model.cache_clear()
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    outcome = run(write("a.bib", entry(OTTERS)), "--similarity")
    assert (outcome.exit_code, services.requests) == (2, [])
    assert 'pip install ".[similarity]"' in outcome.stderr


@pytest.mark.skipif(not os.environ.get("TEST_WITH_MODEL"), reason="needs the model on disk, and TEST_WITH_MODEL=1")
def test_the_real_model():
    options = {"library": EXAMPLES / "library.json", "closed_world": True}
    report = refcheck.check(EXAMPLES / "paper.bib", similarity=True, **options)
    assert [result.similarity for result in report] == [
        pytest.approx(1, abs=0.005),
        pytest.approx(0.868, abs=0.005),
        None,
    ]
    assert [r.verdict for r in report] == [r.verdict for r in refcheck.check(EXAMPLES / "paper.bib", **options)]
