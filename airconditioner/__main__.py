from airconditioner.cli import main

main(prog_name="airconditioner")
