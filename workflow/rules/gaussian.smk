# Case 1 of the LBISTA paper. The jobs are declared in proxfold.paper.gaussian.plan.
