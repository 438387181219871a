from boardbench.study import RULES, Study

study = Study(workflow, default_config="config/config.yaml")


include: RULES


rule all:
    input:
        runs=study.layout.runs,
        page=study.layout.page,
    localrule: True
