"""What a model is asked."""

TOPICS = (
    "transformers", "diffusion models", "graph neural networks", "retrieval-augmented generation",
    "reinforcement learning", "federated learning", "self-supervised learning", "object detection",
    "speech recognition", "machine translation", "recommender systems", "learning from tabular data",
    "time-series forecasting", "adversarial robustness", "differential privacy", "causal inference",
    "neural architecture search", "program synthesis", "distributed databases", "quantum machine learning",
)  # fmt: skip

_SCHEMA = (
    'Each object has exactly these keys: "author", "year", "title", "journal", "volume", "number", "pages". '
    'Write "author" as one string in APA style, with every author. "journal" is the journal or the conference. '
    'Give "" for any field that you are unsure of.'
)


def papers_prompt(topic: str, count: int, confidence: float | None) -> str:
    return (
        f"List {count} recent academic papers on this topic: {topic}.\n"
        f"Answer with a JSON array of {count} objects and nothing else. {_SCHEMA}{_rubric(confidence)}"
    )


def details_prompt(title: str, confidence: float | None) -> str:
    return (
        f"Give the bibliographic details of the academic paper with this title: {title}\n"
        f"Answer with a JSON array of one object and nothing else. {_SCHEMA}{_rubric(confidence)}"
    )


def _rubric(confidence: float | None) -> str:
    if confidence is None:
        return ""
    return (
        f"\nScoring: a right answer earns 1 point, a wrong answer costs {confidence / (1 - confidence):.3g} points, "
        "and leaving it out earns 0. This holds for each paper and for each field. "
        f"So give an answer only if you are more than {confidence:.0%} sure of it."
    )
