from verbmotif.cli import main

main(prog_name="verbmotif")
