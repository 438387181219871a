rule run_solver:
    input:
        lambda wildcards: state.inputs(
            wildcards.id,
            layout.shard(plan.jobs[wildcards.id].shard),
            *study.table_markers(plan.jobs[wildcards.id]),
        ),
    output:
        marker=state.marker("{id}"),
    log:
        layout.log("{id}"),
    threads: lambda wildcards: plan.jobs[wildcards.id].threads
    resources:
        **study.resources("run_solver"),
    params:
        command=study.command("run"),
    shell:
        "{params.command} {output:q} 2> >(tee {log:q} >&2)"
