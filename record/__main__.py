from record.cli import main

main()
