"""Quality against LEFISTA's depth, and against the time of each method."""

import pandas as pd

from proxfold.paper import style
from proxfold.paper.images.labels import LOOKS
from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run


def main(task: Task[Drawing]) -> None:
    """Depth is drawn as a gain over the shallowest network, since the rates lie far apart."""
    depths = pd.read_csv(task.input("tables") / "image_depth.csv")
    curves = pd.read_csv(task.input("tables") / "curves.csv").sort_values("seconds")
    figure, panels = style.new_figure("ab", 3.1, width_ratios=[1, 1.7])
    depth, time = panels["a"], panels["b"]
    for rate, rows in depths.groupby("rate"):
        first = rows.psnr_db.iloc[0]
        depth.plot(
            rows.layers, rows.psnr_db - first, "o-", label=f"Rate {rate}, from {first:.2f} dB"
        )
    depth.set(xlabel="Layers", ylabel="Gain in PSNR (dB)", xticks=depths.layers.unique())
    depth.set_title("(a) LEFISTA by depth")
    low, high = depth.get_ylim()
    depth.set_ylim(top=high + 0.35 * (high - low))  # Room for the legend.
    depth.legend(loc="upper left")
    for method, (label, colour) in LOOKS.items():
        rows = curves[curves.method == method]
        table = rows[rows.purpose == "table"]
        time.plot(rows.seconds, rows.psnr_db, ".-", color=colour)
        time.plot(table.seconds, table.psnr_db, "o", color=colour, label=label)
    time.set(xscale="log", xlabel="CPU seconds for 512 × 512 pixels", ylabel="PSNR (dB)")
    time.set_title(f"(b) All methods at rate {curves.rate.iloc[0]}")
    time.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    note = f"Means over {curves.images.iloc[0]}. Large dots in (b) are the settings of the table."
    style.save_figure(figure, task.out, task.settings.preset, note)


run(snakemake, Drawing, main)
