rule generate_instances:
    output:
        instances=layout.shard("{id}"),
    log:
        layout.log("{id}"),
    resources:
        **study.resources("generate_instances"),
    shell:
        "{study.step} generate {wildcards.id} 2> >(tee {log:q} >&2)"


rule build_table:
    output:
        marker=layout.table_marker("{id}"),
    log:
        layout.log("{id}"),
    threads: lambda wildcards: study.helper_threads()
    resources:
        **study.resources("build_table"),
    shell:
        "{study.step} build {wildcards.id} {threads} 2> >(tee {log:q} >&2)"


rule audit_heuristic:
    input:
        tables=lambda wildcards: ancient(study.table_markers(plan.audits[wildcards.id])),
    output:
        verdict=layout.audit("{id}"),
    log:
        layout.log("{id}"),
    resources:
        **study.resources("audit_heuristic"),
    shell:
        "{study.step} audit {wildcards.id} 2> >(tee {log:q} >&2)"
