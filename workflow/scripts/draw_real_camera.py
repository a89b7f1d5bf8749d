"""A real single-pixel scan, whole and recovered from a part of its measurements."""

import numpy as np
import pandas as pd

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import new_figure, save_figure, use_style

CASES = (("low", 0.1, "Coarsest 10%"), ("mixed", 0.25, "Mixed 25%"))
METHODS = {"linear_mmse": "Linear", "tv": "Total variation", "auto": "Default"}


def main(job: Job, style: Style) -> None:
    """All panels share the grey scale of the complete scan."""
    use_style(style)
    images, scores = np.load(job.input.recovered), pd.read_csv(job.input.scores)
    psnr = scores[scores.camera == "spirit"].set_index(["masks", "rate", "method"]).psnr_db
    figure, panels = new_figure("abcd;efgh", 4.2, restack=False)
    grey = {"cmap": "gray", "vmin": 0, "vmax": images["reference"].max()}
    for (masks, rate, label), row in zip(CASES, ("abcd", "efgh"), strict=True):
        for (method, name), letter in zip(METHODS.items(), row, strict=False):
            panels[letter].imshow(images[f"{masks} {rate} {method}"], **grey)
            panels[letter].set(title=name * (row == "abcd"))
            panels[letter].set_xlabel(f"{psnr[masks, rate, method]:.1f} dB", labelpad=2)
        panels[row[0]].set_ylabel(label)
        panels[row[-1]].imshow(images["reference"], **grey)
    panels["d"].set_title("Complete scan")
    for axes in panels.values():
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set_visible(False)
    note = "A 64 × 64 Haar scan by Ducros et al. (SPIRIT). The scan and this figure: CC BY-SA 4.0."
    # The licence asks for the credit, so it stays when the footer is turned off.
    if not style.footer:
        figure.supxlabel(note, x=0.995, ha="right", fontsize=0.8 * style.font_pt, wrap=True)
    save_figure(figure, job.output.figure, style, note)


run(snakemake, main)
