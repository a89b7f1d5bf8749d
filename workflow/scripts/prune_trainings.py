"""Remove the kept trainings that neither the configuration nor any result rests on."""

from pathlib import Path

from proxfold.paper.jobs.fingerprint import read_record
from proxfold.paper.jobs.trainings import prune

records = Path("results").glob("**/records/train_*/*.json")
wanted = {*snakemake.params.wanted, *(read_record(path).get("digest", "") for path in records)}
removed = [f"{folder}\n" for folder in prune(wanted)]
Path(snakemake.log[0]).write_text("".join(removed))
print(f"Removed {len(removed)} trainings; {snakemake.log[0]} lists them.")
