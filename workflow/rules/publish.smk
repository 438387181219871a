rule aggregate_runs:
    input:
        lambda wildcards: study.inputs_of_aggregate(),
    output:
        runs=layout.runs,
        instances=layout.instances,
        timings=layout.timings,
    log:
        layout.log("aggregate"),
    resources:
        **study.resources("aggregate_runs"),
    params:
        command=study.command("aggregate"),
    message:
        "Cross-checking all runs, and joining them into {output.runs}"
    shell:
        "{params.command} 2> >(tee -a {log:q} >&2)"


# Figures and tables are not outputs, since their names follow from the data, and Snakemake would
# empty a directory() of the user's own files too. The gallery is boardbench's alone.
rule write_report:
    input:
        lambda wildcards: study.inputs_of_report(),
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
        command=study.command("report"),
        gallery=lambda wildcards, output: Path(output.gallery).absolute(),
    shell:
        "{params.command} {threads} 2> >(tee -a {log:q} >&2)"
