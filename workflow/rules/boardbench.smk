# The Snakefile that includes this has made `study`. Every {id} is a hash of all that the job
# depends on. `state.inputs` makes a job run if its output is damaged or out of date, and only then.
#
# `snakemake --lint` asks for a conda environment or a container on each rule. They have none, because
# a job must run the very code that was hashed when it was planned: that of Snakemake's own Python.
plan, layout, state = study.plan, study.layout, study.state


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
