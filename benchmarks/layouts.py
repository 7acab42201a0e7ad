"""Papers whose reference lists are laid out in many ways: python benchmarks/layouts.py styled.jsonl FOLDER

Chromium prints one PDF for each layout and each of some styles from styles.py. Beside each PDF is its list, one
reference a line, as score-pdfs wants it. Those that are set aside go into a folder of their own. Needs playwright.
"""

import html
import json
import random
import shutil
import sys
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import sync_playwright

PAPERS_A_LAYOUT = 24
LAYOUTS = {
    "hanging": "padding-left: 1.5em; text-indent: -1.5em",
    "deep": "padding-left: 4.5em; text-indent: -4.5em",
    "spaced": "margin-bottom: .6em",
    "indented": "text-indent: 1.5em",
    "flush": "",
    "justified": "text-align: justify",
}
PROSE = (
    "<p>Quill (2018) counted the otters of three bays, and later work has confirmed her figures (Osei & Vark, 2020)."
    " Whether the tide or the light sets their rhythm is still open, and we return to that question below.</p>"
)
ENDINGS = [
    "",
    "<h2>Notes on contributors</h2><p>Marta Quill, born in 1970, teaches at Shore University, Lund.</p>",
    f"<h2>Data and methods</h2>{PROSE * 3}",
]
FOOT = "<div style='font-size: 8px; margin-left: 2cm'>Shore Studies 12 (2019), <span class=pageNumber></span></div>"


def page_of(references, layout, chance):
    width, size = chance.choice((16, 12, 8)), chance.choice((10, 11, 12))
    style = f"body {{width: {width}cm; font: {size}pt serif}} h2 {{font-size: 120%}} p {{margin: 0}} .item {{{layout}}}"
    items = "".join(f"<p class=item>{html.escape(text)}</p>" for text in references)
    heading = chance.choice(("References", "Literatur", "Bibliography"))
    return f"<style>{style}</style>{PROSE * chance.randint(20, 50)}<h2>{heading}</h2>{items}{chance.choice(ENDINGS)}"


def main(styled, folder):
    lists, chance = defaultdict(list), random.Random(0)
    for line in map(json.loads, Path(styled).read_text().splitlines()):
        lists[line["style"], line["part"]].append(line)
    titled = [key for key, lines in lists.items() if all("title" in line and line["families"] for line in lines)]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, layout in LAYOUTS.items():
            for style, part in chance.sample(titled, PAPERS_A_LAYOUT):
                references = [line["text"] for line in lists[style, part]]
                path = Path(folder, part.replace(" ", "-"), f"{name}-{style}.pdf")
                page.set_content(page_of(references, layout, chance))
                margin = dict.fromkeys(("top", "bottom", "left", "right"), "2.5cm")
                page.pdf(
                    path=path,
                    margin=margin,
                    display_header_footer=True,
                    header_template="<i></i>",
                    footer_template=FOOT,
                )
                path.with_suffix(".txt").write_text("\n".join(references) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
