"""Each row's lead over its fastest peer, as bars on a logarithmic scale that start from a draw."""

import math
from html import escape

from .results import Results

WIDTH, TOP, LINE = 1000, 56, 17
DRAW_X, OCTAVE = 520, 48
MARKS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
AHEAD, BEHIND = "#2166ac", "#d6604d"


def place(lead: float) -> float:
    return round(DRAW_X + OCTAVE * math.log2(lead), 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def lead_chart(results: Results) -> str:
    leads = [(row.lead, name, row.work) for name, row in results.rows.items() if row.lead and not row.error]
    bottom = TOP + LINE * len(leads)
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        text(8, 20, f"The fastest peer's time over clfilter's. {results.setting['Device']}"),
    ]
    for mark in MARKS:
        parts.append(f'<path d="M{place(mark)} {TOP - 6}V{bottom}" stroke="{"#333" if mark == 1 else "#ddd"}"/>')
        parts.append(text(place(mark), TOP - 12, f"{mark}x", "middle"))
    for index, (lead, name, work) in enumerate(sorted(leads, reverse=True)):
        y, end = TOP + LINE * index, place(min(lead, MARKS[-1]))
        parts += [
            text(8, y + 11, name),
            text(74, y + 11, work),
            f'<path d="M{DRAW_X} {y + 7}H{end}" stroke="{AHEAD if lead >= 1 else BEHIND}" stroke-width="12"/>',
            text(max(end, DRAW_X) + 5, y + 11, f"{lead:.2f}x"),
        ]
    size = f'width="{WIDTH}" height="{bottom + 8}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([opening, *parts, "</svg>\n"])
