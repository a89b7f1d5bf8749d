# One job for each core of this machine. Snakemake finds this profile by itself.
cores: all
# Each job's fingerprint covers its parameters, code and inputs, and a comment in a script is no change.
rerun-triggers: [mtime]
# A result gets its name only when it is whole, so none is ever incomplete.
ignore-incomplete: true
scheduler: greedy
quiet: [host]
