"""Tables and text for a terminal and for Jupyter. Names from files stay text in both."""

import html
import shutil
from collections.abc import Sequence

ROWS_SHOWN = 10
_LONGEST_CELL = 48


def cell_text(value: object) -> str:
    text = "-" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)
    if len(text) > _LONGEST_CELL:
        text = text[: _LONGEST_CELL - 1] + "…"
    return text if text.isprintable() else repr(text)[1:-1]


def _size(shown: int, length: int) -> str:
    rows = f"{length:,} row" + ("" if length == 1 else "s")
    return rows if shown == length else f"the first {shown} of {rows}"


def table_text(columns: Sequence[str], rows: Sequence[Sequence[object]], length: int) -> str:
    """Columns that do not fit the terminal go on in another block below."""
    room = shutil.get_terminal_size((120, 24)).columns
    blocks: list[list[str]] = []
    for index, name in enumerate(columns):
        cells = [name, *(cell_text(row[index]) for row in rows)]
        width = max(map(len, cells))
        is_text = any(isinstance(row[index], str) for row in rows)
        cells = [cell.ljust(width) if is_text else cell.rjust(width) for cell in cells]
        if blocks and len(blocks[-1][0]) + 2 + width <= room:
            blocks[-1] = [f"{line}  {cell}" for line, cell in zip(blocks[-1], cells, strict=True)]
        else:
            blocks.append(cells)
    text = "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks)
    return f"{text}\n({_size(len(rows), length)})"


def table_html(columns: Sequence[str], rows: Sequence[Sequence[object]], length: int) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{_inert(cell_text(c))}</{tag}>" for c in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return (
        '<table style="white-space:nowrap">'
        f"<thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>"
        f"<p>{_size(len(rows), length)}</p>"
    )


def _inert(text: str) -> str:
    """Jupyter would set what lies between two dollar signs in one element as mathematics."""
    return html.escape(text).replace("$", "<span>$</span>")


def text_html(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


def page_html(page: str) -> str:
    """The frame keeps the page's style and script apart from the notebook's."""
    # Without this base, a link to a section would load the notebook itself into the frame.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    return (
        f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(page)}" '
        'style="width:100%;height:44rem;border:0"></iframe>'
    )
