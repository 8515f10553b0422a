"""Small charts in plain HTML and SVG, which follow the page's colours and need no script."""

from collections.abc import Iterable, Mapping, Sequence

from htmltools import Tag, tags


def bar_chart(title: str, note: str, bars: Iterable[tuple[str, float, str]]) -> Tag:
    """Bars from (label, value, the value as text). It is a table to a screen reader."""
    rows = list(bars)
    longest = max((value for _, value, _ in rows), default=0) or 1
    body = [
        tags.tr(
            tags.th(label, scope="row"),
            tags.td(tags.i(style=f"width:{max(0, value) / longest:.1%}"), class_="track"),
            tags.td(text),
        )
        for label, value, text in rows
    ]
    return _figure(title, note, tags.table(tags.tbody(body), class_="bars"))


def calibration_chart(title: str, note: str, bins: Sequence[Mapping[str, float]]) -> Tag:
    """How often suggestions came true against the probability shown, with the ideal diagonal."""
    left, bottom, width, height = 44, 150, 290, 140
    points = [(left + width * b["shown"], bottom - height * b["came_true"]) for b in bins]
    marks = []
    for share in (0, 0.5, 1):
        x, y = left + width * share, bottom - height * share
        marks += [
            Tag("line", x1=left, x2=left + width, y1=y, y2=y, class_="grid"),
            Tag("text", f"{share:.0%}", {"text-anchor": "end"}, x=left - 6, y=y + 4),
            Tag("text", f"{share:.0%}", {"text-anchor": "middle"}, x=x, y=bottom + 18),
        ]
    marks += [
        Tag("line", x1=left, y1=bottom, x2=left + width, y2=bottom - height, class_="ideal"),
        Tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points)),
        *(Tag("circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r=3) for x, y in points),
    ]
    spoken = "; ".join(f"shown {b['shown']:.0%}, true {b['came_true']:.0%}" for b in bins)
    return _figure(
        title, note, tags.svg(marks, viewBox="0 0 360 174", role="img", aria_label=spoken)
    )


def _figure(title: str, note: str, chart: Tag) -> Tag:
    return tags.figure(tags.figcaption(tags.h2(title), tags.p(note)), chart, class_="card")
