from umlsim.cli import main

main()
