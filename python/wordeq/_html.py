"""How results look in a notebook. All text is escaped, and colours suit light and dark themes."""

import html
from collections.abc import Iterable, Sequence

MOST_ROWS, MOST_ITEMS = 60, 8
BAR = 12  # em, for the largest weight
POSITIVE, NEGATIVE = "#4e9be6", "#e8743b"
# The classes keep MathJax from taking the text between two $ for a formula.
FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'


def text(value: object) -> str:
    return f"<bdi>{html.escape(str(value))}</bdi>"


def cell(content: str, align: str = "left", tag: str = "td") -> str:
    style = f"text-align:{align};padding:1px 6px;white-space:pre-wrap"
    return f'<{tag} style="{style}">{content}</{tag}>'


def table(rows: Iterable[str], hidden: int) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    more = f"<div>and {hidden:,} more</div>" if hidden > 0 else ""
    return f'<table style="margin:0 0 1em;width:auto;table-layout:auto">{body}</table>{more}'


def bars(title: str, note: str, items: Sequence[tuple[str, float, str]]) -> str:
    """Draw a bar for each name and value, with a remark after it. Negative ones go to the left."""
    shown = items[:MOST_ROWS]
    values = [0.0, *(value for _, value, _ in shown)]
    unit = BAR / (max(map(abs, values)) or 1)
    zero = -min(values) * unit
    rows = []
    for name, value, remark in shown:
        colour = NEGATIVE if value < 0 else POSITIVE
        place = f"margin-left:{zero + min(value, 0) * unit:.2f}em;width:{abs(value) * unit:.2f}em"
        bar = f'<div style="{place};height:1em;background:{colour}"></div>'
        number = cell(f"{value:.2f}", "right")
        rows.append(cell(text(name), "right") + number + cell(bar) + cell(text(remark)))
    heading = f'<div><b>{text(title)}</b> <span style="opacity:.7">{text(note)}</span></div>'
    return FRAME.format(heading + table(rows, len(items) - len(shown)))


def brief(value: object) -> object:
    """Round a number, and cut a list short."""
    if isinstance(value, list):
        return ", ".join(str(brief(item)) for item in value[:MOST_ITEMS]) + ", …" * (
            len(value) > MOST_ITEMS
        )
    if isinstance(value, tuple):  # a term
        return f"{value[1]:+.2f} {value[0]}"
    return f"{value:.4g}" if isinstance(value, float) else value


def grid(records: Sequence[dict[str, object]]) -> str:
    """Lay out records that have the same keys."""
    rows = ["".join(cell(text(key), "right", "th") for key in next(iter(records), {}))]
    for record in records[:MOST_ROWS]:
        rows.append("".join(cell(text(brief(value)), "right") for value in record.values()))
    return FRAME.format(table(rows, len(records) - MOST_ROWS))
