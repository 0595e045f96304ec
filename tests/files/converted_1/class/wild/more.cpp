int four() { return 4; }
