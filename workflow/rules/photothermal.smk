# Case 2 of the LBISTA paper, and its specimen. The jobs are declared in proxfold.paper.photothermal.plan.
