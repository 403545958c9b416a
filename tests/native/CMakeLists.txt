find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(core_test core_test.cpp)
target_link_libraries(core_test PRIVATE core GTest::gtest_main)
gtest_discover_tests(core_test DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
