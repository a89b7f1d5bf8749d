"""The poster's figure, SARA above LEFISTA, with the originals, ``ampnet`` and enlarged crops."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from proxfold.paper.figure_settings import Style
from proxfold.paper.images.labels import LOOKS
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import ORANGE, new_figure, save_figure, use_style

ROWS = ("original", "sara", "lefista", "ampnet")


def main(job: Job, style: Style) -> None:
    """Each photograph takes two columns: its middle square, and a crop where four blocks meet."""
    use_style(style)
    images = np.load(job.input.recovered)
    rate, block = float(images["rate"]), int(images["block"])
    scores = pd.read_csv(job.input.scores)
    scores = scores[(scores.rate == rate) & (scores.purpose == "table")]
    names, psnr = scores.image.unique(), scores.set_index(["method", "image"]).psnr_db
    letters = np.array([chr(ord("A") + i) for i in range(2 * len(ROWS) * len(names))])
    letters = letters.reshape(len(ROWS), len(names), 2)
    figure, panels = new_figure(
        ";".join("".join(row.ravel()) for row in letters), 5.6, restack=False
    )
    for method, row in zip(ROWS, letters, strict=True):
        for name, (whole, part) in zip(names, row, strict=True):
            _show(panels[whole], panels[part], images[f"{method} {name}"], block)
            title = name if method == "original" else f"{psnr[method, name]:.2f} dB"
            panels[whole].set_title(title, pad=2)
        panels[row[0, 0]].set_ylabel(LOOKS[method][0] if method in LOOKS else "Original")
    note = (
        f"Rate {rate}, blocks of {block} × {block}. Four blocks meet in the middle of each crop. "
        "Photographs by Lav Varshney (CC0), Stefan van der Walt (CC0) and SpaceX (public domain)."
    )
    save_figure(figure, job.output.figure, style, note)


def _show(whole: Axes, part: Axes, image: np.ndarray, block: int) -> None:
    middle = np.array(image.shape[::-1]) / 2
    corner = np.maximum(np.round(middle * (1, 0.75) / block), 1) * block
    for axes, centre, side in ((whole, middle, min(image.shape)), (part, corner, 1.25 * block)):
        blend = "nearest" if axes is part else "antialiased"
        axes.imshow(image, cmap="gray", vmin=0, vmax=255, interpolation=blend)
        left, top = centre - side / 2 - 0.5
        axes.set(xlim=(left, left + side), ylim=(top + side, top), xticks=[], yticks=[])
        axes.spines[:].set_visible(False)
    whole.add_patch(Rectangle((left, top), side, side, fill=False, color=ORANGE, lw=0.8))


run(snakemake, main)
