byte small = 300;
ulong positive = -1L;
int large = 3000000000;
byte wide = 300L;
char letter = 70000;
