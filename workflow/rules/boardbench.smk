# The Snakefile that includes this has made `study`. Every {id} is a hash of all that the job
# depends on, so inputs with an id are `ancient`: their dates can never make a result stale.
plan, layout = study.plan, study.layout


wildcard_constraints:
    id=r"[\w-]+",


include: "prepare.smk"
include: "run.smk"
include: "publish.smk"


onstart:
    study.start()


onsuccess:
    study.finish()


onerror:
    study.stop()
