"""Starts a workflow's local jobs by forking one process that has imported what they need.

Importing Numba and PyArrow takes longer than most jobs' work. So the command that Snakemake runs,
`client.py`, only hands its arguments, environment and streams to the launcher in `server.py`, and
waits. The job dies if that command does.
"""
