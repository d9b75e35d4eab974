rdm1_python_tests(header stream recognition rpc findings forking native whole memory link frame_links redissection statistics corrupted)
