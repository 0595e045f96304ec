CXXFLAGS += -Wall -std=c++17
