"""Rows of a study with known parameters."""

import math
import random

from refcheck.study.rows import SCHEMA_FIELDS, Row

INTERCEPT, SLOPE = -4.0, 0.8


def row(score=2, citations=10, cosine=0.9, domain="otters", **labels):
    verdict = {2: "correct", 1: "partial", 0: "fabricated", None: "unverified"}[score]
    return Row(
        "k", domain, "Title", verdict, score, citations, cosine, dict.fromkeys(SCHEMA_FIELDS, "correct") | labels
    )


def planted(count):
    """The cosine, scaled from 0.6-1 to 0-1, is logistic in the logarithm of the citations."""
    chance, rows = random.Random(0), []
    for number in range(count):
        citations = round(math.exp(chance.uniform(0, 10)))
        mean = 1 / (1 + math.exp(-INTERCEPT - SLOPE * math.log(citations)))
        cosine = 0.6 + 0.4 * chance.betavariate(10 * mean, 10 * (1 - mean))
        rows.append(row(1 + (chance.random() < mean), citations, cosine, f"domain {number % 6}"))
    return rows
