rule generate_instances:
    output:
        touch(study.marker_folder / "instances" / "{id}"),
    log:
        layout.log("{id}"),
    priority: 1
    resources:
        **study.resources("generate_instances"),
    params:
        command=study.command("generate"),
    shell:
        "{params.command} 2> >(tee -a {log:q} >&2)"


rule build_table:
    output:
        touch(study.marker_folder / "tables" / "{id}"),
    log:
        layout.log("{id}"),
    priority: 1
    threads: lambda wildcards: study.helper_threads(wildcards.id)
    resources:
        **study.resources("build_table"),
    params:
        command=study.command("build"),
    shell:
        "{params.command} {threads} 2> >(tee -a {log:q} >&2)"


rule audit_heuristic:
    input:
        ancient(lambda wildcards: study.markers(*plan.audits[wildcards.id].tables)),
    output:
        touch(study.marker_folder / "audits" / "{id}"),
    log:
        layout.log("{id}"),
    resources:
        **study.resources("audit_heuristic"),
    params:
        command=study.command("audit"),
    shell:
        "{params.command} 2> >(tee -a {log:q} >&2)"
