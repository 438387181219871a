rule generate_instances:
    input:
        lambda wildcards: state.inputs(wildcards.id),
    output:
        instances=layout.shard("{id}"),
    log:
        layout.log("{id}"),
    priority: 1
    resources:
        **study.resources("generate_instances"),
    params:
        command=study.command("generate"),
    shell:
        "{params.command} 2> >(tee {log:q} >&2)"


rule build_table:
    output:
        marker=layout.table_marker("{id}"),
    log:
        layout.log("{id}"),
    priority: 1
    threads: lambda wildcards: study.helper_threads(wildcards.id)
    resources:
        **study.resources("build_table"),
    params:
        command=study.command("build"),
    shell:
        "{params.command} {threads} 2> >(tee {log:q} >&2)"


rule audit_heuristic:
    input:
        lambda wildcards: state.inputs(
            wildcards.id, *study.table_markers(plan.audits[wildcards.id])
        ),
    output:
        verdict=layout.audit("{id}"),
    log:
        layout.log("{id}"),
    resources:
        **study.resources("audit_heuristic"),
    params:
        command=study.command("audit"),
    shell:
        "{params.command} 2> >(tee {log:q} >&2)"
