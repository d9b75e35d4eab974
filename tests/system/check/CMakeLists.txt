rdm1_python_tests(options standin coverage failures live follow limits verdict html inputs surroundings root samples)
