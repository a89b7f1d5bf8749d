# One caption for each figure and table, for `snakemake --report`.
claims: Each checkable claim of the two papers, with the criterion, our measurement and the verdict.
nmse: >-
  Total squared error over total energy on the test sets, with its 95% interval. The mean and the
  spread of each set's own decibels, which the LBISTA paper plots, stand beside it.
times: CPU seconds on one core, which differ from run to run.
record: Every job behind these figures and tables, with its digest, commit, libraries, device and cost.

lbista_fig01: The specimen under the array of laser lines, from the front and in section.
lbista_fig02: Case 1. The Gaussian matrix, block-sparse training signals and their data.
lbista_fig03: >-
  Case 1. One test signal and its reconstructions, the NMSE against the iteration, and the time of
  one reconstruction. The last panel adds tuned solvers, block ALISTA and the known-support limit.
lbista_fig04: Case 1. The gain of untied over tied learning, paired by test set. Below 0 is better.
lbista_fig05: Case 2. The blur, example data, one reconstruction, and the NMSE of BISTA and LBISTA.
lbista_fig06: The maximum thermogram of each shot. The marker line darkens one column.
lbista_fig07: The specimen's stripes on its front, and the marker line on its rear.
lbista_fig08: The specimen's pattern by BISTA and tied LBISTA, by tuned solvers and by untied LBISTA.
lbista_fig09: Tied networks trained by Algorithm 4, each with one change to Table I.
lbista_fig10: Untied networks trained by Algorithm 4, each with one change to Table I.
lbista_baselines: Case 2. LBISTA beside the paper's BISTA and solvers tuned on validation data.
lbista_table1: Table I, as it was really run.
untied_gain: The numbers of Figure 4.
specimen: The scores of Figures 8 to 10, as means over the specimens.
authors: Our networks on the uniform problem, beside the NMSE of the authors' released weights.

resolution: >-
  Simulated plates. The share of stripe pairs resolved, the share of solid stripes falsely split,
  and the false calls on a plate, against the gap; on the peak frame and on all frames.
decay: Simulated plates. How the covariance network's results decay with noise and a wrong diffusivity.
corners: The shipped covariance network on simulated plates towards each limit of its trained range.
plates: Simulated plates. The shipped covariance network on other metals and on sound plates.

lefista_images: The test photographs by SARA, LEFISTA and ampnet, with enlarged crops.
lefista_curves: PSNR against LEFISTA's depth, and against each method's time.
images: PSNR, SSIM and blocking by image, rate and method, beside the poster's published values.
image_depth: LEFISTA at each depth.
image_tuning: Each baseline's candidate settings on the validation photographs, and those chosen.
set11: Set11 with blocks of 33 × 33 pixels, beside published networks.
