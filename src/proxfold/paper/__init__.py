"""Each experiment's settings, scoring, figures and claims. The graph is in ``workflow/rules``."""

from proxfold.base.startup import prepare_process

# The Snakefile and every script import this package, and jobs inherit the Snakefile's environment.
prepare_process()
