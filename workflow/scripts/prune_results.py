"""Remove the stored results that no preset refers to."""

import sys
from pathlib import Path

from proxfold.base.errors import InputError
from proxfold.paper.jobs.pruning import remove_others, wanted_folders

results, log = Path("results"), Path(snakemake.log[0])
try:
    wanted = wanted_folders(snakemake.config, Path(snakemake.scriptdir).parent, results)
except InputError as error:
    sys.exit(
        f"error: nothing removed, because a preset that has been run cannot be planned: {error}"
    )
removed = [f"{folder}\n" for folder in remove_others(results, wanted)]
log.write_text("".join(removed))
print(f"Removed {len(removed)} results that no preset refers to; {log} lists them.")
