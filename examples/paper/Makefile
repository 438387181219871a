paper.pdf: paper.tex results
	pdflatex -halt-on-error paper
	pdflatex -halt-on-error paper

.PHONY: results
results: pancake_ida
	snakemake --cores 8

pancake_ida: pancake_ida.c
	$(CC) -O2 $< -o $@
