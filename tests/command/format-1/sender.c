int link_is_up(void);
bool fail;

int main(void)
{
    if (link_is_up())
        fail = coin(LOSS);
    return 0;
}
