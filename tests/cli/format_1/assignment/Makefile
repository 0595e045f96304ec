CXXFLAGS += -Wall -Werror -std=c++11
