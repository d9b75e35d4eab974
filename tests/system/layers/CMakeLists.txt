rdm1_python_tests(includes)
