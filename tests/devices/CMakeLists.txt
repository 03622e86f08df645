animac_tests(devices SOURCES devices_test.cpp USES devices)
