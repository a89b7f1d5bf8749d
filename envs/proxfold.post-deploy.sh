#!/usr/bin/env bash
# Links the package that planned the run into the new environment, so that jobs run the very code
# that their fingerprints name. The Snakefile sets PROXFOLD_PACKAGE.
set -euo pipefail
packages=$("$CONDA_PREFIX/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
ln -sfn "$PROXFOLD_PACKAGE" "$packages/proxfold"
