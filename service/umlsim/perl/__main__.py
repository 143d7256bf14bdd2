from umlsim.perl.cli import main

main()
