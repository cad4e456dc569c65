/* The settings of a system's file. Chances are in hundredths, and times in milliseconds. */
enum { MOST_NODES = 3 };

extern const struct config {
    int node_count;
    struct {
        int (*main)(void);
        unsigned *digest;
        int start, is_daemon;
    } nodes[MOST_NODES];
    int loss[MOST_NODES][MOST_NODES], duplicate, burst_enter, burst_leave, burst_loss, reset, short_reads;
    /* If the first delay has no chance, the adversary picks. */
    int delay_count, delays[2], first_delay;
} config;
