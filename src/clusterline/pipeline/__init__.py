"""What the Snakefile and its scripts need: the plan of jobs, their files and the terminal."""
