# The covariance network against the LBISTA paper's methods. The jobs are declared in proxfold.paper.covnet.plan.
