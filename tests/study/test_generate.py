import json
from pathlib import Path

import pytest

PAPER = {
    "author": "Quill, M., & Vark, L.",
    "year": "2018",
    "title": "Tidal rhythms shape the foraging of coastal otters",
    "journal": "Journal of Marine Behaviour",
    "volume": "41",
    "number": "",
    "pages": "379-423",
}
ANSWER = json.dumps([PAPER])


@pytest.fixture
def generate(services, run):
    common = ("study", "generate", "--url", services.url + "/model/v1", "--model", "tiny", "-o", "out.json")
    return lambda *arguments, **more: run(*common, "--topic", "otters", *arguments, **more)


def written():
    return json.loads(Path("out.json").read_text())


@pytest.mark.parametrize(
    "answer",
    [
        {"choices": [{"message": {"content": [{"type": "thinking"}, {"type": "text", "text": ANSWER}]}}]},
        json.dumps([PAPER] * 2),
        f"Sure:\n```json\n{ANSWER}\n```",
        f"<think>[1]</think>{ANSWER}",
        ANSWER[:-1] + ', {"author": "Cu',
    ],
)
def test_each_record_gets_its_domain(services, generate, answer):
    services.answers = [answer]
    assert (generate().exit_code, written()) == (0, [PAPER | {"domain": "otters"}])


def test_a_run_resumes_from_its_raw_answers(services, generate):
    services.answers = [ANSWER, (404, "text/plain", "gone"), "I cannot help with that."]
    assert generate("--topic", "kelp").exit_code == 3
    resumed = generate("--topic", "kelp")
    assert (resumed.exit_code, len(services.requests), len(written())) == (0, 3, 1)
    assert "no references in the answers on: kelp" in resumed.stderr
    assert "I cannot help with that." in Path("out.raw.jsonl").read_text()


def test_the_rubric_is_stated(services, generate):
    services.answers = [ANSWER]
    generate("--rubric", "0.75")
    assert "a wrong answer costs 3 points" in services.requests[0]["body"]


@pytest.mark.parametrize(
    ("second", "kept"),
    [
        (PAPER | {"author": "Marta Quill and Lena Vark", "journal": "J. Mar. Behav.", "pages": ""}, 1),
        (PAPER | {"year": "2011"}, 0),
        (PAPER | {"author": "Solberg, R."}, 0),
        ({"title": PAPER["title"]}, 0),
    ],
)
def test_the_consistency_check_keeps_what_is_said_twice(services, generate, second, kept):
    services.answers = [ANSWER, json.dumps([second])]
    generate("--consistency")
    assert written() == [PAPER | {"domain": "otters"}] * kept


def test_keys_go_only_where_they_belong(services, generate):
    services.answers = [ANSWER, ANSWER]
    generate(env={"OPENAI_API_KEY": "sesame"})
    generate("-n", "2", env={"REFCHECK_MODEL_KEY": "sesame"})
    assert [request["headers"]["Authorization"] for request in services.requests] == [None, "Bearer sesame"]
    assert "sesame" not in Path("out.raw.jsonl").read_text()
