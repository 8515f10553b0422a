"""Small charts in plain HTML and SVG, which follow the page's colours and need no script."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from htmltools import Tag, tags

from nextword.arrays import Floats

_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 340, 10, 150


class Axis(NamedTuple):
    """`form` is the format of its numbers."""

    label: str
    log: bool = False
    form: str = ",.7g"

    def ticks(self, values: Floats) -> Floats:
        """Round numbers that span the values, as logarithms on a logarithmic axis."""
        low, high = values.min(), max(values.max(), values.min() + 1e-3)
        steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((high - low) / 4))
        step = steps[steps >= (high - low) / 4][0]
        step = max(step, 1) if self.log else step
        return np.arange(np.floor(low / step), np.ceil(high / step - 1e-9) + 1) * step

    def name(self, tick: float) -> str:
        """A tick as text."""
        if self.log:
            return f"{10**tick / 10**6:g}M" if tick >= 6 else f"{10**tick:,.0f}"
        return format(tick, self.form)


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


def line_chart(
    title: str,
    note: str,
    across: Axis,
    up: Axis,
    lines: Mapping[str, tuple[Sequence[float], Sequence[float]]],
    ideal: bool = False,
) -> Tag:
    """Named lines, each from its x values and its y values. The `ideal` is where y equals x."""
    xs, ys = (
        [np.log10(line[n]) if axis.log else np.array(line[n]) for line in lines.values()]
        for n, axis in enumerate((across, up))
    )
    x_ticks, y_ticks = across.ticks(np.concatenate(xs)), up.ticks(np.concatenate(ys))

    def to_x(values: Floats) -> Floats:
        return np.interp(values, x_ticks[[0, -1]], (_LEFT, _RIGHT)).round(1)

    def to_y(values: Floats) -> Floats:
        return np.interp(values, y_ticks[[0, -1]], (_BOTTOM, _TOP)).round(1)

    marks = [
        Tag("text", across.label, x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 34),
        Tag("text", up.label, x=-(_TOP + _BOTTOM) / 2, y=9, transform="rotate(-90)"),
        *(
            Tag("text", across.name(t), x=x, y=_BOTTOM + 17)
            for t, x in zip(x_ticks, to_x(x_ticks), strict=True)
        ),
    ]
    for tick, y in zip(y_ticks, to_y(y_ticks), strict=True):
        marks.append(Tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y))
        marks.append(Tag("text", up.name(tick), x=_LEFT - 5, y=y + 4, class_="beside"))
    legend = []
    if ideal:
        ends = np.array([max(x_ticks[0], y_ticks[0]), min(x_ticks[-1], y_ticks[-1])])
        (x1, x2), (y1, y2) = to_x(ends), to_y(ends)
        marks.append(Tag("line", x1=x1, x2=x2, y1=y1, y2=y2, class_="ideal"))
    for number, (name, x, y) in enumerate(zip(lines, xs, ys, strict=True)):
        colour = f"--series:var(--series-{number % 5}); --dashes:{4 * (number // 5)}"
        points = " ".join(map("{},{}".format, to_x(x), to_y(y)))
        marks.append(Tag("polyline", points=points, style=colour))
        legend.append(tags.li(name, style=colour))
    picture = tags.svg(
        marks, viewBox="0 0 360 190", role="img", aria_label=f"{up.label} by {across.label}"
    )
    return _figure(title, note, picture, tags.ul(legend, class_="legend"))


def _figure(title: str, note: str, *chart: Tag) -> Tag:
    return tags.figure(tags.figcaption(tags.h2(title), tags.p(note)), *chart, class_="card")
