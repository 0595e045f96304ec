main: $(wildcard *.cpp)
