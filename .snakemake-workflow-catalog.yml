# For the Snakemake workflow catalog. The rules use the Python that runs Snakemake, so boardbench
# must be installed there, and neither conda nor a container is deployed.
usage:
  mandatory-flags:
    desc: Install boardbench beside Snakemake first, with `pip install .` in its folder.
    flags: ""
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
