animac_tests(moving
  SOURCES
    clip_test.cpp deform_test.cpp keys_test.cpp parts_test.cpp physics_test.cpp puppet.cpp
    reach_test.cpp taping_test.cpp
  USES show support)
add_dependencies(test_moving animac)
