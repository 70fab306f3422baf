from record.frontends.cli import main

main()
