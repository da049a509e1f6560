"""Line and bar charts as inline SVG, so that the report needs no script and no library."""

import math
from collections.abc import Callable, Mapping, Sequence
from html import escape

from asr_textprep.prepare.statistics import Curve

_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 14, 26, 40
_HEIGHT = 240


def _label(value: float) -> str:
    scale, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / scale:.3g}{suffix}"


def _ticks(most: float) -> list[float]:
    """Round numbers from zero to at least `most`."""
    most = max(most, 1)
    unit = 10.0 ** math.floor(math.log10(most / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if 5 * unit * factor >= most)
    return [step * i for i in range(math.ceil(most / step) + 1)]


def _powers(least: float, most: float) -> list[float]:
    first = math.floor(math.log10(max(least, 1)))
    return [10.0**n for n in range(first, max(first + 1, math.ceil(math.log10(max(most, 1)))) + 1)]


def _scale(ticks: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    """Ticks that do not start at zero are powers of ten."""
    warp = math.log10 if ticks[0] else float
    low, high = warp(ticks[0]), warp(ticks[-1])
    return lambda value: start + (end - start) * (warp(max(value, ticks[0])) - low) / (high - low)


def _text(x: float, y: float, text: str, anchor: str = "middle", kind: str = "") -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" class="{kind}">{escape(text)}</text>'
    )


def _frame(
    width: int, names: Sequence[str], x_title: str, ticks: Sequence[float], marks: Sequence[str]
) -> str:
    y = _scale(ticks, _HEIGHT - _BOTTOM, _TOP)
    parts = [f'<svg viewBox="0 0 {width} {_HEIGHT}" role="img" aria-label="{escape(x_title)}">']
    for tick in ticks:
        parts.append(f'<path class="grid" d="M{_LEFT} {y(tick):.1f}H{width - _RIGHT}"/>')
        parts.append(_text(_LEFT - 6, y(tick) + 4, _label(tick), "end"))
    for i, name in enumerate(names if len(names) > 1 else ()):
        parts.append(_text(_LEFT + 115 * i, 13, f"■ {name}", "start", f"series{i}"))
    parts.append(_text((_LEFT + width) / 2, _HEIGHT - 5, x_title))
    return "".join([*parts, *marks, "</svg>"])


def line_chart(curves: Mapping[str, Curve], x_title: str, *, log_x: bool = False) -> str:
    xs, ys = zip(*(point for curve in curves.values() for point in curve), strict=True)
    width, y_ticks = 420, _ticks(max(ys))
    x_ticks = _powers(min(xs), max(xs)) if log_x else _ticks(max(xs))
    x, y = _scale(x_ticks, _LEFT, width - _RIGHT), _scale(y_ticks, _HEIGHT - _BOTTOM, _TOP)
    marks = [_text(x(tick), _HEIGHT - _BOTTOM + 16, _label(tick)) for tick in x_ticks]
    for i, curve in enumerate(curves.values()):
        points = " ".join(f"{x(a):.1f},{y(b):.1f}" for a, b in curve)
        marks.append(f'<polyline class="series{i}" points="{points}"/>')
    return _frame(width, [*curves], x_title, y_ticks, marks)


def bar_chart(series: Mapping[str, Mapping[str, int]], x_title: str, *, log_y: bool = False) -> str:
    """Every series has the same keys."""
    keys, most = [*next(iter(series.values()))], max(max(own.values()) for own in series.values())
    width, ticks = 860, _powers(1, most) if log_y else _ticks(most)
    y, slot = _scale(ticks, _HEIGHT - _BOTTOM, _TOP), (width - _LEFT - _RIGHT) / len(keys)
    bar, marks = 0.8 * slot / len(series), []
    for place, key in enumerate(keys):
        marks.append(_text(_LEFT + slot * (place + 0.5), _HEIGHT - _BOTTOM + 16, key))
        for i, own in enumerate(series.values()):
            left, top = _LEFT + slot * (place + 0.1) + bar * i, y(own[key])
            marks.append(
                f'<rect class="series{i}" x="{left:.1f}" y="{top:.1f}" width="{bar:.1f}" '
                f'height="{_HEIGHT - _BOTTOM - top:.1f}"><title>{own[key]:,}</title></rect>'
            )
    return _frame(width, [*series], x_title, ticks, marks)
