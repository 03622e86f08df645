animac_tests(SOURCES blender_test.cpp gpla_test.cpp USES app support)
add_dependencies(test_app_video animac)
