"""Quality against LEFISTA's depth, and against the time of each method."""

import pandas as pd

from proxfold.paper.figure_settings import Style
from proxfold.paper.images.labels import LOOKS
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import columns, new_figure, save_figure, use_style


def main(job: Job, style: Style) -> None:
    """Depth is drawn as a gain over the shallowest network, since the rates lie far apart."""
    use_style(style)
    depths = pd.read_csv(job.input.depth)
    curves = pd.read_csv(job.input.curves).sort_values("seconds")
    figure, panels = new_figure("ab", 3.1, width_ratios=[1, 1.7])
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
        table, published = (rows[rows.purpose == purpose] for purpose in ("table", "as published"))
        rows = rows.drop(published.index)
        time.plot(published.seconds, published.psnr_db, "x", color=colour)
        time.plot(rows.seconds, rows.psnr_db, ".-", color=colour)
        time.plot(table.seconds, table.psnr_db, "o", color=colour, label=label)
    time.set(xscale="log", xlabel="CPU seconds for 512 × 512 pixels", ylabel="PSNR (dB)")
    time.set_title(f"(b) All methods at rate {curves.rate.iloc[0]}")
    figure.legend(*time.get_legend_handles_labels(), loc="outside upper center", ncols=columns(5))
    note = f"Means over {curves.images.iloc[0]}. Large dots in (b) are the settings of the table"
    note += ", and crosses those of the authors." if "as published" in set(curves.purpose) else "."
    save_figure(figure, job.output.figure, style, note)


run(snakemake, main)
