# The Snakefile that includes this has made `study`. Every {id} is a hash of all that the job
# depends on, and running/pending.py says why the outputs are markers. The inputs of a job that is not due
# are `ancient`, so that no date can make it run.
#
# `snakemake --lint` asks for a conda environment or a container on each rule. They have none, because
# a job must run the very code that was hashed when it was planned: that of Snakemake's own Python.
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
