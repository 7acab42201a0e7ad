"""A writing tool: reads a draft's references, reports on each as it settles, and offers the right entry."""

import sys

import refcheck


def review(text: str) -> None:
    for result in refcheck.check_each(refcheck.parse(text), timeout=20):
        print(f"line {result.reference.line}: {result.reason or result.verdict}")
        if result.verdict == "partial" and result.record:
            print(refcheck.as_bibtex(result.record))
        for lead in result.leads[:1]:
            print(f"  did you mean “{lead.title}”?")


def insert(query: str) -> None:
    found = refcheck.cite(query, timeout=20)
    print(refcheck.as_bibtex(found.record) if found.record else found.reason)


if __name__ == "__main__":
    review(sys.stdin.read())
    for query in sys.argv[1:]:
        insert(query)
