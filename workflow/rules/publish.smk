rule aggregate_runs:
    input:
        plan=study.plan_file,
        instances=[layout.shard(name) for name in plan.shards],
        audits=[layout.audit(name) for name in plan.audits],
        runs=[layout.job(name) for name in plan.jobs],
    output:
        runs=layout.runs,
        instances=layout.instances,
    log:
        layout.log("aggregate"),
    resources:
        **study.resources("aggregate_runs"),
    message:
        "Cross-checking all runs, and joining them into {output.runs}"
    shell:
        "{study.step} aggregate {study.whole_plan} 2> >(tee {log:q} >&2)"


# Figures and tables are not outputs, since their names follow from the data, and Snakemake would
# empty a directory() of the user's own files too. The gallery is boardbench's alone.
rule write_report:
    input:
        runs=layout.runs,
        instances=layout.instances,
    output:
        page=layout.page,
        gallery=report(
            directory(layout.gallery),
            patterns=["{experiment}/{name}.png"],
            caption="caption.rst",
            category="{experiment}",
            labels={"figure": "{name}"},
        ),
    log:
        layout.log("report"),
    threads: lambda wildcards: study.helper_threads()
    resources:
        **study.resources("write_report"),
    params:
        gallery=lambda wildcards, output: Path(output.gallery).absolute(),
    shell:
        "{study.step} report {study.whole_plan} {threads} 2> >(tee {log:q} >&2)"
