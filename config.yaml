# What is computed. How much effort goes into it is set by the preset, in workflow/presets/.
# A key written here overrides the preset's. docs/configuration.md lists them all.

preset: quick # quick, full or paper
seed: 2012
