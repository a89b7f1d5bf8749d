# The LEFISTA poster, and what improves on it. The jobs are declared in proxfold.paper.images.plan.
