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
        "{params.command} 2> >(tee -a {log:q} >&2)"


rule time_solvers:
    input:
        lambda wildcards: study.inputs_of_timing(wildcards.id),
    output:
        touch(study.marker_folder / "timings" / "{id}"),
    log:
        layout.log("{id}"),
    threads: lambda wildcards: plan.timings[wildcards.id].threads
    resources:
        **study.resources("time_solvers"),
    params:
        command=study.command("time"),
    shell:
        "{params.command} 2> >(tee -a {log:q} >&2)"
