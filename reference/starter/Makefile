# The grader runs `make PROGRAM` with this file, never with a student's. make's built-in rule
# builds main from main.cpp. For several sources, add a line such as:  main: main.cpp list.cpp
CXXFLAGS += -Wall -Werror -std=c++11
