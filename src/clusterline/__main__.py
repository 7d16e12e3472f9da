from clusterline.commands.main import main

main()
