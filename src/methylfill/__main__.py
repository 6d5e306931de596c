from methylfill.cli.main import main

main()
