from nebel.cli.main import main

main()
