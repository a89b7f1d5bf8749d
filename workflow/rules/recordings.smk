# Reports on a user's own recordings. The jobs are declared in proxfold.paper.recordings.plan.
