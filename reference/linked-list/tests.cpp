#include <doctest/doctest.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "list.h"

// Lists are set up with push_front and read with size and at, so other bugs cost few tests.
static void fill(List &list, const std::vector<int> &values) {
    for (auto value = values.rbegin(); value != values.rend(); ++value)
        list.push_front(*value);
}

static std::string contents(const List &list) {
    std::string text;
    for (int index = 0; index < list.size(); index++)
        text += (index ? " " : "") + std::to_string(list.at(index));
    return "[" + text + "]";
}

TEST_CASE("starts empty") {
    List list;
    CHECK(list.size() == 0);
    CHECK_THROWS_AS(list.at(0), std::out_of_range);
}

TEST_CASE("adds at the front") {
    List list;
    for (int value : {5, 0, 5, -2})
        list.push_front(value);
    CHECK(contents(list) == "[-2 5 0 5]");
    CHECK_THROWS_AS(list.at(4), std::out_of_range);
    CHECK_THROWS_AS(list.at(-1), std::out_of_range);
}

TEST_CASE("adds at the back") {
    List list;
    for (int value : {5, 0, 5, -2})
        list.push_back(value);
    CHECK(contents(list) == "[5 0 5 -2]");
}

TEST_CASE("removes the head") {
    List list;
    fill(list, {2, 1});
    CHECK(list.remove(2));
    CHECK_FALSE(list.remove(2));
    REQUIRE(contents(list) == "[1]");
    CHECK(list.remove(1));
    CHECK_FALSE(list.remove(1));
    CHECK(contents(list) == "[]");
}

TEST_CASE("a copy is independent") {
    List list;
    List empty(list);
    fill(list, {3, 1, 4, 2});
    List copy(list);
    list.push_front(9);
    CHECK(contents(empty) == "[]");
    CHECK(contents(copy) == "[3 1 4 2]");
    CHECK(contents(list) == "[9 3 1 4 2]");
    list.remove(4);
    CHECK(contents(copy) == "[3 1 4 2]");
}

TEST_CASE("assignment replaces the contents") {
    List list, longer, shorter, empty;
    fill(longer, {3, 1, 4, 2});
    fill(shorter, {7, 8});
    list = longer;
    CHECK(contents(list) == "[3 1 4 2]");
    list = shorter;
    CHECK(contents(shorter) == "[7 8]");
    shorter.remove(8);
    CHECK(contents(list) == "[7 8]");
    List &same = list;
    list = same;
    CHECK(contents(list) == "[7 8]");
    List &result = (list = empty);
    CHECK(contents(list) == "[]");
    CHECK(&result == &list);
}

TEST_CASE("removes at every position") {
    for (int gone = 0; gone < 5; gone++) {
        List list;
        fill(list, {0, 1, 2, 3, 4});
        CHECK(list.remove(gone));
        REQUIRE(list.size() == 4);
        for (int index = 0; index < 4; index++)
            CHECK(list.at(index) == index + (index >= gone));
    }
    List repeats;
    fill(repeats, {1, 6, 2, 6, 3});
    CHECK(repeats.remove(6));
    CHECK(contents(repeats) == "[1 2 6 3]");
}
