rule run_solver:
    input:
        instances=lambda wildcards: ancient(layout.shard(plan.jobs[wildcards.id].shard)),
        tables=lambda wildcards: ancient(study.table_markers(plan.jobs[wildcards.id])),
    output:
        runs=layout.job("{id}"),
    log:
        layout.log("{id}"),
    threads: lambda wildcards: plan.jobs[wildcards.id].threads
    resources:
        **study.resources("run_solver"),
    shell:
        "{study.step} run {wildcards.id} 2> >(tee {log:q} >&2)"
