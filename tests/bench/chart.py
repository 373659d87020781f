"""Size against time for several reducers, as SVG with two logarithmic axes."""

import math
from xml.sax.saxutils import escape

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 360, 80, 700, 40, 310
COLOURS = ["#0b62c4", "#b5540a"]


def label(x: float, y: float, text: str, anchor: str = "middle", colour: str = "#333") -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">'
            f"{escape(text)}</text>")


def draw(title: str, curves: dict[str, list[tuple[float, int]]]) -> str:
    """Each curve is steps of (seconds, instructions), from the input's size at its first point."""
    points = [point for curve in curves.values() for point in curve]
    first, last = -1, math.ceil(math.log10(max(seconds for seconds, _ in points)))
    tallest = math.ceil(math.log10(max(size for _, size in points)))

    def x(seconds: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(max(seconds, 0.1)) - first) / (last - first)

    def y(size: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * math.log10(size) / tallest

    parts = [label(WIDTH / 2, 22, title), label(WIDTH / 2, HEIGHT - 10, "seconds"),
             label(8, 22, "instructions", "start")]
    for power in range(first, last + 1):
        parts += [f'<path d="M{x(10 ** power):.0f} {TOP}V{BOTTOM}" stroke="#ddd"/>',
                  label(x(10 ** power), BOTTOM + 18, f"{10 ** power:g}")]
    for power in range(tallest + 1):
        parts += [f'<path d="M{LEFT} {y(10 ** power):.0f}H{RIGHT}" stroke="#ddd"/>',
                  label(LEFT - 8, y(10 ** power) + 4, f"{10 ** power:,}", "end")]
    for (name, curve), colour in zip(curves.items(), COLOURS):
        steps = "".join(f"H{x(seconds):.0f}V{y(size):.0f}" for seconds, size in curve)
        seconds, size = curve[-1]
        parts += [f'<path d="M{LEFT} {y(curve[0][1]):.0f}{steps}" stroke="{colour}" '
                  'stroke-width="2" fill="none"/>',
                  label(x(seconds) + 40, y(size) + 18, f"{name}: {size} in {seconds:.1f} s", "end",
                        colour)]
    return (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
            'font-family="sans-serif" font-size="13">\n'
            '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n")
