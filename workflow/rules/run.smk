rule run_solver:
    input:
        ancient(lambda wildcards: study.markers(plan.jobs[wildcards.id].shard)),
        ancient(lambda wildcards: study.markers(*plan.jobs[wildcards.id].tables)),
    output:
        touch(study.marker_folder / "runs" / "{id}"),
    log:
        layout.log("{id}"),
    threads: lambda wildcards: plan.jobs[wildcards.id].threads
    resources:
        **study.resources("run_solver"),
    params:
        command=study.command("run"),
    shell:
        "{params.command} 2> >(tee {log:q} >&2)"
