/* Plain C with no choices: a bitwise CRC-32 over a buffer, many times. */
#include <stdint.h>

enum { SIZE = 1024, PASSES = 400 };

static uint8_t buffer[SIZE];
uint32_t result;

int main(void)
{
    for (int pass = 0; pass < PASSES; pass++) {
        uint32_t crc = -1;
        for (int i = 0; i < SIZE; i++) {
            crc ^= buffer[i];
            for (int bit = 0; bit < 8; bit++)
                crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
        }
        buffer[pass % SIZE] = result = ~crc;
    }
    return 0;
}
