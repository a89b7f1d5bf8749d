"""Draw each method's NMSE on a user's problem against its layers or steps."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all
from proxfold.paper.nmse_plot import plot_pooled
from proxfold.paper.style import columns, new_figure, plain, save_figure, use_style


def main(job: Job, problem: str, snr_db: float, style: Style) -> None:
    use_style(style)
    curves = read_all(job.input.scores, "curves")
    figure, panels = new_figure("a", 3.2)
    for method, curve in curves.groupby("method", sort=False):
        plot_pooled(panels["a"], curve, **({"label": "ALISTA"} if method == "alista" else {}))
    panels["a"].set(title=plain(problem), xlabel="Layer or iteration", xscale="log")
    figure.legend(loc="outside upper center", ncols=columns(5))
    note = (
        f"Measurements simulated at {snr_db:g} dB. Pooled NMSE of {curves['test_sets'].min()} test "
        "signals with its 95% interval. FISTA is tuned for each number of steps."
    )
    save_figure(figure, job.output.figure, style, note)


run(snakemake, main)
