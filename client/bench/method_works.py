"""The rows of whole methods that scikit-image has as one function, and we as pipeline text."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .data import Array
from .portable import EXACT, Modules, Portable

POINTS_IN_A_CORNER = 1000


class CheckedInCorners(Portable):
    """The host would take minutes for a whole volume, so the reference computes its first and last corner."""

    CORNER = (64, 80, 160)
    is_released = False

    def _corners(self) -> list[tuple[Array, Array, Array, Array]]:
        """For each, where it begins and ends, and the same of the part that its cut sides do not affect."""
        shape = np.array(self.image.shape)
        sides = np.minimum(self.CORNER, shape)
        exact = np.where(sides < shape, sides - self.reach, sides)
        return [(0 * shape, sides, 0 * shape, exact), (shape - sides, shape, shape - exact, shape)]

    def exact_corner(self, source: Array) -> Array:
        return np.asarray(self.compute(EXACT, source))

    def landmarks(self, inputs: Sequence[Array]) -> list[Array]:
        generator = np.random.default_rng(7)
        return [generator.integers(begin, end, (POINTS_IN_A_CORNER, 3)) for _, _, begin, end in self._corners()]

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        values = np.full((len(points), 1), np.nan)
        for begin, end, exact_begin, exact_end in self._corners():
            corner = self.exact_corner(inputs[0][tuple(map(slice, begin, end))].astype(np.float64))
            inside = ((points >= exact_begin) & (points < exact_end)).all(axis=1)
            values[inside, 0] = corner[tuple((points[inside] - begin).T)]
        return values


class TotalVariation(CheckedInCorners):
    STEPS = 20
    WEIGHT = 0.1
    reach = STEPS
    title = f"{STEPS} steps of Chambolle's denoising, as a loop"
    pipeline = f"""
        weight = {WEIGHT}
        pz = in0 | expr f=0*a; py = pz; px = pz
        repeat {STEPS} {{
          u = in0,pz,py,px | stencil f="a - (b - b(-1,0,0) + c - c(0,-1,0) + d - d(0,0,-1))" border=constant
          pz, py, px = u,pz,py,px | stencil border=nearest f="tau = 1/6;
            gz = a(1,0,0) - a; gy = a(0,1,0) - a; gx = a(0,0,1) - a;
            norm = 1 + tau / weight * sqrt(gz^2 + gy^2 + gx^2);
            (b - tau * gz) / norm, (c - tau * gy) / norm, (d - tau * gx) / norm"
          u
        }}"""

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        denoise = modules.skimage("restoration").denoise_tv_chambolle
        return denoise(inputs[0], self.WEIGHT, eps=0, max_num_iter=self.STEPS)


class Frangi(CheckedInCorners):
    """As in scikit-image, a second derivative is two first ones, each at sigma / sqrt(2) and with its own border."""

    SIGMAS = (1, 2, 3)
    GAMMA = 0.01
    TRUNCATE = 5.5  # The taps beyond are below the rounding of f32.
    reach = 28
    title = "Frangi's vesselness at sigmas 1, 2 and 3"

    def _scale_text(self, sigma: float) -> str:
        def derivative(axis: str) -> str:
            order = ",".join(str(int(each == axis)) for each in "zyx")
            return f"gaussian sigma={sigma / math.sqrt(2):.15g} order={order} truncate={self.TRUNCATE}"

        entries = ["".join(pair) for pair in itertools.combinations_with_replacement("zyx", 2)]
        lines = [f"d{axis} = in0 | {derivative(axis)}" for axis in "zyx"]
        lines += [f"{entry} = d{entry[0]} | {derivative(entry[1])}" for entry in entries]
        lines += [
            f"l1, l2, l3 = {','.join(entries)} | eigenvalues order=magnitude",
            f'vessels = l1,l2,l3 | expr gamma={self.GAMMA} f="u = max(b, 1e-10); v = max(c, 1e-10);'
            " (1 - exp(-2 * (u / v)^2)) * exp(-2 * a^2 / (u * v))"
            ' * (1 - exp(-(a^2 + b^2 + c^2) / (2 * gamma^2)))"',
            "best = vessels" if sigma == self.SIGMAS[0] else 'best = best,vessels | expr f="max(a, b)"',
        ]
        return "\n".join(lines)

    @property
    def pipeline(self) -> str:
        return "\n".join(map(self._scale_text, self.SIGMAS))

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        return modules.skimage("filters").frangi(inputs[0], self.SIGMAS, gamma=self.GAMMA)

    def exact_corner(self, source: Array) -> Array:
        """Rounding decides where the least eigenvalue is nearly 0 beside a clipped one, or where two tie."""
        noise = 1e-6 * np.random.default_rng(8).standard_normal(source.shape)
        exact, disturbed = self.compute(EXACT, source), self.compute(EXACT, source * (1 + noise))
        return np.where(np.abs(exact - disturbed) < 2e-5, exact, np.nan)
