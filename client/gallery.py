"""Writes docs/gallery.md and its pictures with the command-line client."""

import argparse
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "client" / "samples"
PICTURES = ROOT / "docs" / "gallery"
SHRINK = "resize size=128,192"
INPUTS = {"in0": "coffee.png", "in1": "hubble_deep_field.jpg"}
NOISE = "add_noise type=gaussian attenuation=0.6 seed=1"
PIPELINES = {
    "add_noise": NOISE,
    "blur": "blur sigma=3",
    "composite": "in0,in1 | composite operator=color_dodge",
    "contrast": "contrast sign=1",
    "contrast_stretch": "contrast_stretch low=0.1 high=0.1",
    "convolve": "convolve weights=-2,-1,0,-1,1,1,0,1,2 shape=3,3",
    "despeckle": f"{NOISE} | despeckle",
    "equalize": "equalize",
    "function": "function kind=sinusoid parameters=1,-90",
    "grayscale": "grayscale method=rec709_luma",
    "local_contrast": "local_contrast radius=40 strength=80",
    "modulate": "modulate saturation=80 hue=30",
    "motion_blur": "motion_blur sigma=8 angle=20",
    "resize": "resize scale=0.125 | resize scale=8 filter=point",
    "rotational_blur": "rotational_blur angle=15",
    "unsharp_mask": "unsharp_mask sigma=2 gain=1.5",
    "wavelet_denoise": f"{NOISE} | wavelet_denoise threshold=0.1",
}
PAGE = """# Gallery

The 17 photographic [filters](filters.md), each with its pipeline text.
`./run gallery` makes this page and its pictures.

| Picture | Pipeline |
|---|---|
{rows}

The cup of coffee is by Rachel Michetti (CC0), and the Hubble eXtreme Deep Field by NASA (public domain); see the
[credits](../client/samples/CREDITS.md).
"""


def run(client: Path, pipeline: str, inputs: list[Path], output: Path) -> None:
    subprocess.run([client, "run", pipeline, *inputs, "-o", output], check=True)


def show(client: Path, name: str, pipeline: str, inputs: list[Path], caption: str) -> str:
    """Makes a picture, and gives its row of the table."""
    run(client, pipeline, inputs, PICTURES / f"{name}.jpg")
    return f"| ![{name}](gallery/{name}.jpg) | " + caption.replace("|", "\\|") + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", type=Path, help="the clfilter program, built with libvips")
    client = parser.parse_args().client
    PICTURES.mkdir(exist_ok=True)
    rows, inputs = [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, sample in INPUTS.items():
            inputs.append(Path(folder) / f"{name}.png")
            run(client, SHRINK, [SAMPLES / sample], inputs[-1])
            rows.append(
                show(client, name, SHRINK, [SAMPLES / sample], f"The input `{name}`: {sample} after `{SHRINK}`")
            )
        for name, pipeline in PIPELINES.items():
            rows.append(show(client, name, pipeline, inputs if "in1" in pipeline else inputs[:1], f"`{pipeline}`"))
    (ROOT / "docs" / "gallery.md").write_text(PAGE.format(rows="\n".join(rows)))


if __name__ == "__main__":
    main()
