from hand_cli.main import main

main()
