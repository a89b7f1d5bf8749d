# One job for each core of this machine. Snakemake finds this profile by itself.
cores: all
# Results are addressed by a digest of what made them, so Snakemake's own triggers add nothing.
rerun-triggers: [mtime]
# A result gets its name only when it is whole, so none is ever incomplete.
ignore-incomplete: true
scheduler: greedy
quiet: [reason, host]
