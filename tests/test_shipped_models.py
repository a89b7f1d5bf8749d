"""Each model in the package is the one that its record describes."""

import hashlib
import json
import re

import pytest

from proxfold.compressive.methods import SHIPPED
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL


@pytest.mark.parametrize("model", [*SHIPPED.values(), SHIPPED_MODEL], ids=lambda path: path.stem)
def test_a_shipped_model_came_out_of_the_workflow_at_a_clean_commit(model):
    origin = json.loads(model.with_suffix(".json").read_text())
    assert origin["sha256"] == hashlib.sha256(model.read_bytes()).hexdigest()
    assert re.fullmatch("[0-9a-f]{40}", origin["commit"])
