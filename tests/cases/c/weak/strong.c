int level = 2, count = 2;
int hook(void) { return 2; }
