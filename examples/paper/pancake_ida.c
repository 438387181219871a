/* IDA* with the gap heuristic for the pancake puzzle, as a program of its own.
 *
 * Usage: pancake_ida SECONDS NODES PANCAKE...
 * The pancakes are 0 to n - 1, from the top down. A limit of 0 means none. The program prints the
 * least number of flips, or the limit that stopped it, and then its counts.
 */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_PANCAKES = 1000, FOUND = -1 };

static int size;
static int stack[MOST_PANCAKES + 1]; /* the plate is the pancake after the last */
static double most_seconds;
static long long most_nodes, expanded, generated = 1, thresholds;

static void finish(const char *key, const char *value) {
    printf("%s %s\n", key, value);
    printf("expanded %lld\ngenerated %lld\nthresholds %lld\n", expanded, generated, thresholds);
    exit(0);
}

static int is_gap(int pancake, int other) { return abs(pancake - other) > 1; }

static void flip(int count) {
    for (int top = 0, bottom = count - 1; top < bottom; top++, bottom--) {
        int pancake = stack[top];
        stack[top] = stack[bottom];
        stack[bottom] = pancake;
    }
}

/* Returns FOUND, or else the lowest f beyond the threshold. */
static int probe(int g, int h, int threshold, int last) {
    if (h == 0) return FOUND;
    expanded++;
    if (expanded == most_nodes) finish("limit", "nodes");
    if (most_seconds && expanded % 4096 == 0 && clock() > most_seconds * CLOCKS_PER_SEC)
        finish("limit", "time");
    int lowest = INT_MAX;
    for (int count = 2; count <= size; count++) {
        if (count == last) continue;
        generated++;
        int child_h = h - is_gap(stack[count - 1], stack[count]) + is_gap(stack[0], stack[count]);
        int f = g + 1 + child_h;
        if (f <= threshold) {
            flip(count);
            f = probe(g + 1, child_h, threshold, count);
            if (f == FOUND) return FOUND;
            flip(count);
        }
        if (f < lowest) lowest = f;
    }
    return lowest;
}

int main(int argc, char **argv) {
    size = argc - 3;
    if (size < 1 || size > MOST_PANCAKES) {
        fprintf(stderr, "usage: %s SECONDS NODES PANCAKE...\n", argv[0]);
        return 2;
    }
    most_seconds = atof(argv[1]);
    most_nodes = atoll(argv[2]);
    for (int place = 0; place < size; place++) stack[place] = atoi(argv[3 + place]);
    stack[size] = size;
    int h = 0;
    for (int place = 0; place < size; place++) h += is_gap(stack[place], stack[place + 1]);
    for (int threshold = h;;) {
        thresholds++;
        int next = probe(0, h, threshold, 0);
        if (next == FOUND) {
            char cost[16];
            snprintf(cost, sizeof cost, "%d", threshold);
            finish("cost", cost);
        }
        threshold = next;
    }
}
