CXXFLAGS += -Wall -Werror -std=c++17
main: main.cpp mode.cpp
mode_test: mode_test.cpp mode.cpp
